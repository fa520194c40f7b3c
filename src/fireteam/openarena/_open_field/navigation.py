"""The AAS file, by which bots find their way: a grid of areas, with a walk to each neighbour.

Travel within an area costs nothing, so with one area a leader could not tell who is nearest.
"""

import struct
from itertools import product

from fireteam.openarena._open_field.lumps import ROOM_HEIGHT, lump, lump_file, plane_pair
from fireteam.openarena._rules import OpenField

# Version 5 differs only in that its head is scrambled.
_VERSION, _LUMPS = 4, 14
_BODIES, _PLANES, _AREAS, _AREA_SETTINGS, _WALKS, _NODES, _PORTALS = 0, 2, 7, 8, 9, 10, 11
_CLUSTERS = 13
_CELL = 128
# Areas cover where a player's origin can be, which is this far from a wall, the floor and the roof.
_RADIUS, _LEGS, _HEAD, _CROUCHED_HEAD = 15, 24, 32, 16
_FLOOR, _ROOF = _LEGS, ROOM_HEIGHT - _HEAD
_STANDING, _CROUCHING = 2, 4
_ABOVE, _BELOW = 1, 2
_GROUNDED, _BY_WALKING, _SOLID = 1, 2, 0


def navigation(field: OpenField, level_checksum: int) -> bytes:
    """Return the AAS for the BSP that has this checksum. Entry 0 of most lumps is a dummy."""
    grid = _Grid(field)
    areas: list[tuple[float, ...]] = [(0,) * 12]
    walks: list[tuple[float, ...]] = [(0,) * 11]
    settings = [(0,) * 7]
    for (column, row), area in grid.areas.items():
        low = grid.xs[column], grid.ys[row], _FLOOR
        high = grid.xs[column + 1], grid.ys[row + 1], _ROOF
        centre = [(one + other) / 2 for one, other in zip(low, high, strict=True)]
        areas.append((area, 0, 0, *low, *high, *centre))
        exits = grid.walks_from(column, row)
        room = _STANDING | _CROUCHING
        settings.append((0, _GROUNDED, room, 1, area - 1, len(exits), len(walks)))
        walks += exits
    tree = _Tree(grid)
    feet = -_RADIUS, -_RADIUS, -_LEGS, _RADIUS, _RADIUS
    bodies = [(_STANDING, 0, *feet, _HEAD), (_CROUCHING, 1, *feet, _CROUCHED_HEAD)]
    lumps = {
        _BODIES: lump("2i6f", bodies),
        _PLANES: lump("4fi", tree.planes),
        _AREAS: lump("3i9f", areas),
        _AREA_SETTINGS: lump("7i", settings),
        _WALKS: lump("3i6fiH2x", walks),
        _NODES: lump("3i", tree.nodes),
        _PORTALS: lump("5i", [(0,) * 5]),
        _CLUSTERS: lump("4i", [(0,) * 4, (len(grid.areas), len(grid.areas), 0, 0)]),
    }
    return lump_file(struct.pack("<4siI", b"EAAS", _VERSION, level_checksum), _LUMPS, lumps)


class _Grid:
    """The borders of the cells along each axis, and the number of each cell's area."""

    def __init__(self, field: OpenField) -> None:
        self.xs, self.ys = _borders(field.length), _borders(field.width)
        cells = product(range(len(self.xs) - 1), range(len(self.ys) - 1))
        self.areas = {cell: area for area, cell in enumerate(cells, 1)}

    def walks_from(self, column: int, row: int) -> list[tuple[float, ...]]:
        """Each walk starts just over the middle of a border, and ends a little beyond it."""
        walks: list[tuple[float, ...]] = []
        for east, north in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
            if neighbour := self.areas.get((column + east, row + north)):
                x = (self.xs[column + (east > 0)] + self.xs[column + (east >= 0)]) / 2
                y = (self.ys[row + (north > 0)] + self.ys[row + (north >= 0)]) / 2
                start, end = ((x + east * far, y + north * far, _FLOOR) for far in (0.1, 5))
                walks.append((neighbour, 0, 0, *start, *end, _BY_WALKING, 1))
        return walks


def _borders(size: int) -> list[float]:
    # With an odd number of cells, the line between the flags is not a border.
    cells = size // _CELL | 1
    return [(size - 2 * _RADIUS) * (number / cells - 0.5) for number in range(cells + 1)]


class _Tree:
    """The tree that finds a point's area. Its root is node 1, and a child of -n is area n."""

    def __init__(self, grid: _Grid) -> None:
        self._grid = grid
        self.planes: list[tuple[float, ...]] = []
        self.nodes = [[0, 0, 0]]
        # A chain of nodes cuts away all that is beyond the walls, and leads to the grid's nodes.
        for axis, places in enumerate([grid.xs, grid.ys, [float(_FLOOR), _ROOF]]):
            for place, open_side in [(places[0], _ABOVE), (places[-1], _BELOW)]:
                node = self._cut(axis, place)
                node[open_side] = len(self.nodes)
        self._halve(range(len(grid.xs) - 1), range(len(grid.ys) - 1))

    def _cut(self, axis: int, place: float) -> list[int]:
        """Add a node, and return it: its plane, its child above and its child below."""
        self.nodes.append([len(self.planes), _SOLID, _SOLID])
        self.planes += [(*plane, axis) for plane in plane_pair(axis, place)]
        return self.nodes[-1]

    def _halve(self, columns: range, rows: range) -> int:
        """Add the nodes for a block of cells, and return the child that stands for it."""
        child = len(self.nodes)
        if half := len(columns) // 2:
            node = self._cut(0, self._grid.xs[columns[half]])
            node[_ABOVE:] = self._halve(columns[half:], rows), self._halve(columns[:half], rows)
        elif half := len(rows) // 2:
            node = self._cut(1, self._grid.ys[rows[half]])
            node[_ABOVE:] = self._halve(columns, rows[half:]), self._halve(columns, rows[:half])
        else:
            child = -self._grid.areas[columns[0], rows[0]]
        return child
