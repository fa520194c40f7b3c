"""`compare`, which answers "did my change help?", and its page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from fireteam._errors import InputError
from fireteam._threads import check_threads
from fireteam.experiments.comparing._adaptations import Series, compare_adaptations
from fireteam.experiments.comparing._comparison import (
    Comparison,
    Contrast,
    describe_intervals,
    details_table,
    differences_table,
    means_table,
)
from fireteam.experiments.comparing._entries import Given, is_of_adapt, read_entries
from fireteam.experiments.comparing._teams import compare_teams
from fireteam.reports._adaptation_figures import shares_figure
from fireteam.reports._figures import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    Figure,
    Table,
    figure,
    fitted,
    height_for_rows,
    legend_above,
    name_rows,
    plot_intervals,
)
from fireteam.reports._opening import Headline, Opening, Verdict
from fireteam.reports._templates import check_page_path, render, save_page
from fireteam.reports._tree_listings import team_listing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.storage._files import PathLike
from fireteam.trees import Team

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = BLUE, ORANGE, GREEN, PURPLE
_INCHES_WIDE = 4.8
_DETAILS = "Among many figures, a few will differ by luck, so take these as hints."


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


def comparison_page(
    result: Comparison, *, teams: Mapping[str, Team] | None = None, series: Series | None = None
) -> str:
    """The page ends with the trees of the `teams`, or with the course of the `series`."""
    main, details = result._main, details_table(result)
    intervals = describe_intervals(result)
    return render(
        "comparison.html",
        opening=_opening(result),
        means=Table.of_texts(main.title, means_table(result), "95% intervals are in brackets."),
        differences=Table.of_texts("Each pair", differences_table(result), intervals),
        means_figure=_by_row(main.title, [*map(fitted, main.means)], partial(_draw_means, main)),
        differences_figure=_differences_figure(main),
        details=Table.of_texts("Against the first", details, _DETAILS) if details else None,
        courses=_courses(series) if series else [],
        listings=[team_listing(team, name, name) for name, team in (teams or {}).items()],
    )


def _opening(result: Comparison) -> Opening:
    """The first entry is the control for the best of the others."""
    main, (first, *others) = result._main, result.means
    best = max(others, key=lambda name: main.means[name].mean)
    ours, control = (
        Headline.of(main.means[name], f"{main.title.lower()} of {name}", main.form)
        for name in (best, first)
    )
    setting = f"{', '.join(result.means)}: {result.setting}"
    verdict = Verdict(result.verdict, ours, [control])
    return Opening("A comparison", setting, verdict, notices=result.notes)


def _by_row(title: str, names: Sequence[str], draw: Callable[["Axes"], None]) -> Figure:
    def draw_named(axes: "Axes") -> None:
        draw(axes)
        name_rows(axes, names)
        axes.margins(x=0.06)
        axes.locator_params(axis="x", nbins=5)
        legend_above(axes, 1)

    return figure(title, draw_named, (_INCHES_WIDE, height_for_rows(names) - 0.5))


def _draw_means(main: Contrast, axes: "Axes") -> None:
    plot_intervals(axes, [*main.means.values()], range(len(main.means)), "mean (95% interval)")
    axes.set_xlabel(main.title.lower())
    if main.is_share:
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter("{x:.0%}")


def _differences_figure(main: Contrast) -> Figure:
    """Many entries make too many pairs to draw, so each is drawn against the first."""
    first, *others = main.means

    def draw(axes: "Axes") -> None:
        found = [main.shown_difference((first, other)) for other in others]
        plot_intervals(axes, found, range(len(found)), "difference (95% interval)")
        axes.axvline(0, color=INK, linestyle=":", linewidth=1, label="no difference")
        axes.set_xlabel("percentage points" if main.is_share else main.title.lower())

    return _by_row(f"Difference from {first}", [*map(fitted, others)], draw)


def _courses(series: Series) -> list[Figure]:
    """Draw the runs' courses, with only as many in a figure as there are colours."""
    sides = [(*named, colour) for named, colour in zip(series.runs.items(), cycle(_COLOURS))]
    step = len(_COLOURS)
    return [shares_figure(sides[at : at + step], series.unit) for at in range(0, len(sides), step)]
