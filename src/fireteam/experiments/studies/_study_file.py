"""A study's file: a scenario's settings, with `runs` and a `[vary]` table."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import pydantic

from fireteam._errors import quote
from fireteam.battles._mix import ArenaSearchSettings
from fireteam.battles._scenario import Scenario
from fireteam.bridge import ExternalGame
from fireteam.experiments.studies._doherty import PAPER_GRID
from fireteam.runs._grid import dotted, resolve_lists
from fireteam.storage._settings import Integer, Settings, setting

MAX_RUNS = 9999
_ABOUT_VARY = "lists in place of single settings; each combination is an environment"


class Plan(Settings):
    runs: Integer = setting(20, "in each environment", 1, MAX_RUNS)
    vary: dict[str, tuple[Any, ...]] = setting(PAPER_GRID, _ABOUT_VARY)

    @pydantic.field_validator("vary", mode="before")
    @classmethod
    def _order_lists(cls, given: Any) -> Any:
        """The order is the same however they were written, and the paper's two change fastest."""
        if not isinstance(given, Mapping):
            raise ValueError(f"should be a table of lists, not {quote(given)}")
        lists = dotted(given)
        if "seed" in lists:
            raise ValueError("the seed varies already, from run to run; set runs")
        if "runs" in lists:
            raise ValueError("runs: this goes at the top, before any table")
        for key, values in lists.items():
            if key.partition(".")[0] == "language":
                raise ValueError(f"{key}: the language cannot vary; vary search.exclude instead")
            if key.startswith("map."):
                raise ValueError(f"{key}: only a whole map can vary; list the maps' files")
            if isinstance(values, list | tuple) and (not values or None in values):
                raise ValueError(f"{key}: the list is empty, or holds None")
        return {key: lists[key] for key in sorted(lists, key=lambda key: (key in PAPER_GRID, key))}


class GameStudyFile(Plan, ExternalGame):
    vary: dict[str, tuple[Any, ...]] = setting({}, _ABOUT_VARY)

    def scenario(self) -> ExternalGame:
        return ExternalGame(**{name: getattr(self, name) for name in ExternalGame.model_fields})

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        _resolve_vary(table, partial(ExternalGame._resolve_paths, folder=folder))


class StudyFile(Plan, Scenario):
    _LISTS: ClassVar[str] = "vary"

    search: ArenaSearchSettings = ArenaSearchSettings(method="paper")

    def scenario(self) -> Scenario:
        return Scenario(**{name: getattr(self, name) for name in Scenario.model_fields})

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        _resolve_vary(table, partial(Scenario._resolve_paths, folder=folder))

    @pydantic.model_validator(mode="before")
    @classmethod
    def _vary_what_is_not_set(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or "vary" in given:
            return given
        named = {key.removeprefix("mix.") for key in dotted(given)}
        return {**given, "vary": {key: PAPER_GRID[key] for key in PAPER_GRID.keys() - named}}


def _resolve_vary(table: dict[str, Any], resolve: Callable[[dict[str, Any]], None]) -> None:
    if isinstance(table.get("vary"), dict):
        table["vary"] = resolve_lists(dotted(table["vary"]), resolve)
