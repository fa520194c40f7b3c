"""All that changes during a game, as one record of fixed size. A new game starts as zeros.

A table that states no length has a row for each agent.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fireteam._flags import Role
from fireteam.arena._codes import (
    MAX_AGENTS,
    MAX_DAMAGE_WINDOW,
    MAX_ITEMS,
    MAX_PROJECTILES,
    NONE,
    Control,
    Sensor,
    Signal,
    Weapon,
)
from fireteam.arena._records import Array, Row, Table, new_records
from fireteam.trees._tree import MAX_DEPTH

Double = Annotated[float, np.float64]
Bits = Annotated[int, np.uint64]

# This time is so far back that no setting's span reaches from it to the game's start.
LONG_AGO = -(10**9)
# A table holds times in 32 bits, so no match may go on past this update.
LAST_UPDATE = 2 * 10**9
NEVER = 2**31 - 1


class Task(IntEnum):
    """What an agent is doing toward its goal."""

    IDLE = 0
    WANDERING = auto()
    TRAVELLING = auto()
    SIDESTEPPING = auto()
    RUNNING = auto()


class FlagPlace(IntEnum):
    HOME = 0
    CARRIED = auto()
    DROPPED = auto()


class Flag:
    place: int
    position: complex
    carrier: int
    dropped_at: int


class Command:
    """The split that a side's commander has chosen, and the update on which it is given out."""

    due_at: int
    # These are the agents for each role. The second row applies while one agent carries a flag.
    splits: Annotated[Array[int], 2, len(Role)]
    # In a short match, these are the commander's mood and the update on which its patience ends.
    mood: int
    alarm: int


class Tally:
    """Sums over samples of one side's living agents, from which its measures are worked out."""

    living: int
    moving: int
    # These are the agents who had just fired, and their distances to what they aimed at.
    firing: int
    ranges: float
    # These are the agents who had a living mate, and their distances from the side's centre.
    accompanied: int
    spreads: float
    # This is the first sample by which the side had hurt an opponent, or 0 if there was none.
    contact_at: int
    # In capture the flag, these were nearer their stand, had a fetched weapon, or had their flag.
    forward: int
    armed: int
    carrying: int


class Memory(Row):
    """What one agent knows of another."""

    sensed_at: int
    seen_at: int
    appeared_at: int
    # This is true of an opponent in range, with no wall between.
    shootable: bool
    in_view: bool
    # The next three fields count only if this is true. A shot heard through a wall sets none.
    located: bool
    position: complex
    facing: complex
    health: int


class ItemMemory(Row):
    known: bool


class Agent(Row):
    # These are set before the game starts. `root` is where the agent's tree is in the program.
    control: int
    root: int

    side: int
    # These come from its class.
    full_health: int
    top_speed: float
    sight: float
    own_weapon: int
    heals: int
    feeler_centre: float
    feeler_radius: float
    feeler_clearance: int

    alive: bool
    health: int
    position: complex
    velocity: complex
    # This is stored only so that the compiler leaves its work where `move_agents` puts it.
    travel_force: complex
    heading: complex
    facing: complex
    to_aim_point: complex

    # Each of these timers holds the update on which it is next due.
    next_look: int
    next_targeting: int
    next_appraisal: int
    next_weapon_choice: int
    next_item_check: int

    # `goal` is the agent's `choice` if that is possible, and otherwise exploring.
    deciding: bool
    choice: int
    # For a choice after GO_TO_POST, this is the plain goal that carries it out for now.
    means: int
    goal: int
    goal_ended: bool
    task: int
    waypoint: complex
    destination: complex
    destination_node: int
    last_leg: bool
    # A traveller that is held up takes a detour. Both spans are in pixels at top speed.
    held_at: complex
    held_for: float
    is_stuck: bool
    detour: complex
    detour_left: float
    item: int
    trail: complex
    dodge_side: float

    target: int
    weapon: int
    # `note_target` derives these from the target and weapon, so that all agents can aim at once.
    forgets_at: int
    aims_until: int
    fires_from: int
    shot_speed: float
    fired_at: int
    # This is how far off it aimed its latest shot.
    shot_range: float
    rounds: Annotated[Array[int], len(Weapon)]
    ready_at: Annotated[Array[int], len(Weapon)]
    # The script multiplies its score for each kind of item, and for attacking, by these.
    item_biases: Annotated[Array[float], len(Weapon)]
    attack_bias: float

    memories: Table[Memory]
    items: Annotated[Table[ItemMemory], MAX_ITEMS]
    sensors: Annotated[Array[Double], len(Sensor)]
    recent_damage: int
    # No rule reads these: the harm done to opponents, and who hurt this agent last, with what.
    damage_dealt: Annotated[Array[int], len(Weapon)]
    hurt_by: int
    hurt_with: int

    # These are whom it treated in the latest round of healing, or NONE, and when that was.
    patient: int
    healed_at: int
    # A signal that it is `raising` reaches its side in the next update, which is `signalled_at`.
    raising: int
    signalled_at: Annotated[Array[int], len(Signal)]
    # This is the enemy that its latest call of contact named.
    reported: int

    # These serve capture the flag. `drop_seen` is when each flag fell, if the agent saw it there.
    role: int
    post: complex
    start: complex
    died_at: int
    way_home: float
    drop_seen: Annotated[Array[int], 2]


class Projectile(Row):
    fired_at: int
    origin: complex
    position: complex
    direction: complex
    speed: float
    # It can fly this much farther before a wall or its fuse ends it.
    range: float
    next_hit_check: int
    weapon: int
    shooter: int


class ItemState(Row):
    returns_at: int
    taken_by: int


class Damage(Row):
    taken: int


# With the spare rows, no two columns fall on the same place in the processor's cache.
_Projectiles = Annotated[Table[Projectile], MAX_PROJECTILES + 16]


class Game:
    # These are set before the game starts. Together they fix all that is random in it.
    seed: Bits
    number: Bits
    # Whoever sets this must empty `spent` after each update.
    is_recorded: bool
    is_measured: bool
    uses_teamwork: bool
    # Set this if nothing but the trees will look at the agents' sensors.
    skips_unused_sensors: bool

    random_state: Bits
    phase: int
    now: int
    agent_count: int
    living: Annotated[Array[int], 2]
    has_deaths: bool
    projectile_count: int
    spent_count: int
    damage_slot: int
    item_taken_at: int
    flag: Annotated[Array[Flag], 2]
    commands: Annotated[Array[Command], 2]
    captures: Annotated[Array[int], 2]
    # These say what happened to a flag in the latest update (0 is nothing), and who owns it.
    flag_change: int
    changed_flag: int
    next_respawn: int
    # Signals, healing and measures are looked at only when this update has come.
    next_chores: int
    tallies: Annotated[Array[Tally], 2]
    items: Annotated[Table[ItemState], MAX_ITEMS]
    agents: Table[Agent]

    # From here on, nothing is read before it is written, so a new game need not clear it.
    projectiles: _Projectiles
    # A recorded game keeps the projectiles that have ended here.
    spent: _Projectiles
    stack: Annotated[Array[Double], MAX_DEPTH]
    # This ring buffer holds the damage that each agent took in each recent update.
    damage_log: Annotated[Array[Table[Damage]], MAX_DAMAGE_WINDOW]


class Fixture:
    """A game that is to be played to its end and, afterwards, how it ended."""

    # These are as in a `Game`. An agent with a root of NONE follows the script.
    seed: Bits
    number: Bits
    is_measured: bool
    uses_teamwork: bool
    roots: Annotated[Array[Annotated[int, np.int32]], MAX_AGENTS]
    # Unless the period is 0, this side's readings go into a table, from the row `next_row` on.
    sample_period: int
    sampled_side: int
    next_row: int

    updates: int
    # These go by side. The damage is what it did to the other.
    health: Annotated[Array[int], 2]
    damage: Annotated[Array[int], 2]
    captures: Annotated[Array[int], 2]
    tallies: Annotated[Array[Tally], 2]


def new_games(
    worlds: NDArray[np.void],
    seed: int,
    numbers: Sequence[int],
    roots: Sequence[int] = (),
    uses_teamwork: bool = False,
) -> NDArray[np.void]:
    """Allocate games that have yet to start. Trees drive the first agents, the script the rest."""
    games = new_records(Game, len(numbers), rows=int(worlds["sides"]["size"].sum()))
    return set_up(games, seed, numbers, roots, uses_teamwork)


def set_up(
    games: NDArray[np.void],
    seed: int,
    numbers: ArrayLike,
    roots: ArrayLike,
    uses_teamwork: ArrayLike = False,
) -> NDArray[np.void]:
    """Reset games that are no longer needed, so that their memory serves for new ones.

    `roots` and `uses_teamwork` may have a row for each game. A root of NONE means the script.
    """
    state_bytes(games)[:] = 0
    games["seed"] = seed
    games["uses_teamwork"] = uses_teamwork
    games["number"] = numbers
    roots, agents = np.asarray(roots, int), games["agents"]
    agents["control"][:, : roots.shape[-1]] = np.where(roots == NONE, Control.SCRIPT, Control.TREE)
    agents["root"][:, : roots.shape[-1]] = roots
    return games


def state_bytes(games: NDArray[np.void]) -> NDArray[np.uint8]:
    """Return a view of each game's memory, as far as the part that a new game need not clear."""
    return games.view(np.uint8).reshape(len(games), games.itemsize)[:, : _state_size(games.dtype)]


def states_in(copies: bytearray, game: np.dtype[np.void]) -> NDArray[np.void]:
    """Read copies of a game's `state_bytes` as records."""
    size, every = _state_size(game), cast("Any", game.fields)
    names = [name for name, (_, offset) in every.items() if offset < size]
    formats, offsets = zip(*map(every.get, names), strict=True)
    layout: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}
    return np.frombuffer(copies, np.dtype(layout))


def _state_size(game: np.dtype[np.void]) -> int:
    return int(cast("Any", game.fields)["projectiles"][1])
