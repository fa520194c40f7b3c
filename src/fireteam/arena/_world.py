"""What stays the same through every game: the rules and the map, laid out for the engine."""

from typing import Annotated

import numpy as np

from fireteam.arena._codes import MAX_AGENTS, MAX_ITEMS, MAX_NODES, MAX_WALLS, Weapon
from fireteam.arena._flag_rules import Flags
from fireteam.arena._records import LANES, Array, Bit, Row, Table
from fireteam.arena._rules import Aim, Gun, Items, Movement, Periods, Script, Senses, WeaponChoice

_ALL_SPOTS = MAX_ITEMS + 2
MAX_NEAR_BLOCKS = 200_000

# No agent's centre comes nearer than this to a wall, so rounding can never carry it across.
WALL_SKIN = 0.5


class Wall(Row):
    start: complex
    end: complex
    normal: complex


# Up to eight walls. The spare rows hold walls so far away that nothing meets them.
WallBlock = Annotated[Table[Wall], LANES]


class Box(Row):
    """Holds a block of walls, and all that is within an agent's radius of them."""

    centre: complex
    half_size: complex


class Cell:
    """A node's square. Its blocks hold every wall that a feeler or a step from it could touch."""

    first_block: Annotated[int, np.uint32]
    end_block: Annotated[int, np.uint32]
    # How far an agent must walk from the cell before any feeler could touch a wall.
    room: float


class Item(Row):
    kind: int
    position: complex


class Camp:
    """One side's share of the rules and the map."""

    size: int
    health: int
    weapon: int
    sight: float
    shares_perception: bool
    starts: Annotated[Array[complex], MAX_AGENTS]
    facing: complex
    stand: complex


class Angles:
    """Angles in the forms that spare the engine all trigonometry but that of stray shots."""

    # Unit vectors: multiplying by one turns a vector through its angle.
    turn: complex
    scan: complex
    feeler: complex
    # Squared distances between two unit vectors that are so far apart.
    turn_gap: float
    tolerance_gap: float
    similar_facing_gap: float
    half_fov_cosine: float


class World:
    max_updates: int
    friendly_fire: bool
    # No agent moves farther in an update.
    longest_step: float
    # Turns off every shortcut, for the tests that show them to be exact.
    is_plain: bool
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
    flag_rules: Flags
    order_delay: int

    width: float
    height: float
    item_count: int
    # After the items come the two flag stands, so that paths to them are known too.
    item_spots: Annotated[Table[Item], _ALL_SPOTS]
    outer_walls: WallBlock
    # The inner walls. Those of a block lie near each other.
    block_count: int
    wall_boxes: Annotated[Table[Box], MAX_WALLS // LANES]
    wall_blocks: Annotated[Array[WallBlock], MAX_WALLS // LANES]

    node_spacing: float
    columns: int
    rows: int
    is_reachable: Annotated[Array[Bit], MAX_NODES]
    reachable_count: int
    reachable_nodes: Annotated[Array[int], MAX_NODES]
    cells: Annotated[Array[Cell], MAX_NODES]
    near_walls: Annotated[Array[WallBlock], MAX_NEAR_BLOCKS]
    # Only maps with cover fill these two. Both are packed, a row of all nodes at a time.
    item_distances: Annotated[Array[float], _ALL_SPOTS * MAX_NODES]
    routes: Annotated[Array[Annotated[int, np.uint8]], MAX_NODES * MAX_NODES]
