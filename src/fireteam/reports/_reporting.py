"""Writing `report.html` into a folder of results."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from fireteam._threads import check_threads
from fireteam.experiments.playbooks._folder import RoundsFolder
from fireteam.experiments.studies._folder import StudyFolder
from fireteam.matches._folder import MatchFolder
from fireteam.reports._adaptation_report import adaptation_report
from fireteam.reports._battle_report import battle_report
from fireteam.reports._folders import is_battle, is_study, open_folder
from fireteam.reports._gallery_page import is_finished_gallery
from fireteam.reports._gallery_report import any_gallery_report
from fireteam.reports._playbook_report import playbook_report
from fireteam.reports._run_report import run_report
from fireteam.reports._study_report import study_report
from fireteam.reports._templates import check_page_path, save_page
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.storage._files import PathLike

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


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
    path, threads = Path(folder), check_threads(threads)
    results = _results_in(path)
    check_page_path(results.report_path)
    if isinstance(results, RunFolder):
        results.restore_history()
    if isinstance(results, RunFolder) and is_finished_gallery(results):
        page = any_gallery_report(results, threads, observer or Observer())
    elif isinstance(results, RunFolder) and not is_battle(results):
        page = run_report(results)
    elif isinstance(results, RunFolder):
        page = battle_report(results, threads, observer or Observer())
    elif isinstance(results, StudyFolder):
        page = study_report(results, observer or Observer())
    elif isinstance(results, RoundsFolder):
        page = playbook_report(results)
    else:
        page = adaptation_report(results, observer or Observer())
    save_page(results.report_path, page)
    return results.report_path


def _results_in(path: Path) -> RunFolder | StudyFolder | MatchFolder | RoundsFolder:
    if (rounds := RoundsFolder(path)).holds_rounds():
        return rounds
    return StudyFolder(path) if is_study(path) else open_folder(path)


def with_report(experiment: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Wrap an experiment so that it leaves a report in its folder `out`, if it has one."""

    @wraps(experiment)
    def reported(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        result = experiment(*arguments, **keywords)
        given: dict[str, Any] = keywords
        if given.get("out") is not None:
            report(given["out"], threads=given.get("threads"), observer=given.get("observer"))
        return result

    return reported
