"""Turning rules and a map into the engine's world."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam._flags import STATES, Routine, split_rows
from fireteam.arena._codes import ENEMY, MAX_UPDATES, TEAM, UPDATES_A_SECOND, ItemKind, Weapon
from fireteam.arena._fitting import (
    check_capacity,
    check_layout,
    explored_nodes,
    flag_stands,
    reachable_nodes,
)
from fireteam.arena._flag_rules import FlagRules, ShortMatchRules, for_two_sides
from fireteam.arena._layout import Base, Layout, Point
from fireteam.arena._navigation import Grid
from fireteam.arena._records import new_records, record_at, write_column
from fireteam.arena._rules import Mechanics, Member, Rules, members
from fireteam.arena._wall_tables import set_clearances, set_walls
from fireteam.arena._world import Angles, Camp, World
from fireteam.storage._settings import Settings

# Rounding in single precision adds less than this to a step, anywhere on the largest map.
_ROUNDING = 0.01


def build_world(rules: Rules, layout: Layout, stands: Sequence[Point] = ()) -> NDArray[np.void]:
    """Build the world in an array of length one, which is how compiled code takes a record."""
    check_layout(layout)
    check_capacity(rules, layout)
    worlds = new_records(World, 1)
    world = record_at(worlds, 0, World)
    everyone = [*members(rules, TEAM), *members(rules, ENEMY)]
    top_speed = max(member.speed for member in everyone)
    world.longest_step = top_speed + _ROUNDING
    world.has_healers = any(member.heals for member in everyone)
    _set_rules(world, rules)
    _set_angles(world.angles, rules)
    _set_side(world.sides[TEAM], members(rules, TEAM), layout.team, layout.enemy)
    _set_side(world.sides[ENEMY], members(rules, ENEMY), layout.enemy, layout.team)
    grid = Grid(layout, rules.movement.radius)
    _set_nodes(world, layout, grid, reachable_nodes(layout, grid, rules.movement.radius))
    set_walls(world, rules.movement.model_copy(update={"top_speed": top_speed}), grid)
    set_clearances(world, rules.movement, grid.walls)
    _set_spots(world, layout, grid, stands)
    return worlds


def build_flag_world(rules: FlagRules, layout: Layout) -> NDArray[np.void]:
    stands = flag_stands(layout, rules.flags.range + rules.movement.radius)
    worlds = build_world(for_two_sides(rules), layout, stands)
    world = record_at(worlds, 0, World)
    _copy(world.flag_rules, rules.flags)
    world.order_delay = max(round(rules.order_delay * UPDATES_A_SECOND), 1)
    world.sides[TEAM].stand, world.sides[ENEMY].stand = (complex(*stand) for stand in stands)
    return worlds


def build_short_match_world(
    rules: ShortMatchRules, layout: Layout, routine: Routine | None
) -> NDArray[np.void]:
    """Build the world of short matches. Without a routine, trees must drive blue too."""
    worlds = build_flag_world(rules, layout)
    world = record_at(worlds, 0, World)
    world.capture_limit = rules.capture_limit
    if routine:
        own, size = world.routine, rules.team.size
        own.moods = len(routine.moods)
        own.patience = math.ceil(min(routine.patience * UPDATES_A_SECOND, MAX_UPDATES))
        own.mood_chance, own.is_restless = routine.mood_chance, routine.is_restless
        rows = [split_rows(mood[state], size) for mood in routine.moods for state in STATES]
        own.splits[: own.moods] = np.reshape(rows, (own.moods, 2, 2, 2, -1))
    return worlds


def _copy(record: Any, settings: Settings) -> None:
    # A speed too great for single precision becomes infinite, which is what it means.
    with np.errstate(over="ignore"):
        for name, value in settings:
            record[name] = value


def _set_rules(world: World, rules: Rules) -> None:
    world.max_updates = rules.max_updates
    world.friendly_fire = rules.friendly_fire
    for group in Mechanics.model_fields.keys() - {"weapons"}:
        _copy(getattr(world, group), getattr(rules, group))
    for weapon in Weapon:
        _copy(world.guns[weapon], getattr(rules.weapons, weapon.name.lower()))
    world.sides[TEAM].shares_perception = rules.shared_perception


def _set_angles(angles: Angles, rules: Rules) -> None:
    def gap(angle: float) -> float:
        return (2 * math.sin(angle / 2)) ** 2

    angles.turn = cmath.rect(1, rules.aim.turn_rate)
    angles.scan = cmath.rect(1, rules.aim.scan_rate)
    angles.feeler = cmath.rect(1, rules.movement.feeler_angle)
    angles.turn_gap = gap(rules.aim.turn_rate)
    angles.tolerance_gap = gap(rules.aim.tolerance)
    angles.similar_facing_gap = gap(rules.senses.similar_facing)
    # At 90° and 360°, rounding must not hide what lies just on the edge of the view.
    angles.half_fov_cosine = math.cos(math.radians(rules.fov / 2)) - 1e-6


def _set_side(camp: Camp, side: Sequence[Member], base: Base, opposite: Base) -> None:
    camp.size = len(side)
    for place, member in enumerate(side):
        kit, camp.starts[place] = camp.kits[place], complex(*base.starts[place])
        kit.health, kit.speed, kit.sight = member.health, member.speed, member.sight
        kit.weapon, kit.heals = Weapon[member.weapon.upper()], member.heals
    towards_them = np.mean(opposite.starts, axis=0) - np.mean(base.starts, axis=0)
    camp.facing = cmath.rect(1, cmath.phase(complex(*(base.facing or towards_them))))


def _set_nodes(world: World, layout: Layout, grid: Grid, reachable: NDArray[np.bool_]) -> None:
    world.width, world.height = layout.width, layout.height
    world.node_spacing, world.columns, world.rows = layout.node_spacing, layout.columns, layout.rows
    nodes = len(reachable)
    world.is_reachable[:nodes] = reachable
    # The engine uses this list only to choose where an explorer goes.
    explored = explored_nodes(layout, grid, reachable)
    world.reachable_count = len(explored)
    world.reachable_nodes[: len(explored)] = explored
    if grid.has_cover:
        # SciPy is slow to import, and a map without cover never needs it.
        from fireteam.arena._routes import set_routes

        set_routes(world, layout, grid.graph, reachable)


def _set_spots(world: World, layout: Layout, grid: Grid, stands: Sequence[Point]) -> None:
    items = [(ItemKind[kind.upper()], point) for kind, point in layout.items.listed()]
    world.item_count = len(items)
    points = [*(point for _, point in items), *stands]
    write_column(world.item_spots, "kind", [kind for kind, _ in items])
    write_column(world.item_spots, "position", [complex(*point) for point in points])
    if grid.has_cover and points:
        entrances = [grid.entrance(point) for point in points]
        last_legs = np.hypot(*(grid.points[entrances] - points).T)
        distances = grid.distances_to(entrances) + last_legs[:, None]
        world.item_distances[: distances.size] = distances.ravel()
