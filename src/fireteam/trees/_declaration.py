"""A language's declaration as plain data, and the checks of its shape."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from fireteam._errors import InputError, quote, suggest

# JSON has no infinity, so an open end of a range is written as text.
_OPEN_ENDS = ("inf", "-inf")
MAX_WORDS = 2000


def plain_number(value: float) -> float | str:
    """Return the number as JSON and TOML can hold it, and without a needless `.0`."""
    value = float(value)
    if abs(value) > sys.float_info.max:
        return repr(value)
    return int(value) if value.is_integer() and abs(value) < 2**31 else value


def require_few_words(declaration: Mapping[str, Any]) -> None:
    """Refuse a language that a user declares now. What fireteam stored may be of any size."""
    lists = [declaration[key] for key in ("actions", "conditions", "numbers", "constants")]
    size = sum(map(len, [*lists, *declaration["choices"].values()]))
    if size > MAX_WORDS:
        raise InputError(
            f"language {quote(declaration['name'])}: it has {size:,} actions, sensors, choices "
            f"and constants, over the limit of {MAX_WORDS:,} words"
        )


def checked_declaration(data: object) -> dict[str, Any]:
    """Return the data as arguments for `Language`, which then checks what the words mean."""
    if not isinstance(data, Mapping):
        raise InputError(f"a language should be a table with a name and actions, not {quote(data)}")
    for key, value in data.items():
        if key not in _SHAPES:
            raise InputError(f"a language has no key {quote(key)}{suggest(str(key), _SHAPES)}")
        fits, shape = _SHAPES[key]
        if not fits(value):
            raise InputError(f"the language's '{key}' should be {shape}, not {quote(value)}")
    for key in ("name", "actions"):
        if key not in data:
            raise InputError(f"the language needs '{key}', which is {_SHAPES[key][1]}")
    ranges = {word: tuple(map(float, ends)) for word, ends in data.get("ranges", {}).items()}
    return {**data, "ranges": ranges}


_Check = Callable[[object], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_number(value: object) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool) and abs(value) <= sys.float_info.max
    return isinstance(value, float)


def _is_end(value: object) -> bool:
    return _is_number(value) or value in _OPEN_ENDS


def _list_of(fits: _Check, length: int | None = None) -> _Check:
    return lambda value: (
        isinstance(value, list | tuple) and length in (None, len(value)) and all(map(fits, value))
    )


def _table_of(fits: _Check) -> _Check:
    return lambda value: (
        isinstance(value, Mapping) and all(map(_is_text, value)) and all(map(fits, value.values()))
    )


_SHAPES: Mapping[str, tuple[_Check, str]] = {
    "name": (_is_text, 'a name, such as "tag"'),
    "actions": (_list_of(_is_text), 'a list of actions, such as ["flee", "wait(number)"]'),
    "conditions": (_list_of(_is_text), 'a list of names, such as ["hurt"]'),
    "numbers": (_list_of(_is_text), 'a list of names, such as ["health"]'),
    "choices": (_table_of(_list_of(_is_text)), 'a table of lists, such as {place = ["home"]}'),
    "constants": (_list_of(_is_number), "a list of numbers, such as [1, 2.5]"),
    "ranges": (_table_of(_list_of(_is_end, 2)), "a table of pairs, such as {health = [0, 100]}"),
    "implications": (
        _list_of(_list_of(_is_text, 2)),
        'a list of pairs, such as [["near", "seen"]]',
    ),
    "memory": (lambda value: isinstance(value, bool), "true or false"),
    "without": (_list_of(_is_text), 'a list of names, such as ["power"]'),
}
