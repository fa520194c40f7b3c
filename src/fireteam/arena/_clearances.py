"""How far each small square of a map is from a wall, so that few agents need feel for one."""

import cmath
import math

import numpy as np
import shapely
from numpy.typing import NDArray

from fireteam.arena._rules import Movement
from fireteam.arena._world import MAX_SQUARES, World

# Distances are exact out to `_REACH` squares, which is beyond the widest disc of feelers.
_REACH, _SQUARES_IN_A_RADIUS = 8, 6
# Rounding in single precision moves a point less than this, anywhere on the largest map.
_ROUNDING = 0.05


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
        # Any point of a wall is within half a square of one that was marked.
        kit.feeler_centre, kit.feeler_clearance = centre, int((radius / side + 0.5) ** 2)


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
