"""Writing `report.html` into a folder of results."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ParamSpec, TypeVar

from fireteam._threads import check_threads
from fireteam.reports._templates import check_page_path, save_page
from fireteam.runs._progress import Observer
from fireteam.storage._files import PathLike
from fireteam.storage._folder import MATCHES, ROUNDS, RUN, STUDY, Folder

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Each is imported only when it is needed, so a report on a user's game does not load the arena.
_PAGES = {
    RUN: "fireteam.reports._run_report:run_report",
    STUDY: "fireteam.reports._study_report:study_report",
    MATCHES: "fireteam.reports._adaptation_report:adaptation_report",
    ROUNDS: "fireteam.reports._playbook_report:playbook_report",
}


def report(
    folder: PathLike, *, threads: int | None = None, observer: Observer | None = None
) -> Path:
    """Write `report.html` into a folder of results, finished or not.

    A study also gets its tables, figures and best teams, and a run its `history.csv` if missing.

    Args:
        folder: The folder of a run or a gallery in any game, of a study, or of `adapt`.
        threads: How many play the games that a report on the arena shows.
        observer: Is told of progress.

    Returns:
        The path of the page.

    Raises:
        InputError: The folder holds no results, or a `report.html` that fireteam did not write.

    Example:
        >>> from fireteam import report
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> game = OwnGame(language, lambda team, seed: seed % 3, processes=1)
        >>> run = game.evolve(search={"generations": 1}, out="guard")
        >>> report("guard").as_posix()
        'guard/report.html'
    """
    results, observer = Folder.open(Path(folder)), observer or Observer()
    check_threads(threads)
    check_page_path(results.report_path)
    save_page(results.report_path, resolve_name(_PAGES[results.layout])(results, threads, observer))
    return results.report_path


def reported(experiment: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Wrap a verb so that it leaves a report in its folder `out`, if it has one."""

    @wraps(experiment)
    def with_report(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        result = experiment(*arguments, **keywords)
        given: dict[str, Any] = keywords
        if given.get("out") is not None:
            report(given["out"], threads=given.get("threads"), observer=given.get("observer"))
        return result

    return with_report
