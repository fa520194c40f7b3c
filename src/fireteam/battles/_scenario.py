"""A scenario: everything that fixes the result of an evaluation or a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic

from fireteam._errors import count
from fireteam.arena._language import Words, language_of
from fireteam.arena._rules import Rules
from fireteam.arena._scenario import NamedMap
from fireteam.battles._arena_scenario import ArenaSearchSettings, BaseMix, MixedScenario
from fireteam.battles._named_teams import SCRIPT, Opponent, is_script
from fireteam.battles._objectives import FitnessSettings
from fireteam.experiments.studies._doherty import PAPER_GRID
from fireteam.runs._game import Game
from fireteam.storage._settings import AnyCase, setting
from fireteam.trees import Language, Team


class Mix(BaseMix):
    opponent: tuple[Opponent, ...] = setting((), "opponents")


class Scenario(MixedScenario, Rules):
    """The rules, the map, the opponent, the search and the seed of a battle.

    The default game is the paper's. `fireteam init` writes every setting, with a comment on it.

    Args:
        **settings: Groups of settings take dictionaries. `map` takes a built-in map's name, a
            path or a `Map`, and `opponent` takes a path or a `Team`.

    Raises:
        InputError: A setting is unknown or out of range.

    Example:
        >>> from fireteam import Scenario
        >>> scenario = Scenario(view=350, enemy={"health": 100})
        >>> scenario.replace(map="rooms").describe()
        '5 against 1 on rooms, view 350, fov 180, seed 0'
        >>> [each.fov for each in Scenario(mix={"fov": [90, 180]}).environments()]
        [90.0, 180.0]
    """

    _STUDY: ClassVar[Mapping[str, Any]] = {"vary": PAPER_GRID, "search": {"method": "paper"}}

    map: NamedMap = setting("open", "the field of play")
    opponent: Opponent = setting(SCRIPT, "what drives the enemy: script, or a .team file")
    words: Words = setting((), "sets of words that a search may use beside the paper's: teamwork")
    objective: Annotated[Literal["wins", "paper"], AnyCase] | None = setting(
        None, "what the search strives for: wins (race's default) or paper (the paper's fitness)"
    )
    mix: Mix = Mix()
    search: ArenaSearchSettings = ArenaSearchSettings()
    fitness: FitnessSettings = FitnessSettings()

    @property
    def language(self) -> Language:
        """The words that a search writes trees in: the paper's, and the sets in `words`."""
        return language_of(self.words)

    def describe(self) -> str:
        """Return the settings that are changed most often, in a line."""
        maps, fovs, opponents = map(self._words, ("map", "fov", "opponent"))
        driver = "" if opponents == SCRIPT else f" ({opponents})"
        shared = ", shared perception" if self.shared_perception else ""
        return (
            f"{self.team.size} against {self.enemy.size}{driver} on {maps}, "
            f"{self._describe_views()}, fov {fovs}{shared}, seed {self.seed}"
        )

    def _game(self) -> Game:
        # The game's module imports this one.
        from fireteam.battles._game import Battle

        return Battle(self)

    @classmethod
    def _opponent_in(cls, folder: Path, name: str) -> object:
        return name if is_script(name) else folder / name

    @pydantic.model_validator(mode="after")
    def _check_opponents(self) -> Self:
        for opponent in self._values("opponent"):
            if isinstance(opponent, Team) and len(opponent._written) not in (1, self.enemy.size):
                raise ValueError(
                    f"opponent: {opponent.source} has {len(opponent.trees)} trees for an enemy of "
                    f"{count(self.enemy.size, 'agent')}; set size under [enemy] in a scenario"
                )
        return self


def objective_of(scenario: Scenario) -> str:
    """The scenario's objective. If it names none, the paper's search has the paper's."""
    return scenario.objective or ("paper" if scenario.search.method == "paper" else "wins")


def opposing_team(environment: Scenario) -> Team | None:
    """None for the script."""
    return environment.opponent if isinstance(environment.opponent, Team) else None
