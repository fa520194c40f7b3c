"""The entry point for capture the flag."""

from fireteam.arena._codes import NONE, Control, Goal, Phase
from fireteam.arena._compiler import (
    compiled,
    compiled_apart,
    entry_point,
    take_ticket,
    those,
    whole,
)
from fireteam.arena._engine.fixtures import begin, next_pause, note
from fireteam.arena._engine.flag_sensors import read_flag_sensors
from fireteam.arena._engine.flags import handle_flags, place_flags
from fireteam.arena._engine.interpreter import Instruction
from fireteam.arena._engine.life import revive
from fireteam.arena._engine.orders import give_orders
from fireteam.arena._engine.policy import follow_tree
from fireteam.arena._engine.roles import role_choice
from fireteam.arena._engine.short_match import is_short, run_short_match
from fireteam.arena._engine.update import act, are_deciding, move, resolve_shots, start
from fireteam.arena._game import Agent, Fixture, Game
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
    """Play the game until update `until` is done.

    A short match also stops when it is over. Any other stops after an update in which a flag
    changes, so that its commanders can answer.
    """
    if game.phase == Phase.NEW:
        start(world, game)
        place_flags(world, game)
        if is_short(world):
            run_short_match(world, game)
    game.flag_change = 0
    while game.phase != Phase.OVER and game.now < until:
        game.flag_change = 0
        resolve_shots(world, game)
        move(world, game)
        for side in range(2):
            if game.commands[side].due_at == game.now:
                give_orders(world, game, side)
        agents = whole(game.agents)
        for agent in those(agents, are_deciding(world, game, agents)):
            _decide(world, game, agent, program)
        act(world, game)
        handle_flags(world, game)
        if is_short(world):
            run_short_match(world, game)
        if game.next_respawn <= game.now:
            revive(world, game)
        if game.flag_change != 0 and not is_short(world):
            break


@compiled
def _decide(world: World, game: Game, agent: Agent, program: Array[Instruction]) -> None:
    if agent.control != Control.TREE:
        agent.choice = role_choice(world, game, agent)
        return
    read_flag_sensors(world, game, agent)
    follow_tree(world, game, agent, program)
    agent.role = agent.choice - Goal.DEFEND if agent.choice >= Goal.DEFEND else NONE
    if agent.role != NONE:
        agent.means = role_choice(world, game, agent)
