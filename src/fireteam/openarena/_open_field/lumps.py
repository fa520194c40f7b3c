"""What the two formats share. Each is a head, a directory of lumps, and the lumps in order."""

import struct
from collections.abc import Iterable, Mapping, Sequence

ROOM_HEIGHT = 384


def lump(layout: str, records: Iterable[Sequence[object]]) -> bytes:
    """Pack records, each of which has this `struct` layout."""
    return b"".join(struct.pack(f"<{layout}", *record) for record in records)


def lump_file(head: bytes, count: int, lumps: Mapping[int, bytes]) -> bytes:
    """Join the head and `count` lumps. A lump that is not given is empty."""
    directory, body, start = [], b"", len(head) + 8 * count
    for number in range(count):
        content = lumps.get(number, b"")
        directory.append((start + len(body), len(content)))
        body += content + bytes(-len(content) % 4)
    return head + lump("2i", directory) + body


def plane_pair(axis: int, place: float, facing: int = 1) -> list[tuple[float, ...]]:
    """Return the normal and distance of a plane across an axis, and then those of its opposite."""
    return [
        (*(sign * (each == axis) for each in range(3)), sign * place) for sign in (facing, -facing)
    ]
