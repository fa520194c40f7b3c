"""Choosing a layer's walls among its tiles or objects: as the user tells, or as the level marks."""

from collections.abc import Sequence
from enum import Enum, auto

from fireteam._errors import InputError, quote
from fireteam.arena._levels import layers
from fireteam.arena._levels import vocabulary as known
from fireteam.arena._levels.document import Part, Tile
from fireteam.arena._levels.layers import FlatLayer, loosely
from fireteam.arena._levels.solidity import UnclearError, is_a, kinds_of, solidity

NO_WALLS = "none"
_OTHER_THINGS = known.ACTORS | known.ZONES


class Extent(Enum):
    """How much of a tile or object is a wall."""

    NOTHING = auto()
    # Only the collision shapes of its tile, if that has any.
    SHAPES = auto()
    # Those shapes, or all of it if there are none.
    SHAPES_OR_WHOLE = auto()
    WHOLE = auto()


class Told:
    """The user's `walls`. Each names a layer, or one kind of thing in it as `Layer/kind`."""

    def __init__(self, every: Sequence[FlatLayer], names: Sequence[str]) -> None:
        self._whole: set[FlatLayer] = set()
        self._kinds: list[tuple[list[FlatLayer], str, dict[str, None]]] = []
        for name in names:
            home, _, kind = name.rpartition("/")
            if found := layers.named(every, name):
                self._whole.update(found)
            elif home and (found := layers.named(every, home)):
                self._kinds.append((found, kind, {}))
            elif loosely(name) != NO_WALLS:
                raise InputError(
                    f"walls: no layer of tiles or objects is named {quote(home or name)}; "
                    f"the map has {layers.listed(every) or 'none'}"
                )

    def __contains__(self, home: FlatLayer) -> bool:
        return home in self._whole or any(home in homes for homes, _, _ in self._kinds)

    def takes_whole(self, home: FlatLayer) -> bool:
        return home in self._whole

    def extents(self, home: FlatLayer, members: Sequence[Part]) -> list[Extent]:
        wanted = set()
        # A kind of LDtk's may be in some of a project's levels only.
        defined = home.layer.tileset.tiles if home.layer.tileset else []
        for homes, kind, seen in self._kinds:
            if home in homes:
                wanted.add(loosely(kind))
                seen |= dict.fromkeys(it for each in (*members, *defined) for it in _kinds(each))
        return [
            Extent.WHOLE
            if home in self._whole or (wanted and wanted & {*map(loosely, _kinds(each))})
            else Extent.NOTHING
            for each in members
        ]

    def require_all_found(self) -> None:
        for homes, kind, seen in self._kinds:
            if loosely(kind) not in map(loosely, seen):
                raise InputError(
                    f"walls: {layers.listed(homes)} has nothing of the kind {quote(kind)}; "
                    f"it has {layers.quoted(sorted(seen, key=str.isdecimal)) or 'no kinds'}"
                )


def marked_extents(home: FlatLayer, members: Sequence[Part]) -> list[Extent]:
    """Go by what each member says of itself, and for the rest by what their layer says."""
    try:
        is_solid, own = home.solidity, [*map(solidity, members)]
    except UnclearError as error:
        raise UnclearError(f"in {quote(home.layer.name)}, {error}") from None
    walls = [each for each, says in zip(members, own, strict=True) if says]
    has_actors = any(is_a(each, known.ACTORS) for each in members)

    def extent(member: Part, says: bool | None) -> Extent:
        if says is False or (says is None and is_solid is False):
            return Extent.NOTHING
        if isinstance(member, Tile) and not home.layer.is_int_grid:
            return Extent.WHOLE if is_solid else Extent.SHAPES_OR_WHOLE if says else Extent.SHAPES
        if says or (home.layer.is_int_grid and walls and is_a(member, known.BULKY)):
            return Extent.SHAPES_OR_WHOLE
        if is_a(member, _OTHER_THINGS):
            return Extent.NOTHING
        if not is_solid:
            is_other = is_a(member, known.PASSAGES) or is_a(home.layer, _OTHER_THINGS)
            return Extent.NOTHING if is_other else Extent.SHAPES
        if not walls or is_a(member, known.BULKY):
            return Extent.SHAPES_OR_WHOLE
        if is_a(member, known.PASSAGES) or (home.layer.is_int_grid and is_a(member, known.FLOORS)):
            return Extent.NOTHING
        # Such a layer holds the game's other things beside its walls.
        if home.layer.is_int_grid or (has_actors and (member.class_ or member.name)):
            raise _unclear_kind(home, walls[0], member)
        return Extent.SHAPES_OR_WHOLE

    return [extent(each, says) for each, says in zip(members, own, strict=True)]


def _unclear_kind(home: FlatLayer, wall: Part, other: Part) -> InputError:
    name, solid, unclear = home.layer.name, _kinds(wall)[0], _kinds(other)[0]
    return InputError(
        f"{quote(name)} holds {quote(unclear)} beside {quote(solid)}, and does not say whether "
        f"that is solid too; name each solid kind, as in --walls {quote(f'{name}/{solid}')} "
        f"--walls {quote(f'{name}/{unclear}')}"
    )


def _kinds(part: Part) -> list[str]:
    """A tile can also be picked by its number."""
    return [*kinds_of(part), str(part.id)] if isinstance(part, Tile) else kinds_of(part)
