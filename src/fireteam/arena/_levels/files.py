"""Reading a level's file, and the project, tilesets and templates that belong to it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pydantic

from fireteam._errors import InputError, quote
from fireteam.arena._levels import ldtk
from fireteam.arena._levels.document import (
    ID_BITS,
    Layer,
    Object,
    Part,
    Template,
    Tile,
    TiledMap,
    TiledProject,
    Tileset,
)
from fireteam.arena._levels.layers import quoted
from fireteam.arena._levels.tmx import parse_tmx
from fireteam.storage._files import read_text

Model = TypeVar("Model", bound=pydantic.BaseModel)

_MAX_BYTES = 20_000_000
_KINDS = {TiledMap: "map", Tileset: "tileset", Template: "template", TiledProject: "project"}
_PROJECT = "project from LDtk"
# A level's own file has the first key, and the "super simple export" the second, spelt just so.
_LDTK_PARTS = {"layerInstances", "uniqueIdentifer"}
_LDTK_KEYS = {"jsonVersion", *_LDTK_PARTS}
# Tiled's project file is looked for in the map's folder and this many above it.
_FOLDERS_ABOVE = 3


class Sprite(NamedTuple):
    """A tile as it is used. Only the flips in `gid` still matter."""

    tileset: Tileset
    tile: Tile
    gid: int


class Files:
    """A map, and what it refers to. A file that cannot be read is noted, and counts as empty."""

    def __init__(self, path: Path, level: str = "") -> None:
        self.folder, self.name = path.parent, path.name
        self.notes: list[str] = []
        self._classes: dict[str, dict[str, Any]] = {}
        is_ldtk = path.suffix.lower().startswith(".ldtk")
        with _explained(path, _PROJECT if is_ldtk else "map from Tiled"):
            table = _parsed(path)
            is_ldtk = bool(_LDTK_KEYS & table.keys() or (is_ldtk and "tilewidth" not in table))
        if is_ldtk:
            with _explained(path, _PROJECT):
                self.map, level = _read_ldtk(path, table, level, self.notes)
            self.name += f"#{level}" * bool(level)
        elif level:
            raise InputError(f"{path}: only a project from LDtk has levels to name after a '#'")
        else:
            with _explained(path, "map from Tiled"):
                self.map = _validated(table, TiledMap)
            self._classes = self._read_classes()
            self._give_defaults(self.map.layers)
        self._tileset = cache(self._read_tileset)
        self._template = cache(self._read_template)

    def sprite(self, gid: int, layer: Layer) -> Sprite:
        """Find a tile of a layer by its global ID."""
        tilesets = [layer.tileset] if layer.tileset else self.map.tilesets
        return self._sprite(gid, tilesets, self.folder)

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
        if defaults := self._classes.get(given.class_):
            given = given.model_copy(update={"properties": defaults | given.properties})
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
        number = (gid & ID_BITS) - entry.firstgid
        tile = tileset.by_id.get(number, Tile(id=number))
        owners = [tileset, tileset.terrains.get(number, Part()), tile]
        inherited = {
            "class_": tile.class_ or owners[1].class_ or tileset.class_,
            "properties": {key: it for each in owners for key, it in self._all_of(each).items()},
        }
        return Sprite(tileset, tile.model_copy(update=inherited), gid)

    def _all_of(self, part: Part) -> dict[str, Any]:
        return self._classes.get(part.class_, {}) | part.properties

    def _give_defaults(self, layers: list[Layer]) -> None:
        for layer in layers:
            layer.properties = self._all_of(layer)
            self._give_defaults(layer.layers)

    def _read_classes(self) -> dict[str, dict[str, Any]]:
        """Read each class's default properties from the nearest project, since no map has them."""
        own = self.folder.resolve()
        for folder in [own, *own.parents[:_FOLDERS_ABOVE]]:
            for path in sorted(folder.glob("*.tiled-project")):
                try:
                    return {each.name: each.properties for each in _read(path, TiledProject).types}
                except InputError as error:
                    self.notes.append(f"the default properties of classes are left out ({error})")
        return {}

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


def _read_ldtk(path: Path, table: Any, wanted: str, notes: list[str]) -> tuple[TiledMap, str]:
    """Return a level and its name. A level's own file needs the project for its definitions."""
    if _LDTK_PARTS & table.keys():
        folder = path.absolute().parent
        owner = next(
            (it for end in (".ldtk", ".json") if (it := Path(f"{folder}{end}")).is_file()), None
        )
        if not owner or "layerInstances" not in table:
            raise InputError(
                f"{path}: this is part of an LDtk project; name the project's own file"
            )
        with _explained(owner, _PROJECT):
            project = ldtk.Project.model_validate(_parsed(owner))
        return _ldtk_map(path, project, ldtk.Level.model_validate(table)), ""
    project = ldtk.Project.model_validate(table)
    entries = project.entries()
    found = [name for name in entries if name.casefold() == wanted.casefold() or not wanted]
    if not found:
        cause = f"no level is named {quote(wanted)}; it has " if wanted else "its levels are "
        raise InputError(f"{path}: {cause}{quoted(entries) or 'none'}")
    name = wanted if wanted in found else found[0]
    if not wanted and found[1:]:
        notes.append(
            f"this is the first of its {len(found)} levels, {quoted(found)} "
            f"({quote(f'{path.name}#{found[1]}')} names another)"
        )
    if own_file := entries[name].external_rel_path:
        with _explained(path.parent / own_file, "level from LDtk"):
            level = ldtk.Level.model_validate(_parsed(_existing(path.parent / own_file)))
    else:
        level = ldtk.Level.model_validate(entries[name].model_extra)
    return _ldtk_map(path, project, level), name if len(entries) > 1 else ""


def _ldtk_map(path: Path, project: ldtk.Project, level: ldtk.Level) -> TiledMap:
    try:
        table = ldtk.as_tiled(project, level)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return TiledMap.model_validate(table)


def _read(path: Path, model: type[Model]) -> Model:
    with _explained(path, f"{_KINDS[model]} from Tiled"):
        return _validated(_parsed(_existing(path)), model)


def _validated(table: Any, model: type[Model]) -> Model:
    if table.get("type") in {*_KINDS.values()} - {_KINDS[model]}:
        raise ValueError(f"it is a {table['type']}")
    return model.model_validate(table)


def _existing(path: Path) -> Path:
    # Unlike the method of Path, this does not raise on a name that no file can have.
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"{path} is missing")
    return path


def _parsed(path: Path) -> Any:
    text = read_text(path, _MAX_BYTES).strip()
    if not text:
        raise InputError(f"{path}: the file is empty")
    return parse_tmx(text) if text.startswith("<") else json.loads(text)


@contextmanager
def _explained(path: Path, kind: str) -> Iterator[None]:
    """Turn whatever a damaged file raises into a message."""
    try:
        yield
        return
    except InputError:
        raise
    except pydantic.ValidationError as error:
        first = error.errors()[-1]
        place = ".".join(map(str, first["loc"]))
        fault = f"it lacks '{place}'" if first["type"] == "missing" else f"{place}: {first['msg']}"
    except (SyntaxError, ValueError, RecursionError) as error:
        fault = str(error)
    except (AttributeError, KeyError, TypeError):
        fault = "its parts are not where the editor puts them"
    raise InputError(f"{path}: this is not a whole {kind}: {fault}") from None
