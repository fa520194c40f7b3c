"""What a layer, tile or object says of itself: that it is solid, that it is open, or nothing."""

from collections.abc import Iterator, Set

from fireteam._errors import InputError, quote
from fireteam.arena._levels import vocabulary as known
from fireteam.arena._levels.document import Part
from fireteam.arena._levels.vocabulary import words_of

_KEYS = known.BLOCKING | known.WALKABLE | known.WALLS
# Many games only ask whether a tile has the property, and so leave its value empty.
_YES = {"true", "yes", "y", "on", "", "full", "all", "static"}
_NO = {"false", "no", "n", "off", "none", "empty"}


class UnclearError(InputError):
    """The level may or may not mean something as a wall, so the user must say."""


def is_ignored(part: Part) -> bool:
    return _is_on(part.properties.get("ignore"))


def solidity(part: Part) -> bool | None:
    """Say whether it is solid, by its properties, or else its class, or else its name."""
    if (stated := stated_solidity(part)) is not None:
        return stated
    kinds = [str(value) for name, value in part.properties.items() if known.KIND.fullmatch(name)]
    # Physics engines call a body that nothing can move static.
    if "static" in map(str.lower, kinds):
        return True
    meanings = map(_meaning, [part.class_, *kinds, part.name])
    return next((meaning for meaning in meanings if meaning is not None), None)


def stated_solidity(part: Part) -> bool | None:
    """Read properties such as `solid = 1` and `walkable = false`. One reason to stop is enough."""
    # A sensor of a physics engine reports collisions, but stops nothing.
    if any(words == ("sensor",) and _is_on(value) for _, words, value in _switches(part)):
        return False
    solid, walkable, says_open = list[str](), list[str](), False
    for name, words, value in _switches(part):
        says = _switch(name, words, value) if words[-1] in _KEYS else None
        says_open |= says is False
        if says or (says is False and words[-1] in known.WALKABLE):
            (solid if says else walkable).append(f"{name} = {str(value).lower()}")
    if solid and walkable:
        raise UnclearError(f"{solid[0]} and {walkable[0]} contradict each other")
    return bool(solid) if solid or says_open else None


def solid_sides(part: Part) -> list[int]:
    """List the sides that properties such as `collide_left` close, clockwise from the top."""
    return sorted(
        {
            known.SIDES[words[-1]]
            for _, words, value in _switches(part)
            if words[1:] and words[-1] in known.SIDES and words[-2] in _KEYS
            if value != "" and _truth(value) == _blocks(words[:-1])
        }
    )


def is_a(part: Part, nouns: Set[str]) -> bool:
    """Say whether its class or name ends in one of the nouns."""
    return any(nouns & {*words_of(name)[-1:]} for name in (part.class_, part.name))


def kinds_of(part: Part) -> list[str]:
    """List what `--walls LAYER/KIND` can pick it by: class, name, true properties and texts."""
    kinds = [part.class_, part.name]
    for name, value in part.properties.items():
        truth = _truth(value)
        kinds += [name] if truth else [value] if truth is None and isinstance(value, str) else []
    return [kind for kind in kinds if kind]


def _switches(part: Part) -> Iterator[tuple[str, tuple[str, ...], object]]:
    for name, value in part.properties.items():
        words = words_of(name)
        if words and value is not None and known.OTHER_BODIES.isdisjoint(words):
            yield name, words, value


def _switch(name: str, words: tuple[str, ...], value: object) -> bool | None:
    """Say whether one property makes its owner solid."""
    is_plain, truth = {*words} <= _KEYS | known.NEGATIONS, _truth(value)
    if truth is None:
        meaning = _meaning(str(value))
        if meaning is None and is_plain:
            raise UnclearError(f"it is not clear whether {name} = {quote(value)} makes a wall")
        return meaning if is_plain else None
    # Any number but 0 is true of `collision`, but a `distance_to_wall` of 3 says nothing.
    if not is_plain and str(value).lower() not in {"0", "1", "true", "false"}:
        return None
    # Nor does `no_collision = false`, which most things have.
    if not truth and not _blocks(words) and words[-1] not in known.WALKABLE:
        return None
    return truth == _blocks(words)


def _blocks(words: tuple[str, ...]) -> bool:
    return known.WALKABLE.isdisjoint(words) == known.NEGATIONS.isdisjoint(words)


def _meaning(name: str) -> bool | None:
    words = words_of(name)
    if not words or known.OTHER_BODIES & {*words}:
        return None
    if (known.BLOCKING | known.WALKABLE) & {*words}:
        # A layer named `Solid background` is filled with one colour.
        return None if "solid" in words and known.ARTWORK & {*words} else _blocks(words)
    # `Walls north` names walls as much as `North wall` does.
    is_named = words[-1] in known.WALLS or (words[0] in known.WALLS and words[0].endswith("s"))
    is_artwork = (known.ARTWORK - {"top", "back"}) & {*words} or words[-1] in known.ARTWORK
    return _blocks(words) if is_named and not is_artwork else None


def _truth(value: object) -> bool | None:
    text = str(value).strip().lower()
    if value is None or text in _YES | _NO:
        return None if value is None else text in _YES
    try:
        return float(text) != 0
    except ValueError:
        return None


def _is_on(value: object) -> bool:
    return value != "" and _truth(value) is True
