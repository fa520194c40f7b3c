"""Finding a map's file, and the reader that takes it."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import pydantic

from fireteam._errors import InputError, quote, suggest
from fireteam.arena._layout import Layout, Reading
from fireteam.storage._files import PathLike, checked_path
from fireteam.storage._settings import Number, Settings, setting, validate
from fireteam.storage._toml import read_table

_BUILT_IN = Path(__file__).parent / "maps"
_TILED, _RAVEN = (".tmx", ".tmj", ".json", ".xml"), ".map"


class TiledOptions(Settings):
    """How to read a Tiled map. They are used up in the reading, since a `Map` is complete."""

    walls: tuple[str, ...] = setting((), "the solid layers")
    scale: Number | None = setting(None, "the arena's pixels to one of the map's", 0.001, 1000)

    @pydantic.field_validator("walls", mode="before")
    @classmethod
    def _allow_one_name(cls, given: object) -> object:
        return (given,) if isinstance(given, str) else given


def built_in_names() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def is_tiled(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and Path(name).suffix.lower() in _TILED


def is_from_editor(path: Path) -> bool:
    return path.suffix.lower() in (".tmx", ".tmj", _RAVEN)


def read_map(
    name_or_path: PathLike, folder: PathLike, walls: Sequence[str], scale: float | None
) -> Reading:
    """Read a map, and log what was guessed. Each reader is imported only when it is needed."""
    given, options = str(name_or_path), validate(TiledOptions, {"walls": walls, "scale": scale}, "")
    if given.lower() in built_in_names():
        name, path = given.lower(), _BUILT_IN / f"{given.lower()}.toml"
    else:
        name, path = Path(given).name, checked_path(Path(folder, given))
    if not path.suffix and not path.is_file():
        hint = suggest(given, built_in_names())
        raise InputError(f"no map or file is named {quote(given)}{hint}")
    if is_tiled(path):
        from fireteam.arena._tiled.reader import read_tiled

        reading = read_tiled(path, options.walls, options.scale)
        for note in reading.notes:
            logging.getLogger("fireteam").warning("%s: %s", name, note)
        return reading
    if options != TiledOptions():
        raise InputError(f"walls and scale are for a map from Tiled, which {quote(name)} is not")
    if path.suffix.lower() == _RAVEN:
        from fireteam.arena._raven import read_raven

        table = read_raven(path)
    else:
        table = read_table(path)
    return Reading(validate(Layout, {"name": name} | table, path))
