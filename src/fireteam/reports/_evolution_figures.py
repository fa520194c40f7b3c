"""The course of a search, and where its team goes."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena import Map
from fireteam.arena._behaviour import Behaviour
from fireteam.experiments._progress import GenerationSummary
from fireteam.experiments._scenario import Scenario
from fireteam.reports._figures import (
    BLUE,
    INK,
    ORANGE,
    Figure,
    count_along,
    figure,
    legend_above,
)
from fireteam.reports._map_picture import draw_walls

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEASURES = {"fitness": "Fitness (0 is the best)", "win_rate": "Wins", "nodes": "Nodes in a team"}


def history_figures(history: Sequence[GenerationSummary]) -> list[Figure]:
    return [
        figure(title, partial(_draw_history, history, measure))
        for measure, title in _MEASURES.items()
    ]


def _draw_history(history: Sequence[GenerationSummary], measure: str, axes: "Axes") -> None:
    generations = [row.generation for row in history]
    marker = "o" if len(history) < 10 else ""
    for which, label, colour, dashes in [
        ("best", "best team", BLUE, "-"),
        ("mean", "mean", ORANGE, "--"),
    ]:
        values = [getattr(row, f"{which}_{measure}") for row in history]
        axes.plot(
            generations, values, dashes, color=colour, label=label, marker=marker, clip_on=False
        )
    axes.set_ylim(0, 1 if measure == "win_rate" else None)
    if measure == "win_rate":
        axes.yaxis.set_major_formatter("{x:.0%}")
    count_along(axes, "generation")
    legend_above(axes)


def heat_maps(behaviour: Behaviour, scenario: Scenario) -> list[Figure]:
    layout, size = scenario.map, scenario.team.size
    inches = 5, min(max(5 * layout.height / layout.width, 1), 5)
    return [
        figure(f"Where {who} is", partial(_draw_heat, visits.sum(axis=0), colours, layout), inches)
        for who, visits, colours in [
            ("the team", behaviour.visits[:size], "Blues"),
            ("the enemy", behaviour.visits[size:], "Oranges"),
        ]
    ]


def _draw_heat(visits: NDArray[Any], colours: str, layout: Map, axes: "Axes") -> None:
    square = max(layout.width, layout.height) / max(visits.shape)
    extent = 0, visits.shape[1] * square, visits.shape[0] * square, 0
    # Roots, with the top cut off, or a few squares where agents wait would hide all the rest.
    shade = np.sqrt(visits)
    top = np.quantile(shade[visits > 0], 0.99) if visits.any() else 1
    axes.imshow(shade, colours, extent=extent, vmin=0, vmax=top, interpolation="none")
    draw_walls(layout, axes)
    for kind, (x, y) in layout.items.listed():
        plate = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
        axes.plot(x, y, ".", color=INK, markersize=4)
        axes.annotate(
            kind, (x, y), (0, 6), textcoords="offset points", ha="center", size=7, bbox=plate
        )
    axes.set(xlim=(0, layout.width), ylim=(layout.height, 0), xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
