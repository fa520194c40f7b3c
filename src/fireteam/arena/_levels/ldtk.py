"""An LDtk project, and one of its levels rewritten in the shape of a Tiled map."""

import json
from collections import defaultdict
from typing import Annotated, Any

import numpy as np
import pydantic
from pydantic import Field
from pydantic.alias_generators import to_camel

from fireteam._errors import InputError, quote
from fireteam.arena._levels.document import ID_BITS, MAX_TILES

_Size = Annotated[int, Field(ge=0, le=MAX_TILES)]
_Id = Annotated[int, Field(ge=0, lt=ID_BITS)]
_Place = Annotated[int, Field(ge=-(10**7), le=10**7)]


class _Record(pydantic.BaseModel, alias_generator=to_camel):
    pass


class _Named(_Record):
    """An IntGrid value, or a group of them."""

    identifier: str | None = None
    uid: int = 0
    value: int | None = None
    group_uid: int | None = 0


class _LayerDefinition(_Record):
    uid: int
    int_grid_values: list[_Named] = []
    int_grid_values_groups: list[_Named] = []


class _Tag(_Record):
    enum_value_id: str
    tile_ids: list[_Id]


class _CustomData(_Record):
    tile_id: _Id
    data: str


class _Tileset(_Record):
    uid: int
    enum_tags: list[_Tag] = []
    custom_data: list[_CustomData] = []


class _Definitions(_Record):
    layers: list[_LayerDefinition] = []
    tilesets: list[_Tileset] = []


class _Field(_Record):
    name: str = Field(alias="__identifier")
    value: Any = Field(None, alias="__value")


class _Entity(_Record):
    name: str = Field(alias="__identifier")
    pivot: tuple[float, float] = Field((0, 0), alias="__pivot")
    tags: list[str] = Field([], alias="__tags")
    px: tuple[_Place, _Place]
    width: _Size = 0
    height: _Size = 0
    field_instances: list[_Field] = []


class _Tile(_Record):
    px: tuple[_Place, _Place]
    t: _Id = 0


class _Layer(_Record):
    name: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: _Size = Field(alias="__cWid")
    rows: _Size = Field(alias="__cHei")
    grid: _Size = Field(alias="__gridSize", ge=1)
    offset_x: _Place = Field(0, alias="__pxTotalOffsetX")
    offset_y: _Place = Field(0, alias="__pxTotalOffsetY")
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    layer_def_uid: int = 0
    int_grid_csv: list[_Id] | None = None
    grid_tiles: list[_Tile] = []
    auto_layer_tiles: list[_Tile] = []
    entity_instances: list[_Entity] = []


class Level(_Record):
    px_wid: _Size
    px_hei: _Size
    layer_instances: list[_Layer]
    field_instances: list[_Field] = []


class Entry(_Record, extra="allow"):
    """A level as its project lists it. Only the one that is played is checked any further."""

    identifier: str
    external_rel_path: str | None = None


class _World(_Record):
    identifier: str
    levels: list[Entry]


class Project(_Record):
    defs: _Definitions
    levels: list[Entry] = []
    worlds: list[_World] = []

    def entries(self) -> dict[str, Entry]:
        """Name the levels. Two worlds may use the same names, so theirs begin with the world's."""
        return {each.identifier: each for each in self.levels} | {
            f"{world.identifier}." * bool(self.worlds[1:]) + each.identifier: each
            for world in self.worlds
            for each in world.levels
        }


def as_tiled(project: Project, level: Level) -> dict[str, Any]:
    """Make a value of an IntGrid a tile of its own, and an entity an object of its own class."""
    layers = []
    for each in level.layer_instances:
        if each.columns * each.rows > MAX_TILES:
            raise InputError(f"layer {quote(each.name)} is over the limit of {MAX_TILES:,} tiles")
        layer = {"name": each.name, "offsetx": each.offset_x, "offsety": each.offset_y}
        if each.type == "Entities":
            layers.append(layer | {"objects": [*map(_object, each.entity_instances)]})
            continue
        layer |= {"type": "tilelayer", "width": each.columns, "height": each.rows}
        layer |= {"cell_size": each.grid}
        if each.type == "IntGrid":
            layers.append(layer | _values(project.defs, each))
            # The tiles that its rules paint are artwork, which the layer's name must not take in.
            layer |= {"name": ""}
        if each.grid_tiles or each.auto_layer_tiles:
            layers.append(layer | _tiles(project.defs, each))
    grid = max((each.grid for each in level.layer_instances if each.type != "Entities"), default=16)
    return {
        "width": -(-level.px_wid // grid),
        "height": -(-level.px_hei // grid),
        "tilewidth": grid,
        "tileheight": grid,
        "pixels": {"x": level.px_wid, "y": level.px_hei},
        "properties": _properties(level.field_instances),
        "layers": layers,
    }


def _values(definitions: _Definitions, layer: _Layer) -> dict[str, Any]:
    if layer.int_grid_csv is None:
        raise InputError(
            f"layer {quote(layer.name)} lacks intGridCsv; save it with LDtk 0.8 or later"
        )
    tiles = []
    for own in (each for each in definitions.layers if each.uid == layer.layer_def_uid):
        groups = {each.uid: each.identifier or "" for each in own.int_grid_values_groups}
        tiles += [
            {
                "id": each.value or number,
                "name": each.identifier or "",
                "properties": {"category": groups.get(each.group_uid or -1)},
            }
            for number, each in enumerate(own.int_grid_values, 1)
        ]
    tileset = {"firstgid": 0, "tiles": tiles}
    return {"is_int_grid": True, "data": layer.int_grid_csv, "tileset": tileset}


def _tiles(definitions: _Definitions, layer: _Layer) -> dict[str, Any]:
    marks: dict[int, dict[str, Any]] = defaultdict(dict)
    for own in (each for each in definitions.tilesets if each.uid == layer.tileset):
        for each in own.custom_data:
            marks[each.tile_id] |= _custom_properties(each.data)
        for tag in own.enum_tags:
            for number in tag.tile_ids:
                marks[number][tag.enum_value_id] = True
    # Tiles may lie on each other. Each marked one gets a chunk of its own, so that none is lost.
    plain, chunks = np.zeros((layer.rows, layer.columns), int), []
    for tile in (*layer.grid_tiles, *layer.auto_layer_tiles):
        x, y = (round(pixels / layer.grid) for pixels in tile.px)
        if not (0 <= x < layer.columns and 0 <= y < layer.rows):
            continue
        if plain[y, x] - 1 in marks:
            chunks.append({"x": x, "y": y, "width": 1, "height": 1, "data": [int(plain[y, x])]})
        plain[y, x] = tile.t + 1
    chunks.append({"width": layer.columns, "height": layer.rows, "data": plain.ravel().tolist()})
    tileset = {"tiles": [{"id": number, "properties": its} for number, its in marks.items()]}
    return {"chunks": chunks, "tileset": tileset, "is_automatic": layer.type != "Tiles"}


def _custom_properties(text: str) -> dict[str, Any]:
    """Read a tile's free text, which may be JSON, or lines such as `solid` and `solid: 1`."""
    try:
        if isinstance(table := json.loads(text), dict):
            return table
    except (ValueError, RecursionError):
        pass
    entries = text.replace(",", "\n").replace(";", "\n").replace(":", "=").splitlines()
    parts = (each.partition("=") for each in entries)
    return {name: value.strip(" \"'") or True for name, _, value in parts}


def _object(entity: _Entity) -> dict[str, Any]:
    return {
        "class": entity.name,
        "x": entity.px[0] - entity.pivot[0] * entity.width,
        "y": entity.px[1] - entity.pivot[1] * entity.height,
        "width": entity.width,
        "height": entity.height,
        "properties": dict.fromkeys(entity.tags, True) | _properties(entity.field_instances),
    }


def _properties(fields: list[_Field]) -> dict[str, Any]:
    return {each.name: each.value for each in fields if each.value not in (None, "")}
