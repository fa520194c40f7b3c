"""A study: a scenario, the settings of it that vary, and how many runs each combination gets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Self

from fireteam._errors import InputError, count
from fireteam.experiments.studies._doherty import PLACES, Place
from fireteam.experiments.studies._study_file import MAX_RUNS, Plan, study_file
from fireteam.runs._game import Game
from fireteam.runs._grid import combinations, dotted, label, value_at
from fireteam.runs._kinds import find_scenario, scenario_of, stored_scenario
from fireteam.runs._scenario import CodeScenario, Playable, RunScenario
from fireteam.storage._differences import differences
from fireteam.storage._files import PathLike
from fireteam.storage._folder import Folder
from fireteam.storage._scenario import OF_OWN_GAME, complete_text
from fireteam.storage._settings import Settings, validate

QUICK = {"runs": 3, "search": {"generations": 10, "paper": {"population": 40, "games": 5}}}


@dataclass(frozen=True)
class Environment:
    """One combination of the settings that vary. `settings` has each one's value in words."""

    number: int
    settings: Mapping[str, str]
    scenario: Any = field(repr=False)

    @property
    def label(self) -> str:
        return label(self.settings) or "all runs"

    @cached_property
    def game(self) -> Game:
        game: Game = self.scenario._game()
        return game

    @cached_property
    def place_in_paper(self) -> Place | None:
        game = self.game
        return game.sight if game.sight in PLACES and game.is_the_papers() else None

    def for_run(self, run: int) -> Any:
        """Runs count from 1. The seed of "run 0" gives games that chose no team."""
        seed = (self.scenario.seed * (MAX_RUNS + 1) + run) % 2**63
        return self.scenario.model_copy(update={"seed": seed})


class Study:
    """The plan of a study: many runs for each combination of some settings.

    Args:
        scenario: Any game. By default it is that of Doherty and O'Riordan, with their search.
        vary: A list of values for each setting, as in `{"enemy.health": [100, 250]}`. By default,
            a battle's view varies as in the paper, and nothing varies in another game.
        runs: How many runs each combination gets.

    Attributes:
        environments: Each combination, with its `label` and its `scenario`.

    Raises:
        InputError: A setting is unknown or out of range, or there are too many combinations.

    Example:
        >>> from fireteam import Scenario, Study
        >>> plan = Study(Scenario(), vary={"enemy.health": [100, 250]}, runs=5)
        >>> [each.label for each in plan.environments]
        ['enemy.health 100', 'enemy.health 250']
        >>> plan.replace(runs=8, vary={"view": [50, 200]}).describe()
        '8 runs in 4 environments (enemy.health, view), search race, seed 0'
    """

    scenario: Any
    vary: dict[str, tuple[Any, ...]]
    runs: int
    environments: tuple[Environment, ...]

    def __init__(
        self,
        scenario: Playable | None = None,
        *,
        vary: Mapping[str, Sequence[Any]] | None = None,
        runs: int = 20,
    ) -> None:
        self.scenario = scenario_of(scenario)
        defaults = dict(self.scenario._STUDY)
        grid = defaults.pop("vary", {})
        if scenario is None:
            self.scenario = self.scenario.replace(**defaults)
        plan = validate(Plan, {"runs": runs, "vary": grid if vary is None else vary}, None)
        self.runs = plan.runs
        self.environments = _environments(self.scenario, plan.vary)
        # Maps and teams stand in place of their paths, so that no file is needed again.
        self.vary = {key: self._values(key) for key in plan.vary}

    @classmethod
    def load(cls, path: PathLike, **changes: Any) -> Self:
        """Read a study file or a game file.

        Args:
            path: The TOML file, or a folder that holds a `game.toml`.
            **changes: Settings that take the place of the file's own, as for `replace`.

        Returns:
            The plan. Loading it starts no game.

        Raises:
            InputError: The file cannot be read, or a setting is wrong.
        """
        source = find_scenario(path)
        if source.kind is CodeScenario:
            raise InputError(f"{source.path}: {OF_OWN_GAME}")
        file = study_file(source.kind)._parse(source.text, source.path, {})
        scenario = source.kind(**{name: getattr(file, name) for name in source.kind.model_fields})
        return cls._planned(scenario, file.vary, file.runs, path).replace(**changes)

    @classmethod
    def _planned(cls, scenario: RunScenario, vary: Any, runs: int, path: object) -> Self:
        try:
            return cls(scenario, vary=vary, runs=runs)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def replace(self, **changes: Any) -> Self:
        """Make a copy with some changes.

        Args:
            **changes: Other `runs`, more lists in `vary`, or settings, which then no longer vary.

        Returns:
            The copy.

        Raises:
            InputError: A setting is wrong.
        """
        runs, lists = changes.pop("runs", self.runs), dotted(changes.pop("vary", {}))
        kept = {key: values for key, values in self.vary.items() if key not in dotted(changes)}
        return type(self)(self.scenario.replace(**changes), vary=kept | lists, runs=runs)

    def describe(self) -> str:
        """Return the size of the study, what varies, the search and the seed, in a line."""
        methods = dict.fromkeys(each.scenario.search.method for each in self.environments)
        varied = f" ({', '.join(self.vary)})" if self.vary else ""
        return (
            f"{count(self.runs, 'run')} in {count(len(self.environments), 'environment')}{varied}, "
            f"search {'/'.join(methods)}, seed {self.scenario.seed}"
        )

    def _values(self, key: str) -> tuple[Any, ...]:
        by_word = {each.settings[key]: each.scenario for each in self.environments}
        return tuple(value_at(each.model_dump(), key) for each in by_word.values())


def file_name(environment: Environment) -> str:
    words = re.sub("[^a-z0-9]+", "-", environment.label.lower())
    return f"{environment.number}-{words[:80].strip('-')}"


def study_text(study: Study, folder: Path) -> str:
    """Write a study's file, which holds its maps and teams, and depends on no default."""
    table = dict(study.scenario) | {"runs": study.runs, "vary": study.vary}
    kind: type[RunScenario] = type(study.scenario)
    return complete_text(study_file(kind).model_validate(table), folder)


def recorded_study(folder: Folder, like: RunScenario | None = None) -> Study:
    """Return the study as its runs were made. A game that only a program holds is `like` this."""
    table, path = folder.settings(), folder.record_path
    vary, runs = table.pop("vary", {}), table.pop("runs", None)
    scenario = like._with_table(table, path) if like else stored_scenario(folder, table)
    return Study._planned(scenario, vary, runs, path)


def places_in_paper(study: Study) -> list[Place | None]:
    """Tell which of the paper's eight environments each of the study's is. Any search will do."""
    return [each.place_in_paper for each in study.environments]


def study_differences(first: Study, second: Study) -> list[str]:
    """List each way in which they differ, apart from the number of runs and the free settings."""
    if list(first.vary) != list(second.vary):
        own, others = (" and ".join(each.vary) or "nothing" for each in (first, second))
        return [f"what varies is {own}, not {others}"]
    free = first.scenario._FREE
    return differences(
        *({"vary": each.vary} | each.scenario.model_dump(exclude=free) for each in (first, second))
    )


def _environments(base: RunScenario, vary: Mapping[str, Sequence[Any]]) -> tuple[Environment, ...]:
    found = combinations("vary", base, vary)
    for key, values in vary.items():
        value = reduce(getattr, key.split("."), found[0].scenario)
        if isinstance(value, Settings) and key not in ("map", "search.start"):
            example = f"{key}.{next(iter(type(value).model_fields))}"
            raise InputError(f"vary: {key} is a table; name one setting in it, such as {example}")
        if len({each.settings[key] for each in found}) < len(values):
            raise InputError(f"vary: {key}: two of the values are the same, or have one name")
    return tuple(Environment(number, *each) for number, each in enumerate(found, 1))
