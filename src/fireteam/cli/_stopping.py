"""Ending early: on Ctrl-C, a signal or a fault of the system."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from fireteam._errors import Terminated
from fireteam.own_game import PlayError
from fireteam.storage._folder import Folder


@contextmanager
def advice_if_stopped(folder: Folder | None, advice: str) -> Iterator[None]:
    """After Ctrl-C, or a fault of the game or the system, say how to go on with the folder."""
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped.", what_is_kept(folder, advice), file=sys.stderr)
        raise typer.Exit(130) from None
    except (OSError, PlayError) as error:
        error.add_note(what_is_kept(folder, advice))
        raise


def what_is_kept(folder: Folder | None, if_begun: str) -> str:
    return if_begun if folder and folder.was_begun() else "Nothing was saved."


def quieten_dask() -> None:
    """Dask logs a traceback for each fault that it also raises."""
    with suppress(ImportError):
        import distributed  # noqa: F401
    for name in [*logging.root.manager.loggerDict]:
        if name.startswith(("distributed", "tornado", "asyncio")):
            logging.getLogger(name).disabled = True


def stop_cleanly_on_signals() -> None:
    """Being told to end, or losing the terminal, unwinds as Ctrl-C does."""

    def leave(number: int, _: object) -> None:
        raise Terminated(128 + number)

    for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        # Under nohup, a lost terminal is meant to change nothing.
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], leave)
