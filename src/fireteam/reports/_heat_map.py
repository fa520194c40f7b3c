"""Where a side's agents spent their time, drawn over the map and written straight to SVG."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fireteam.arena import Map
from fireteam.reports._figures import Figure, drawn
from fireteam.reports._templates import data_url

# These are in points. The key stands above the map.
_WIDTH, _TALLEST, _KEY, _MARGIN = 346, 360, 40, 3


def heat_map(title: str, visits: NDArray[Any], colour: str, layout: Map) -> Figure:
    """`visits` counts the samples in each square of the map, by row and column."""
    zoom = min((_WIDTH - 2 * _MARGIN) / layout.width, _TALLEST / layout.height)
    corner = np.array([(_WIDTH - zoom * layout.width) / 2, _KEY])

    def placed(points: Any) -> Any:
        return (corner + zoom * np.array(points)).round(1).tolist()

    square = zoom * max(layout.width, layout.height) / max(visits.shape)
    return drawn(
        title,
        "heat_map.svg",
        (_WIDTH, round(_KEY + zoom * layout.height + _MARGIN)),
        frame=placed([(0, 0), (layout.width, layout.height)]),
        colour=colour,
        shades=_shades(visits, colour),
        shades_size=[round(square * count, 1) for count in reversed(visits.shape)],
        solids=map(placed, layout.walls.solids()),
        thin_walls=map(placed, layout.walls.lines),
        items=[(kind, placed(point)) for kind, point in layout.items.listed()],
    )


def _shades(visits: NDArray[Any], colour: str) -> str:
    """Return an image with a pixel for each square, from clear to the colour."""
    # Take roots and cap them, or the few squares where agents wait would hide all the rest.
    shade = np.sqrt(visits)
    top = np.quantile(shade[visits > 0], 0.99) if visits.any() else 1
    image, content = Image.new("RGB", visits.shape[::-1], colour), io.BytesIO()
    image.putalpha(Image.fromarray((255 * np.minimum(shade / top, 1)).round().astype(np.uint8)))
    image.save(content, "png")
    return data_url("image/png", content.getvalue())
