"""The entry point for a team against an enemy."""

from fireteam.arena._codes import ENEMY, TEAM, Control, Phase
from fireteam.arena._compiler import (
    compiled,
    compiled_apart,
    entry_point,
    take_ticket,
    those,
    whole,
)
from fireteam.arena._engine.fixtures import begin, next_pause, note
from fireteam.arena._engine.interpreter import Instruction
from fireteam.arena._engine.policy import follow_tree
from fireteam.arena._engine.script import scripted_choice
from fireteam.arena._engine.sensors import EVERY_SENSOR, read_sensors
from fireteam.arena._engine.update import act, are_deciding, move, resolve_shots, start
from fireteam.arena._game import Fixture, Game
from fireteam.arena._records import Array
from fireteam.arena._world import World


@entry_point
def advance(
    worlds: Array[World],
    games: Array[Game],
    program: Array[Instruction],
    until: int,
    fixtures: Array[Fixture],
    taken: Array[int],
    readings: Array[float],
) -> None:
    """Play each game up to update `until`, as `_play` says.

    If there are fixtures, play those instead, in the first game's memory, until none is left to
    take or `until` updates are done in all. A second entry point would be compiled afresh.
    """
    world, played = worlds[0], 0
    if len(fixtures) == 0:
        for game in games:
            _play(world, game, program, until)
        return
    game = games[0]
    while played < until:
        place = take_ticket(taken)
        if place >= len(fixtures):
            break
        begin(world, game, fixtures[place])
        while game.phase != Phase.OVER:
            _play(world, game, program, next_pause(game, fixtures[place]))
            note(game, fixtures[place], readings)
        played += game.now


@compiled_apart
def _play(world: World, game: Game, program: Array[Instruction], until: int) -> None:
    """Play the game until it is over, update `until` is done, or an outside agent must decide.

    To go on from a pause, set the `choice` of each agent that is `deciding`, and call again.
    """
    if game.phase == Phase.NEW:
        start(world, game)
    while game.phase != Phase.OVER:
        if game.phase == Phase.BETWEEN_UPDATES:
            if game.now >= until:
                break
            resolve_shots(world, game)
            if game.living[TEAM] == 0 or game.living[ENEMY] == 0:
                game.phase = Phase.OVER
                break
            move(world, game)
            if _appraise(world, game, program):
                game.phase = Phase.PAUSED
                break
        act(world, game)
        game.phase = Phase.BETWEEN_UPDATES if game.now < world.max_updates else Phase.OVER
    if game.phase == Phase.OVER:
        _take_last_look(world, game)


@compiled
def _appraise(world: World, game: Game, program: Array[Instruction]) -> bool:
    """Let each agent that is due choose a goal. Say whether any waits for an outside policy."""
    waiting = False
    agents = whole(game.agents)
    for agent in those(agents, are_deciding(world, game, agents)):
        if agent.control == Control.SCRIPT:
            agent.choice = scripted_choice(world, game, agent)
        elif agent.control == Control.TREE:
            follow_tree(world, game, agent, program)
        # When a goal ends between two appraisals, the last choice from outside stands.
        elif agent.next_appraisal == game.now + world.periods.appraisal:
            read_sensors(world, game, agent, EVERY_SENSOR)
            waiting = True
    return waiting


@compiled
def _take_last_look(world: World, game: Game) -> None:
    """Read the sensors once more, so that an outside policy sees how the game ended."""
    for number in range(game.agent_count):
        if game.agents[number].control == Control.OUTSIDE:
            read_sensors(world, game, game.agents[number], EVERY_SENSOR)
