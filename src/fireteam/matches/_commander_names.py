"""A commander's name, which may be a file's path, or two names joined by `-then-`."""

import re
from collections.abc import Callable
from pathlib import Path

THEN = "-then-"
# The word separates two commanders only after a whole name, since a folder's name may hold it too.
_AFTER_A_NAME = re.compile(rf"(?:^\w*|\.toml|\.json|\.team){THEN}", re.IGNORECASE)


def halves(name: str) -> list[str]:
    """Split a name into those of the commanders before and after halfway, if it has two."""
    if not (found := _AFTER_A_NAME.search(name)):
        return [name]
    return [name[: found.end() - len(THEN)], name[found.end() :]]


def is_file(name: str) -> bool:
    return name.lower().endswith((".toml", ".json", ".team"))


def with_files_as(name: str, rename: Callable[[Path], object]) -> str:
    return THEN.join(str(rename(Path(half))) if is_file(half) else half for half in halves(name))


def short_name(name: str) -> str:
    """Return the name without its folders, which a shared page should not give away."""
    return with_files_as(name, lambda path: path.name)
