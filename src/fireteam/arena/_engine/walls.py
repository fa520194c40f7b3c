"""What walls block: sight, shots and walks."""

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
from fireteam.arena._engine.vectors import (
    INFINITY,
    ONE,
    ZERO,
    cross,
    crossing,
    dot,
    offset_from_segment,
    scaled,
)
from fireteam.arena._world import Box, Wall, World

# This slack keeps rounding from refusing a walk that runs parallel to a wall.
_ROUNDING = single(0.998)
_HALF = single(0.5)


@compiled
def has_cover(world: World) -> bool:
    return world.block_count > 0


@compiled
def is_inside(world: World, point: complex, margin: float) -> bool:
    return (
        margin <= point.real <= world.width - margin
        and margin <= point.imag <= world.height - margin
    )


@compiled
def line_of_sight(world: World, start: complex, end: complex) -> bool:
    """Say whether no wall lies between two points. Both must be inside the outer walls."""
    return not has_cover(world) or _misses_cover(world, start, end)


@compiled_apart
def _misses_cover(world: World, start: complex, end: complex) -> bool:
    is_blocked = False
    for boxes in blocks(world.wall_boxes, world.block_count):
        for box in those(boxes, _are_passed(world, boxes, start, end)):
            is_blocked |= any_of(_is_crossed(whole(world.wall_blocks[box.number]), start, end))
    return not is_blocked


@compiled
def _is_crossed(wall: Wall, start: complex, end: complex) -> bool:
    return crossing(start, end - start, wall.start, wall.end) <= ONE


@compiled
def distance_to_wall(world: World, origin: complex, direction: complex) -> float:
    outer = whole(world.outer_walls)
    distances = crossing(origin, direction, outer.start, outer.end)
    beyond = origin + scaled(direction, world.width + world.height)
    for boxes in blocks(world.wall_boxes, world.block_count):
        for box in those(boxes, _are_passed(world, boxes, origin, beyond)):
            walls = whole(world.wall_blocks[box.number])
            distances = min(distances, crossing(origin, direction, walls.start, walls.end))
    nearest = least(distances)
    return nearest if nearest < INFINITY else ZERO


@compiled
def is_clear_walk(world: World, start: complex, end: complex) -> bool:
    """Say whether a straight walk stays a radius away from the inner walls.

    An agent that starts nearer than that may take any walk that gets no nearer.
    """
    return not has_cover(world) or _keeps_off_cover(world, start, end)


@compiled_apart
def _keeps_off_cover(world: World, start: complex, end: complex) -> bool:
    radius = world.movement.radius
    for boxes in blocks(world.wall_boxes, world.block_count):
        for box in those(boxes, _are_passed(world, boxes, start, end)):
            walls = whole(world.wall_blocks[box.number])
            # Most walks that are blocked go right through a wall, which is quicker to find.
            if any_of(_is_crossed(walls, start, end)) and not world.is_plain:
                return False
            room = offset_from_segment(start, walls.start, walls.end)
            needed = _ROUNDING * min(radius * radius, dot(room, room))
            if any_of(squared_gap(walls, start, end) < needed):
                return False
    return True


@compiled
def squared_gap(wall: Wall, start: complex, end: complex) -> float:
    """Return the squared distance between a wall and a walk, leaving out the walk's start."""
    at_end = offset_from_segment(end, wall.start, wall.end)
    first_corner = offset_from_segment(wall.start, start, end)
    second_corner = offset_from_segment(wall.end, start, end)
    corners = min(dot(first_corner, first_corner), dot(second_corner, second_corner))
    return where(_is_crossed(wall, start, end), ZERO, min(dot(at_end, at_end), corners))


@compiled
def _are_passed(world: World, boxes: Box, start: complex, end: complex) -> bool:
    """Say which boxes the segment touches, by the separating axis test."""
    half, size = scaled(end - start, _HALF), boxes.half_size
    apart, across, down = boxes.centre - (start + half), abs(half.real), abs(half.imag)
    touches = (
        (abs(apart.real) <= size.real + across)
        & (abs(apart.imag) <= size.imag + down)
        & (abs(cross(half, apart)) <= size.real * down + size.imag * across)
    )
    return (touches | world.is_plain) & (boxes.number < world.block_count)
