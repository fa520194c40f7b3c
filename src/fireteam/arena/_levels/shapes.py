"""Where Tiled draws objects and tiles. A point is a complex number, in the map's pixels."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._levels.document import FLIP_ACROSS, FLIP_DIAGONAL, FLIP_DOWN, Object
from fireteam.arena._levels.files import Sprite

Points = NDArray[np.complex128]

_SIDES = 16
_ANGLE = math.tau / _SIDES
# The corners stand a little outside the unit circle, so that the polygon has the circle's area.
_REACH = math.sqrt(_ANGLE / math.sin(_ANGLE))
_CIRCLE = np.array([cmath.rect(_REACH, _ANGLE * (corner + 0.5)) for corner in range(_SIDES)])
_SQUARE = np.array([0, 1, 1 + 1j, 1j])
_BOTTOM_LEFT = 1j
# Each is the point of a tile object, as a share of its size, that lies at the object's position.
_ANCHORS = {
    "topleft": 0,
    "top": 0.5,
    "topright": 1,
    "left": 0.5j,
    "center": 0.5 + 0.5j,
    "right": 1 + 0.5j,
    "bottom": 0.5 + 1j,
    "bottomright": 1 + 1j,
}


class Outline(NamedTuple):
    points: Points
    is_closed: bool = True

    def moved(self, offset: complex) -> "Outline":
        return Outline(self.points + offset, self.is_closed)


def stretched(points: Points, size: complex) -> Points:
    return np.asarray(points.real * size.real + 1j * points.imag * size.imag, complex)


def outline_of(shape: Object) -> Outline:
    """Return the outline of an object that shows no tile."""
    size = complex(shape.width, shape.height)
    if listed := shape.polygon or shape.polyline:
        points = np.array([complex(point.x, point.y) for point in listed])
    elif shape.ellipse:
        points = size / 2 + stretched(_CIRCLE, size / 2)
    elif shape.capsule:
        radius = min(shape.width, shape.height) / 2
        corners = np.sign(_CIRCLE.real) + 1j * np.sign(_CIRCLE.imag)
        points = size / 2 + stretched(corners, size / 2 - radius * (1 + 1j)) + radius * _CIRCLE
    else:
        points = stretched(_SQUARE, size)
    return Outline(_placed(shape, points), not shape.polyline)


def frame_of(sprite: Sprite, grid: complex) -> Outline:
    """Return the whole of a tile, in its own pixels."""
    return Outline(stretched(_SQUARE, _size(sprite, grid)))


def on_object(outline: Outline, sprite: Sprite, shape: Object, grid: complex) -> Outline:
    """Move an outline from a tile's own pixels to where a tile object shows it."""
    own = _size(sprite, grid)
    size = complex(shape.width or own.real, shape.height or own.imag)
    anchor = np.array(_ANCHORS.get(sprite.tileset.objectalignment, _BOTTOM_LEFT))
    points = _drawn(outline.points, sprite, own, size) - stretched(anchor - _BOTTOM_LEFT, size)
    return Outline(_placed(shape, points), outline.is_closed)


def in_cell(outline: Outline, sprite: Sprite, grid: complex) -> Outline:
    """Move an outline from a tile's own pixels to where the map's first cell shows it."""
    own = _size(sprite, grid)
    size = grid if sprite.tileset.tilerendersize == "grid" else own
    return Outline(_drawn(outline.points, sprite, own, size) + 1j * grid.imag, outline.is_closed)


def _size(sprite: Sprite, grid: complex) -> complex:
    tileset, tile, _ = sprite
    return complex(
        tile.width or tile.imagewidth or tileset.tilewidth or grid.real,
        tile.height or tile.imageheight or tileset.tileheight or grid.imag,
    )


def _drawn(points: Points, sprite: Sprite, own: complex, size: complex) -> Points:
    """Stretch, flip and offset a tile's points, with its bottom left corner at the origin."""
    across, down = size.real / own.real, size.imag / own.imag
    if sprite.tileset.fillmode == "preserve-aspect-fit":
        across = down = min(across, down)
    points = stretched(points - own / 2, complex(across, down))
    if sprite.gid & FLIP_DIAGONAL:
        points, size = 1j * points.conjugate(), 1j * size.conjugate()
    flips = complex(*(-1 if sprite.gid & flip else 1 for flip in (FLIP_ACROSS, FLIP_DOWN)))
    offset = complex(sprite.tileset.tileoffset.x * across, sprite.tileset.tileoffset.y * down)
    return stretched(points, flips) + size.conjugate() / 2 + offset


def _placed(shape: Object, points: Points) -> Points:
    return complex(shape.x, shape.y) + points * cmath.rect(1, math.radians(shape.rotation))
