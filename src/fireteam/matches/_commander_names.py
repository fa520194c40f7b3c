"""A commander's name, which may be a file's path, or two names joined by `-then-`."""

import re
from collections.abc import Callable
from pathlib import Path

THEN = "-then-"
# A folder in a path may have that word in its own name.
_AFTER_A_NAME = re.compile(rf"(?:^\w*|\.toml|\.json|\.team){THEN}", re.IGNORECASE)


def halves(name: str) -> list[str]:
    """One name, or those of the commanders before and after halfway."""
    if not (found := _AFTER_A_NAME.search(name)):
        return [name]
    return [name[: found.end() - len(THEN)], name[found.end() :]]


def is_file(name: str) -> bool:
    return name.lower().endswith((".toml", ".json", ".team"))


def with_files_as(name: str, rename: Callable[[Path], object]) -> str:
    return THEN.join(str(rename(Path(half))) if is_file(half) else half for half in halves(name))


def short_name(name: str) -> str:
    """Without folders, which a page that is shared should not give away."""
    return with_files_as(name, lambda path: path.name)
