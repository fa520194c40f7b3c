"""Getting from here to there: straight if the way is clear, and over the grid if not."""

import math

from fireteam.arena._codes import NONE
from fireteam.arena._compiler import compiled, compiled_apart, inverted, single, where
from fireteam.arena._engine.chance import below, uniform
from fireteam.arena._engine.nodes import (
    nearest_reachable_node,
    node_along_path,
    node_near,
    node_position,
)
from fireteam.arena._engine.vectors import ZERO, length, rotated, within
from fireteam.arena._engine.walls import has_cover, is_clear_walk, line_of_sight
from fireteam.arena._game import Agent, Game, Task
from fireteam.arena._world import World


@compiled_apart
def travel_to(world: World, agent: Agent, point: complex) -> None:
    """Set out for the point or, if no agent could get there, for a place near it."""
    margin = world.movement.radius
    agent.task = Task.TRAVELLING
    agent.destination = complex(
        min(max(point.real, margin), world.width - margin),
        min(max(point.imag, margin), world.height - margin),
    )
    if has_cover(world):
        agent.destination_node = node_near(world, agent.destination)
        if agent.destination_node == NONE:
            agent.destination_node = nearest_reachable_node(world, agent.destination)
            agent.destination = node_position(world, agent.destination_node)
    plan_leg(world, agent)


@compiled_apart
def wander(world: World, game: Game, agent: Agent) -> None:
    """Set out for a random node."""
    agent.task = Task.WANDERING
    agent.destination_node = world.reachable_nodes[below(game, world.reachable_count)]
    agent.destination = node_position(world, agent.destination_node)
    plan_leg(world, agent)


@compiled
def is_on_route(agent: Agent) -> bool:
    return (agent.task == Task.TRAVELLING) | (agent.task == Task.WANDERING)


@compiled
def has_reached(world: World, agent: Agent, point: complex) -> bool:
    return within(point - agent.position, world.movement.reach)


@compiled
def note_progress(world: World, agents: Agent) -> None:
    """Count down detours, and mark as stuck the agents that are held up on the grid."""
    rules, on_grid = world.movement, is_on_route(agents) & inverted(agents.last_leg)
    on_detour = on_grid & (agents.detour_left > ZERO)
    held = on_grid & inverted(on_detour) & has_reached(world, agents, agents.held_at)
    moving = on_grid & inverted(on_detour | held)
    agents.is_stuck = held & (agents.held_for >= rules.patience)
    agents.detour_left -= where(on_detour, agents.top_speed, ZERO)
    agents.held_at = where(moving, agents.position, agents.held_at)
    agents.held_for = where(moving, ZERO, agents.held_for + where(held, agents.top_speed, ZERO))


@compiled
def follow_grid(world: World, game: Game, agent: Agent) -> None:
    """Steer along the grid for one update: take a detour if stuck, or the next leg on arrival."""
    rules = world.movement
    if agent.is_stuck:
        # Two agents that round one corner from opposite sides would block each other for good.
        step = rotated(complex(rules.dodge_step, ZERO), uniform(game, ZERO, single(math.tau)))
        agent.detour, agent.detour_left = agent.position + step, rules.dodge_step
        agent.waypoint, agent.held_for = agent.detour, ZERO
    if has_reached(world, agent, agent.waypoint):
        plan_leg(world, agent)


@compiled
def plan_leg(world: World, agent: Agent) -> None:
    """Choose the next waypoint from where the agent is, since it may be pushed off its path."""
    if agent.detour_left > ZERO:
        agent.waypoint, agent.last_leg = agent.detour, False
        return
    agent.waypoint, agent.last_leg = agent.destination, True
    if not is_clear_walk(world, agent.position, agent.destination):
        _plan_way_round(world, agent)


@compiled_apart
def _plan_way_round(world: World, agent: Agent) -> None:
    start = _entrance(world, agent.position)
    if start == agent.destination_node and line_of_sight(world, agent.position, agent.destination):
        return
    agent.waypoint, agent.last_leg = node_position(world, start), False
    first = node_along_path(world, start, agent.destination_node, 1)
    second = node_along_path(world, first, agent.destination_node, 1)
    third = node_along_path(world, second, agent.destination_node, 1)
    sixth = node_along_path(world, third, agent.destination_node, 3)
    # Far waypoints smooth the path, and let agents pass.
    for node in (sixth, third, second, first):
        point = node_position(world, node)
        if is_clear_walk(world, agent.position, point):
            agent.waypoint = point
            return


@compiled
def distance_to_spot(world: World, start: complex, spot: int) -> float:
    """Return the length of the path that an agent would take to an item or a stand."""
    position = world.item_spots[spot].position
    if is_clear_walk(world, start, position):
        return length(position - start)
    node = _entrance(world, start)
    first_leg = length(node_position(world, node) - start)
    return first_leg + world.item_distances[spot * world.columns * world.rows + node]


@compiled
def _entrance(world: World, point: complex) -> int:
    """Return the node at which an agent at the point joins the grid."""
    node = node_near(world, point)
    return node if node != NONE else nearest_reachable_node(world, point)
