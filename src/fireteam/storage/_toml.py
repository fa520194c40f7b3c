"""Settings as TOML."""

import inspect
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from fireteam._errors import InputError, quote
from fireteam.storage._files import read_text, require_format
from fireteam.storage._settings import Settings, plain_number

FORMAT = 1
_MAX_NESTING = 16
# Python refuses to print a whole number of many more bits than this, even in a message.
_MAX_BITS = 10_000
_HINTS = {
    "Invalid value": "text goes in straight quotes, true and false in lower case; spaces are plain",
    "Cannot mutate": "a list or table that is written with = is complete, so delete that line",
    "Unescaped": "write a path with / in it, or in single quotes",
    "Invalid hex value": "write a path with / in it, or in single quotes",
}
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
# This steps over comments and long strings to find keys. No end is needed, so it never backtracks.
_TOKEN = re.compile(
    r"#.*"
    r'|"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    rf"|{_KEY_PART}(?P<too_deep>(?:[ \t]*+\.[ \t]*+{_KEY_PART}){{{_MAX_NESTING}}})?"
)


def read_table(path: Path) -> dict[str, Any]:
    return parse_table(read_text(path), path)


def parse_table(text: str, source: object) -> dict[str, Any]:
    # The parser's time grows with the square of the number of parts in a dotted key.
    if any(token["too_deep"] for token in _TOKEN.finditer(text)):
        raise _too_deep(source)
    try:
        parsed = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = next((f"; {it}" for start, it in _HINTS.items() if str(error).startswith(start)), "")
        raise InputError(f"{source}: this is not valid TOML: {error}{hint}") from None
    table: dict[str, Any] = _in_lower_case(parsed, source, _MAX_NESTING)
    version = table.pop("format", FORMAT)
    require_format(version, FORMAT, source)
    if version != FORMAT:
        raise InputError(f"{source}: format: should be {FORMAT}, not {quote(version)}")
    if not table:
        raise InputError(f"{source}: the file is empty: it holds no settings")
    return table


def _too_deep(source: object) -> InputError:
    return InputError(f"{source}: tables or lists are over the limit of {_MAX_NESTING} deep")


def _in_lower_case(value: Any, source: object, room: int) -> Any:
    """Return the value with every key in lower case, at any depth."""
    if not room:
        raise _too_deep(source)
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise InputError(f"{source}: a number is far too large for any setting")
    if isinstance(value, list):
        return [_in_lower_case(entry, source, room - 1) for entry in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for key, entry in value.items():
        if key.lower() in table:
            raise InputError(f"{source}: {quote(key.lower())} is there twice, in other letter case")
        table[key.lower()] = _in_lower_case(entry, source, room - 1)
    return table


def to_toml(settings: Settings, heading: str, **replacements: object) -> str:
    """Write every setting with its comment. `replacements` stand in for top-level values."""
    document = tomlkit.document()
    for line in heading.splitlines():
        document.add(tomlkit.comment(line))
    document.add("format", tomlkit.item(FORMAT))
    _fill(document, settings, replacements)
    return tomlkit.dumps(document)


def _fill(table: Any, settings: Settings, replacements: Mapping[str, object]) -> None:
    values = dict(settings) | dict(replacements)
    plain = settings.model_dump(exclude_none=True) | dict(replacements)
    # A subclass's settings are the more particular, and come before those that it inherits.
    declared = [name for base in type(settings).mro() for name in inspect.get_annotations(base)]
    names = sorted(values, key=declared.index)
    # TOML wants a table's own values before its sub-tables.
    for name in sorted(names, key=lambda name: _is_table(plain.get(name))):
        value, about = values[name], type(settings).model_fields[name].description
        if value is None:
            table.add(tomlkit.comment(f"{name} is not set: {about}"))
            continue
        if isinstance(value, Settings):
            item = tomlkit.table(is_super_table=False)
            _fill(item, value, {})
        else:
            item = tomlkit.item(_tidy(plain[name]))
        if about and not isinstance(item, tomlkit.items.AoT):
            item.comment(about)
        table.add(name, item)


def _is_table(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, tuple) and any(map(_is_table, value)))


def _tidy(value: Any) -> Any:
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(value, multiline=True)
    if isinstance(value, tuple):
        return [_tidy(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _tidy(entry) for key, entry in value.items() if entry is not None}
    return plain_number(value)
