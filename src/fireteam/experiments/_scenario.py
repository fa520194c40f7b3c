"""A scenario: everything that fixes the result of an evaluation or a run."""

import math
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import pydantic

from fireteam._errors import count
from fireteam._settings import Number, Settings, merge, setting
from fireteam.arena import Map
from fireteam.arena._rules import FAR, Rules
from fireteam.evolution._settings import SearchSettings
from fireteam.experiments._base_scenario import ArenaScenario, NamedMap, SearchScenario
from fireteam.experiments._fitness import FitnessSettings
from fireteam.experiments._named_teams import SCRIPT, NamedTeam, Opponent, is_script
from fireteam.experiments._wording import word
from fireteam.trees import Team

MAX_ENVIRONMENTS = 64


class Mix(Settings):
    """Lists that take the place of single settings. Games take their combinations in turn."""

    view: tuple[Annotated[Number, pydantic.Field(ge=1, le=FAR)], ...] = setting(
        (), "several viewing distances; games take all combinations of these lists in turn"
    )
    fov: tuple[Annotated[Number, pydantic.Field(ge=1, le=360)], ...] = setting((), "fields of view")
    map: tuple[NamedMap, ...] = setting((), "maps")
    opponent: tuple[Opponent, ...] = setting((), "opponents")

    @pydantic.field_validator("*")
    @classmethod
    def _check_distinct(cls, values: tuple[Any, ...]) -> tuple[Any, ...]:
        if len(values) > MAX_ENVIRONMENTS:
            raise ValueError(f"{len(values):,} values are over the limit of {MAX_ENVIRONMENTS}")
        for index, value in enumerate(values):
            if value in values[:index]:
                raise ValueError(f"{word(value)} is there twice")
        return values


class ArenaSearchSettings(SearchSettings):
    start: NamedTeam | None = setting(None, "a .team file to start from")


class Scenario(ArenaScenario, SearchScenario, Rules):
    """The rules, the map, the opponent, the search and the seed. The game's are the paper's.

    Groups of settings take dictionaries: `Scenario(view=350, enemy={"health": 100})`.
    `map` takes a built-in map's name, a path or a `Map`; `opponent` takes a path or a `Team`.
    """

    _LISTS: ClassVar[str] = "mix"

    map: NamedMap = setting("open", "the field of play")
    opponent: Opponent = setting(SCRIPT, "what drives the enemy: script, or a .team file")
    mix: Mix = Mix()
    search: ArenaSearchSettings = ArenaSearchSettings()
    fitness: FitnessSettings = FitnessSettings()

    @property
    def team_size(self) -> int:
        return self.team.size

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed. A single view, say, ends any mix of views."""
        unmixed = {"mix": {name: () for name in Mix.model_fields if name in changes}}
        return super().replace(**merge(unmixed, changes))

    def environments(self) -> list["Scenario"]:
        """One for each combination of the mix. Game n is played in number n, counting round."""
        # The last of a product changes fastest, and the view should, since it matters most.
        lists = {name: self._values(name) for name in reversed(Mix.model_fields)}
        return [
            self.model_copy(update={**dict(zip(lists, values, strict=True)), "mix": Mix()})
            for values in product(*lists.values())
        ]

    def describe(self) -> str:
        """The settings that are changed most often, in a line."""
        maps, views, fovs, opponents = map(self._words, ("map", "view", "fov", "opponent"))
        driver = "" if opponents == SCRIPT else f" ({opponents})"
        shared = ", shared perception" if self.shared_perception else ""
        return (
            f"{self.team.size} against {self.enemy.size}{driver} on {maps}, "
            f"view {views}, fov {fovs}{shared}, seed {self.seed}"
        )

    def _values(self, name: str) -> tuple[Any, ...]:
        return getattr(self.mix, name) or (getattr(self, name),)

    def _words(self, name: str) -> str:
        return "/".join(map(word, self._values(name)))

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        def located(name: Any) -> Any:
            return folder / name if name and isinstance(name, str) and not is_script(name) else name

        def loaded(name: Any) -> Any:
            return Map.load(name, folder) if isinstance(name, str) else name

        super()._resolve_paths(table, folder)
        mix, search = table.get("mix"), table.get("search")
        for group, key in [(table, "opponent"), (search, "start")]:
            if isinstance(group, dict) and key in group:
                group[key] = located(group[key])
        for key, find in [("opponent", located), ("map", loaded)]:
            if isinstance(mix, dict) and isinstance(mix.get(key), list):
                mix[key] = [*map(find, mix[key])]

    @pydantic.model_validator(mode="before")
    @classmethod
    def _explain_lists(cls, given: Any) -> Any:
        for name in Mix.model_fields:
            if isinstance(given, Mapping) and isinstance(given.get(name), list | tuple):
                raise ValueError(
                    f"{name}: this takes one value; a list of them goes under [{cls._LISTS}]"
                )
        return given

    @pydantic.model_validator(mode="after")
    def _check_mix(self) -> Self:
        environments = math.prod(len(self._values(name)) for name in Mix.model_fields)
        if environments > MAX_ENVIRONMENTS:
            raise ValueError(
                f"mix: {environments:,} combinations are over the limit of {MAX_ENVIRONMENTS}"
            )
        for opponent in self._values("opponent"):
            if isinstance(opponent, Team) and len(opponent.trees) not in (1, self.enemy.size):
                raise ValueError(
                    f"opponent: {opponent.source} has {len(opponent.trees)} trees for an enemy of "
                    f"{count(self.enemy.size, 'agent')}; set size under [enemy] in a scenario"
                )
        return self


def label(scenario: Scenario, environment: Scenario) -> str:
    """What tells one of a mix's environments from the others."""
    mixed = [name for name, values in scenario.mix if len(values) > 1]
    return ", ".join(f"{name} {environment._words(name)}" for name in mixed)


def opposing_team(environment: Scenario) -> Team | None:
    """None for the script."""
    return environment.opponent if isinstance(environment.opponent, Team) else None
