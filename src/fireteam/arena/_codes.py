"""The arena's vocabulary and fixed capacities, shared by the engine and the Python around it."""

from enum import IntEnum, auto

MAX_AGENTS = 16
MAX_DAMAGE_WINDOW = 1000
MAX_HEALTH = 1_000_000
MAX_ITEMS = 128
MAX_NODES = 40_000
MAX_PROJECTILES = 1024
MAX_UPDATES = 1_000_000
MAX_WALLS = 20_000

UPDATES_A_SECOND = 60
# This many updates pass between two samples of a measured game.
SAMPLE_PERIOD = 16

# The map's own four sides come first in the list of walls.
OUTER_WALLS = 4
# Steps from a navigation node to its neighbours. A route table holds indices into these.
COLUMN_STEPS = (1, 0, -1, 0, 1, -1, -1, 1)
ROW_STEPS = (0, 1, 0, -1, 1, 1, -1, -1)

TEAM, ENEMY = 0, 1
# This stands for no agent, item or node, where an index is expected.
NONE = -1


class Weapon(IntEnum):
    """When two weapons have the same score, an agent takes the later one."""

    BLASTER = 0
    SHOTGUN = auto()
    ROCKETS = auto()
    RAILGUN = auto()


class ItemKind(IntEnum):
    """A weapon's item has the weapon's own number. There is no item for the blaster."""

    HEALTH = 0
    SHOTGUN = Weapon.SHOTGUN
    ROCKETS = Weapon.ROCKETS
    RAILGUN = Weapon.RAILGUN


class Goal(IntEnum):
    """What an agent can choose to do. A goal that fetches an item has that item's number."""

    GET_HEALTH = ItemKind.HEALTH
    GET_SHOTGUN = ItemKind.SHOTGUN
    GET_ROCKETS = ItemKind.ROCKETS
    GET_RAILGUN = ItemKind.RAILGUN
    EXPLORE = auto()
    EXPLORE_CAUTIOUSLY = auto()
    WAIT = auto()
    WAIT_CAUTIOUSLY = auto()
    HUNT_TARGET = auto()
    ATTACK_TARGET = auto()
    FLEE = auto()
    DODGE_SIDEWAYS = auto()
    # In a tree, these three are one action with a choice of position.
    POSITION_BEHIND_ENEMY = auto()
    POSITION_ENEMY = auto()
    POSITION_ALLY = auto()
    # No tree can choose this one. Each of those after it is carried out by this or another above.
    GO_TO_POST = auto()
    # These are the actions for teamwork. The last three are one action with a choice of signal.
    ATTACK_TEAM_TARGET = auto()
    GUARD_ALLY = auto()
    REGROUP = auto()
    TAKE_COVER = auto()
    KEEP_DISTANCE = auto()
    SIGNAL_CONTACT = auto()
    SIGNAL_HELP = auto()
    SIGNAL_RALLY = auto()
    # These are the roles of capture the flag.
    DEFEND = auto()
    ROAM = auto()
    ESCORT = auto()
    ATTACK = auto()


class Signal(IntEnum):
    """What an agent can call to its side. Their goals and sensors are in the same order."""

    CONTACT = 0
    HELP = auto()
    RALLY = auto()


class Sensor(IntEnum):
    """What a tree can ask about: the paper's conditions, its numbers, and then the other words."""

    BEHIND_ENEMY = 0
    SIMILAR_ALLY_FACING = auto()
    CAN_SEE_ENEMY = auto()
    ENEMY_CAN_SEE_ME = auto()
    TARGET_PRESENT = auto()
    DISTANCE_ENEMY = auto()
    DISTANCE_ALLY = auto()
    HEALTH = auto()
    ENEMY_HEALTH = auto()
    SHOTGUN_AMMO = auto()
    RAILGUN_AMMO = auto()
    ROCKET_AMMO = auto()
    RECENT_DAMAGE_INFLICTED = auto()
    # These are for teamwork.
    HEARD_CONTACT = auto()
    HEARD_HELP = auto()
    HEARD_RALLY = auto()
    ALLIES_NEAR = auto()
    ENEMIES_NEAR = auto()
    WEAKEST_ALLY_HEALTH = auto()
    # These are for capture the flag.
    BOTH_HOME = auto()
    THEIRS_AWAY = auto()
    OURS_AWAY = auto()
    BOTH_AWAY = auto()
    CARRYING_FLAG = auto()
    DISTANCE_OUR_FLAG = auto()
    DISTANCE_THEIR_FLAG = auto()
    DISTANCE_OUR_BASE = auto()
    DISTANCE_THEIR_BASE = auto()


class Control(IntEnum):
    """Who chooses an agent's goals."""

    SCRIPT = 0
    TREE = auto()
    OUTSIDE = auto()


class Phase(IntEnum):
    NEW = 0
    BETWEEN_UPDATES = auto()
    # The game waits in the middle of an update until the outside policy has made its choices.
    PAUSED = auto()
    OVER = auto()


# These are the names that users see.
WEAPONS = [weapon.name.lower() for weapon in Weapon]
SIGNALS = [signal.name.lower() for signal in Signal]
_WITH_CHOICES = {f"signal_{name}": f"signal({name})" for name in SIGNALS} | {
    name: f"move_to({name})"
    for name in ("position_behind_enemy", "position_enemy", "position_ally")
}
GOALS = [_WITH_CHOICES.get(name, name) for name in (goal.name.lower() for goal in Goal)]
SENSORS = [sensor.name.lower() for sensor in Sensor]
PAPER_SENSORS = SENSORS[: Sensor.HEARD_CONTACT]
# A replay marks each item, and each agent that holds one, with these labels.
ITEM_LABELS = {"health": "+", "shotgun": "SG", "rockets": "RK", "railgun": "RG"}
