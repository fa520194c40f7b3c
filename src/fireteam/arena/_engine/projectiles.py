"""Projectiles. Bolts, pellets, rockets and slugs share these rules, with different numbers."""

from fireteam.arena._codes import MAX_PROJECTILES, NONE
from fireteam.arena._compiler import (
    any_of,
    blocks,
    compiled,
    compiled_apart,
    least,
    single,
    those,
    where,
    whole,
)
from fireteam.arena._engine.chance import uniform
from fireteam.arena._engine.life import hurt
from fireteam.arena._engine.shortcuts import updates_to_walk
from fireteam.arena._engine.vectors import INFINITY, ZERO, cross, dot, rotated, scaled, within
from fireteam.arena._engine.walls import distance_to_wall, has_cover, line_of_sight
from fireteam.arena._game import Agent, Game, Projectile
from fireteam.arena._world import World

# A projectile ends this far short of a wall, so that it is plainly on the near side.
_SHORT_OF_WALL = single(0.05)


@compiled_apart
def launch(world: World, game: Game, agent: Agent, aim_distance: float) -> None:
    gun = world.guns[agent.weapon]
    error = uniform(game, -world.aim.noise, world.aim.noise)
    # Scenarios that could fill the list are refused; this only guards memory against rounding.
    for _ in range(min(gun.pellets, MAX_PROJECTILES - game.projectile_count)):
        shot = game.projectiles[game.projectile_count]
        game.projectile_count += 1
        deviation = uniform(game, ZERO, gun.spread) + uniform(game, ZERO, gun.spread) - gun.spread
        angle = error + deviation
        shot.direction = rotated(agent.facing, angle) if angle else agent.facing
        shot.position = shot.origin = agent.position
        shot.weapon, shot.speed, shot.shooter = agent.weapon, gun.speed, agent.number
        shot.fired_at = shot.next_hit_check = game.now
        reach = distance_to_wall(world, agent.position, shot.direction) - _SHORT_OF_WALL
        if gun.blast_damage > 0:
            reach = min(reach, aim_distance - gun.fuse)
        shot.range = max(reach, ZERO)


@compiled
def fly_projectiles(world: World, game: Game) -> None:
    some_ended = False
    for shots in blocks(game.projectiles, game.projectile_count):
        flying = shots.number < game.projectile_count
        for shot in those(shots, flying & (shots.next_hit_check <= game.now)):
            _strike(world, game, shot)
        steps = min(shots.speed, shots.range)
        shots.position += scaled(shots.direction, steps)
        shots.range -= steps
        some_ended |= any_of(flying & (shots.range <= ZERO))
    if some_ended:
        for number in range(game.projectile_count - 1, -1, -1):
            if game.projectiles[number].range <= ZERO:
                _end(world, game, game.projectiles[number])


@compiled_apart
def _strike(world: World, game: Game, shot: Projectile) -> None:
    """Hurt the agents on the projectile's next step. It ends at the first, unless it pierces."""
    gun, radius = world.guns[shot.weapon], world.movement.radius
    step = min(shot.speed, shot.range)
    struck, first, safe = NONE, INFINITY, INFINITY
    agents = whole(game.agents)
    exposed = _are_exposed(world, game, shot, agents) & (agents.number != shot.shooter)
    offsets = agents.position - shot.position
    misses = offsets - _along(shot, dot(offsets, shot.direction), step)
    safe = min(safe, where(exposed, _walk_into_path(world, shot, offsets), INFINITY))
    for agent in those(agents, exposed & within(misses, radius)):
        ahead = dot(agent.position - shot.position, shot.direction)
        if not line_of_sight(world, shot.position + _along(shot, ahead, step), agent.position):
            continue
        if gun.pierces:
            # A slow slug hurts once, in the update in which it passes.
            if gun.speed == INFINITY or ZERO < ahead <= step:
                hurt(game, agent, shot, gun.damage)
        elif ahead < first:
            struck, first = agent.number, ahead
    shot.next_hit_check = game.now + updates_to_walk(world, least(safe))
    if struck != NONE:
        hurt(game, game.agents[struck], shot, gun.damage)
        shot.range = min(max(first, ZERO), step)


@compiled
def _along(shot: Projectile, ahead: float, step: float) -> complex:
    """Return the offset that lies `ahead` along the path, held between zero and `step`."""
    return scaled(shot.direction, min(max(ahead, ZERO), step))


@compiled
def _walk_into_path(world: World, shot: Projectile, offsets: complex) -> float:
    """Return the least distance that each agent must walk before the projectile can hit it."""
    radius, pace = world.movement.radius, world.longest_step
    ahead, aside = dot(offsets, shot.direction), abs(cross(offsets, shot.direction))
    head_on = (ahead - radius) * (pace / (pace + shot.speed)) - pace
    left_behind = (ahead < -radius - pace) & (shot.speed >= pace)
    return where(left_behind, INFINITY, max(aside - radius, head_on))


@compiled_apart
def _end(world: World, game: Game, shot: Projectile) -> None:
    """Burst the projectile if it has a blast, and move the last one into its row."""
    gun = world.guns[shot.weapon]
    if gun.blast_damage > 0:
        agents = whole(game.agents)
        near = within(agents.position - shot.position, gun.blast_range + world.movement.radius)
        for agent in those(agents, near & _are_exposed(world, game, shot, agents)):
            if not _is_sheltered(world, shot, agent):
                hurt(game, agent, shot, gun.blast_damage)
    if game.is_recorded:
        _copy(game.spent[game.spent_count], shot)
        game.spent_count += 1
    game.projectile_count -= 1
    _copy(shot, game.projectiles[game.projectile_count])


@compiled
def _is_sheltered(world: World, shot: Projectile, agent: Agent) -> bool:
    """Say whether a wall stands between a burst and the agent."""
    if not has_cover(world) or world.reach_ignores_walls:
        return False
    # Rounding adds up over a long flight, and could carry a burst through the wall that it hit.
    to_wall = distance_to_wall(world, shot.origin, shot.direction) - _SHORT_OF_WALL
    flown = dot(shot.position - shot.origin, shot.direction)
    return not line_of_sight(world, shot.origin + _along(shot, flown, to_wall), agent.position)


@compiled
def _copy(copy: Projectile, shot: Projectile) -> None:
    copy.fired_at, copy.origin, copy.position = shot.fired_at, shot.origin, shot.position
    copy.direction, copy.speed, copy.range = shot.direction, shot.speed, shot.range
    copy.next_hit_check, copy.weapon, copy.shooter = shot.next_hit_check, shot.weapon, shot.shooter


@compiled
def _are_exposed(world: World, game: Game, shot: Projectile, agents: Agent) -> bool:
    """Say which agents the projectile may hurt. Allies are spared unless friendly fire is on."""
    no_ally = (agents.side != game.agents[shot.shooter].side) | (agents.number == shot.shooter)
    return agents.alive & (no_ally | world.friendly_fire)
