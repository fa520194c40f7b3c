"""The words for teamwork. They use only the agent's memories and the signals of its side."""

from fireteam.arena._codes import NONE, Goal, Sensor, Signal
from fireteam.arena._compiler import beside, compiled, compiled_apart, single, those, whole
from fireteam.arena._engine.cover import take_cover
from fireteam.arena._engine.posts import go_to, has_shot, hold
from fireteam.arena._engine.sensors import UNKNOWN
from fireteam.arena._engine.signals import is_raised, raise_signal
from fireteam.arena._engine.targets import knows_position, note_target, target_is_located
from fireteam.arena._engine.vectors import INFINITY, NO_VECTOR, ONE, length, scaled, within
from fireteam.arena._game import Agent, Game
from fireteam.arena._world import World

_SIGNALS = len(Signal)


@compiled_apart
def read_teamwork(world: World, game: Game, agent: Agent) -> None:
    allies = enemies = 0
    for signal in range(_SIGNALS):
        agent.sensors[Sensor.HEARD_CONTACT + signal] = False
    others = whole(game.agents)
    memories = beside(agent.memories, others)
    near = within(memories.position - agent.position, world.teamwork.near)
    for other in those(others, near & knows_position(world, game, memories) & others.alive):
        allies += other.side == agent.side
        enemies += other.side != agent.side
    for mate in those(others, others.alive & (others.side == agent.side)):
        for signal in range(_SIGNALS):
            if is_raised(world, game, mate, signal):
                agent.sensors[Sensor.HEARD_CONTACT + signal] = True
    agent.sensors[Sensor.ALLIES_NEAR], agent.sensors[Sensor.ENEMIES_NEAR] = allies, enemies
    weakest = _weakest(world, game, agent, agent.side, 0)
    health = UNKNOWN if weakest == NONE else float(agent.memories[weakest].health)
    agent.sensors[Sensor.WEAKEST_ALLY_HEALTH] = health


@compiled_apart
def teamwork_goal(world: World, game: Game, agent: Agent, choice: int, number: float) -> int:
    """Return the plain goal that carries out a choice. `agent.choice` is still the one before."""
    if choice == Goal.TAKE_COVER:
        return take_cover(world, agent)
    if choice == Goal.KEEP_DISTANCE:
        return _keep_distance(world, agent, number)
    if choice == Goal.REGROUP:
        return _regroup(world, game, agent)
    if choice == Goal.GUARD_ALLY:
        ally = _weakest(
            world, game, agent, agent.side, _callers(world, game, agent, Signal.HELP.value)
        )
        if ally == NONE:
            return Goal.EXPLORE.value
        return _stay_by(world, agent, agent.memories[ally].position)
    if choice == Goal.ATTACK_TEAM_TARGET:
        return _attack_team_target(world, game, agent)
    raise_signal(game, agent, choice - Goal.SIGNAL_CONTACT)
    has_arrived = agent.goal_ended and agent.goal >= Goal.POSITION_BEHIND_ENEMY
    return Goal.WAIT_CAUTIOUSLY.value if has_arrived else agent.goal


@compiled
def _attack_team_target(world: World, game: Game, agent: Agent) -> int:
    reported = 0
    for number in range(game.agent_count):
        mate = game.agents[number]
        is_calling = mate.side == agent.side and is_raised(world, game, mate, Signal.CONTACT.value)
        if is_calling and mate.reported != NONE:
            reported |= 1 << mate.reported
    enemy = _weakest(world, game, agent, 1 - agent.side, reported)
    if enemy != NONE:
        agent.target = enemy
        note_target(world, agent)
    return Goal.ATTACK_TARGET.value


@compiled
def _keep_distance(world: World, agent: Agent, wanted: float) -> int:
    if not target_is_located(agent):
        return Goal.EXPLORE.value
    place = agent.memories[agent.target].position
    distance = length(place - agent.position)
    if distance < wanted - world.teamwork.slack:
        return Goal.FLEE.value
    if distance > max(wanted + world.teamwork.slack, world.movement.reach):
        return go_to(agent, place)
    return Goal.ATTACK_TARGET.value if has_shot(agent) else Goal.WAIT_CAUTIOUSLY.value


@compiled
def _regroup(world: World, game: Game, agent: Agent) -> int:
    """Go to the centre of those who call a rally or, if none does, of all remembered allies."""
    chosen = _known(
        world, game, agent, agent.side, _callers(world, game, agent, Signal.RALLY.value)
    )
    total, count = NO_VECTOR, 0
    for number in range(game.agent_count):
        if chosen >> number & 1:
            total, count = total + agent.memories[number].position, count + 1
    if count == 0:
        return Goal.EXPLORE.value
    return _stay_by(world, agent, scaled(total, ONE / single(count)))


@compiled_apart
def _stay_by(world: World, agent: Agent, point: complex) -> int:
    """Go to the point and stay. It may be in a wall, so as near as can be is near enough."""
    if agent.goal == Goal.GO_TO_POST and agent.goal_ended:
        return Goal.WAIT_CAUTIOUSLY.value
    return hold(world, agent, point, world.teamwork.close)


@compiled_apart
def _weakest(world: World, game: Game, agent: Agent, side: int, preferred: int) -> int:
    """Return the one of `_known` with the least share of its health, and then the nearest."""
    chosen, weakest, least = _known(world, game, agent, side, preferred), NONE, (INFINITY, INFINITY)
    for number in range(game.agent_count):
        if chosen >> number & 1:
            memory = agent.memories[number]
            share = single(memory.health) / single(game.agents[number].full_health)
            rank = share, length(memory.position - agent.position)
            if rank < least:
                weakest, least = number, rank
    return weakest


@compiled
def _known(world: World, game: Game, agent: Agent, side: int, preferred: int) -> int:
    """Return a bit for each of the side's agents whose place it knows, or just the preferred."""
    known = 0
    others = whole(game.agents)
    is_known = knows_position(world, game, beside(agent.memories, others))
    for other in those(others, is_known & others.alive & (others.side == side)):
        known |= 1 << other.number
    return known & preferred if known & preferred else known


@compiled_apart
def _callers(world: World, game: Game, agent: Agent, signal: int) -> int:
    """Return a bit for each agent of its side that has the signal raised."""
    callers = 0
    for number in range(game.agent_count):
        mate = game.agents[number]
        if mate.side == agent.side and is_raised(world, game, mate, signal):
            callers |= 1 << number
    return callers
