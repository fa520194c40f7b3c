"""Signals: all that an agent can tell its mates. They carry over any distance, through walls."""

from fireteam.arena._codes import NONE, Signal
from fireteam.arena._compiler import compiled, those, whole
from fireteam.arena._engine.perception import record
from fireteam.arena._engine.targets import knows_position, note_target, target_is_located
from fireteam.arena._game import Agent, Game, Memory
from fireteam.arena._world import World


@compiled
def raise_signal(game: Game, agent: Agent, signal: int) -> None:
    """Raise a signal. It arrives in the next update, so all who decide now know the same."""
    agent.raising, game.next_chores = signal, game.now + 1


@compiled
def is_raised(world: World, game: Game, agent: Agent, signal: int) -> bool:
    return agent.alive and game.now - agent.signalled_at[signal] < world.teamwork.signal_span


@compiled
def deliver_signals(world: World, game: Game) -> None:
    agents = whole(game.agents)
    for caller in those(agents, agents.alive & (agents.raising != NONE)):
        _deliver(world, game, caller)


@compiled
def _deliver(world: World, game: Game, caller: Agent) -> None:
    """Give the side the caller's place and health and, for contact, its memory of its target."""
    signal, caller.raising = caller.raising, NONE
    caller.signalled_at[signal] = game.now
    if signal == Signal.CONTACT:
        caller.reported = caller.target if target_is_located(caller) else NONE
    for number in range(game.agent_count):
        mate = game.agents[number]
        if mate.alive and mate.side == caller.side and number != caller.number:
            record(game, mate.memories[caller.number], caller, True)
            if signal == Signal.CONTACT and caller.reported != NONE:
                _tell(world, game, mate.memories[caller.reported], caller.memories[caller.reported])
                note_target(world, mate)


@compiled
def _tell(world: World, game: Game, memory: Memory, report: Memory) -> None:
    """Pass on the caller's memory of an agent, with its age, unless a newer one is held."""
    if report.sensed_at > memory.sensed_at or not knows_position(world, game, memory):
        memory.located, memory.sensed_at = True, max(memory.sensed_at, report.sensed_at)
        memory.position, memory.facing, memory.health = (
            report.position,
            report.facing,
            report.health,
        )
