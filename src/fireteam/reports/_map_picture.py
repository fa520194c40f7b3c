"""A map as a picture, to check it by."""

from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from fireteam._errors import InputError
from fireteam.arena._fitting import check_layout, explored_nodes, reachable_nodes
from fireteam.arena._layout import Layout
from fireteam.arena._navigation import Grid
from fireteam.arena._rules import Rules
from fireteam.reports._figures import BLUE, GREEN, INK, ORANGE, RULE, SOFT, fitted, picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ITEM_MARKS = "Ps^DvXph"
_INCHES = 8
_LARGE = 1100
_OUTLINE: dict[str, Any] = {"fill": False, "color": INK, "linewidth": 1.5}


def draw_map(
    layout: Layout, file_format: str, fault: InputError | None = None
) -> tuple[bytes, InputError | None]:
    """Return the picture, and the first fault that keeps the default rules from playing the map."""
    radius = Rules().movement.radius
    grid = Grid(layout, radius)
    nodes, explored = grid.points[grid.free], grid.points[:0]
    try:
        check_layout(layout)
        reachable = reachable_nodes(layout, grid, radius)
        nodes = grid.points[reachable]
        if layout.exploring_range:
            explored = grid.points[explored_nodes(layout, grid, reachable)]
    except InputError as error:
        fault = fault or error
    shape = np.clip(layout.height / layout.width, 0.3, 1.2)
    draw = partial(_draw, layout, nodes, explored)
    return picture(draw, (_INCHES + 1.5, _INCHES * shape + 0.5), file_format), fault


def _draw_walls(layout: Layout, axes: "Axes") -> None:
    for corners in layout.walls.solids():
        axes.fill(*np.transpose(corners), facecolor=RULE, edgecolor=INK, linewidth=0.8)
    for points in layout.walls.lines:
        axes.plot(*np.transpose(points), color=INK, linewidth=1.5)


def _draw(layout: Layout, nodes: np.ndarray, explored: np.ndarray, axes: "Axes") -> None:
    # On a large map, marks of full size would hide each other.
    zoom = float(np.clip(_LARGE / max(layout.width, layout.height), 0.4, 1))
    axes.plot(*nodes.T, ".", color=SOFT, markersize=1.5 * zoom**2, label="navigation node")
    if len(explored):
        axes.plot(*explored.T, ".", color=INK, markersize=3 * zoom, label="explored")
    _draw_walls(layout, axes)
    axes.fill([0, layout.width, layout.width, 0], [0, 0, layout.height, layout.height], **_OUTLINE)
    for (kind, places), mark in zip(layout.items, cycle(_ITEM_MARKS)):
        if places:
            axes.plot(*np.transpose(places), mark, color=GREEN, ms=6 * zoom**0.5, label=kind)
    for side, base, colour in [("team", layout.team, BLUE), ("enemy", layout.enemy, ORANGE)]:
        starts = np.reshape(base.starts, (-1, 2)).T
        axes.plot(*starts, "o", color=colour, ms=11 * zoom, label=f"{side} start")
        for number, (x, y) in enumerate(base.starts if zoom == 1 else (), 1):
            axes.text(x, y, str(number), color="white", size=7, ha="center", va="center_baseline")
        if base.flag:
            axes.plot(*base.flag, "*", color=colour, markersize=15 * zoom, label=f"{side} flag")
    axes.set_title(fitted(layout.name, 60))
    axes.set_aspect("equal")
    axes.margins(0.01)
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1)
