"""The BSP file, with only what a server reads: the entities, and the walls to collide with."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fireteam.openarena._open_field.lumps import ROOM_HEIGHT, lump, lump_file, plane_pair
from fireteam.openarena._rules import OpenField

_VERSION, _LUMPS = 46, 17
_ENTITIES, _SHADERS, _PLANES, _NODES, _LEAVES = range(5)
_LEAF_BRUSHES, _MODELS, _BRUSHES, _BRUSH_SIDES = range(6, 10)
_SOLID = 1
_WALL_THICKNESS = 64
# These are distances from a side's own end wall.
_TO_STARTS, _TO_FLAG, _TO_BASE_ITEMS = 192, 320, 448
_STARTS = 8
# Entities are dropped to the floor from this height.
_HEIGHT = 32


class _Entity(NamedTuple):
    kind: str
    x: float
    y: float
    angle: int = 0


def level(field: OpenField) -> bytes:
    """Return the BSP. Its tree is one node, and both leaves hold the six slabs of the room."""
    inside = [(-field.length // 2, field.length // 2), (-field.width // 2, field.width // 2)]
    inside.append((0, ROOM_HEIGHT))
    outside = [(low - _WALL_THICKNESS, high + _WALL_THICKNESS) for low, high in inside]
    slabs = [
        [*outside[:axis], span, *outside[axis + 1 :]]
        for axis in range(3)
        for span in [(outside[axis][0], inside[axis][0]), (inside[axis][1], outside[axis][1])]
    ]
    planes, sides = plane_pair(0, 0), []
    for slab in slabs:
        # The server takes a brush's bounds from its sides, in the order -x, +x, -y, +y, -z, +z.
        for axis, span in enumerate(slab):
            for place, facing in zip(span, (-1, 1), strict=True):
                sides.append((len(planes), 0))
                planes += plane_pair(axis, place, facing)
    bounds = [span[end] for end in range(2) for span in outside]
    every_brush = 0, len(slabs)
    lumps = {
        _ENTITIES: _entity_text(field),
        _SHADERS: lump("64s2i", [(b"textures/common/caulk", 0, _SOLID)]),
        _PLANES: lump("4f", planes),
        _NODES: lump("9i", [(0, -1, -2, *bounds)]),
        _LEAVES: lump("12i", [(0, 0, *bounds, 0, 0, *every_brush)] * 2),
        _LEAF_BRUSHES: lump("i", [(brush,) for brush in range(len(slabs))]),
        _MODELS: lump("6f4i", [(*bounds, 0, 0, *every_brush)]),
        _BRUSHES: lump("3i", [(first, 6, 0) for first in range(0, len(sides), 6)]),
        _BRUSH_SIDES: lump("2i", sides),
    }
    return lump_file(struct.pack("<4si", b"IBSP", _VERSION), _LUMPS, lumps)


def _entity_text(field: OpenField) -> bytes:
    blocks = ['"classname" "worldspawn"'] + [
        f'"classname" "{kind}"\n"origin" "{round(x)} {round(y)} {_HEIGHT}"\n"angle" "{angle}"'
        for kind, x, y, angle in _entities(field)
    ]
    return "".join(f"{{\n{block}\n}}\n" for block in blocks).encode() + b"\0"


def _entities(field: OpenField) -> Iterator[_Entity]:
    """Red's end is at negative x, and blue's half is red's, turned about the centre."""
    yield _Entity("info_player_deathmatch", 0, 0)
    for item, y in _row(field.middle_items, field.width / 4):
        yield _Entity(item, 0, y)
    for colour, sign, angle in [("red", -1, 0), ("blue", 1, 180)]:
        base = [(f"team_CTF_{colour}flag", _TO_FLAG, 0.0)]
        # A player enters the game at a "player" entity, and returns to it at a "spawn".
        for start, y in _row([f"team_CTF_{colour}"] * _STARTS, field.width * 7 / 24):
            base += [(start + use, _TO_STARTS, y) for use in ("player", "spawn")]
        base += [(item, _TO_BASE_ITEMS, y) for item, y in _row(field.base_items, field.width / 4)]
        for kind, from_wall, y in base:
            yield _Entity(kind, sign * (field.length / 2 - from_wall), sign * y, angle)


def _row(kinds: Sequence[str], reach: float) -> Iterator[tuple[str, float]]:
    """Space things evenly across the room, up to `reach` on either side of its centre line."""
    gaps = len(kinds) - 1
    for number, kind in enumerate(kinds):
        yield kind, reach * (2 * number - gaps) / max(gaps, 1)
