"""Finding and taking health packs and weapons."""

import math

from fireteam.arena._codes import NONE, ItemKind
from fireteam.arena._compiler import (
    any_of,
    beside,
    blocks,
    compiled,
    compiled_apart,
    least,
    those,
    where,
)
from fireteam.arena._engine.chance import below
from fireteam.arena._engine.shortcuts import updates_to_walk
from fireteam.arena._engine.targets import note_target
from fireteam.arena._engine.travel import distance_to_spot
from fireteam.arena._engine.vectors import INFINITY, dot, within
from fireteam.arena._engine.walls import line_of_sight
from fireteam.arena._game import Agent, Game
from fireteam.arena._world import Item, World


@compiled
def is_there(game: Game, spot: Item) -> bool:
    return beside(game.items, spot).returns_at <= game.now


@compiled
def can_fetch(game: Game, agent: Agent, spot: Item) -> bool:
    return beside(agent.items, spot).known & is_there(game, spot)


@compiled
def knows_of_item(world: World, game: Game, agent: Agent, kind: int) -> bool:
    for spots in blocks(world.item_spots, world.item_count):
        if any_of((spots.kind == kind) & can_fetch(game, agent, spots)):
            return True
    return False


@compiled_apart
def nearest_item(world: World, game: Game, agent: Agent, kind: int) -> tuple[int, float]:
    """Return the nearest known item of the kind that is in place, and the length of its path.

    If there is none, return NONE and infinity.
    """
    best, shortest = NONE, INFINITY
    for spots in blocks(world.item_spots, world.item_count):
        for spot in those(spots, (spots.kind == kind) & can_fetch(game, agent, spots)):
            distance = distance_to_spot(world, agent.position, spot.number)
            if distance < shortest:
                best, shortest = spot.number, distance
    return best, shortest


@compiled_apart
def check_for_items(world: World, game: Game, agent: Agent) -> None:
    """Take what is in reach, and skip the coming checks that could find nothing."""
    squares = INFINITY
    for spots in blocks(world.item_spots, world.item_count):
        is_item, offsets = spots.number < world.item_count, spots.position - agent.position
        squares = min(squares, where(is_item, dot(offsets, offsets), INFINITY))
        for spot in those(spots, is_item & _in_range(world, agent, spots) & is_there(game, spots)):
            if _can_touch(world, agent, spot) and _wins_toss(world, game, agent, spot):
                _take(world, game, agent, spot)
    gap = math.sqrt(least(squares)) - world.items.range - world.movement.radius
    period = world.periods.item_check
    agent.next_item_check += period * (1 + updates_to_walk(world, gap) // period)


@compiled
def _in_range(world: World, agent: Agent, spot: Item) -> bool:
    return within(spot.position - agent.position, world.items.range + world.movement.radius)


@compiled
def _can_touch(world: World, agent: Agent, spot: Item) -> bool:
    return _in_range(world, agent, spot) and (
        world.reach_ignores_walls or line_of_sight(world, agent.position, spot.position)
    )


@compiled
def _wins_toss(world: World, game: Game, agent: Agent, spot: Item) -> bool:
    """Give all who reach for an item in one update the same chance, whatever their order."""
    rivals = 0
    for number in range(agent.number + 1, game.agent_count):
        other = game.agents[number]
        if other.alive and other.next_item_check == game.now and _can_touch(world, other, spot):
            rivals += 1
    return rivals == 0 or below(game, rivals + 1) == 0


@compiled_apart
def _take(world: World, game: Game, agent: Agent, spot: Item) -> None:
    rules, kind, item = world.items, spot.kind, beside(game.items, spot)
    item.taken_by, game.item_taken_at = agent.number, game.now
    if kind == ItemKind.HEALTH:
        agent.health = min(agent.health + rules.health, agent.full_health)
        item.returns_at = game.now + rules.health_respawn
    else:
        agent.rounds[kind] = min(agent.rounds[kind] + rules.rounds, rules.max_rounds)
        item.returns_at = game.now + rules.weapon_respawn
        note_target(world, agent)
