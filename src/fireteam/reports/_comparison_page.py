"""The page of `compare`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from fireteam.experiments.comparing._adaptations import Series
from fireteam.experiments.comparing._comparison import (
    Comparison,
    describe_intervals,
    details_table,
    differences_table,
    means_table,
)
from fireteam.experiments.comparing._contrasts import Contrast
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
from fireteam.reports._templates import render
from fireteam.reports._tree_listings import tree_listings
from fireteam.trees import Team

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = BLUE, ORANGE, GREEN, PURPLE
_INCHES_WIDE = 4.8
_DETAILS = "Among many figures, a few will differ by luck, so take these as hints."


def comparison_page(
    result: Comparison, *, teams: Mapping[str, Team] | None = None, series: Series | None = None
) -> str:
    """The page ends with the trees of the `teams`, or with the course of the `series`."""
    main, details = result._main, details_table(result)
    intervals = describe_intervals(result)
    return render(
        "comparison.html",
        result=result,
        means=Table.of_texts(main.title, means_table(result), "95% intervals are in brackets."),
        differences=Table.of_texts("Each pair", differences_table(result), intervals),
        means_figure=_by_row(main.title, [*map(fitted, main.means)], partial(_draw_means, main)),
        differences_figure=_differences_figure(main),
        details=Table.of_texts("Against the first", details, _DETAILS) if details else None,
        courses=_courses(series) if series else [],
        trees=[
            (f"{name}: {caption.lower()}", words)
            for name, team in (teams or {}).items()
            for caption, words in tree_listings(team)
        ],
    )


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
    """A figure has only as many lines as there are colours to tell them by."""
    sides = [(*named, colour) for named, colour in zip(series.runs.items(), cycle(_COLOURS))]
    step = len(_COLOURS)
    return [shares_figure(sides[at : at + step], series.unit) for at in range(0, len(sides), step)]
