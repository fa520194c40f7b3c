"""What the scenarios of both games in the arena share: a map, which a file may name."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from fireteam._errors import InputError, quote
from fireteam.arena._map import Map
from fireteam.arena._map_files import LevelOptions, is_from_editor, is_level
from fireteam.storage._files import PathLike, checked_path, read_text
from fireteam.storage._scenario import BaseScenario, is_a_map
from fireteam.storage._settings import merge

_OPTIONS = LevelOptions.model_fields.keys()
_LISTS = ("mix", "vary")


def _load_map(given: object) -> object:
    if isinstance(given, str | os.PathLike):
        return Map.load(given)
    if not isinstance(given, Map | Mapping):
        raise ValueError(f"should be a map's name or path in quotes, not {quote(given)}")
    return given


NamedMap = Annotated[Map, pydantic.BeforeValidator(_load_map)]


def with_levels_read(settings: Mapping[str, Any], folder: PathLike = "") -> dict[str, Any]:
    """Use up `walls` and `scale` by reading each level that the settings name."""
    options = {key: settings[key] for key in _OPTIONS if settings.get(key) not in (None, [], ())}
    rest = {key: value for key, value in settings.items() if key not in _OPTIONS}
    if not options:
        return rest
    if not any(map(is_level, _named_maps(settings))):
        raise InputError(
            f"{' and '.join(options)}: this says how to read a Tiled map or an LDtk level, "
            "so name that file with it, as the map"
        )

    def read(given: Any) -> Any:
        if isinstance(given, list | tuple):
            return [*map(read, given)]
        return Map.load(given, folder, **options) if is_level(given) else given

    def with_maps(table: Any) -> Any:
        has_maps = isinstance(table, Mapping) and "map" in table
        return {**table, "map": read(table["map"])} if has_maps else table

    lists = {key: with_maps(rest[key]) for key in _LISTS if key in rest}
    return {**with_maps(rest), **lists}


def _named_maps(settings: Mapping[str, Any]) -> list[Any]:
    tables = [settings, *(settings.get(key) for key in _LISTS)]
    given = [table["map"] for table in tables if isinstance(table, Mapping) and "map" in table]
    return [each for it in given for each in (it if isinstance(it, list | tuple) else [it])]


class ArenaScenario(BaseScenario):
    """A scenario with a map. It also takes `walls` and `scale`, for reading a level."""

    map: NamedMap

    def replace(self, **changes: Any) -> Self:
        """Make a copy with some settings changed.

        Args:
            **changes: The new settings. The rest of a changed group stays as it is, but new
                classes take the place of all the old ones, and of the side's size.

        Returns:
            The copy.

        Raises:
            InputError: A setting is wrong.
        """
        fields = type(self).model_fields
        sizes = {
            name: {"size": fields[name].default.size}
            for name in {"team", "enemy"} & fields.keys()
            if isinstance(changes.get(name), Mapping) and changes[name].get("classes")
        }
        return super().replace(**merge(sizes, changes))

    @pydantic.model_validator(mode="before")
    @classmethod
    def _read_levels(cls, given: Any) -> Any:
        return with_levels_read(given) if isinstance(given, Mapping) else given

    @classmethod
    def _share_with_file(cls, table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        """Apply `walls` and `scale` to the map that is played, wherever each of them is given."""
        if not _named_maps(changes):
            table |= {key: changes[key] for key in _OPTIONS & changes.keys()}
            return {key: value for key, value in changes.items() if key not in _OPTIONS}
        own = {key: table.pop(key) for key in _OPTIONS & table.keys()}
        if any(map(is_level, _named_maps(table))):
            table |= own
        return own | changes if any(map(is_level, _named_maps(changes))) else changes

    @classmethod
    def _read(cls, path: Path) -> str:
        if is_from_editor(path) and checked_path(path).is_file():
            raise is_a_map(path)
        return read_text(path)

    def _heading(self) -> str:
        return f"Units are pixels, radians and updates. {super()._heading()}"

    def _short_forms(self) -> dict[str, object]:
        return {"map": self.map.name}

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        read = with_levels_read(table, folder)
        table.clear()
        table |= read
        if isinstance(table.get("map"), str):
            table["map"] = Map.load(table["map"], folder)
