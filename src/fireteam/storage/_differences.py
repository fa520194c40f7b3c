"""Settings in words: one value, and how two scenarios differ."""

from collections.abc import Mapping
from typing import Any

from fireteam.storage._settings import Settings


def word(value: object) -> str:
    """Return a setting's value, as a label shows it."""
    match value:
        case object(source=str(file_of_team)):
            return file_of_team
        case Settings() if hasattr(value, "name"):
            return str(value.name)
        case tuple():
            return f"[{', '.join(map(word, value))}]"
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    """Return each setting on which two dumped scenarios differ, in words."""
    found = []
    for key, value in first.items():
        if key in ("map", "opponent", "start", "search.start"):
            same = _nameless(value) == _nameless(second[key])
            found += [] if same else [f"the {key} is another one"]
        elif isinstance(value, Mapping) and value.keys() == second[key].keys():
            inner = differences(value, second[key])
            found += [text if text.startswith("the ") else f"{key}.{text}" for text in inner]
        elif value != second[key]:
            found.append(f"{key} is {word(value)}, not {word(second[key])}")
    return found


def _nameless(value: object) -> object:
    """A map or a team is the same whatever file it came from, with whatever line endings."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if isinstance(value, tuple):
        return tuple(map(_nameless, value))
    if isinstance(value, Mapping):
        return {**value, "name": "", "trees": _nameless(value.get("trees"))}
    return value
