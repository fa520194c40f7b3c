"""A study's file: a scenario's settings, with `runs` and a `[vary]` table."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar

import pydantic

from fireteam._errors import quote
from fireteam.experiments.studies._doherty import PAPER_GRID
from fireteam.runs._grid import dotted, resolve_lists
from fireteam.runs._scenario import RunScenario
from fireteam.storage._scenario import BaseScenario
from fireteam.storage._settings import Integer, Settings, merge, setting

MAX_RUNS = 9999


class Plan(Settings):
    runs: Integer = setting(20, "the runs in each environment", 1, MAX_RUNS)
    vary: dict[str, tuple[Any, ...]] = setting(
        {}, "the settings that vary, each with a list of values; each combination is an environment"
    )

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


class _StudyFile(Plan, BaseScenario):
    """The part of a study's file that is the same for every kind of game."""

    _LISTS: ClassVar[str] = "vary"
    _STUDY: ClassVar[Mapping[str, Any]]

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        resolve = partial(super()._resolve_paths, folder=folder)
        resolve(table)
        if isinstance(table.get("vary"), dict):
            table["vary"] = resolve_lists(dotted(table["vary"]), resolve)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _vary_what_is_not_set(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        named = {key.removeprefix("mix.") for key in dotted(given)}
        grid = {key: its for key, its in cls._STUDY.get("vary", {}).items() if key not in named}
        return merge({**cls._STUDY, "vary": {} if "vary" in given else grid}, given)


@cache
def study_file(kind: type[RunScenario]) -> type[Any]:
    """Return the settings of a study's file for this kind of game."""
    return pydantic.create_model(f"{kind.__name__}Study", __base__=(_StudyFile, kind))
