"""How a moving agent keeps clear of walls."""

from fireteam.arena._compiler import (
    any_of,
    compiled,
    compiled_apart,
    first_of,
    greatest,
    look_up,
    single,
    where,
    whole,
)
from fireteam.arena._engine.nodes import cell_at
from fireteam.arena._engine.vectors import (
    NO_VECTOR,
    ONE,
    ZERO,
    crossing,
    dot,
    length,
    offset_from_segment,
    scaled,
    unit,
    within,
)
from fireteam.arena._engine.walls import has_cover, squared_gap
from fireteam.arena._game import Agent
from fireteam.arena._world import WALL_SKIN, World

_SQUARED_SKIN = single(WALL_SKIN**2)


@compiled
def may_feel_a_wall(world: World, agents: Agent) -> bool:
    """Say which agents need `feel_walls`. No feeler or step of the rest could touch a wall."""
    centre = agents.position + scaled(agents.heading, agents.feeler_centre)
    if not has_cover(world):
        across = min(centre.real, world.width - centre.real)
        down = min(centre.imag, world.height - centre.imag)
        return (min(across, down) <= agents.feeler_radius) | world.is_plain
    column = int(min(max(centre.real, ZERO), world.width) * world.squares_to_a_pixel)
    row = int(min(max(centre.imag, ZERO), world.height) * world.squares_to_a_pixel)
    clearance = look_up(world.clearances, row * world.square_columns + column)
    return (clearance <= agents.feeler_clearance) | world.is_plain


@compiled_apart
def feel_walls(world: World, agent: Agent) -> tuple[complex, bool]:
    """Return the push away from the walls, and whether the next step could touch one.

    The push comes from the wall that a feeler reaches farthest through.
    """
    cell = world.cells[cell_at(world, agent.position)]
    rules, turn = world.movement, world.angles.feeler
    front = rules.front_feeler * length(agent.velocity)
    left, right = agent.heading * turn.conjugate(), agent.heading * turn
    force, deepest, is_close = NO_VECTOR, ZERO, False
    for block in range(cell.first_block, cell.end_block):
        walls = whole(world.near_walls[block])
        heights = dot(agent.position - walls.start, walls.normal)
        is_close |= any_of(abs(heights) <= agent.top_speed + ONE)
        to_the_side = min(
            crossing(agent.position, left, walls.start, walls.end),
            crossing(agent.position, right, walls.start, walls.end),
        )
        ahead = crossing(agent.position, agent.heading, walls.start, walls.end)
        depths = max(front - ahead, rules.side_feeler - to_the_side)
        depths = where(abs(heights) > max(front, rules.side_feeler), ZERO, depths)
        if any_of(depths > deepest):
            deepest = greatest(depths)
            wall = first_of(walls, depths == deepest)
            height = dot(agent.position - wall.start, wall.normal)
            force = scaled(wall.normal, deepest if height > ZERO else -deepest)
    return scaled(force, rules.wall_weight), is_close


@compiled_apart
def keep_off_walls(world: World, agent: Agent) -> None:
    """Make an agent that is about to hit a wall slide along it, or stop if it cannot."""
    for _ in range(2):
        away = _blocking_wall(world, agent)
        if within(away, ZERO):
            return
        agent.velocity -= scaled(away, min(dot(agent.velocity, away), ZERO))
    agent.velocity = NO_VECTOR


@compiled
def _blocking_wall(world: World, agent: Agent) -> complex:
    """Return the direction away from a wall that the next step would touch, or else zero."""
    cell = world.cells[cell_at(world, agent.position)]
    for block in range(cell.first_block, cell.end_block):
        walls = whole(world.near_walls[block])
        touched = (
            squared_gap(walls, agent.position, agent.position + agent.velocity) < _SQUARED_SKIN
        )
        if any_of(touched):
            wall = first_of(walls, touched)
            return unit(offset_from_segment(agent.position, wall.start, wall.end))
    return NO_VECTOR
