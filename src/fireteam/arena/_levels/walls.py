"""Turning tiles and outlines into the arena's walls, with as few segments as will do."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from fireteam.arena._levels.shapes import Outline, Points, stretched

# Coordinates are rounded to this, since TMX keeps fewer digits than JSON and a turn adds noise.
_PRECISION = 0.01


def rounded(point: complex) -> tuple[float, float]:
    return round(float(point.real), 2), round(float(point.imag), 2)


def strips(cells: Points, grid: complex, offset: complex) -> list[Outline]:
    """Join each run of cells in a row into one rectangle, which makes merging them far quicker."""
    cells = cells[np.lexsort((cells.real, cells.imag))]
    breaks = np.flatnonzero(np.diff(cells) != 1)
    firsts, lasts = cells[np.append(0, breaks + 1)], cells[np.append(breaks, -1)]
    corners = np.column_stack([firsts, lasts + 1, lasts + 1 + 1j, firsts + 1j])
    return [*map(Outline, stretched(corners, grid) + offset)]


def as_drawn(outlines: Sequence[Outline]) -> dict[str, list[Any]]:
    """Make one wall of each outline. A shape with no width is a thin wall."""
    walls: dict[str, list[Any]] = {"polygons": [], "lines": []}
    for outline in outlines:
        points = [*map(rounded, outline.points)]
        if len(set(points)) < 2:
            continue
        if not outline.is_closed:
            walls["lines"].append(points)
        elif len(set(points)) > 2 and not _is_flat(outline.points):
            walls["polygons"].append(points)
        else:
            walls["lines"].append([*dict.fromkeys(points)])
    return walls


def merged(outlines: Sequence[Outline], size: tuple[float, float]) -> dict[str, list[Any]]:
    """Merge the walls that touch, and cut off what lies outside the map."""
    drawn, inside = as_drawn(outlines), shapely.box(0, 0, *size)
    solid = shapely.intersection(_union(drawn["polygons"]), inside)
    lines = shapely.intersection(shapely.MultiLineString(drawn["lines"]), inside)
    pieces = _without_holes(shapely.set_precision(solid, _PRECISION))
    threads: Any = shapely.get_parts(shapely.line_merge(lines)) if drawn["lines"] else []
    return {
        "polygons": [corners for piece in pieces if len(corners := _corners(piece)) > 2],
        "lines": [[rounded(complex(*point)) for point in line.coords] for line in threads],
    }


def leave_narrow_gaps(
    outlines: Sequence[Outline], origin: complex, size: complex, width: float
) -> bool:
    """Say whether a square of the width cannot get into some part of the open space."""
    inside = shapely.box(origin.real, origin.imag, (origin + size).real, (origin + size).imag)
    space = inside.difference(_union(as_drawn(outlines)["polygons"]))
    half = width / 2 - _PRECISION
    roomy = space.buffer(-half, join_style="mitre").buffer(half, join_style="mitre")
    return space.area - roomy.area > half**2


def _is_flat(points: Points) -> bool:
    spokes = points - points[0]
    return not (spokes * spokes[np.abs(spokes).argmax()].conjugate()).imag.round(6).any()


def _union(polygons: Sequence[Any]) -> shapely.Geometry:
    drawn = np.array([*map(shapely.Polygon, polygons)], object)
    return shapely.union_all(shapely.make_valid(drawn, method="structure", keep_collapsed=False))


def _without_holes(shape: shapely.Geometry) -> Iterator[shapely.Polygon]:
    """Cut each polygon through its holes, since the arena's polygons have none."""
    for part in shapely.get_parts(shape):
        if not isinstance(part, shapely.Polygon) or part.is_empty:
            continue
        if not part.interiors:
            yield part
            continue
        places = sorted(shapely.Polygon(hole).representative_point().x for hole in part.interiors)
        cut, (left, top, right, bottom) = places[len(places) // 2], part.bounds
        for half in (shapely.box(left, top, cut, bottom), shapely.box(cut, top, right, bottom)):
            yield from _without_holes(part.intersection(half))


def _corners(polygon: shapely.Polygon) -> list[tuple[float, float]]:
    """List the corners clockwise from the top left, without those that lie in a straight side."""
    points = np.array(shapely.orient_polygons(polygon).exterior.coords[:-1]) @ (1, 1j)
    before, after = points - np.roll(points, 1), np.roll(points, -1) - points
    points = points[np.abs((before.conjugate() * after).imag) > _PRECISION**2 / 2]
    first = np.lexsort((points.real, points.imag))[:1].sum()
    return [*map(rounded, np.roll(points, -first))]
