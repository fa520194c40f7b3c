"""What stays the same through every game: the rules and the map, laid out for the engine."""

import math
from typing import Annotated

import numpy as np

from fireteam._flags import Role
from fireteam.arena._codes import MAX_AGENTS, MAX_ITEMS, MAX_NODES, MAX_WALLS, Weapon
from fireteam.arena._flag_rules import Flags
from fireteam.arena._records import LANES, Array, Bit, Row, Table
from fireteam.arena._rules import (
    Aim,
    Gun,
    Healing,
    Items,
    Movement,
    Periods,
    Script,
    Senses,
    Teamwork,
    WeaponChoice,
)

_ALL_SPOTS = MAX_ITEMS + 2
# A restless commander has a mood for each way to split its agents, which is at most this many.
_MAX_MOODS = math.comb(MAX_AGENTS // 2 + len(Role) - 1, len(Role) - 1)
MAX_NEAR_BLOCKS = 200_000
MAX_SQUARES = 120_000
MAX_ROUTES = 100_000_000
# On a large map, exact routes to a node are kept only this many cells around it. See `_routes.py`.
LOCAL_REACH = 10
LOCAL_WIDTH = 2 * LOCAL_REACH + 1
NO_STEP = 255

# No agent's centre comes nearer than this to a wall, so rounding can never carry it across.
WALL_SKIN = 0.5

# A step is an index into `COLUMN_STEPS` and `ROW_STEPS`.
_Step = Annotated[int, np.uint8]


class Wall(Row):
    start: complex
    end: complex
    normal: complex


# A block holds up to eight walls. The spare rows hold walls so far away that nothing meets them.
WallBlock = Annotated[Table[Wall], LANES]


class Box(Row):
    """The bounding box of a block of walls, widened by an agent's radius."""

    centre: complex
    half_size: complex


class Cell:
    """A node's square. Its blocks hold every wall that a feeler or a step from it could touch."""

    first_block: Annotated[int, np.uint32]
    end_block: Annotated[int, np.uint32]
    # No wall comes this near to the node.
    room: float


class Item(Row):
    kind: int
    position: complex


class Kit:
    """What an agent's class gives it."""

    health: int
    speed: float
    sight: float
    weapon: int
    heals: int
    # A disc holds its feelers and its next step. This is how far ahead the centre is, its radius,
    # and the greatest of the `clearances` at which a wall could be in it.
    feeler_centre: float
    feeler_radius: float
    feeler_clearance: int


class Camp:
    """One side's share of the rules and the map."""

    size: int
    kits: Annotated[Array[Kit], MAX_AGENTS]
    shares_perception: bool
    starts: Annotated[Array[complex], MAX_AGENTS]
    facing: complex
    stand: complex


class Angles:
    """Angles are stored as vectors and distances, so that turning needs no trigonometry."""

    # These are unit vectors. Multiplying a vector by one turns it through that angle.
    turn: complex
    scan: complex
    feeler: complex
    # Each gap is the squared distance between two unit vectors that differ by the angle.
    turn_gap: float
    tolerance_gap: float
    similar_facing_gap: float
    half_fov_cosine: float


class CompiledRoutine:
    """A `Routine`, with its patience in updates."""

    moods: int
    patience: int
    mood_chance: float
    is_restless: bool
    # These go by mood, whether our flag is away, whether theirs is, and then as in a `Command`.
    splits: Annotated[Array[int], _MAX_MOODS, 2, 2, 2, len(Role)]


class World:
    max_updates: int
    friendly_fire: bool
    # No agent moves farther in an update.
    longest_step: float
    # This turns off every shortcut, for the tests that show them to be exact.
    is_plain: bool
    # Blasts and pick-ups went through walls in version 1 of the rules, which replays may need.
    reach_ignores_walls: bool
    sides: Annotated[Array[Camp], 2]
    script: Script
    periods: Periods
    movement: Movement
    senses: Senses
    aim: Aim
    items: Items
    guns: Annotated[Array[Gun], len(Weapon)]
    weapon_choice: WeaponChoice
    angles: Angles
    healing: Healing
    has_healers: bool
    teamwork: Teamwork
    flag_rules: Flags
    order_delay: int
    # Only a short match has a limit.
    capture_limit: int

    width: float
    height: float
    item_count: int
    # After the items come the two flag stands, so that paths to them are known too.
    item_spots: Annotated[Table[Item], _ALL_SPOTS]
    outer_walls: WallBlock
    # The inner walls are grouped into blocks of walls that lie near each other.
    block_count: int
    wall_boxes: Annotated[Table[Box], MAX_WALLS // LANES]
    wall_blocks: Annotated[Array[WallBlock], MAX_WALLS // LANES]
    # The map is cut into small squares. Each has the squared distance to a wall, in squares.
    squares_to_a_pixel: float
    square_columns: int
    clearances: Annotated[Array[Annotated[int, np.uint8]], MAX_SQUARES]

    node_spacing: float
    columns: int
    rows: int
    is_reachable: Annotated[Array[Bit], MAX_NODES]
    reachable_count: int
    reachable_nodes: Annotated[Array[int], MAX_NODES]
    cells: Annotated[Array[Cell], MAX_NODES]
    near_walls: Annotated[Array[WallBlock], MAX_NEAR_BLOCKS]
    # Only maps with inner walls fill the rest. These two have rows with an entry for each node.
    item_distances: Annotated[Array[float], _ALL_SPOTS * MAX_NODES]
    routes: Annotated[Array[_Step], MAX_ROUTES]
    # For each destination, this is the row of `routes` that leads to it or to its landmark.
    route_rows: Annotated[Array[int], MAX_NODES]
    has_landmarks: bool
    # For each destination, these are the first steps from the square of nodes around it.
    local_routes: Annotated[Array[_Step], MAX_NODES * LOCAL_WIDTH * LOCAL_WIDTH]

    # This commands blue in a short match.
    routine: CompiledRoutine
