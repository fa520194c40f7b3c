"""What a short match adds: its end, its measures, and a commander for the ENEMY, who is blue."""

from fireteam._flags import Change, Role
from fireteam.arena._codes import ENEMY, SAMPLE_PERIOD, TEAM, Control, Phase, Weapon
from fireteam.arena._compiler import compiled, compiled_apart
from fireteam.arena._engine.chance import below, uniform
from fireteam.arena._engine.flags import is_carrier
from fireteam.arena._engine.vectors import ONE, ZERO, dot
from fireteam.arena._game import Agent, FlagPlace, Game
from fireteam.arena._world import World

_ROLES, _WEAPONS = len(Role), len(Weapon)


@compiled
def is_short(world: World) -> bool:
    return world.capture_limit > 0


@compiled
def run_short_match(world: World, game: Game) -> None:
    """Command blue and end the match when due. Call this at the start, and after each update."""
    has_limit = max(game.captures[TEAM], game.captures[ENEMY]) >= world.capture_limit
    if has_limit or game.now >= world.max_updates:
        game.phase = Phase.OVER
    if game.is_measured and game.now % SAMPLE_PERIOD == 0 and game.now > 0:
        _take_sample(world, game)
    if game.flag_change != 0 or game.now == game.commands[ENEMY].alarm:
        _follow_routine(world, game)


@compiled_apart
def _follow_routine(world: World, game: Game) -> None:
    """Give blue the orders that its commander would give from Python, unless trees drive it."""
    if game.agents[world.sides[TEAM].size].control == Control.TREE:
        return
    routine, command = world.routine, game.commands[ENEMY]
    if routine.is_restless or game.flag_change == 0 or game.flag_change == Change.TAKEN:
        command.alarm = game.now + routine.patience
    if routine.is_restless:
        command.mood = below(game, routine.moods)
    elif game.flag_change == 0 and game.now > 0:
        if uniform(game, ZERO, ONE) >= routine.mood_chance:
            return
        command.mood = (command.mood + 1) % routine.moods
    ours_away = int(game.flag[ENEMY].place != FlagPlace.HOME)
    theirs_away = int(game.flag[TEAM].place != FlagPlace.HOME)
    for carriers in range(2):
        for role in range(_ROLES):
            agents = routine.splits[command.mood, ours_away, theirs_away, carriers, role]
            command.splits[carriers, role] = agents
    # The first orders take effect at once, with no delay.
    command.due_at = game.now + (world.order_delay if game.now > 0 else 1)


@compiled_apart
def _take_sample(world: World, game: Game) -> None:
    for number in range(game.agent_count):
        agent = game.agents[number]
        if agent.alive:
            tally = game.tallies[agent.side]
            to_ours = world.sides[agent.side].stand - agent.position
            to_theirs = world.sides[1 - agent.side].stand - agent.position
            tally.forward += dot(to_theirs, to_theirs) < dot(to_ours, to_ours)
            tally.armed += _has_fetched_weapon(agent)
            tally.carrying += is_carrier(game, agent)


@compiled
def _has_fetched_weapon(agent: Agent) -> bool:
    rounds = 0
    for weapon in range(_WEAPONS):
        rounds += agent.rounds[weapon]
    return rounds > agent.rounds[agent.own_weapon]
