"""A level's layers without their groups, and finding those that a user names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fireteam._errors import quote
from fireteam.arena._levels.document import Layer
from fireteam.arena._levels.solidity import is_ignored, solidity

_MOST_LISTED = 30


@dataclass(frozen=True, eq=False)
class FlatLayer:
    """A layer of tiles or objects. `chain` holds the groups around it, and then the layer."""

    chain: tuple[Layer, ...]
    grid: complex

    @property
    def layer(self) -> Layer:
        return self.chain[-1]

    @property
    def offset(self) -> complex:
        return sum(complex(layer.offsetx, layer.offsety) for layer in self.chain)

    @property
    def is_ignored(self) -> bool:
        return any(map(is_ignored, self.chain))

    @cached_property
    def solidity(self) -> bool | None:
        """What the layer says of itself, or else the nearest group that says anything."""
        if self.layer.is_automatic:
            return None
        return next((it for it in map(solidity, reversed(self.chain)) if it is not None), None)

    def names(self) -> set[str]:
        """Return the names that stand for it: its own and its groups', alone and as paths."""
        names = [layer.name for layer in self.chain]
        return {*names, *("/".join(names[:end]) for end in range(2, len(names) + 1))}


def flattened(
    layers: Sequence[Layer], grid: complex, groups: tuple[Layer, ...] = ()
) -> Iterator[FlatLayer]:
    for layer in layers:
        if layer.type == "group":
            yield from flattened(layer.layers, grid, (*groups, layer))
        elif layer.type != "imagelayer":
            yield FlatLayer((*groups, layer), layer.cell_size * (1 + 1j) or grid)


def named(layers: Sequence[FlatLayer], name: str) -> list[FlatLayer]:
    """Find the layers with this name, or failing that with this name in other letter case."""
    return [each for each in layers if name in each.names()] or [
        each for each in layers if loosely(name) in map(loosely, each.names())
    ]


def loosely(name: str) -> str:
    return name.strip().casefold()


def listed(layers: Iterable[FlatLayer]) -> str:
    return quoted(
        each.layer.name for each in layers if each.layer.name or not each.layer.is_automatic
    )


def quoted(names: Iterable[str]) -> str:
    texts = [*dict.fromkeys(map(quote, names))]
    return ", ".join(texts[:_MOST_LISTED]) + (", ..." if texts[_MOST_LISTED:] else "")
