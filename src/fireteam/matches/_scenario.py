"""Everything that fixes the result of matches of capture the flag."""

from abc import abstractmethod
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic

from fireteam._flags import ROLES, OrderRules
from fireteam.adaptation._loading import LearnerSettings
from fireteam.arena._flag_rules import FlagRules
from fireteam.arena._scenario import ArenaScenario, NamedMap
from fireteam.matches._commander_names import halves, short_name, with_files_as
from fireteam.openarena._rules import ServerRules
from fireteam.storage._scenario import BaseScenario
from fireteam.storage._settings import AnyCase, Integer, Number, setting

_Role = Annotated[Literal["defend", "roam", "escort", "attack"], AnyCase]


class MatchSettings(OrderRules, BaseScenario):
    """The two commanders and the length of their matches, in either game."""

    game: str
    learner: str = setting("team", "our side's commander")
    opponent: str = setting("stock", "the other side's commander")
    captures: Integer = setting(300, "the captures in a run, by both sides together", 1, 1_000_000)
    runs: Integer = setting(
        10, "the number of runs, which start afresh on alternate sides", 1, 10_000
    )
    target_share: Number | None = setting(
        None, "the share of the captures for bayes to aim at", 0, 1
    )
    roles: tuple[_Role, ...] = setting(ROLES, "the roles that the learners and random may give")
    patience: Number = setting(
        120, "the seconds with no event after which the learners and random choose again", 5, 1e6
    )
    time_limit: Number = setting(3600, "the seconds with no capture that end a run", 1, 1e6)
    learners: LearnerSettings = LearnerSettings()

    @property
    @abstractmethod
    def team_size(self) -> int: ...

    @property
    def _halfway(self) -> int:
        """The capture after which a commander named `A-then-B` changes."""
        return max(self.captures // 2, 1)

    @abstractmethod
    def _place(self) -> str: ...

    def describe(self) -> str:
        """Return the settings that are changed most often, in a line."""
        aim = "" if self.target_share is None else f" (aiming for {self.target_share:.0%})"
        return (
            f"{short_name(self.learner)}{aim} against {short_name(self.opponent)} "
            f"on {self._place()}, {self.team_size} a side, seed {self.seed}"
        )

    @pydantic.field_validator("roles")
    @classmethod
    def _order_roles(cls, roles: tuple[str, ...]) -> tuple[str, ...]:
        if not roles:
            raise ValueError(f"should list some of {', '.join(ROLES)}")
        return tuple(role for role in ROLES if role in roles)

    @pydantic.field_validator("learner", "opponent")
    @classmethod
    def _check_one_change(cls, name: str) -> str:
        if len(halves(halves(name)[-1])) > 1:
            raise ValueError("a commander can change only once, as in 'rush-then-turtle'")
        return name

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        for key in ("learner", "opponent"):
            if isinstance(table.get(key), str):
                table[key] = with_files_as(table[key], folder.joinpath)


class MatchScenario(MatchSettings, ArenaScenario, FlagRules):
    """The rules, the map, the two commanders and the seed of `adapt` in the arena.

    Keyword arguments are the settings that `fireteam init --adapt FILE` lists. A group of settings
    takes a dictionary.

    Raises:
        InputError: A setting is unknown or out of range.

    Example:
        >>> MatchScenario(learner="bayes", opponent="veteran", team={"size": 3}).describe()
        'bayes against veteran on canyon, 3 a side, seed 0'
    """

    game: Annotated[Literal["arena"], AnyCase] = setting(
        "arena", "the game to play; openarena has other settings"
    )
    map: NamedMap = setting("canyon", "a built-in map's name, or a map's file")

    @property
    def team_size(self) -> int:
        """The agents on each side."""
        return self.team.size

    def _place(self) -> str:
        return self.map.name


class OpenArenaScenario(MatchSettings, ServerRules):
    """The server's settings, the two commanders and the seed of `adapt` in OpenArena.

    Keyword arguments are the settings that `fireteam init --game openarena FILE` lists. The seed
    fixes the commanders' choices, but not the play.

    Raises:
        InputError: A setting is unknown or out of range.

    Example:
        >>> OpenArenaScenario(map="oasago2", team={"skill": 2}).describe()
        "team against stock on OpenArena's oasago2 at skill 2, 4 a side, seed 0"
    """

    game: Annotated[Literal["openarena"], AnyCase] = setting(
        "openarena", "the game to play; arena has other settings"
    )

    @property
    def team_size(self) -> int:
        """The players on each side."""
        return self.team.size

    def _place(self) -> str:
        return f"OpenArena's {self.map} at skill {self.team.skill:g}"

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        super()._resolve_paths(table, folder)
        if isinstance(packs := table.get("packs"), list | tuple):
            table["packs"] = [
                str(folder / pack) if isinstance(pack, str) else pack for pack in packs
            ]


def with_files_from(scenario: MatchSettings, folder: Path) -> MatchSettings:
    """Return a copy in which relative paths start at the folder."""
    table = scenario.model_dump(exclude={"map"})
    scenario._resolve_paths(table, folder)
    return scenario.replace(**table)
