"""Where the two sides of a battle spend their time."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena import Map
from fireteam.reports._figures import (
    BLUE,
    INK,
    ORANGE,
    PANEL,
    Figure,
    colour_key,
    fading,
    figure,
)
from fireteam.reports._footage import Observation
from fireteam.reports._map_picture import draw_walls

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def heat_maps(observation: Observation, size: int) -> list[Figure]:
    behaviour, layout, colours = observation
    inches = 4.8, min(max(4.8 * layout.height / layout.width, 1), 5) + 0.6
    ours, theirs = (BLUE if colour == "blue" else ORANGE for colour in colours)
    return [
        figure(f"Where {who} is", partial(_draw_heat, visits.sum(axis=0), colour, layout), inches)
        for who, visits, colour in [
            ("the team", behaviour.visits[:size], ours),
            ("the enemy", behaviour.visits[size:], theirs),
        ]
    ]


def _draw_heat(visits: NDArray[Any], colour: str, layout: Map, axes: "Axes") -> None:
    square = max(layout.width, layout.height) / max(visits.shape)
    extent = 0, visits.shape[1] * square, visits.shape[0] * square, 0
    # Take roots and cap them, or the few squares where agents wait would hide all the rest.
    shade = np.sqrt(visits)
    top = np.quantile(shade[visits > 0], 0.99) if visits.any() else 1
    heat = axes.imshow(shade, fading(colour), extent=extent, vmin=0, vmax=top, interpolation="none")
    colour_key(axes, heat, "time spent there").set_ticks([0, top], labels=["none", "the most"])
    draw_walls(layout, axes)
    for kind, (x, y) in layout.items.listed():
        plate = {"boxstyle": "round,pad=0.2", "facecolor": PANEL, "alpha": 0.8, "linewidth": 0}
        axes.plot(x, y, ".", color=INK, markersize=4)
        axes.annotate(
            kind, (x, y), (0, 6), textcoords="offset points", ha="center", size=7, bbox=plate
        )
    axes.set(xlim=(0, layout.width), ylim=(layout.height, 0), xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
