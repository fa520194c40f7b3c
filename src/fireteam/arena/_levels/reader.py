"""Making the arena's map from a level: its size, its scale, and whatever it lacks."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fireteam._errors import InputError, quote
from fireteam.arena._codes import MAX_NODES
from fireteam.arena._layout import MAX_EXTENT, Layout, Reading
from fireteam.arena._levels import walls
from fireteam.arena._levels.contents import ITEMS, Contents
from fireteam.arena._levels.files import Files
from fireteam.arena._levels.shapes import Outline, Points, stretched
from fireteam.arena._placement import Site
from fireteam.storage._settings import validate

_SIDES = ("team", "enemy")
_NO_STARTS = {"starts": ()}
# A tile becomes this wide. In a narrower corridor, two agents that meet hold each other up.
_TILE = 40
# A map is scaled to keep its diagonal within these, so that there is room to fight, and so that
# the projectiles in flight stay within their limit.
_SHORTEST_DIAGONAL, _LONGEST_DIAGONAL = 400, 8000
# This grid is sure to find a path through any gap of `_TILE`, wherever the gap lies.
_SPACING = 20
# The scale is doubled if that lets agents reach this many times as much of the map.
_WORTH_DOUBLING = 1.25
_MOST_DOUBLINGS = 2


def read_level(path: Path, name: str, layers: Sequence[str], scale: float | None) -> Reading:
    """Read a Tiled map, or the level of an LDtk project that has the `name`, or else its first."""
    files = Files(path, name)
    try:
        if files.map.orientation != "orthogonal":
            raise InputError(
                f"{quote(files.map.orientation)} maps are not supported, only orthogonal ones"
            )
        level = _Level(files, Contents(files, layers), files.name)
        if level.contents.is_for_the_arena:
            site = level.site(scale or 1)
            layout, notes = site.for_meeting(site.layout)
            return Reading(layout, scale or 1, files.notes + notes)
        scale, site = (scale, level.site(scale)) if scale else level.choose_scale()
    except InputError as error:
        # What could not be read may be why nothing was found.
        raise InputError("\n".join(f"{path}: {each}" for each in [error, *files.notes])) from None
    if scale != 1 or level.origin:
        x, y = walls.rounded(level.origin)
        start = f", from ({x:g}, {y:g}) in Tiled" if level.origin else ""
        size = f"{site.layout.width:g} by {site.layout.height:g}"
        files.notes.append(f"at a scale of {scale:g} it is {size}{start} (--scale sets another)")
    try:
        layout, notes = site.completed()
    except InputError as error:
        return Reading(site.layout, scale, files.notes, InputError(f"{path}: {error}"))
    layout, more = site.for_meeting(layout)
    return Reading(layout, scale, files.notes + notes + more)


class _Level:
    def __init__(self, files: Files, contents: Contents, name: str) -> None:
        self.contents, self._tiled, self._name = contents, files.map, name
        self._outlines = contents.outlines + [
            strip
            for home, cells in contents.cells
            for strip in walls.strips(cells, home.grid, home.offset)
        ]
        self.origin, self._size = self._bounds()

    def choose_scale(self) -> tuple[float, Site]:
        """Start from the size of a tile, and double that for as long as agents do not fit.

        A level with starts for both sides keeps its own size if that leaves no narrow gap.
        """
        contents, diagonal = self.contents, abs(self._size)
        by_tiles = len(contents.painted) and (
            not contents.has_starts
            or walls.leave_narrow_gaps(self._outlines, self.origin, self._size, _TILE)
        )
        scale = _TILE / min(contents.tile.real, contents.tile.imag) if by_tiles else 1
        while scale * diagonal < _SHORTEST_DIAGONAL:
            scale *= 2
        if scale * diagonal > _LONGEST_DIAGONAL:
            scale = float(f"{0.995 * _LONGEST_DIAGONAL / diagonal:.3g}")
        first = scale, (site := self.site(scale))
        for doublings in range(_MOST_DOUBLINGS):
            # Walls of whole tiles leave no gap narrower than a tile.
            is_settled = site.has_room and (doublings or (by_tiles and not contents.outlines))
            if is_settled or 2 * scale * diagonal > _LONGEST_DIAGONAL:
                break
            larger = self.site(2 * scale)
            if site.has_room and larger.area < 4 * _WORTH_DOUBLING * site.area:
                break
            scale, site = 2 * scale, larger
        return (scale, site) if site.area > first[1].area else first

    def site(self, scale: float) -> Site:
        def is_painted(points: Points) -> np.ndarray:
            grid, places = self.contents.grid, points / scale + self.origin
            cells = places.real // grid.real + 1j * (places.imag // grid.imag)
            return np.isin(cells, self.contents.painted)

        spawns = [walls.rounded((each - self.origin) * scale) for each in self.contents.spawns]
        return Site(self.at_scale(scale), is_painted, spawns)

    def at_scale(self, scale: float) -> Layout:
        """Build the map with the starts that it marks, which may be none."""
        size = walls.rounded(self._size * scale)
        if max(size) > MAX_EXTENT or min(size) < 1:
            raise InputError(
                f"at a scale of {scale:g} it is {size[0]:g} by {size[1]:g}, "
                f"and each side should be from 1 to {MAX_EXTENT:,}; set another with --scale"
            )
        outlines = [Outline((at - self.origin) * scale, closed) for at, closed in self._outlines]
        table: dict[str, Any] = {"name": self._name, "width": size[0], "height": size[1]}
        table["items"] = {kind: self._marks(kind, scale) for kind in ITEMS}
        for side in _SIDES:
            flags = self._marks(f"{side}_flag", scale)
            if flags[1:]:
                raise InputError(f"it has a second {side}_flag")
            starts = self._marks(f"{side}_start", scale) or [(0, 0)]
            table[side] = {"starts": starts, "flag": next(iter(flags), None)}
        spacing: float
        if self.contents.is_for_the_arena:
            table["walls"], spacing = walls.as_drawn(outlines), max(_SPACING, _least_spacing(size))
        else:
            table["walls"], spacing = walls.merged(outlines, size), self._spacing(scale, size)
        table["node_spacing"] = self._tiled.properties.get("node_spacing", spacing)
        table["exploring_range"] = self._tiled.properties.get("exploring_range")
        layout = validate(Layout, table, None)
        # A map is checked to have starts, so an unmarked side had a placeholder until now.
        unmarked = (side for side in _SIDES if not self._marks(f"{side}_start", scale))
        return layout.model_copy(
            update={side: getattr(layout, side).model_copy(update=_NO_STARTS) for side in unmarked}
        )

    def _marks(self, kind: str, scale: float) -> list[tuple[float, float]]:
        places = self.contents.marks.get(kind, [])
        return [walls.rounded((place - self.origin) * scale) for place in places]

    def _spacing(self, scale: float, size: tuple[float, float]) -> float:
        """Put a node in the middle of each tile if that finds every path. It makes few nodes."""
        tile = self.contents.tile.real * scale
        columns, rows = (math.ceil(side / tile) for side in size)
        is_crowded = _least_spacing(size) > _SPACING
        if 18 <= tile <= 64 and columns * rows <= MAX_NODES and (is_crowded or self._is_on_grid()):
            return tile
        return max(_SPACING, _least_spacing(size))

    def _is_on_grid(self) -> bool:
        """Say whether all walls follow the lines of a grid of square tiles."""
        grid = self.contents.tile
        if grid.real != grid.imag or not self._outlines:
            return False
        points = np.concatenate([each.points for each in self._outlines]) / grid.real
        sides = np.concatenate([np.diff(each.points) for each in self._outlines])
        return np.allclose(points, points.round()) and np.allclose(sides.real * sides.imag, 0)

    def _bounds(self) -> tuple[complex, complex]:
        """Return the origin and size. An infinite map outgrows its stated size by whole chunks."""
        contents, tiled = self.contents, self._tiled
        stated = tiled.size
        cells = [contents.painted, contents.painted + 1 + 1j]
        marks = np.array([place for places in contents.marks.values() for place in places])
        shapes = [each.points for each in contents.outlines]
        used = np.concatenate([stretched(np.concatenate(cells), contents.grid), marks, *shapes])
        low, high = _box(np.append(used, [0, stated]))
        if not tiled.infinite or (low, high) == (0, stated):
            if not stated.real * stated.imag:
                raise InputError("it has no width or no height")
            return 0, stated
        inverse = complex(1 / tiled.tilewidth, 1 / tiled.tileheight)
        chunks = [
            corner + extent
            for each in contents.layers
            for corner, ids in each.layer.tiles
            for extent in (0, complex(*ids.shape[::-1]))
        ]
        around = [stretched(marks, inverse) + margin for margin in (-1 - 1j, 1 + 1j)]
        low, high = _box(np.concatenate([stretched(used, inverse).round(6), chunks, *around]))
        first = complex(math.floor(low.real), math.floor(low.imag))
        extent = complex(math.ceil(high.real), math.ceil(high.imag)) - first
        origin, size = stretched(np.array([first, extent]), contents.grid).tolist()
        return origin, size


def _box(points: Points) -> tuple[complex, complex]:
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    return low, high


def _least_spacing(size: tuple[float, float]) -> int:
    """Return the least whole spacing at which a map's nodes stay within their limit."""
    spacing = 1
    while math.ceil(size[0] / spacing) * math.ceil(size[1] / spacing) > MAX_NODES:
        spacing += 1
    return spacing
