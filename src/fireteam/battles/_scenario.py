"""A scenario: everything that fixes the result of an evaluation or a run."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic

from fireteam._errors import count
from fireteam.arena._arena import Totals
from fireteam.arena._language import Words, language_of
from fireteam.arena._rules import Rules, Side
from fireteam.arena._scenario import NamedMap
from fireteam.battles._arena_scenario import ArenaSearchSettings, BaseMix, MixedScenario
from fireteam.battles._named_teams import SCRIPT, Opponent, is_script
from fireteam.experiments.studies._doherty import PAPER_GRID
from fireteam.runs._game import Game
from fireteam.search._search import LENGTH_FACTOR
from fireteam.storage._settings import AnyCase, Number, Settings, setting
from fireteam.trees import Language, Team


class FitnessSettings(Settings):
    """The weights of the paper's fitness, which is reported whatever the objective."""

    enemy_weight: Number = setting(5, "the worth of damage done, beside health kept", 0, 1e6)
    time_scaling: Number = setting(4, "the divisor of the reward for a long game", 1e-6, 1e12)
    length_factor: Number = setting(
        LENGTH_FACTOR, "the number of nodes that cost 1 in fitness", 1e-6, 1e12
    )


def paper_fitness(totals: Totals, rules: Rules, weights: FitnessSettings) -> Any:
    """Return the fitness of Doherty and O'Riordan's section 4.1, without the cost of the nodes."""
    enemy_left = _share(totals.enemy_health, totals, rules.enemy)
    team_left = _share(totals.team_health, totals, rules.team)
    duration = totals.updates / (totals.games * rules.max_updates)
    return (
        weights.enemy_weight * enemy_left + (1 - team_left) + (1 - duration) / weights.time_scaling
    )


def wins_fitness(totals: Totals, rules: Rules, weights: FitnessSettings) -> Any:
    """Wins, with damage to lead the way to them, and health to rank them. Hiding earns nothing."""
    enemy_left = _share(totals.enemy_health, totals, rules.enemy)
    margin = _share(totals.winning_health, totals, rules.team)
    return 1 - totals.wins / totals.games + 2 * enemy_left + (1 - margin) / 2


# Given arrays with an entry for each game in place of totals, they give each game's fitness.
OBJECTIVES: Mapping[str, Callable[[Totals, Rules, FitnessSettings], Any]] = {
    "wins": wins_fitness,
    "paper": paper_fitness,
}


def standardised_fitness(
    totals: Totals, nodes: int, rules: Rules, weights: FitnessSettings
) -> float:
    """Return the paper's whole fitness, with the cost of the nodes."""
    return float(paper_fitness(totals, rules, weights) + nodes / weights.length_factor)


def _share(health: int, totals: Totals, side: Side) -> float:
    return health / (totals.games * side.full_health)


class Mix(BaseMix):
    opponent: tuple[Opponent, ...] = setting((), "the opponents to play")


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

    map: NamedMap = setting("open", "a built-in map's name, or a map's file")
    opponent: Opponent = setting(SCRIPT, "what drives the enemy: script, or a .team file")
    words: Words = setting(
        (), "the sets of words that a search may use beside the paper's, such as teamwork"
    )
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
    """Return the scenario's objective. If it names none, the paper's search has the paper's."""
    return scenario.objective or ("paper" if scenario.search.method == "paper" else "wins")


def opposing_team(environment: Scenario) -> Team | None:
    """Return the team that drives the enemy, or None if the script does."""
    return environment.opponent if isinstance(environment.opponent, Team) else None
