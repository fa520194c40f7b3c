"""What the loop needs to know of a game, apart from how to play it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from random import Random
from statistics import fmean, pstdev
from typing import Any, ClassVar, NamedTuple

from fireteam._errors import InputError
from fireteam.search._methods import SEARCHES
from fireteam.search._search import LENGTH_FACTOR, Search
from fireteam.search._settings import MAX_GAMES, SearchSettings
from fireteam.search._trials import Results, Values
from fireteam.search.coevolution._coevolution import Coevolution, Opposition
from fireteam.search.map_elites._settings import GallerySettings
from fireteam.statistics._estimates import estimate
from fireteam.storage._scenario import BaseScenario
from fireteam.trees import Language, Team

VALIDATION_GAMES = 1000
# A game that chooses among opponents by its seed may give the one's number as this measure.
OPPONENT = "opponent"
# Any random generator takes these seeds. Those below them are kept for evaluations.
_SEARCH_SEEDS = range(MAX_GAMES, 2**31)

# One generation of a run's history, by the names of the columns of `history.csv`.
Row = Mapping[str, float]


class RunScenario(BaseScenario):
    """The settings that every run has. Each kind of game adds its own."""

    # These settings change no game's result, so a run may be resumed with other values.
    _FREE: ClassVar[set[str]] = set()

    search: SearchSettings
    gallery: GallerySettings = GallerySettings()

    @property
    @abstractmethod
    def team_size(self) -> int: ...


class Style(NamedTuple):
    """A measure of how a team plays: its title, and words for a team that is low or high in it."""

    title: str
    low: str
    high: str


@dataclass(frozen=True)
class Conclusion:
    """What a run's last stage adds to `result.json`, and its files, by their paths."""

    summary: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Finished:
    """A finished run. `validation` is from the seeds 0, 1, 2 and so on, and took `seconds`."""

    team: Team
    validation: Results
    seconds: float
    games_played: int
    history: tuple[Row, ...]
    stopped_by: str
    conclusion: Conclusion = field(default_factory=Conclusion)


class Task:
    """A scenario, in its language. As it stands, it serves any game that gives scores.

    A game that knows more, such as its best possible score, overrides the methods below.
    """

    # For the paper's search, this many nodes cost one unit of fitness.
    length_factor: float = LENGTH_FACTOR
    # Each agent's class, if they have classes. A search gives each class one tree.
    classes: tuple[str, ...] = ()
    # The figures that `figures` always gives.
    figure_names: tuple[str, ...] = ("score", "nodes")
    # The one of them that `stop_at` refers to.
    headline = "score"
    # A gallery describes teams by these measures, and by default the first two span its map.
    styles: ClassVar[Mapping[str, Style]] = {}
    # A team that hides or stands still is low in one of these measures.
    efforts: tuple[str, ...] = ()

    def __init__(
        self,
        scenario: RunScenario,
        language: Language,
        *,
        start: Team | None = None,
        opposition: Opposition | None = None,
        rules: object = 1,
        validation_games: int = VALIDATION_GAMES,
    ) -> None:
        self.scenario, self.language, self.start = scenario, language, start
        self.rules, self.validation_games = rules, validation_games
        self.opposition, self._scale = opposition, 0.0

    def search(self, make: Callable[..., Search] | None = None) -> Search:
        """The scenario's search, or another that `make` builds. Making it checks its settings."""
        if self.scenario.search.coevolve:
            if make:
                raise InputError("search.coevolve: only evolve and study can evolve both sides")
            if not self.opposition:
                raise InputError(
                    "search.coevolve: this needs a game of two teams; give it an opponent, and a "
                    "Python play that takes (team, opponent, seed)"
                )
            make = partial(Coevolution, opposition=self.opposition)
        return (make or SEARCHES[self.scenario.search.method])(
            self.language,
            self.scenario.team_size,
            self.fitness,
            seed=self.scenario.seed,
            settings=self.scenario.search,
            start=self.start,
            length_factor=self.length_factor,
            classes=self.classes,
        )

    def resume(self, history: Sequence[Row]) -> None:
        """Take up what earlier generations found out about the game."""
        self._scale = history[-1].get("scale", 0)

    def seeds(self, games: Sequence[int]) -> Sequence[int]:
        """The seeds for a search's games, which it numbers from 0. No evaluation uses them."""
        return unseen_seeds(str(self.scenario.seed), games)

    def note(self, batch: Sequence[Results]) -> None:
        """Hear of a search's games before the search does. The first that differ set the scale."""
        if not self._scale:
            self._scale = pstdev(chain.from_iterable(each.scores.tolist() for each in batch))

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        """Each trial's standardised fitness (Koza, 1992), where 0 is the best.

        The best possible score is not known, so this is the distance behind the batch's best, in
        standard deviations of the run's first scores.
        """
        means = [fmean(results.scores) for results in batch]
        return [(max(means) - mean) / (self._scale or 1) for mean in means]

    def figures(self, team: Team, results: Results) -> dict[str, float]:
        """What the history keeps of a team. Each is a column for the leader and for the mean."""
        measures = {name: fmean(values) for name, values in given_measures(results).items()}
        return {"score": fmean(results.scores), "nodes": team.nodes, **measures}

    def headlines(self, results: Results) -> Values:
        """The `headline` figure of each game."""
        return results.scores

    def opponents(self, seeds: Sequence[int], results: Results) -> list[str]:
        """Name the opponent in each of these games, in lower case."""
        numbers = results.measures.get(OPPONENT)
        return [
            OPPONENT if math.isnan(number) else f"{OPPONENT} {number:.15g}"
            for number in ([math.nan] * len(seeds) if numbers is None else numbers)
        ]

    def state(self) -> dict[str, float]:
        """Further columns of the history, from which `resume` reads."""
        return {"scale": self._scale}

    def summary(self, run: Finished) -> dict[str, Any]:
        """The contents of `result.json`."""
        return {
            "seed": self.scenario.seed,
            "generations": len(run.history),
            "games_played": run.games_played,
            "stopped_by": run.stopped_by,
            "nodes": run.team.nodes,
            "validation": results_summary(run.validation),
        }


def results_summary(results: Results) -> dict[str, Any]:
    """One team's means with their 95% margins and, if the game counts them, its branches."""
    summary = {"games": len(results), **_estimate(results.scores.tolist())}
    summary["measures"] = {name: _estimate(its) for name, its in given_measures(results).items()}
    if results.branches is not None:
        summary["branches"] = [int(total) for total in results.branches.sum(axis=0)]
    return summary


def unseen_seeds(stream: str, games: Sequence[int]) -> list[int]:
    """A seed for each numbered game of a named stream, such as one search's."""
    first = Random(stream).randrange(len(_SEARCH_SEEDS))
    return [_SEARCH_SEEDS[(first + game) % len(_SEARCH_SEEDS)] for game in games]


def given_measures(results: Results) -> dict[str, list[float]]:
    """Each measure's values, in the games that gave one."""
    given = {
        name: [value for value in values.tolist() if not math.isnan(value)]
        for name, values in results.measures.items()
    }
    return {name: values for name, values in given.items() if values}


def _estimate(values: Sequence[float]) -> dict[str, Any]:
    return estimate(values)._asdict()
