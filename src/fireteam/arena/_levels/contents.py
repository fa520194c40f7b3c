"""What in a level is a wall, a start or an item, in the level's own pixels."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fireteam._errors import InputError, count, quote
from fireteam.arena._codes import ItemKind
from fireteam.arena._levels import layers
from fireteam.arena._levels.choosing import NO_WALLS, Extent, Told, marked_extents
from fireteam.arena._levels.document import ID_BITS, Object, Tile, word
from fireteam.arena._levels.files import Files, Sprite
from fireteam.arena._levels.layers import FlatLayer
from fireteam.arena._levels.shapes import (
    Outline,
    Points,
    frame_of,
    in_cell,
    on_object,
    outline_of,
    stretched,
)
from fireteam.arena._levels.solidity import (
    UnclearError,
    is_a,
    is_ignored,
    kinds_of,
    solid_sides,
    solidity,
    stated_solidity,
)
from fireteam.arena._levels.vocabulary import SPAWNS, ZONES, words_of

ITEMS = [kind.name.lower() for kind in ItemKind]
_STARTS = {"team_start", "enemy_start"}
_MARKS = [*_STARTS, "team_flag", "enemy_flag", *ITEMS]
_MAX_TILE_SHAPES = 50_000
_NAME_THEM = (
    "name the solid ones with --walls LAYER, or walls = [...] in a scenario; "
    "LAYER/KIND takes only the tiles or objects of one class, name or number"
)


class _Found(NamedTuple):
    """An object with all that it inherits, and the layer that it is in."""

    shape: Object
    sprite: Sprite | None
    home: FlatLayer


class Contents:
    """Sorts a level's tiles and objects. `names` are its walls; with none, its own marks count.

    Attributes:
        marks: The places of starts, flags and items, by class.
        spawns: Where the level's own game starts its player or its other characters.
        cells: Each layer that has solid tiles, with their cells.
        outlines: The other walls.
        painted: The cells that hold any tile.
    """

    def __init__(self, files: Files, names: Sequence[str]) -> None:
        self._files = files
        self.grid = complex(files.map.tilewidth, files.map.tileheight)
        self.marks: dict[str, list[complex]] = defaultdict(list)
        self.spawns: list[complex] = []
        self.cells: list[tuple[FlatLayer, Points]] = []
        self.outlines: list[Outline] = []
        self.painted: Points = np.zeros(0, complex)
        self._taken: Counter[tuple[str, FlatLayer]] = Counter()
        # These hold something that could be a wall, though nothing says that it is.
        self._suspects: list[FlatLayer] = []
        self._lines_left_out: list[FlatLayer] = []
        self._kinds_left_out: list[tuple[FlatLayer, str]] = []

        every = list(layers.flattened(files.map.layers, self.grid))
        self._told = told = Told(every, names) if names else None
        self.layers = [each for each in every if (told and each in told) or not each.is_ignored]
        objects = self._take_marks(self._objects())
        try:
            for each in self.layers:
                self._take_tiles(each)
            self._take_objects(objects)
            self._require_walls()
        except UnclearError as error:
            listed = layers.listed(self.layers)
            raise InputError(f"{error}; of the layers {listed}, {_NAME_THEM}") from None
        self._report()

    @property
    def is_for_the_arena(self) -> bool:
        """Whether it is made of objects alone and marks both sides, so that it plays as drawn."""
        return self.has_starts and not len(self.painted)

    @property
    def has_starts(self) -> bool:
        return self.marks.keys() >= _STARTS

    @property
    def tile(self) -> complex:
        """The size of the smallest solid tiles, which is that of the narrowest corridors."""
        return min((home.grid for home, _ in self.cells), key=abs, default=self.grid)

    def _objects(self) -> list[_Found]:
        """List the objects in the order of their IDs, in which a side takes its starts."""
        found = [
            _Found(*self._files.resolved(given, self._files.folder), each)
            for each in self.layers
            for given in each.layer.objects
        ]
        kept = (each for each in found if not is_ignored(each.shape))
        return sorted(kept, key=lambda each: each.shape.id)

    def _take_marks(self, objects: list[_Found]) -> list[_Found]:
        """Note the starts, flags and items, and return the other objects."""
        others, hints = [], []
        for each in objects:
            kind, name = word(each.shape.class_), word(each.shape.name)
            if kind in _MARKS:
                self.marks[kind].append(complex(self._outline(each).points.mean()))
            elif not kind and name in _MARKS:
                hints.append(f"objects named {name} are left out; to use one, make that its class")
            else:
                others.append(each)
                if SPAWNS & {*words_of(f"{each.shape.class_} {each.shape.name}")}:
                    self.spawns.append(complex(self._outline(each).points.mean()))
                for near in difflib.get_close_matches(kind[:100], _MARKS, 1, 0.85):
                    hints.append(f"the class {quote(kind)} is left out; did you mean '{near}'?")
        self._files.notes += dict.fromkeys(hints)
        return others

    def _extents(self, home: FlatLayer, members: Sequence[Tile | Object]) -> list[Extent]:
        return self._told.extents(home, members) if self._told else marked_extents(home, members)

    def _take_tiles(self, home: FlatLayer) -> None:
        if not home.layer.tiles:
            self._extents(home, [])
            return
        cells, ids = _listed_tiles(home)
        corners = stretched(cells, home.grid) + home.offset
        self.painted = np.union1d(self.painted, _covered(cells, home.grid, self.grid))
        sprites = [self._files.sprite(gid, home.layer) for gid in np.unique(ids).tolist()]
        if not (self._told and self._told.takes_whole(home)):
            sprites = [each for each in sprites if not is_ignored(each.tile)]
            for each in sprites:
                if (kind := word(each.tile.class_)) in _MARKS:
                    self.marks[kind] += (corners[ids == each.gid] + home.grid / 2).tolist()
            sprites = [each for each in sprites if word(each.tile.class_) not in _MARKS]
        extents, whole = self._extents(home, [each.tile for each in sprites]), []
        for sprite, extent in zip(sprites, extents, strict=True):
            shapes = self._shapes(sprite, sprite.tile, extent)
            if shapes:
                placed = [in_cell(each, sprite, home.grid) for each in shapes]
                self._repeat(placed, corners[ids == sprite.gid], home)
            elif extent in (Extent.WHOLE, Extent.SHAPES_OR_WHOLE):
                whole.append(sprite.gid)
            else:
                self._kinds_left_out += [(home, kind) for kind in kinds_of(sprite.tile)]
        if (solid := np.isin(ids, whole)).any():
            self.cells.append((home, cells[solid]))
            self._taken["tile", home] = int(solid.sum())
        area = self._files.map.size.real * self._files.map.size.imag
        if sprites[1:] or (sprites and len(cells) * home.grid.real * home.grid.imag < area):
            self._suspects.append(home)

    def _take_objects(self, objects: list[_Found]) -> None:
        by_layer: dict[FlatLayer, list[Object]] = defaultdict(list)
        for each in objects:
            by_layer[each.home].append(each.shape)
        pending = {home: iter(self._extents(home, its)) for home, its in by_layer.items()}
        judged = [(each, next(pending[each.home])) for each in objects]
        judged = [(each, extent) for each, extent in judged if _has_extent(each.shape)]
        walls = (Extent.WHOLE, Extent.SHAPES_OR_WHOLE)
        # Among artwork, a shape with no class is more often a trigger or a character than a wall.
        takes_plain_shapes = not self._told and (
            self.is_for_the_arena
            or (
                not (self._taken or any(extent in walls for _, extent in judged))
                and (self.has_starts or not len(self.painted))
            )
        )
        for (shape, sprite, home), extent in judged:
            is_plain = not (shape.class_ or sprite) and (
                extent is Extent.SHAPES
                or (self.is_for_the_arena and stated_solidity(shape) is not False)
            )
            if sprite and (shapes := self._shapes(sprite, shape, extent)):
                placed = [on_object(each, sprite, shape, self.grid) for each in shapes]
                self._repeat(placed, np.array([home.offset]), home)
            elif extent in walls or (takes_plain_shapes and is_plain):
                self.outlines.append(self._outline(_Found(shape, sprite, home)))
                self._taken["object", home] += 1
            else:
                self._suspects += [home] * is_plain
                self._lines_left_out += [home] * bool(shape.polyline)

    def _shapes(self, sprite: Sprite, member: Tile | Object, extent: Extent) -> list[Outline]:
        """Return the solid parts of a tile, in its own pixels, where it is not solid as a whole."""
        if self._told or extent is Extent.WHOLE:
            return []
        given = sprite.tile.objectgroup.objects if sprite.tile.objectgroup else []
        resolved = (self._files.resolved(each, self._files.folder)[0] for each in given)
        shapes = [
            outline_of(it) for it in resolved if extent is not Extent.NOTHING and _collides(it)
        ]
        if extent is not Extent.SHAPES_OR_WHOLE:
            frame = frame_of(sprite, self.grid).points
            shapes += [Outline(frame[[at, (at + 1) % 4]], False) for at in solid_sides(member)]
        return shapes

    def _repeat(self, shapes: list[Outline], corners: Points, home: FlatLayer) -> None:
        if len(self.outlines) + len(shapes) * len(corners) > _MAX_TILE_SHAPES:
            raise UnclearError(
                f"its tiles have over the limit of {_MAX_TILE_SHAPES:,} collision shapes"
            )
        for shape in shapes:
            self.outlines += map(shape.moved, corners)
            self._taken["collision shape", home] += len(corners)

    def _outline(self, found: _Found) -> Outline:
        shape, sprite, home = found
        if sprite:
            frame = frame_of(sprite, self.grid)
            return on_object(frame, sprite, shape, self.grid).moved(home.offset)
        return outline_of(shape).moved(home.offset)

    def _require_walls(self) -> None:
        """Refuse to play a level as an empty field, unless it plainly is one."""
        if self._told:
            self._told.require_all_found()
        elif not self._taken and self._suspects and not self.is_for_the_arena:
            kinds = _paths(self._kinds_left_out)
            raise UnclearError(
                "no class, property, collision shape or name says where the walls are "
                f"(if it has none, say --walls {NO_WALLS})"
                + f"; its kinds of tile are {kinds}"
                * bool(kinds)
            )

    def _report(self) -> None:
        """Say where the walls came from, and what was left out."""
        if self._taken if self._told else self.is_for_the_arena:
            return
        used = {home for _, home in self._taken}
        unused = [each for each in self.layers if each not in used and each.layer.tiles]
        parts = [
            f"{count(number, noun)} in {quote(home.layer.name)}"
            for (noun, home), number in self._taken.items()
        ]
        note = f"the walls are {', '.join(parts)}" if parts else "it has no walls"
        values = (each for each in self._kinds_left_out if each[0].layer.is_int_grid)
        left_out = [layers.listed(unused), _paths(each for each in values if each[0] in used)]
        if lines := self._lines_left_out:
            left_out.append(f"{count(len(lines), 'polyline')} in {layers.listed(lines)}")
        if any(left_out):
            named = " and ".join(filter(None, left_out))
            note += f"; {named} left out (--walls names the solid layers)"
        self._files.notes.append(note)


def _listed_tiles(home: FlatLayer) -> tuple[Points, np.ndarray]:
    """Return the cell and the global ID of each tile in a layer."""
    cells, ids = [], []
    for corner, chunk in home.layer.tiles:
        rows, columns = np.nonzero(chunk & ID_BITS)
        cells.append(corner + columns + 1j * rows)
        ids.append(chunk[rows, columns])
    return np.concatenate(cells), np.concatenate(ids)


def _paths(kinds: Iterable[tuple[FlatLayer, str]]) -> str:
    return layers.quoted(f"{home.layer.name}/{kind}" for home, kind in kinds if home.layer.name)


def _covered(cells: Points, own: complex, grid: complex) -> Points:
    """Return the cells of the level's grid in which those of a layer's own grid begin."""
    return cells.real * own.real // grid.real + 1j * (cells.imag * own.imag // grid.imag)


def _has_extent(shape: Object) -> bool:
    has_size = shape.gid or shape.width or shape.height or shape.polygon[1:] or shape.polyline[1:]
    return bool(has_size) and not shape.point and shape.text is None


def _collides(shape: Object) -> bool:
    """Say whether a shape in a tile's collision editor is meant to stop agents."""
    is_open = is_ignored(shape) or solidity(shape) is False or is_a(shape, ZONES)
    return _has_extent(shape) and not is_open
