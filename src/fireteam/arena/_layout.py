"""Maps as data: walls, starts and items."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

import pydantic

from fireteam._errors import InputError, quote
from fireteam.arena._codes import MAX_ITEMS, MAX_NODES, MAX_UPDATES, MAX_WALLS
from fireteam.storage._settings import Integer, Number, PublicSettings, Settings, setting

MAX_EXTENT = 10_000


def _numbers(*names: str) -> pydantic.BeforeValidator:
    def check(value: object) -> object:
        if not isinstance(value, list | tuple) or len(value) != len(names):
            raise ValueError(f"should be [{', '.join(names)}], not {quote(value)}")
        return value

    return pydantic.BeforeValidator(check)


_Coordinate = Annotated[Number, pydantic.Field(ge=-MAX_EXTENT, le=MAX_EXTENT)]
_Size = Annotated[Number, pydantic.Field(ge=1, le=MAX_EXTENT)]
Point = Annotated[tuple[_Coordinate, _Coordinate], _numbers("x", "y")]
_Rectangle = Annotated[
    tuple[_Coordinate, _Coordinate, _Size, _Size], _numbers("x", "y", "width", "height")
]


class Walls(Settings):
    rectangles: tuple[_Rectangle, ...] = setting(
        (), "the solid rectangles, each as [x, y, width, height]"
    )
    polygons: tuple[Annotated[tuple[Point, ...], pydantic.Field(min_length=3)], ...] = setting(
        (), "the solid polygons, each as a list of corners"
    )
    lines: tuple[Annotated[tuple[Point, ...], pydantic.Field(min_length=2)], ...] = setting(
        (), "the thin walls, each as a list of points"
    )

    def solids(self) -> list[tuple[Point, ...]]:
        boxes = [
            ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
            for x, y, width, height in self.rectangles
        ]
        return [*boxes, *self.polygons]

    def segments(self) -> list[tuple[Point, Point]]:
        chains = [(*corners, corners[0]) for corners in self.solids()] + list(self.lines)
        return [
            (chain[index], chain[index + 1])
            for chain in chains
            for index in range(len(chain) - 1)
            if math.dist(chain[index], chain[index + 1]) > 0.001
        ]


class Base(Settings):
    starts: Annotated[tuple[Point, ...], pydantic.Field(min_length=1, max_length=100)] = setting(
        ..., "the places where the side's agents start, each as [x, y]"
    )
    facing: Point | None = setting(
        None, "the direction that the side faces at first, as [x, y]; y points down"
    )
    flag: Point | None = setting(None, "the place of the side's flag, for capture the flag")

    @pydantic.field_validator("facing")
    @classmethod
    def _check_facing(cls, facing: Point | None) -> Point | None:
        if facing and math.hypot(*facing) < 0.001:
            raise ValueError("should be a direction, such as [0, -1] for up")
        return facing


class ItemPlaces(Settings):
    health: tuple[Point, ...] = setting((), "the places of the health packs")
    shotgun: tuple[Point, ...] = setting((), "the places of the shotguns")
    rockets: tuple[Point, ...] = setting((), "the places of the rocket launchers")
    railgun: tuple[Point, ...] = setting((), "the places of the railguns")

    def listed(self) -> list[tuple[str, Point]]:
        """Return each item's kind and place, in the order that the engine numbers them."""
        return [(kind, point) for kind, points in self for point in points]


class Layout(PublicSettings):
    """What a map holds. `Map` adds the reading of files, whose readers make one of these."""

    name: Annotated[str, pydantic.Field(max_length=1000)] = setting(
        "custom", "the map's name in messages"
    )
    width: Number = setting(..., "the map's width", 1, MAX_EXTENT)
    height: Number = setting(..., "the map's height", 1, MAX_EXTENT)
    node_spacing: Number = setting(
        20, "the distance between the nodes of the navigation grid", 1, MAX_EXTENT
    )
    exploring_range: Number | None = setting(
        None, "how far explorers walk from the place midway between the sides", 1, 10**6
    )
    max_updates: Integer | None = setting(
        None, "a longer game than the scenario's default, for a large map", 1, MAX_UPDATES
    )
    team: Base
    enemy: Base
    items: ItemPlaces = ItemPlaces()
    walls: Walls = Walls()

    @property
    def columns(self) -> int:
        """Internal: the number of navigation nodes across the map."""
        return math.ceil(self.width / self.node_spacing)

    @property
    def rows(self) -> int:
        """Internal: the number of navigation nodes down the map."""
        return math.ceil(self.height / self.node_spacing)

    @pydantic.model_validator(mode="after")
    def _check_limits(self) -> Self:
        for amount, limit, what in [
            (self.columns * self.rows, MAX_NODES, "navigation nodes at this node_spacing"),
            (len(self.walls.segments()), MAX_WALLS, "wall segments"),
            (len(self.items.listed()), MAX_ITEMS, "items"),
        ]:
            if amount > limit:
                raise ValueError(f"the map has {amount:,} {what}, over the limit of {limit:,}")
        return self


class Reading(NamedTuple):
    """A map as a file gave it, with the scale that was applied and notes on what was guessed.

    If there is a `fault`, the map has no starts. It can be drawn, but not played.
    """

    layout: Layout
    scale: float = 1
    notes: Sequence[str] = ()
    fault: InputError | None = None
