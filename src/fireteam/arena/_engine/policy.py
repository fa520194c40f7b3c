"""The goal that a tree chooses, in a game or for readings that come from outside one."""

from fireteam.arena._codes import Goal, Sensor
from fireteam.arena._compiler import compiled, compiled_apart, entry_point
from fireteam.arena._engine.interpreter import Instruction, evaluate, find_action
from fireteam.arena._engine.sensors import EVERY_SENSOR, read_sensors
from fireteam.arena._engine.teamwork import read_teamwork, teamwork_goal
from fireteam.arena._game import Agent, Game
from fireteam.arena._records import Array
from fireteam.arena._world import World

_OF_TEAMWORK = (1 << Sensor.BOTH_HOME) - (1 << Sensor.HEARD_CONTACT)


@compiled
def follow_tree(world: World, game: Game, agent: Agent, program: Array[Instruction]) -> None:
    """Set the agent's `choice` and, for a word of teamwork, its `means`."""
    wanted = program[agent.root].sensors if game.skips_unused_sensors else EVERY_SENSOR
    read_sensors(world, game, agent, wanted)
    if game.uses_teamwork and wanted & _OF_TEAMWORK:
        read_teamwork(world, game, agent)
    action = find_action(program, agent.root, agent.sensors, game.stack)
    choice = _goal_of(program, action)
    if Goal.ATTACK_TEAM_TARGET <= choice <= Goal.SIGNAL_RALLY:
        _work_together(world, game, agent, program, action)
    agent.choice = choice


@compiled_apart
def _work_together(
    world: World, game: Game, agent: Agent, program: Array[Instruction], action: int
) -> None:
    choice, number = _goal_of(program, action), 0.0
    if choice == Goal.KEEP_DISTANCE:
        number = evaluate(program, action + 1, agent.sensors, game.stack)
    agent.means = teamwork_goal(world, game, agent, choice, number)


@compiled
def _goal_of(program: Array[Instruction], action: int) -> int:
    """Return an action's goal. An action with a choice has consecutive goals, one for each."""
    goal = int(program[action].operand)
    has_choice = goal == Goal.POSITION_BEHIND_ENEMY or goal == Goal.SIGNAL_CONTACT
    return goal + int(program[action + 1].operand) if has_choice else goal


@entry_point
def choose(
    program: Array[Instruction],
    roots: Array[int],
    readings: Array[Array[float]],
    stack: Array[float],
    choices: Array[int],
) -> None:
    """Fill `choices`: for each row of readings, that of the tree whose root is in the same row."""
    for row, root in enumerate(roots):
        choices[row] = _goal_of(program, find_action(program, root, readings[row], stack))
