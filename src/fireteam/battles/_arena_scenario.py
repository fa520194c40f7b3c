"""What the scenarios of the arena's two games share, such as a mix of environments."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar

import pydantic

from fireteam.arena._rules import FAR
from fireteam.arena._scenario import ArenaScenario, NamedMap
from fireteam.arena._teams import fitted
from fireteam.battles._named_teams import NamedTeam
from fireteam.runs._grid import (
    MAX_COMBINATIONS,
    Combination,
    check_size,
    combinations,
    label,
    resolve_lists,
)
from fireteam.runs._scenario import RunScenario
from fireteam.search._settings import SearchSettings
from fireteam.storage._differences import word
from fireteam.storage._settings import Number, Settings, merge, setting
from fireteam.trees import Language, Team


class BaseMix(Settings):
    """Lists that take the place of single settings. Each game says what its opponents can be."""

    view: tuple[Annotated[Number, pydantic.Field(ge=1, le=FAR)], ...] = setting(
        (), "the viewing distances to play; games take all combinations of these lists in turn"
    )
    fov: tuple[Annotated[Number, pydantic.Field(ge=1, le=360)], ...] = setting(
        (), "the fields of view to play"
    )
    map: tuple[NamedMap, ...] = setting((), "the maps to play")
    opponent: tuple[Any, ...] = ()

    @pydantic.field_validator("*")
    @classmethod
    def _check_distinct(cls, values: tuple[Any, ...]) -> tuple[Any, ...]:
        if len(values) > MAX_COMBINATIONS:
            raise ValueError(f"{len(values):,} values are over the limit of {MAX_COMBINATIONS}")
        for index, value in enumerate(values):
            if value in values[:index]:
                raise ValueError(f"{word(value)} is there twice")
        return values


class ArenaSearchSettings(SearchSettings):
    start: NamedTeam | None = setting(None, "a .team file to start from")
    stop_at: Number | None = setting(None, "a win rate at which the search ends, such as 0.8", 0, 1)


class MixedScenario(ArenaScenario, RunScenario):
    """The part of a scenario that a battle and a match of capture the flag have in common."""

    # This names the table that a message sends a list of values to.
    _LISTS: ClassVar[str] = "mix"
    # This names the table that describes the opponent's agents.
    _THEIR_SIDE: ClassVar[str] = "enemy"

    mix: BaseMix

    if TYPE_CHECKING:
        # Each game's rules declare it, with their own defaults.
        team: Any = None
        max_updates: int = 0

    @property
    def team_size(self) -> int:
        """How many agents the team has."""
        return int(self.team.size)

    @property
    @abstractmethod
    def language(self) -> Language: ...

    def replace(self, **changes: Any) -> Self:
        """Make a copy with some settings changed.

        Args:
            **changes: The new settings. A single view, say, ends any mix of views.

        Returns:
            The copy.

        Raises:
            InputError: A setting is wrong.
        """
        unmixed = {"mix": {name: () for name in BaseMix.model_fields if name in changes}}
        copy = super().replace(**merge(unmixed, changes))
        follows_map = "max_updates" not in changes and self.max_updates == self._usual_length()
        return copy._with_usual_length() if follows_map else copy

    def environments(self) -> list[Self]:
        """Return a scenario for each combination of the mix. Games take them in turn."""
        return [each.scenario for each in _mixed(self)]

    def _values(self, name: str) -> tuple[Any, ...]:
        return getattr(self.mix, name) or (getattr(self, name),)

    def _usual_length(self) -> int:
        """Return the default of `max_updates`, which a large map may raise."""
        default: int = type(self).model_fields["max_updates"].default
        return max(default, *(each.max_updates or 0 for each in self._values("map")))

    def _with_usual_length(self) -> Self:
        """Set it on a scenario that is still being made."""
        vars(self)["max_updates"] = self._usual_length()
        return self

    @pydantic.model_validator(mode="after")
    def _leave_time_to_meet(self) -> Self:
        return self if "max_updates" in self.model_fields_set else self._with_usual_length()

    def _describe_views(self) -> str:
        """A class with a sight of its own does not use the scenario's view."""
        views = [
            self._words("view") if each.sight is None else word(each.sight)
            for each in self.team.classes
        ]
        return f"view {' and '.join(dict.fromkeys(views)) or self._words('view')}"

    def _words(self, name: str) -> str:
        words = map(word, self._values(name))
        # A page that is shared should not give away the folders that an opponent came from.
        return "/".join(Path(each).name if name == "opponent" else each for each in words)

    @classmethod
    @abstractmethod
    def _opponent_in(cls, folder: Path, name: str) -> object:
        """Return the opponent that a scenario file in this folder means by the name."""

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        if (opponent := table.get("opponent")) and isinstance(opponent, str):
            table["opponent"] = cls._opponent_in(folder, opponent)
        search = table.get("search")
        if isinstance(search, dict) and (start := search.get("start")) and isinstance(start, str):
            search["start"] = folder / start
        if isinstance(table.get("mix"), dict):
            table["mix"] = resolve_lists(table["mix"], lambda one: cls._resolve_paths(one, folder))

    @pydantic.model_validator(mode="before")
    @classmethod
    def _explain_other_game(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and "game" in given and "game" not in cls.model_fields:
            raise ValueError("game: only a battle can be played here, and a battle names no game")
        return given

    @pydantic.model_validator(mode="before")
    @classmethod
    def _explain_lists(cls, given: Any) -> Any:
        for name in BaseMix.model_fields:
            if isinstance(given, Mapping) and isinstance(given.get(name), list | tuple):
                raise ValueError(
                    f"{name}: this takes one value; a list of them goes under [{cls._LISTS}]"
                )
        return given

    @pydantic.field_validator("opponent", "mix", "search", check_fields=False)
    @classmethod
    def _name_classes(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        """Match teams to classes now, since a stored team keeps no other names of functions."""

        def fit(team: object, side: str) -> object:
            if isinstance(team, Team) and side in info.data:
                return fitted(team, info.data[side])
            return team

        if isinstance(value, BaseMix):
            opponents = tuple(fit(each, cls._THEIR_SIDE) for each in value.opponent)
            return value.model_copy(update={"opponent": opponents})
        if isinstance(value, ArenaSearchSettings):
            return value.model_copy(update={"start": fit(value.start, "team")})
        return fit(value, cls._THEIR_SIDE)

    @pydantic.model_validator(mode="after")
    def _check_size_of_mix(self) -> Self:
        check_size("mix", dict(self.mix).values())
        return self


Mixed = TypeVar("Mixed", bound=MixedScenario)


def environment_names(scenario: MixedScenario) -> list[str]:
    """Name each environment by the settings that tell it from the others."""
    mixed = [name for name, values in scenario.mix if len(values) > 1]
    return [label({name: each.settings[name] for name in mixed}) for each in _mixed(scenario)]


def short_environment_names(scenario: MixedScenario) -> list[str]:
    """Do the same, with `opponent_names` in place of paths."""
    mixed = [name for name, values in scenario.mix if len(values) > 1]
    return [
        label({name: opponent if name == "opponent" else each.settings[name] for name in mixed})
        for each, opponent in zip(_mixed(scenario), opponent_names(scenario), strict=True)
    ]


def opponent_names(scenario: MixedScenario) -> list[str]:
    """Name each environment's opponent in lower case, and as briefly as keeps them apart."""
    opponents = scenario._values("opponent")
    names = [Path(word(each)).stem.lower() for each in opponents]
    if len(set(names)) < len(names):
        names = [word(each).lower() for each in opponents]
    if len(set(names)) < len(names):
        names = [f"opponent {number}" for number in range(1, len(names) + 1)]
    # The opponent changes slowest in the mix.
    return [name for name in names for _ in range(len(_mixed(scenario)) // len(names))]


def _mixed(scenario: Mixed) -> list[Combination[Mixed]]:
    # The last list changes fastest, and that should be the view, since it matters most.
    lists = {name: values for name, values in reversed([*scenario.mix]) if values}
    return combinations("mix", scenario.model_copy(update={"mix": type(scenario.mix)()}), lists)
