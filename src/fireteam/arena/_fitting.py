"""Checking that a map and a set of rules can be played together."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fireteam._errors import InputError, count, quote
from fireteam.arena._codes import MAX_PROJECTILES, NONE
from fireteam.arena._layout import Layout, Point
from fireteam.arena._navigation import Grid
from fireteam.arena._rules import Rules

FLAG_MAPS = ("canyon", "forts", "yard")


def check_capacity(rules: Rules, layout: Layout) -> None:
    for name, side, base in [
        ("team", rules.team, layout.team),
        ("enemy", rules.enemy, layout.enemy),
    ]:
        if side.size > len(base.starts):
            cause = f"has {count(len(base.starts), 'place')}, but {name}.size is {side.size}"
            raise _error(layout, f"{name}.starts", cause)
    diagonal = math.hypot(layout.width, layout.height)
    each = {
        name: gun.pellets * (1 + math.floor(diagonal / gun.speed / gun.reload))
        for name, gun in rules.weapons
    }
    in_flight = (rules.team.size + rules.enemy.size) * sum(each.values())
    if in_flight > MAX_PROJECTILES:
        raise InputError(
            f"weapons.{max(each, key=each.__getitem__)}: "
            f"{in_flight:,} projectiles could be in flight on the map "
            f"{quote(layout.name)}, over the limit of {MAX_PROJECTILES:,}; "
            "raise its speed or reload, or lower its pellets"
        )


def check_layout(layout: Layout) -> None:
    """Refuse starts that coincide and walls outside the map, which can only be mistakes."""
    for start, times in Counter(layout.team.starts + layout.enemy.starts).items():
        if times > 1:
            raise _error(layout, "starts", f"two agents would start at {_text(start)}")
    for corners in (*layout.walls.solids(), *layout.walls.lines):
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        if (high < 0).any() or (low > (layout.width, layout.height)).any():
            raise _error(
                layout, "walls", f"the one at {_text(corners[0])} is wholly outside the map"
            )


def flag_stands(layout: Layout, touch: float) -> list[Point]:
    if not layout.team.flag or not layout.enemy.flag:
        key = "enemy.flag" if layout.team.flag else "team.flag"
        raise _error(layout, key, f"is missing; the maps with flags are {', '.join(FLAG_MAPS)}")
    if math.dist(layout.team.flag, layout.enemy.flag) <= 2 * touch:
        raise _error(layout, "enemy.flag", "is so near the other that one agent could touch both")
    return [layout.team.flag, layout.enemy.flag]


def reachable_nodes(layout: Layout, grid: Grid, radius: float) -> NDArray[np.bool_]:
    """Find the nodes of the region that holds the starts and items. Refuse any outside it."""
    groups = [("team.starts", layout.team.starts), ("enemy.starts", layout.enemy.starts)]
    groups += [(f"items.{kind}", points) for kind, points in layout.items]
    places = {
        f"{key} (entry {number})": point
        for key, points in groups
        for number, point in enumerate(points, 1)
    }
    for key, stand in [("team.flag", layout.team.flag), ("enemy.flag", layout.enemy.flag)]:
        places |= {key: stand} if stand else {}
    for key, point in places.items():
        if fault := _lack_of_room(layout, grid, radius, point):
            raise _error(layout, key, f"{_text(point)} {fault}")
    labels = grid.regions()
    entrances = {key: grid.entrance(point) for key, point in places.items()}
    regions = {key: int(labels[node]) for key, node in entrances.items() if node != NONE}
    # Most places are where they should be, so it is the others that are named.
    main = next((region for region, _ in Counter(regions.values()).most_common(1)), NONE)
    for key, point in places.items():
        if key not in regions or regions[key] != main:
            raise _error(
                layout,
                key,
                f"{_text(point)} is out of reach: no path over the navigation grid leads to it "
                f"(one is sure to fit a gap of {2 * radius + layout.node_spacing:g})",
            )
    return np.asarray(grid.free & (labels == main), dtype=bool)


def explored_nodes(layout: Layout, grid: Grid, reachable: NDArray[np.bool_]) -> NDArray[np.intp]:
    """List the nodes that exploring leads to."""
    if layout.exploring_range is None:
        return np.flatnonzero(reachable)
    homes = [grid.entrance(side.starts[0]) for side in (layout.team, layout.enemy)]
    return np.flatnonzero(grid.walks_from_midway(homes) <= layout.exploring_range)


def _lack_of_room(layout: Layout, grid: Grid, radius: float, point: Point) -> str | None:
    alone = np.array([point])
    if not (0 <= point[0] <= layout.width and 0 <= point[1] <= layout.height):
        return f"is outside the map, which is {layout.width:g} by {layout.height:g}"
    if grid.inside_solid(alone)[0]:
        return "is inside a wall"
    if not grid.are_clear(alone, alone)[0]:
        return f"is in or beside a wall: it needs {radius:g} pixels of room, an agent's radius"
    return None


def _text(point: Point) -> str:
    return f"[{point[0]:g}, {point[1]:g}]"


def _error(layout: Layout, key: str, cause: str) -> InputError:
    return InputError(f"map {quote(layout.name)}: {key}: {cause}")
