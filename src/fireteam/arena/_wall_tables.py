"""A map's walls in blocks of eight, and each place's distance to them, so that few are tested."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from fireteam._errors import InputError
from fireteam.arena._codes import OUTER_WALLS
from fireteam.arena._navigation import Grid
from fireteam.arena._records import LANES, write_column
from fireteam.arena._rules import Movement
from fireteam.arena._world import MAX_NEAR_BLOCKS, MAX_SQUARES, WALL_SKIN, World

# Spare rows hold a wall of no length at this distant point. Its index is -1.
_NO_WALL = complex(-1e7, -1e7)
_BOX_MARGIN = 1
# Distances are exact out to `_REACH` squares, which is beyond the widest disc of feelers.
_REACH, _SQUARES_IN_A_RADIUS = 8, 6
# Rounding in single precision moves a point less than this, anywhere on the largest map.
_ROUNDING = 0.05


def set_walls(world: World, movement: Movement, grid: Grid) -> None:
    ends = grid.walls[..., 0] + 1j * grid.walls[..., 1]
    _fill(world.outer_walls, ends, [range(OUTER_WALLS)])
    groups = _grouped(np.arange(OUTER_WALLS, len(ends)), ends.mean(axis=1))
    world.block_count = len(groups)
    _fill(world.wall_blocks[: len(groups)], ends, groups)
    corners = [grid.walls[group].reshape(-1, 2) for group in groups]
    low, high = (np.array([complex(*end(c, axis=0)) for c in corners]) for end in (np.min, np.max))
    margin = (movement.radius + _BOX_MARGIN) * (1 + 1j)
    write_column(world.wall_boxes, "centre", (low + high) / 2)
    write_column(world.wall_boxes, "half_size", (high - low) / 2 + margin)
    _set_cells(world, movement, grid, ends)


def _set_cells(world: World, movement: Movement, grid: Grid, ends: NDArray[Any]) -> None:
    feelers = max(movement.front_feeler * movement.top_speed, movement.side_feeler)
    reach = max(feelers, movement.top_speed) + 2 * WALL_SKIN
    near = grid.walls_near_cells(reach)
    # Most cells have the same walls as their neighbours, and share their blocks.
    groups: list[Sequence[int]] = []
    spans = {}
    for walls in dict.fromkeys(near):
        first = len(groups)
        groups += [walls[start : start + LANES] for start in range(0, len(walls), LANES)]
        spans[walls] = first, len(groups)
    if len(groups) > MAX_NEAR_BLOCKS:
        raise InputError(
            f"movement: too many walls are within {reach:g} of each place on this map; "
            "shorten the feelers, lower top_speed, or raise the map's node_spacing"
        )
    _fill(world.near_walls[: len(groups)], ends, groups)
    cells: Any = world.cells[: len(near)]
    cells["first_block"], cells["end_block"] = np.transpose([spans[walls] for walls in near])
    if grid.has_cover:
        cells["room"] = np.maximum(grid.room_around_nodes() - WALL_SKIN, 0)


def _grouped(walls: NDArray[np.int64], middles: NDArray[Any]) -> list[NDArray[np.int64]]:
    """Group the walls in eights or fewer, by halving them across their longer extent."""
    if len(walls) <= LANES:
        return [walls] if len(walls) else []
    along = max(middles[walls].real, middles[walls].imag, key=np.ptp)
    ordered = walls[np.argsort(along, kind="stable")]
    half = LANES * math.ceil(len(walls) / LANES / 2)
    return _grouped(ordered[:half], middles) + _grouped(ordered[half:], middles)


def _fill(blocks: Any, ends: NDArray[Any], groups: Sequence[Any]) -> None:
    rows = np.array([[*group, *[-1] * (LANES - len(group))] for group in groups], int)
    along = ends[:, 1] - ends[:, 0]
    for name, values, spare in [
        ("start", ends[:, 0], _NO_WALL),
        ("end", ends[:, 1], _NO_WALL),
        ("normal", 1j * along / np.abs(along), 1),
    ]:
        write_column(blocks, name, np.append(values, spare)[rows.reshape(*np.shape(blocks), LANES)])


def set_clearances(world: World, movement: Movement, walls: NDArray[np.float64]) -> None:
    """Fill in each square's distance to a wall. The world must have its size and its sides."""
    width, height = float(world.width), float(world.height)
    kits = [kit for camp in world.sides for kit in camp.kits if kit.speed]
    discs = [_disc(movement, float(kit.speed)) for kit in kits]
    side = max(
        max(radius for _, radius in discs) / _SQUARES_IN_A_RADIUS,
        math.sqrt(width * height / (0.8 * MAX_SQUARES)),
        (width + height) / (0.08 * MAX_SQUARES),
    )
    # The spare column and row are for a point that rounding carries over the edge.
    shape = int(height / side) + 2, int(width / side) + 2
    world.squares_to_a_pixel, world.square_columns = 1 / side, shape[1]
    inside = shapely.clip_by_rect(shapely.linestrings(walls), -1, -1, width + 1, height + 1)
    points = np.clip(shapely.get_coordinates(shapely.segmentize(inside, side)), 0, (width, height))
    squares = np.full(shape, _REACH**2, np.uint8)
    columns, rows = (points / side).astype(int).T
    squares[rows, columns] = 0
    world.clearances[: squares.size] = _spread(_spread(squares).T).T.ravel()
    for kit, (centre, radius) in zip(kits, discs, strict=True):
        kit.feeler_centre, kit.feeler_radius = centre, radius
        # Any point of a wall is within half a square of one that was marked.
        kit.feeler_clearance = int((radius / side + 0.5) ** 2)


def _disc(movement: Movement, speed: float) -> tuple[float, float]:
    """Return how far ahead to centre a disc that holds all an agent can touch, and its radius."""
    step, front = speed + 1, movement.front_feeler * speed
    centre = max(front - step, 0) / 2
    to_the_side = abs(cmath.rect(movement.side_feeler, movement.feeler_angle) - centre)
    return centre, max(centre + step, to_the_side) + _ROUNDING


def _spread(squares: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Take one pass of the squared Euclidean distance transform, along the columns."""
    least = squares.copy()
    for shift in range(1, _REACH + 1):
        gap = (shift - 1) ** 2
        np.minimum(least[shift:], squares[:-shift] + gap, out=least[shift:])
        np.minimum(least[:-shift], squares[shift:] + gap, out=least[:-shift])
    return least
