"""Finding a map's file, and the reader that takes it."""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

import pydantic

from fireteam._errors import InputError, quote, suggest
from fireteam.arena._layout import Layout, Reading
from fireteam.storage._files import PathLike, checked_path
from fireteam.storage._settings import Number, Settings, setting, validate
from fireteam.storage._toml import read_table

_BUILT_IN = Path(__file__).parent / "maps"
_LEVELS, _RAVEN = (".tmx", ".tmj", ".ldtk", ".ldtkl"), ".map"
# These are levels when given as a map. Given as anything else, they may be other things.
_PLAIN_LEVELS = (".json", ".xml")
_NAMED_LEVEL = re.compile(r"(.*\.(?:ldtk|json))#([^/\\]+)", re.IGNORECASE)


class LevelOptions(Settings):
    """How to read a level. They are used up in the reading, since a `Map` is complete."""

    walls: tuple[str, ...] = setting((), "the solid layers of a level, or kinds of tile in them")
    scale: Number | None = setting(None, "the arena's pixels for each of the map's", 0.001, 1000)

    @pydantic.field_validator("walls", mode="before")
    @classmethod
    def _allow_one_name(cls, given: object) -> object:
        return (given,) if isinstance(given, str) else given


def built_in_names() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def is_level(name: object) -> bool:
    """Say whether a map's name is that of a level from Tiled or LDtk."""
    if not isinstance(name, str | os.PathLike):
        return False
    return _file_and_level(Path(name))[0].suffix.lower() in (*_LEVELS, *_PLAIN_LEVELS)


def is_from_editor(path: Path) -> bool:
    return path.suffix.lower() in (*_LEVELS, _RAVEN)


def read_map(
    name_or_path: PathLike, folder: PathLike, walls: Sequence[str], scale: float | None
) -> Reading:
    """Read a map, and log what was guessed. Each reader is imported only when it is needed."""
    given, options = str(name_or_path), validate(LevelOptions, {"walls": walls, "scale": scale}, "")
    if given.lower() in built_in_names():
        name, path = given.lower(), _BUILT_IN / f"{given.lower()}.toml"
    else:
        name, path = Path(given).name, checked_path(Path(folder, given))
    if not path.suffix and not path.is_file():
        hint = suggest(given, built_in_names())
        raise InputError(f"no map or file is named {quote(given)}{hint}")
    if is_level(path):
        from fireteam.arena._levels.reader import read_level

        reading = read_level(*_file_and_level(path), options.walls, options.scale)
        for note in reading.notes:
            logging.getLogger("fireteam").warning("%s: %s", reading.layout.name, note)
        return reading
    if options != LevelOptions():
        raise InputError(
            f"walls and scale are for a level from Tiled or LDtk, which {quote(name)} is not"
        )
    if path.suffix.lower() == _RAVEN:
        from fireteam.arena._raven import read_raven

        table = read_raven(path)
    else:
        table = read_table(path)
    return Reading(validate(Layout, {"name": name} | table, path))


def _file_and_level(path: Path) -> tuple[Path, str]:
    """Split `world.ldtk#Cave` into the project's file and the name of its level."""
    named = _NAMED_LEVEL.fullmatch(path.name)
    return (path.with_name(named[1]), named[2]) if named else (path, "")
