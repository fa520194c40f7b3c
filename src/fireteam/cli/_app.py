"""The `fireteam` command, and how its failures are told."""

import atexit
import gc
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from fireteam._errors import InputError
from fireteam.cli import (
    _adapt,
    _check,
    _compare,
    _draw,
    _evaluate,
    _evolve,
    _export,
    _gallery,
    _init,
    _landscape,
    _report,
    _show,
    _simplify,
    _study,
    _watch,
)
from fireteam.cli._options import with_groups_spread
from fireteam.cli._streams import lasting_streams
from fireteam.own_game import PlayError
from fireteam.storage._files import cause_of

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_EXAMPLES: dict[Callable[..., None], str] = {
    _evolve.evolve: "--view 350 --out runs/far",
    _check.check: "mygame",
    _evaluate.evaluate: "runs/far/best.team --map rooms",
    _compare.compare: "runs/near runs/far --view 350",
    _show.show: "runs/far/best.team",
    _simplify.simplify: "mine.team --prune --out short.team",
    _watch.watch: "runs/far --pick win",
    _report.report: "runs/far",
    _gallery.gallery: "--view 350 --tier 0.5 --out gallery",
    _study.study: "--quick",
    _landscape.landscape: "runs/far",
    _adapt.adapt: "--learner bayes --opponent rush",
    _export.export: "runs/far --to c --out squad.h",
    _draw.draw: "level.tmx --out level.png",
    _init.init: "scenario.toml",
}
for _command, _example in _EXAMPLES.items():
    app.command(
        # Without this, the list of commands would cut each summary off at the end of its line.
        short_help=(_command.__doc__ or "").partition("\n")[0],
        epilog=f"Example: fireteam {_command.__name__} {_example}",
    )(with_groups_spread(_command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fireteam {version('fireteam')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Squads of game agents that learn tactics. Start with: fireteam evolve"""


def main() -> None:
    """Exit with 2 for bad input, 1 for a fault of the game or the system, and 130 for Ctrl-C."""
    # Libraries and trees are many objects and little garbage, so collect seldom, and not at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    with lasting_streams():
        try:
            try:
                app(prog_name="fireteam")
            finally:
                sys.stdout.flush()
        except InputError as error:
            _fail(str(error), error, 2)
        except PlayError as error:
            _fail(str(error), error, 1)
        except OSError as error:
            text = f"{error.filename}: {cause_of(error)}" if error.filename else str(error)
            _fail(text, error, 1)
        except (KeyboardInterrupt, Exception) as error:
            if not _is_from_ctrl_c(error):
                raise
            sys.exit(130)


def _is_from_ctrl_c(error: BaseException | None) -> bool:
    """A library that is interrupted while it loads may raise another error in its place."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _fail(message: str, error: Exception, status: int) -> None:
    print(f"Error: {message}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    sys.exit(status)
