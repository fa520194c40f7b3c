"""Reading a map's file, and the tilesets and templates that it refers to."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import pydantic

from fireteam._errors import InputError
from fireteam.arena._tiled.document import ID_BITS, Object, Template, Tile, TiledMap, Tileset
from fireteam.arena._tiled.tmx import parse_tmx
from fireteam.storage._files import read_text

Model = TypeVar("Model", bound=pydantic.BaseModel)

_MAX_BYTES = 20_000_000
_KINDS = {TiledMap: "map", Tileset: "tileset", Template: "template"}


class Sprite(NamedTuple):
    """A tile as it is used. Only the flips in `gid` still matter."""

    tileset: Tileset
    tile: Tile
    gid: int


class Files:
    """A map, and what it refers to. A file that cannot be read is noted, and counts as empty."""

    def __init__(self, path: Path) -> None:
        self.map = _read(path, TiledMap)
        self.folder = path.parent
        self.notes: list[str] = []
        self._tileset = cache(self._read_tileset)
        self._template = cache(self._read_template)

    def sprite(self, gid: int) -> Sprite:
        """Find a tile of the map's own tilesets by its global ID."""
        return self._sprite(gid, self.map.tilesets, self.folder)

    def resolved(self, given: Object, folder: Path) -> tuple[Object, Sprite | None]:
        """Return an object with all that it inherits from its template and tile, and that tile."""
        tilesets, home = self.map.tilesets, self.folder
        if given.template:
            path = folder / given.template
            template = self._template(path)
            own = {key: getattr(given, key) for key in given.model_fields_set}
            own["class_"] = given.class_ or template.object.class_
            own["properties"] = template.object.properties | given.properties
            if not given.gid:
                # A template numbers its tile by a tileset of its own.
                tilesets, home = [template.tileset], path.parent
            given = template.object.model_copy(update=own)
        if not given.gid & ID_BITS:
            return given, None
        sprite = self._sprite(given.gid, tilesets, home)
        inherited = {
            "class_": given.class_ or sprite.tile.class_,
            "properties": sprite.tile.properties | given.properties,
        }
        return given.model_copy(update=inherited), sprite

    def _sprite(self, gid: int, tilesets: list[Tileset], folder: Path) -> Sprite:
        earlier = (each for each in tilesets if each.firstgid <= gid & ID_BITS)
        entry = max(earlier, key=lambda each: each.firstgid, default=Tileset())
        tileset = self._tileset(folder / entry.source) if entry.source else entry
        return Sprite(tileset, tileset.by_id.get((gid & ID_BITS) - entry.firstgid, Tile()), gid)

    def _read_tileset(self, path: Path) -> Tileset:
        try:
            tileset = _read(path, Tileset)
        except InputError as error:
            self.notes.append(f"a tileset's classes and collision shapes are left out ({error})")
            return Tileset()
        # Templates in its collision shapes are named from its own folder.
        for tile in tileset.tiles:
            for shape in tile.objectgroup.objects if tile.objectgroup else ():
                if shape.template:
                    shape.template = str(path.parent.absolute() / shape.template)
        return tileset

    def _read_template(self, path: Path) -> Template:
        try:
            return _read(path, Template)
        except InputError as error:
            self.notes.append(f"what objects take from a template is left out ({error})")
            return Template(object=Object(point=True))


def _read(path: Path, model: type[Model]) -> Model:
    kind = _KINDS[model]
    # Unlike the method of Path, this does not raise on a name that no file can have.
    if model is not TiledMap and not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"{path} is missing")
    text = read_text(path, _MAX_BYTES).strip()
    if not text:
        raise InputError(f"{path}: the file is empty")
    try:
        table = parse_tmx(text) if text.startswith("<") else json.loads(text)
        if table.get("type", kind) in {*_KINDS.values()} - {kind}:
            raise ValueError(f"it is a {table['type']}")
        return model.model_validate(table)
    except pydantic.ValidationError as error:
        first = error.errors()[-1]
        place = ".".join(map(str, first["loc"]))
        fault = f"it lacks '{place}'" if first["type"] == "missing" else f"{place}: {first['msg']}"
    except (SyntaxError, ValueError, RecursionError) as error:
        fault = str(error)
    except (AttributeError, KeyError, TypeError):
        fault = "its parts are not where Tiled puts them"
    raise InputError(f"{path}: this is not a whole {kind} from Tiled: {fault}")
