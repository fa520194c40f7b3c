"""From a user's scores, in any unit, to the fitness that a search needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from statistics import fmean, pstdev

from fireteam.evolution._search import Generation, Trial
from fireteam.evolution._settings import MAX_GAMES
from fireteam.experiments._progress import HistoryRow
from fireteam.own_game._players import Players
from fireteam.trees import Team

# Any generator takes these. Those below them are kept for evaluations.
_SEARCH_SEEDS = range(MAX_GAMES, 2**31)


@dataclass(frozen=True)
class OwnGeneration(HistoryRow):
    """One row of a run's history. `best_score` is from the leader's own few games."""

    best_score: float
    mean_score: float
    best_nodes: int
    mean_nodes: float
    # The standard deviation of the first scores that differed, and the unit of fitness.
    scale: float


class Judge:
    def __init__(self, players: Players, stream: str, node_cost: float) -> None:
        self._players, self._node_cost = players, node_cost
        self.scale = 0.0
        self._first_seed = Random(stream).randrange(len(_SEARCH_SEEDS))
        self._scores: defaultdict[Team, list[float]] = defaultdict(list)

    def means(self, trials: Sequence[Trial]) -> list[float]:
        scores = self._players([(team, [*map(self._seed, games)]) for team, games in trials])
        self.scale = self.scale or pstdev(chain.from_iterable(scores))
        for (team, _), own in zip(trials, scores, strict=True):
            self._scores[team] += own
        return [*map(fmean, scores)]

    def fitness(self, trials: Sequence[Trial]) -> list[float]:
        """How far each is behind the best of them, since the best possible is not known."""
        means = self.means(trials)
        best = max(means)
        return [
            (best - mean) / (self.scale or 1) + self._node_cost * team.nodes
            for (team, _), mean in zip(trials, means, strict=True)
        ]

    def summarise(self, generation: Generation) -> OwnGeneration:
        """Of all that was played since the last call."""
        scores, self._scores = self._scores, defaultdict(list)
        return OwnGeneration(
            generation=generation.number,
            games_played=generation.games_played,
            best_score=fmean(scores[generation.best]),
            mean_score=fmean(map(fmean, scores.values())),
            best_nodes=generation.best.nodes,
            mean_nodes=fmean(team.nodes for team in scores),
            scale=self.scale,
        )

    def _seed(self, game: int) -> int:
        return _SEARCH_SEEDS[(self._first_seed + game) % len(_SEARCH_SEEDS)]
