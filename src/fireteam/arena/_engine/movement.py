"""Steering forces, and the motion that they cause, for all the agents at once."""

from fireteam.arena._compiler import any_of, compiled, inverted, those, where, whole
from fireteam.arena._engine.feelers import feel_walls, keep_off_walls, may_feel_a_wall
from fireteam.arena._engine.travel import is_on_route
from fireteam.arena._engine.vectors import NO_VECTOR, ONE, TINY, ZERO, dot, length, scaled, within
from fireteam.arena._game import Agent, Game, Task
from fireteam.arena._world import World


@compiled
def move_agents(world: World, game: Game) -> None:
    agents = whole(game.agents)
    # The processor works out the other two forces while it waits for the square root in this.
    agents.travel_force = where(agents.task == Task.IDLE, NO_VECTOR, _travel_force(world, agents))
    off_walls, beside_wall = _wall_forces(world, agents)
    _accelerate(world, agents, off_walls, _crowding(world, agents))
    for agent in those(agents, beside_wall):
        keep_off_walls(world, agent)
    agents.position += agents.velocity


@compiled
def _wall_forces(world: World, agents: Agent) -> tuple[complex, bool]:
    forces, beside_wall = NO_VECTOR, False
    for agent in those(agents, agents.alive & may_feel_a_wall(world, agents)):
        force, is_close = feel_walls(world, agent)
        if is_close or not within(force, ZERO):
            forces = where(agents.number == agent.number, force, forces)
            beside_wall |= (agents.number == agent.number) & is_close
    return forces, beside_wall


@compiled
def _crowding(world: World, agents: Agent) -> complex:
    """Return the separation force, which pushes each agent away from its close neighbours."""
    rules, push = world.movement, NO_VECTOR
    for other in those(agents, agents.alive):
        away = agents.position - other.position
        near = within(away, rules.separation_range + rules.radius)
        near &= agents.alive & inverted(within(away, TINY))
        if any_of(near):
            push += where(near, scaled(away, rules.separation_weight / dot(away, away)), NO_VECTOR)
    return push


@compiled
def _accelerate(world: World, agents: Agent, off_walls: complex, crowding: complex) -> None:
    """Spend the greatest force on avoiding walls first, then on separation, then on travel."""
    rules, idle = world.movement, agents.task == Task.IDLE
    force, room = off_walls, rules.max_force
    if any_of(inverted(within(off_walls, ZERO))):
        force = _cut(off_walls, room)
        room = max(room - length(force), ZERO)
    if any_of(inverted(within(crowding, ZERO))):
        force += _cut(crowding, room)
        room = max(rules.max_force - length(force), ZERO)
    velocity = agents.velocity
    # Stopping outright keeps the velocity from shrinking into slow, subnormal numbers.
    braked = scaled(velocity, where(within(velocity, TINY), ZERO, rules.braking))
    velocity = where(idle & within(force, ZERO), braked, velocity)
    force += _cut(agents.travel_force, room)
    velocity += scaled(force, ONE / rules.mass)
    still, speed = within(velocity, TINY), length(velocity)
    heading = scaled(velocity, ONE / speed)
    agents.heading = where(still, agents.heading, heading)
    agents.velocity = where(still, velocity, scaled(heading, min(speed, agents.top_speed)))


@compiled
def _travel_force(world: World, agents: Agent) -> complex:
    rules, offset = world.movement, agents.waypoint - agents.position
    arriving = agents.last_leg & is_on_route(agents)
    wanted = agents.top_speed / max(length(offset), TINY)
    wanted = where(arriving, min(wanted, ONE / rules.arrive_distance), wanted)
    weight = where(arriving, rules.arrive_weight, rules.seek_weight)
    return scaled(scaled(offset, wanted) - agents.velocity, weight)


@compiled
def _cut(force: complex, room: float) -> complex:
    """Shorten the force to a length of `room`, if it is longer."""
    too_great = inverted(within(force, room))
    if not any_of(too_great):
        return force
    return where(too_great, scaled(force, room / length(force)), force)
