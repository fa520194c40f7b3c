"""Playing a list of games, each in the same memory, with no Python between them.

Several threads may be given one list. Each takes the next fixture as it ends a game, so they all
finish within a game of each other.
"""

from fireteam.arena._codes import NONE, Control, Phase, Sensor, Weapon
from fireteam.arena._compiler import clear_before, compiled, compiled_apart
from fireteam.arena._game import NEVER, Fixture, Game
from fireteam.arena._records import Array
from fireteam.arena._world import World

_SENSORS, _WEAPONS = len(Sensor), len(Weapon)


@compiled_apart
def begin(world: World, game: Game, fixture: Fixture) -> None:
    clear_before(game, "projectiles")
    game.seed, game.number = fixture.seed, fixture.number
    game.is_measured, game.uses_teamwork = fixture.is_measured, fixture.uses_teamwork
    game.skips_unused_sensors = fixture.sample_period == 0
    for number in range(world.sides[0].size + world.sides[1].size):
        if fixture.roots[number] != NONE:
            agent = game.agents[number]
            agent.control, agent.root = Control.TREE, fixture.roots[number]


@compiled
def next_pause(game: Game, fixture: Fixture) -> int:
    """Return the update after which `note` must next see the game, unless it is over by then."""
    return game.now + fixture.sample_period if fixture.sample_period else NEVER


@compiled_apart
def note(game: Game, fixture: Fixture, readings: Array[float]) -> None:
    """Take a sample of the living agents' readings or, if the game is over, note how it ended."""
    if game.phase == Phase.OVER:
        _note_ending(game, fixture)
        return
    place = 0
    for number in range(game.agent_count):
        agent = game.agents[number]
        if agent.side == fixture.sampled_side:
            if agent.health > 0:
                for sensor in range(_SENSORS):
                    readings[fixture.next_row, sensor] = agent.sensors[sensor]
                readings[fixture.next_row, _SENSORS] = place
                fixture.next_row += 1
            place += 1


@compiled
def _note_ending(game: Game, fixture: Fixture) -> None:
    fixture.updates = game.now
    for side in range(2):
        fixture.captures[side], fixture.tallies[side] = game.captures[side], game.tallies[side]
    for number in range(game.agent_count):
        agent = game.agents[number]
        fixture.health[agent.side] += agent.health
        for weapon in range(_WEAPONS):
            fixture.damage[agent.side] += agent.damage_dealt[weapon]
