"""Entering the game, taking damage, and dying."""

from fireteam.arena._codes import NONE, Control, Goal, Signal, Weapon
from fireteam.arena._compiler import beside, blocks, compiled, compiled_apart, whole
from fireteam.arena._engine.chance import below, uniform
from fireteam.arena._engine.targets import note_target
from fireteam.arena._engine.vectors import NO_VECTOR, ZERO
from fireteam.arena._game import LONG_AGO, NEVER, Agent, Game, Memory, Projectile, Task
from fireteam.arena._world import World

_WEAPONS, _SIGNALS = len(Weapon), len(Signal)


@compiled
def enter(world: World, game: Game, side: int, place: int) -> None:
    """Add the next agent to a new game. It comes to life with `revive`."""
    agent, kit = game.agents[game.agent_count], world.sides[side].kits[place]
    agent.side, agent.own_weapon, agent.heals = side, kit.weapon, kit.heals
    agent.full_health, agent.top_speed, agent.sight = kit.health, kit.speed, kit.sight
    agent.feeler_centre, agent.feeler_radius = kit.feeler_centre, kit.feeler_radius
    agent.feeler_clearance = kit.feeler_clearance
    agent.start, agent.died_at = world.sides[side].starts[place], LONG_AGO
    game.agent_count += 1


@compiled_apart
def revive(world: World, game: Game) -> None:
    """Respawn each dead agent that has waited long enough, and note when the next is due."""
    game.next_respawn = NEVER
    for number in range(game.agent_count):
        agent = game.agents[number]
        if not agent.alive:
            if agent.died_at + world.flag_rules.respawn <= game.now:
                _spawn(world, game, agent)
            else:
                game.next_respawn = min(game.next_respawn, agent.died_at + world.flag_rules.respawn)
    # An agent may have appeared in a projectile's path, so check each one for hits again.
    for shots in blocks(game.projectiles, game.projectile_count):
        shots.next_hit_check = game.now


@compiled
def _spawn(world: World, game: Game, agent: Agent) -> None:
    """Put the agent at its start. It keeps only its role and the places of items."""
    camp, periods, first = world.sides[agent.side], world.periods, game.now + 1
    game.living[agent.side] += 1
    agent.alive, agent.health = True, agent.full_health
    agent.position, agent.velocity = agent.start, NO_VECTOR
    agent.heading = agent.facing = camp.facing
    for weapon in range(_WEAPONS):
        # The starting weapon is unlimited, and counts as fully loaded.
        agent.rounds[weapon] = world.items.max_rounds if weapon == agent.own_weapon else 0
    agent.weapon, agent.target, agent.fired_at = agent.own_weapon, NONE, LONG_AGO
    agent.choice, agent.goal, agent.goal_ended = Goal.WAIT, Goal.WAIT, True
    agent.task, agent.detour_left = Task.IDLE, ZERO
    agent.patient, agent.raising, agent.reported = NONE, NONE, NONE
    for signal in range(_SIGNALS):
        agent.signalled_at[signal] = LONG_AGO
    agent.drop_seen[0] = agent.drop_seen[1] = LONG_AGO
    _forget(whole(agent.memories))
    note_target(world, agent)
    agent.next_look = first + below(game, periods.looking)
    agent.next_targeting = first + below(game, periods.targeting)
    agent.next_appraisal = first + below(game, periods.appraisal)
    if agent.control == Control.OUTSIDE:
        agent.next_appraisal = first  # They all decide together, so the game pauses only once.
    agent.next_weapon_choice = first + below(game, periods.weapon_choice)
    agent.next_item_check = first + below(game, periods.item_check)
    for kind in range(_WEAPONS):
        agent.item_biases[kind] = uniform(game, world.script.min_bias, world.script.max_bias)
    agent.attack_bias = uniform(game, world.script.min_bias, world.script.max_bias)


@compiled
def age_damage(world: World, game: Game) -> None:
    """Drop from each agent's recent damage whatever has just left the window."""
    slot = game.damage_slot + 1
    game.damage_slot = slot = slot if slot < world.senses.damage_window else 0
    agents = whole(game.agents)
    oldest = beside(game.damage_log[slot], agents)
    if game.now > world.senses.damage_window:
        agents.recent_damage -= oldest.taken
    oldest.taken = 0


@compiled
def hurt(game: Game, agent: Agent, shot: Projectile, damage: int) -> None:
    """Deal damage. A killed agent is removed only after all projectiles have flown."""
    damage = min(damage, agent.health)
    agent.health -= damage
    game.has_deaths |= agent.health == 0
    agent.recent_damage += damage
    game.damage_log[game.damage_slot][agent.number].taken += damage
    shooter = game.agents[shot.shooter]
    if damage > 0:
        agent.hurt_by, agent.hurt_with = shot.shooter, shot.weapon
    if shooter.side != agent.side:
        shooter.damage_dealt[shot.weapon] += damage


@compiled_apart
def remove_dead(world: World, game: Game) -> None:
    game.has_deaths = False
    for number in range(game.agent_count):
        agent = game.agents[number]
        if agent.alive and agent.health == 0:
            agent.alive, agent.died_at = False, game.now
            game.living[agent.side] -= 1
            game.next_respawn = min(game.next_respawn, game.now + world.flag_rules.respawn)
            # Movement is applied to a whole block of agents, so a dead one must have no speed.
            agent.task, agent.velocity = Task.IDLE, NO_VECTOR
            for other in range(game.agent_count):
                _forget(game.agents[other].memories[number])
                note_target(world, game.agents[other])


@compiled
def _forget(memory: Memory) -> None:
    memory.sensed_at = memory.seen_at = memory.appeared_at = LONG_AGO
    memory.shootable = memory.in_view = memory.located = False
