"""Ending early: on Ctrl-C, a signal or a fault of the system."""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import typer

from fireteam._errors import Terminated
from fireteam.own_game import PlayError


@contextmanager
def advice_if_stopped(advice: Callable[[], str]) -> Iterator[None]:
    """After Ctrl-C, or a fault of the game or the system, say how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped.", advice(), file=sys.stderr)
        raise typer.Exit(130) from None
    except (OSError, PlayError) as error:
        error.add_note(advice())
        raise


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
