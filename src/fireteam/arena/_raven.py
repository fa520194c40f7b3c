"""Reading the `.map` files of Raven, the game in Buckland's *Programming Game AI by Example*."""

import math
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import shapely

from fireteam._errors import InputError, count, quote
from fireteam.arena._codes import MAX_AGENTS, MAX_NODES, MAX_WALLS
from fireteam.storage._files import read_text

Point = tuple[float, float]

_WALL, _SPAWN, _DELETED = 0, 5, -1
# Each type of record has its item, and the count of numbers that follow its place.
_ITEMS = {4: ("health", 3), 6: ("railgun", 2), 7: ("rockets", 2), 8: ("shotgun", 2)}
_UNSUPPORTED = {11: "a door", 12: "a door's switch"}
_MAX_SPAWNS = 100
# An added start keeps this far from every wall, and twice as far from every other start.
_ROOM = 10


def read_raven(path: Path) -> dict[str, Any]:
    """Return the table that the same map would have as a TOML file."""
    words = _Words(path)
    nodes = _read_graph(words)
    width, height = words.point("the map's size")
    walls: list[tuple[Point, Point]] = []
    spawns: list[Point] = []
    items: dict[str, list[Point]] = {}
    while words.remain():
        kind = words.whole("the type of a record")
        if kind == _WALL:
            start, end = words.point("a wall's start"), words.point("a wall's end")
            words.skip(2, "a wall's normal")
            # Raven's editor leaves walls of no length behind, anywhere.
            walls += [(start, end)] if start != end else []
        elif kind == _SPAWN:
            spawns.append(_read_place(words, "a spawn point", 2))
        elif kind in _ITEMS:
            name, rest = _ITEMS[kind]
            items.setdefault(name, []).append(_read_place(words, f"the {name} item", rest))
        elif kind in _UNSUPPORTED:
            raise words.error(f"this is {_UNSUPPORTED[kind]}, and the arena has no doors")
        else:
            raise words.error(f"records of type {kind} are not supported")
    spawns = [*dict.fromkeys(spawns)]
    if not 2 <= len(spawns) <= _MAX_SPAWNS:
        found = count(len(spawns), "spawn point")
        raise InputError(f"{path}: the map has {found}, and should have from 2 to {_MAX_SPAWNS}")
    for amount, limit, what in [(len(walls), MAX_WALLS, "walls"), (len(nodes), MAX_NODES, "nodes")]:
        if amount > limit:
            raise InputError(f"{path}: the map has {amount:,} {what}, over the limit of {limit:,}")
    team, enemy = ({"starts": starts} for starts in _sides(spawns, nodes, walls))
    layout = {"width": width, "height": height, "team": team, "enemy": enemy}
    return layout | {"items": items, "walls": {"lines": walls}}


class _Words:
    def __init__(self, path: Path) -> None:
        self._path, self._line = path, 1
        lines = enumerate(read_text(path).splitlines(), 1)
        self._left = [(number, word) for number, line in lines for word in line.split()][::-1]

    def remain(self) -> bool:
        return bool(self._left)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._path}, line {self._line}: {cause}")

    def word(self, wanted: str) -> str:
        if not self._left:
            raise self.error(f"the file ends where a Raven map has {wanted}")
        self._line, word = self._left.pop()
        return word

    def skip(self, words: int, wanted: str) -> None:
        for _ in range(words):
            self.word(wanted)

    def number(self, wanted: str) -> float:
        word = self.word(wanted)
        try:
            number = float(word)
        except ValueError:
            number = math.nan
        if not abs(number) < 1e30:
            raise self.error(f"a Raven map has {wanted} here, not {quote(word)}")
        return number

    def whole(self, wanted: str) -> int:
        if not (number := self.number(wanted)).is_integer():
            raise self.error(f"a Raven map has {wanted} here, not {number:g}")
        return int(number)

    def point(self, wanted: str) -> Point:
        return self.number(wanted), self.number(wanted)

    def labelled(self, *labels: str) -> Iterator[float]:
        for label in labels:
            # Older releases of Raven's editor wrote C++ names, such as `m_iFrom:` for `From:`.
            word = self.word(quote(label))
            if re.sub("^m_[ifd]", "", word.lower()) != label.lower():
                raise self.error(f"a Raven map has {quote(label)} here, not {quote(word)}")
            yield self.number(f"a number after {quote(label)}")


def _read_graph(words: _Words) -> list[Point]:
    """Return the nodes' places. The arena lays a grid of its own, and needs no edges."""
    nodes = []
    for _ in range(words.whole("the number of nodes")):
        index, x, y = words.labelled("Index:", "PosX:", "PosY:")
        nodes += [(x, y)] if index != _DELETED else []
    for _ in range(words.whole("the number of edges")):
        list(words.labelled("From:", "To:", "Cost:", "Flags:", "ID:"))
    return nodes


def _read_place(words: _Words, what: str, rest: int) -> Point:
    words.number(f"the ID of {what}")
    place = words.point(f"the place of {what}")
    for _ in range(rest):
        words.number(f"the rest of {what}")
    return place


def _sides(
    spawns: list[Point], nodes: list[Point], walls: list[tuple[Point, Point]]
) -> list[list[Point]]:
    """Raven has no sides, and few spawn points. The two farthest apart become the sides' homes.

    Each home takes the spawn points nearer to it, and then the nearest nodes in its sight.
    """
    homes = max(combinations(spawns, 2), key=lambda pair: math.dist(*pair))
    barrier = shapely.MultiLineString(walls)

    def own(places: list[Point], home: Point) -> list[Point]:
        near = [p for p in places if min(homes, key=lambda each: math.dist(each, p)) == home]
        return sorted(near, key=lambda place: math.dist(home, place))

    sides = [own(spawns, home) for home in homes]
    for home, starts in zip(homes, sides, strict=True):
        for node in own(nodes, home):
            if (
                len(starts) < MAX_AGENTS - 1
                and all(math.dist(node, start) >= 2 * _ROOM for side in sides for start in side)
                and not barrier.distance(shapely.Point(node)) < _ROOM
                and not barrier.intersects(shapely.LineString([home, node]))
            ):
                starts.append(node)
    return sides
