"""Healing an ally. A healer does so whatever its goal is, as it aims and fires."""

from fireteam.arena._codes import NONE
from fireteam.arena._compiler import compiled, those, whole
from fireteam.arena._engine.vectors import within
from fireteam.arena._engine.walls import line_of_sight
from fireteam.arena._game import Agent, Game
from fireteam.arena._world import World


@compiled
def heal(world: World, game: Game) -> None:
    """Let each healer treat an ally. All choose before any acts, so their order does not matter."""
    for number in range(game.agent_count):
        healer = game.agents[number]
        healer.patient = _patient(world, game, healer) if healer.alive and healer.heals else NONE
    for number in range(game.agent_count):
        healer = game.agents[number]
        if healer.patient != NONE:
            patient, healer.healed_at = game.agents[healer.patient], game.now
            patient.health = min(patient.health + healer.heals, patient.full_health)


@compiled
def _patient(world: World, game: Game, healer: Agent) -> int:
    """Return the ally in range and in sight that lacks the most health, or NONE if none is hurt."""
    patient, most = NONE, 0
    others = whole(game.agents)
    mates = others.alive & (others.side == healer.side) & (others.number != healer.number)
    near = within(others.position - healer.position, world.healing.range)
    for ally in those(others, mates & near):
        lacking = ally.full_health - ally.health
        if lacking > most and line_of_sight(world, healer.position, ally.position):
            patient, most = ally.number, lacking
    return patient
