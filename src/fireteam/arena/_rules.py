"""Every number of the arena, with the paper's value as its default.

Units are pixels, radians and updates. The bounds keep the compiled engine within its
fixed-size state and within the precision of its 32-bit physics.
"""

import math
from typing import Annotated, Literal, NamedTuple, Self

import pydantic

from fireteam.arena._codes import MAX_AGENTS, MAX_DAMAGE_WINDOW, MAX_HEALTH, MAX_UPDATES, TEAM
from fireteam.storage._settings import AnyCase, Integer, Number, Settings, setting
from fireteam.trees._classes import checked_name

FAR = 100_000
_MAX_ROUNDS = 100_000


_Weapon = Annotated[Literal["blaster", "shotgun", "rockets", "railgun"], AnyCase]


class AgentClass(Settings):
    """Agents of one kind. What a class leaves out is as for the rest of its side."""

    name: Annotated[str, AnyCase, pydantic.AfterValidator(checked_name)] = setting(
        ..., "the class's name, which its tree has too"
    )
    count: Integer = setting(1, "the number of agents in the class", 0, MAX_AGENTS - 1)
    health: Integer | None = setting(
        None, "the health that each starts with, and cannot exceed", 1, MAX_HEALTH
    )
    speed: Number | None = setting(None, "the top speed of each, in pixels an update", 0.01, 100)
    sight: Number | None = setting(None, "how far each sees", 0, FAR)
    weapon: _Weapon | None = setting(None, "the weapon that each starts with, which never runs out")
    heals: Integer = setting(
        0, "the health that each gives an ally in a period of healing", 0, MAX_HEALTH
    )


class Member(NamedTuple):
    """One agent's numbers. The name is that of its class, or empty if its side has none."""

    name: str
    health: int
    speed: float
    sight: float
    weapon: str
    heals: int


class Side(Settings):
    size: Integer = setting(5, "the number of agents, unless there are classes", 1, MAX_AGENTS - 1)
    health: Integer = setting(
        50, "the health that each agent starts with, and cannot exceed", 1, MAX_HEALTH
    )
    weapon: _Weapon = setting(
        "blaster", "the weapon that each agent starts with, which never runs out"
    )
    classes: tuple[AgentClass, ...] = setting(
        (),
        'the kinds of agent, such as [{name = "medic", count = 1, heals = 5}]; each may also set '
        "health, speed, sight and weapon",
    )

    @pydantic.field_validator("classes", mode="before")
    @classmethod
    def _explain_list(cls, given: object) -> object:
        if isinstance(given, dict):
            raise ValueError(
                "should be a list: begin each class as in [[team.classes]], with a name"
            )
        return given

    @pydantic.field_validator("classes")
    @classmethod
    def _check_classes(cls, classes: tuple[AgentClass, ...]) -> tuple[AgentClass, ...]:
        if len(classes) > MAX_AGENTS:
            raise ValueError(f"{len(classes):,} classes are over the limit of {MAX_AGENTS}")
        names = [each.name for each in classes]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"'{name}' is there twice; give it a count instead")
        return classes

    @property
    def class_names(self) -> tuple[str, ...]:
        """Each agent's class, or nothing if the side has none."""
        return tuple(each.name for each in self.classes for _ in range(each.count))

    @property
    def full_health(self) -> int:
        """The health of all its agents together, at the start."""
        of_classes = sum(each.count * (each.health or self.health) for each in self.classes)
        return of_classes or self.size * self.health


class Periods(Settings):
    looking: Integer = setting(15, "the updates between looks", 1, MAX_UPDATES)
    targeting: Integer = setting(30, "the updates between choices of a target", 1, MAX_UPDATES)
    appraisal: Integer = setting(15, "the updates between choices of a goal", 1, MAX_UPDATES)
    weapon_choice: Integer = setting(30, "the updates between choices of a weapon", 1, MAX_UPDATES)
    item_check: Integer = setting(8, "the updates between tries to pick up an item", 1, MAX_UPDATES)


class Movement(Settings):
    radius: Number = setting(8, "the radius of an agent's body", 1, 100)
    mass: Number = setting(1, "an agent's mass, which divides the force on it", 0.01, 1000)
    top_speed: Number = setting(1, "the top speed, in pixels an update", 0.01, 100)
    max_force: Number = setting(
        1, "the most force, which walls, separation and travel use up in that order", 0, 1000
    )
    braking: Number = setting(0.8, "the share of velocity kept when there is no force", 0, 1)
    wall_weight: Number = setting(10, "the force for each pixel of feeler in a wall", 0, 1000)
    front_feeler: Number = setting(20, "the front feeler's length for each unit of speed", 0, 200)
    side_feeler: Number = setting(10, "the length of the two side feelers", 0, 200)
    feeler_angle: Number = setting(
        math.pi / 4, "the angle between the front feeler and each side feeler", 0, math.pi
    )
    separation_weight: Number = setting(10, "the force between agents who are 1 apart", 0, 1000)
    separation_range: Number = setting(
        15, "how far beyond its radius an agent pushes others away", 0, FAR
    )
    seek_weight: Number = setting(0.5, "the weight of the force toward a waypoint", 0, 1000)
    arrive_weight: Number = setting(1, "the weight of the force on a path's last leg", 0, 1000)
    arrive_distance: Number = setting(
        0.6, "the distance over which an agent slows from a speed of 1", 0.01, FAR
    )
    reach: Number = setting(10, "the distance within which a point counts as reached", 1, 1000)
    dodge_step: Number = setting(24, "the length of one sidestep", 1, 1000)
    patience: Number = setting(
        30,
        "how long an agent waits at a corner before a detour, as the pixels it could have walked",
        1,
        FAR,
    )


class Senses(Settings):
    memory: Integer = setting(300, "the updates until an agent is forgotten", 0, MAX_UPDATES)
    damage_window: Integer = setting(
        300, "the updates that recent_damage_inflicted covers", 1, MAX_DAMAGE_WINDOW
    )
    similar_facing: Number = setting(
        math.pi / 4, "the widest angle at which similar_ally_facing is true", 0, math.pi
    )
    behind_distance: Number = setting(50, "how far back position_behind_enemy lies", 0, FAR)


class Aim(Settings):
    reaction: Integer = setting(
        12, "the updates for which a target must be in view before a shot", 0, MAX_UPDATES
    )
    persistence: Integer = setting(
        60, "the updates for which an agent aims at a lost target", 0, MAX_UPDATES
    )
    turn_rate: Number = setting(0.2, "the greatest turn in an update", 0, math.pi)
    tolerance: Number = setting(
        0.01, "the greatest error of aim at which an agent fires", 0.0001, math.pi
    )
    noise: Number = setting(0, "the greatest random error of a shot", 0, math.pi)
    scan_rate: Number = setting(0.2, "the turn in each update of a cautious agent", 0, math.pi)


class Items(Settings):
    range: Number = setting(10, "how far beyond its radius an agent picks up items", 0, FAR)
    health: Integer = setting(25, "the health in a pack", 0, MAX_HEALTH)
    rounds: Integer = setting(15, "the rounds that come with a weapon", 0, _MAX_ROUNDS)
    max_rounds: Integer = setting(50, "the most rounds carried for each weapon", 1, _MAX_ROUNDS)
    health_respawn: Integer = setting(600, "the updates until a pack returns", 1, MAX_UPDATES)
    weapon_respawn: Integer = setting(900, "the updates until a weapon returns", 1, MAX_UPDATES)


class Healing(Settings):
    range: Number = setting(
        60, "the most distance between the centres of a healer and its patient", 0, FAR
    )
    period: Integer = setting(30, "the updates between treatments", 1, MAX_UPDATES)


class Teamwork(Settings):
    near: Number = setting(
        200, "the distance within which allies_near and enemies_near count", 0, FAR
    )
    close: Number = setting(40, "how near guard_ally and regroup take an agent", 1, FAR)
    slack: Number = setting(20, "how far keep_distance may be off", 0, FAR)
    cover_range: Number = setting(140, "how far take_cover looks for a place", 1, FAR)
    signal_span: Integer = setting(
        120, "the updates for which a signal stays raised", 1, MAX_UPDATES
    )


class Gun(Settings):
    reload: Integer = setting(60, "the updates between shots", 1, MAX_UPDATES)
    speed: Number = setting(math.inf, "a projectile's pixels an update; inf is instant", 0.01)
    damage: Integer = setting(1, "the damage done by each projectile", 0, MAX_HEALTH)
    pellets: Integer = setting(1, "the projectiles in a shot", 1, 50)
    spread: Number = setting(0, "the greatest angle by which a projectile strays", 0, math.pi)
    pierces: bool = setting(False, "whether a projectile goes on through agents")
    blast_damage: Integer = setting(0, "the damage to all in range of a burst", 0, MAX_HEALTH)
    blast_range: Number = setting(
        0, "how far beyond an agent's radius a burst still hurts it", 0, FAR
    )
    fuse: Number = setting(0, "how near the aim point a projectile bursts", 0, FAR)
    sound_range: Number = setting(150, "how far beyond its radius an agent hears a shot", 0, FAR)
    okay_rounds: Number = setting(
        15, "the rounds at which weapon choice's 'okay' peaks", 0.01, _MAX_ROUNDS
    )
    loads_rounds: Number = setting(
        30, "the rounds at which weapon choice's 'loads' peaks", 0.01, _MAX_ROUNDS
    )

    @pydantic.model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.okay_rounds >= self.loads_rounds:
            raise ValueError("okay_rounds must be less than loads_rounds")
        return self


class Weapons(Settings):
    blaster: Gun = Gun(reload=20, speed=5, sound_range=100)
    shotgun: Gun = Gun(pellets=10, spread=0.05, okay_rounds=30, loads_rounds=60)
    rockets: Gun = Gun(
        reload=40,
        speed=3,
        damage=10,
        blast_damage=10,
        blast_range=20,
        fuse=5,
        sound_range=200,
        okay_rounds=10,
    )
    railgun: Gun = Gun(damage=10, pierces=True)


class WeaponChoice(Settings):
    close: Number = setting(25, "the distance at which the fuzzy set 'close' peaks", 0, FAR)
    medium: Number = setting(150, "the distance at which 'medium' peaks", 0, FAR)
    far: Number = setting(300, "the distance at which 'far' peaks", 0, FAR)
    undesirable: Number = setting(12.5, "the score of an undesirable weapon", 0, 1000)
    desirable: Number = setting(50, "the score of a desirable weapon", 0, 1000)
    very_desirable: Number = setting(87.5, "the score of a very desirable weapon", 0, 1000)

    @pydantic.model_validator(mode="after")
    def _check_order(self) -> Self:
        if min(self.medium - self.close, self.far - self.medium) < 1:
            raise ValueError("close, medium and far must rise, by at least 1 each time")
        return self


class Script(Settings):
    explore: Number = setting(0.5, "the score that the enemy's other goals must beat", 0, 1000)
    min_bias: Number = setting(0.5, "the least bias of a goal, drawn for each game", 0, 1000)
    max_bias: Number = setting(1.5, "the greatest bias of a goal", 0, 1000)
    near: Number = setting(50, "the distance that any nearer item counts as", 1, FAR)
    far: Number = setting(500, "the distance from which an item is ignored", 1, FAR)

    @pydantic.model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min_bias > self.max_bias or self.near > self.far:
            raise ValueError("min_bias may not exceed max_bias, nor near exceed far")
        return self


class Mechanics(Settings):
    """What every game in the arena shares."""

    script: Script = Script()
    periods: Periods = Periods()
    movement: Movement = Movement()
    senses: Senses = Senses()
    aim: Aim = Aim()
    items: Items = Items()
    weapons: Weapons = Weapons()
    weapon_choice: WeaponChoice = WeaponChoice()
    healing: Healing = Healing()
    teamwork: Teamwork = Teamwork()

    @pydantic.field_validator("team", "enemy", check_fields=False)
    @classmethod
    def _count_agents(cls, side: Side, info: pydantic.ValidationInfo) -> Side:
        """Classes set the size. A size that is neither theirs nor the default is a mistake."""
        if not side.classes:
            return side
        size, default = len(side.class_names), cls.model_fields[str(info.field_name)].default
        if side.size not in (size, default.size):
            raise ValueError(f"size is {side.size}, but the classes come to {size}; leave size out")
        try:
            return type(side).model_validate(dict(side) | {"size": size})
        except pydantic.ValidationError as error:
            limit = error.errors()[0]["ctx"].get("le")
            cause = f"{size} agents, over the limit of {limit}" if size else "no agents"
            raise ValueError(f"the classes come to {cause}") from None


class Rules(Mechanics):
    """The numbers of the game of a team against an enemy, apart from its map."""

    fov: Number = setting(180, "the field of view of both sides, in degrees", 1, 360)
    view: Number = setting(200, "how far the team sees", 1, FAR)
    enemy_view_factor: Number = setting(2, "how many times as far the enemy sees", 0, 1000)
    shared_perception: bool = setting(
        False, "whether the team pools what it senses of the enemy and items"
    )
    friendly_fire: bool = setting(True, "whether shots hurt allies too")
    max_updates: Integer = setting(5000, "the updates after which a game is a draw", 1, MAX_UPDATES)
    team: Side = Side()
    enemy: Side = Side(size=1, health=250, weapon="railgun")

    @pydantic.field_validator("enemy", mode="before")
    @classmethod
    def _explain_enemy_view(cls, table: object) -> object:
        if isinstance(table, dict) and "view" in table:
            raise ValueError("its view is set by enemy_view_factor, at the top")
        return table

    @pydantic.model_validator(mode="after")
    def _check_agents(self) -> Self:
        if self.team.size + self.enemy.size > MAX_AGENTS:
            raise ValueError(
                f"team.size and enemy.size come to {self.team.size + self.enemy.size}, "
                f"over the limit of {MAX_AGENTS} agents"
            )
        return self


def members(rules: Rules, side: int) -> list[Member]:
    """List the agents of the TEAM or of the ENEMY, in order."""
    own = rules.team if side == TEAM else rules.enemy
    sight = rules.view if side == TEAM else rules.view * rules.enemy_view_factor
    plain = Member("", own.health, rules.movement.top_speed, sight, own.weapon, 0)
    return [
        plain._replace(**each.model_dump(exclude={"count"}, exclude_none=True))
        for each in own.classes
        for _ in range(each.count)
    ] or [plain] * own.size
