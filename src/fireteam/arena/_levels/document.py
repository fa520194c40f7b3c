"""The parts of Tiled's format that matter to the arena. Absent attributes take Tiled's defaults."""

import base64
import re
import sys
import zlib
from functools import cached_property
from statistics import mode
from typing import Annotated, Any, Literal

import numpy as np
import pydantic
from numpy.typing import NDArray

from fireteam._errors import InputError, quote

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_TILES = 1_000_000
# The top four bits of a tile's global ID say how it is flipped. The last is for hexagons only.
FLIP_ACROSS, FLIP_DOWN, FLIP_DIAGONAL, ID_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
# This asks zlib to take either its own header or gzip's.
_ANY_HEADER = 32 + zlib.MAX_WBITS

_Pixels = Annotated[float, pydantic.Field(ge=-1e7, le=1e7)]
_Count = Annotated[int, pydantic.Field(ge=0, le=MAX_TILES)]
_Cell = Annotated[int, pydantic.Field(ge=-MAX_TILES, le=MAX_TILES)]
_GlobalId = Annotated[int, pydantic.Field(ge=0, lt=1 << 32)]


def word(text: str) -> str:
    """Spell a class or a property's name as the arena does: `Team Start` is `team_start`."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", text.strip()).lower()


def _flattened(given: Any) -> dict[str, Any]:
    """Index properties by name. The members of one that is a class count as properties too."""
    # Before Tiled 1.2, JSON held them as one object, as it still does a class's members.
    if not isinstance(given, dict):
        # A reference's number or a file's name would pass for a switch.
        plain = (
            each for each in given or () if each.get("type") not in ("object", "file", "color")
        )
        given = {each["name"]: each.get("value") for each in plain}
    flat: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(value, dict):
            flat |= _flattened(value)
        elif not isinstance(value, list):
            flat[word(name)] = value
    return flat


class Part(pydantic.BaseModel):
    """Anything that can have a name, a class and custom properties."""

    name: str = ""
    class_: str = pydantic.Field(default="", validation_alias="class")
    properties: dict[str, Any] = {}

    @pydantic.field_validator("properties", mode="before")
    @classmethod
    def _index_by_name(cls, given: Any) -> Any:
        return _flattened(given)


class Point(pydantic.BaseModel):
    x: _Pixels = 0
    y: _Pixels = 0


class _Typed(Part):
    """Every release but 1.9 saves the class of an object or a tile as its type."""

    type: str = ""

    @pydantic.model_validator(mode="after")
    def _take_type(self) -> "_Typed":
        self.class_ = self.class_ or self.type
        return self


class Object(_Typed, Point):
    id: int = 0
    width: _Pixels = 0
    height: _Pixels = 0
    rotation: _Pixels = 0
    gid: _GlobalId = 0
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    text: Any = None
    polygon: list[Point] = []
    polyline: list[Point] = []


class Chunk(pydantic.BaseModel):
    """A rectangle of tiles. The layer of a finite map is a single one."""

    x: _Cell = 0
    y: _Cell = 0
    width: _Count = 0
    height: _Count = 0
    data: str | list[_GlobalId] = []


class Layer(Part, Chunk):
    type: str = "objectgroup"
    offsetx: _Pixels = 0
    offsety: _Pixels = 0
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    chunks: list[Chunk] = []
    objects: list[Object] = []
    layers: list["Layer"] = []
    # Only LDtk has these. An IntGrid holds meanings, and an automatic layer artwork made from them.
    cell_size: _Count = 0
    tileset: "Tileset | None" = None
    is_int_grid: bool = False
    is_automatic: bool = False

    @cached_property
    def tiles(self) -> list[tuple[complex, NDArray[np.uint32]]]:
        """Each chunk that holds a tile, as its first cell and its rows of global IDs."""
        if self.type != "tilelayer":
            return []
        chunks = self.chunks or ([self] if self.data else [])
        if sum(chunk.width * chunk.height for chunk in chunks) > MAX_TILES:
            raise InputError(f"layer {quote(self.name)} is over the limit of {MAX_TILES:,} tiles")
        decoded = [(complex(chunk.x, chunk.y), self._decoded(chunk)) for chunk in chunks]
        return [(corner, ids) for corner, ids in decoded if (ids & ID_BITS).any()]

    def _decoded(self, chunk: Chunk) -> NDArray[np.uint32]:
        size = chunk.width * chunk.height
        try:
            if isinstance(chunk.data, str):
                ids = np.frombuffer(self._unpacked(base64.b64decode(chunk.data), 4 * size), "<u4")
            else:
                ids = np.array(chunk.data, np.uint32)
            return ids.reshape(chunk.height, chunk.width)
        except (ValueError, zlib.error, zstd.ZstdError):
            raise InputError(
                f"layer {quote(self.name)}: its data is damaged, "
                f"or is not of {chunk.width} by {chunk.height} tiles"
            ) from None

    def _unpacked(self, packed: bytes, size: int) -> bytes:
        """Unpack at most one byte more than is due, so that a damaged file cannot fill memory."""
        if self.compression == "zstd":
            return zstd.ZstdDecompressor().decompress(packed, size + 1)
        if self.compression:
            return zlib.decompressobj(_ANY_HEADER).decompress(packed, size + 1)
        return packed


class Tile(_Typed):
    id: int = 0
    # In a collection of images, a tile is its own image, or a part of that.
    imagewidth: _Pixels = 0
    imageheight: _Pixels = 0
    width: _Pixels = 0
    height: _Pixels = 0
    objectgroup: Layer | None = None


class _WangTile(pydantic.BaseModel):
    tileid: int
    # Before Tiled 1.5, XML had a single number here, and terrains had no properties.
    wangid: list[int] | str = []


class WangSet(pydantic.BaseModel):
    """Terrains, and for each tile those at its corners and edges, counted from 1."""

    colors: list[Part] = []
    wangtiles: list[_WangTile] = []


class Tileset(Part):
    firstgid: _GlobalId = 1
    source: str = ""
    tilewidth: _Pixels = 0
    tileheight: _Pixels = 0
    tileoffset: Point = Point()
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Tile] = []
    wangsets: list[WangSet] = []

    @pydantic.model_validator(mode="before")
    @classmethod
    def _list_tiles(cls, given: Any) -> Any:
        """Before Tiled 1.2, JSON indexed the tiles by ID, and held their properties apart."""
        if isinstance(given.get("tiles", {}), list):
            return given
        tiles, properties = given.get("tiles", {}), given.get("tileproperties", {})
        listed = [
            tiles.get(key, {}) | {"id": key, "properties": properties.get(key)}
            for key in tiles | properties
        ]
        return given | {"tiles": listed}

    @cached_property
    def by_id(self) -> dict[int, Tile]:
        return {tile.id: tile for tile in self.tiles}

    @cached_property
    def terrains(self) -> dict[int, Part]:
        """For each tile, the terrain that covers most of it."""
        return {
            tile.tileid: each.colors[mode(numbers) - 1]
            for each in self.wangsets
            for tile in each.wangtiles
            if isinstance(tile.wangid, list)
            if (numbers := [number for number in tile.wangid if 0 < number <= len(each.colors)])
        }


class _PropertyType(Part):
    properties: dict[str, Any] = pydantic.Field(default={}, validation_alias="members")


class TiledProject(pydantic.BaseModel):
    """It alone holds the default properties of each class."""

    types: list[_PropertyType] = pydantic.Field(default=[], validation_alias="propertyTypes")


class Template(pydantic.BaseModel):
    object: Object
    tileset: Tileset = Tileset()


class TiledMap(Part):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: _Count
    height: _Count
    tilewidth: Annotated[_Pixels, pydantic.Field(ge=1)]
    tileheight: Annotated[_Pixels, pydantic.Field(ge=1)]
    tilesets: list[Tileset] = []
    layers: list[Layer] = []
    # A level of LDtk need not be a whole number of tiles in size.
    pixels: Point | None = None

    @property
    def size(self) -> complex:
        if self.pixels:
            return complex(self.pixels.x, self.pixels.y)
        return complex(self.width * self.tilewidth, self.height * self.tileheight)
