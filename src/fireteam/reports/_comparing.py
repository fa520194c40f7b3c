"""`compare`, which answers "did my change help?"."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from fireteam._errors import InputError
from fireteam._threads import check_threads
from fireteam.experiments.comparing._adaptations import compare_adaptations
from fireteam.experiments.comparing._comparison import Comparison
from fireteam.experiments.comparing._entries import Given, is_of_adapt, read_entries
from fireteam.experiments.comparing._teams import compare_teams
from fireteam.reports._comparison_page import comparison_page
from fireteam.reports._templates import check_page_path, save_page
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.storage._files import PathLike


def compare(
    entries: Iterable[Given] | Mapping[str, Given],
    scenario: Playable | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Comparison:
    """Play teams on the same unseen games, and give each paired difference with its interval.

    The results of `adapt` are compared run by run instead, and nothing is played.

    Args:
        entries: From 2 to 20 teams, runs or results of `adapt`, or the paths of their files and
            folders. A dictionary gives them names.
        scenario: Any game, for the teams. By default it is that of the first run, or else the
            paper's.
        games: How many each team plays; by default, 1,000, or a game's `validation_games`.
        seed: Chooses other games. In a game of your own, it is the first of the seeds.
        out: An HTML page to write.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        Each one's win rate, score or share, and the difference between each two.

    Raises:
        InputError: An entry cannot be read or does not fit the game, or teams are mixed with the
            results of `adapt`.
        PlayError: A game of your own failed.

    Example:
        >>> from fireteam import Scenario, compare
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> teams = {
        ...     action: Team.parse(f"def every_agent(): return {action}", LANGUAGE)
        ...     for action in ("wait", "get_rockets")
        ... }
        >>> compare(teams, Scenario(view=500), games=30).verdict
        'get_rockets has a higher win rate than wait: ...'
    """
    check_threads(threads)
    if out is not None:
        check_page_path(Path(out))
    named = read_entries(entries)
    adapted = [name for name, each in named.items() if is_of_adapt(each)]
    if adapted and (others := [name for name in named if name not in adapted]):
        raise InputError(
            f"{adapted[0]} is of adapt, and {others[0]} is a team; "
            "compare teams with teams, and adapt with adapt"
        )
    if adapted:
        if (scenario, games, seed) != (None, None, None):
            raise InputError("runs of adapt are compared as they were played, with no settings")
        result, series = compare_adaptations(named)
        page = partial(comparison_page, series=series)
    else:
        result, teams = compare_teams(named, scenario, games, seed, threads, observer or Observer())
        page = partial(comparison_page, teams=teams)
    if out is not None:
        save_page(Path(out), page(result))
    return result
