"""Which reader takes a map's file."""

from pathlib import Path
from typing import Any

from fireteam._toml import read_table

_TILED, _RAVEN = (".tmx", ".tmj"), ".map"


def is_from_editor(path: Path) -> bool:
    return path.suffix.lower() in (*_TILED, _RAVEN)


def read_map_file(path: Path) -> dict[str, Any]:
    """The map as a table of settings. A reader is imported only when it is needed."""
    if path.suffix.lower() in (*_TILED, ".json", ".xml"):
        from fireteam.arena._tiled import read_tiled

        return read_tiled(path)
    if path.suffix.lower() == _RAVEN:
        from fireteam.arena._raven import read_raven

        return read_raven(path)
    return read_table(path)
