"""The navigation grid: finding the node for a point, and the route from node to node."""

import math

from fireteam.arena._codes import COLUMN_STEPS, NONE, ROW_STEPS
from fireteam.arena._compiler import compiled, compiled_apart, single
from fireteam.arena._engine.vectors import INFINITY, dot, within
from fireteam.arena._engine.walls import line_of_sight
from fireteam.arena._world import LOCAL_REACH, LOCAL_WIDTH, NO_STEP, World


@compiled
def node_position(world: World, node: int) -> complex:
    return _centre(world, node % world.columns, node // world.columns)


@compiled
def cell_at(world: World, point: complex) -> int:
    """Return the node in whose square the point lies."""
    return _row(world, point) * world.columns + _column(world, point)


@compiled_apart
def node_near(world: World, point: complex) -> int:
    """Return the nearest reachable node in sight of the point and within two cells, or NONE."""
    own = cell_at(world, point)
    centre = _centre(world, _column(world, point), _row(world, point))
    has_room = within(point - centre, world.cells[own].room) and not world.is_plain
    if world.is_reachable[own] and (has_room or line_of_sight(world, point, centre)):
        return own
    return _nearest_around(world, point, 2, True)[0]


@compiled_apart
def nearest_reachable_node(world: World, point: complex) -> int:
    """Search ever more widely. This is for a point with no node near, such as one in a wall."""
    everywhere = max(world.columns, world.rows)
    cells = everywhere if world.is_plain else 3
    while True:
        node, squared = _nearest_around(world, point, cells, False)
        if math.sqrt(squared) < single(cells) * world.node_spacing or cells >= everywhere:
            return node
        cells *= 2


@compiled_apart
def _nearest_around(world: World, point: complex, cells: int, in_sight: bool) -> tuple[int, float]:
    """Return the nearest reachable node within `cells` cells, and its squared distance."""
    column, row = _column(world, point), _row(world, point)
    best, least = NONE, INFINITY
    for near_row in range(max(row - cells, 0), min(row + cells + 1, world.rows)):
        for near_column in range(max(column - cells, 0), min(column + cells + 1, world.columns)):
            node = near_row * world.columns + near_column
            centre = _centre(world, near_column, near_row)
            distance = dot(centre - point, centre - point)
            if (
                distance < least
                and world.is_reachable[node]
                and (not in_sight or line_of_sight(world, point, centre))
            ):
                best, least = node, distance
    return best, least


@compiled
def node_along_path(world: World, node: int, goal: int, steps: int) -> int:
    """Return the node that is `steps` along the route, or the goal if that comes first."""
    for _ in range(steps):
        if node != goal:
            step = _first_step(world, node, goal)
            node += ROW_STEPS[step] * world.columns + COLUMN_STEPS[step]
    return node


@compiled
def _first_step(world: World, node: int, goal: int) -> int:
    """Follow the exact route if the goal is near, and otherwise the route to its landmark."""
    if world.has_landmarks:
        across = node % world.columns - goal % world.columns + LOCAL_REACH
        down = node // world.columns - goal // world.columns + LOCAL_REACH
        if 0 <= across < LOCAL_WIDTH and 0 <= down < LOCAL_WIDTH:
            step = world.local_routes[(goal * LOCAL_WIDTH + down) * LOCAL_WIDTH + across]
            if step != NO_STEP:
                return step
    return world.routes[world.route_rows[goal] * world.columns * world.rows + node]


@compiled
def _centre(world: World, column: int, row: int) -> complex:
    half, spacing = single(0.5), world.node_spacing
    return complex((single(column) + half) * spacing, (single(row) + half) * spacing)


@compiled
def _column(world: World, point: complex) -> int:
    return min(max(int(point.real / world.node_spacing), 0), world.columns - 1)


@compiled
def _row(world: World, point: complex) -> int:
    return min(max(int(point.imag / world.node_spacing), 0), world.rows - 1)
