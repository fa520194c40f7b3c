"""Finding a team that wins a given share of its games, and still fights."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, median

from fireteam.experiments.galleries._measures import FreshGames
from fireteam.runs._evaluation import means_of
from fireteam.runs._outcomes import Outcomes
from fireteam.search._space import Space, Trees
from fireteam.search._trials import Asking, Results
from fireteam.search.map_elites._variation import Variation

# The search ends at a team within the first distance of the target. Failing that, the nearest
# team will do if it is within the second.
_AIM, TOLERANCE = 0.015, 0.05
# A team fights if each measure of its effort is this share of the gallery's median, or more.
_LEAST_EFFORT = 0.75
_CHILDREN, _FIRST_GAMES, _PARENTS = 24, 16, 6
# Three teams play on at a time. If none has this chance of being on target, new ones are bred.
_RIVALS, _LEAST_CHANCE = 3, 0.07
_LAST_TRIES = 4


class Effort:
    """It tells the teams that hide or stand still, by how they compare with a gallery's teams."""

    def __init__(self, measures: Sequence[str], gallery: Sequence[Mapping[str, float]]) -> None:
        self._least = {
            name: _LEAST_EFFORT * median(means.get(name, 0) for means in gallery)
            for name in measures
        }

    def fights(self, results: Results) -> bool:
        means = means_of(results)
        return all(means.get(name, 0) >= least for name, least in self._least.items())


class TierSearch:
    """It mutates the teams nearest to a target, and gives more games to those that may be on it.

    `known` has the results of the gallery's teams. A team is trusted after `enough` games.
    """

    def __init__(
        self,
        known: Mapping[Trees, Results],
        space: Space,
        variation: Variation,
        games: FreshGames,
        outcomes: Outcomes,
        effort: Effort,
        enough: int,
    ) -> None:
        self._space, self._variation, self._games = space, variation, games
        self._outcomes, self._effort, self._enough = outcomes, effort, enough
        self._results: dict[Trees, Results] = {}
        self._rates: dict[Trees, float] = {}
        self._fighters: dict[Trees, None] = {}
        for trees, results in known.items():
            self._note(trees, results)

    def nearest(self, target: float, budget: int) -> Asking[tuple[Trees, float] | None]:
        """Give the fighting team that came nearest, and its win rate in the games that chose it."""
        while budget > 0 and not self._is_met(target):
            untrusted = [trees for trees in self._fighters if self._played(trees) < self._enough]
            chances = {trees: self._chance(trees, target) for trees in untrusted}
            rivals = sorted(chances, key=lambda trees: -chances[trees])[:_RIVALS]
            if rivals and chances[rivals[0]] >= _LEAST_CHANCE:
                rivals = [trees for trees in rivals if chances[trees] >= chances[rivals[0]] / 1.5]
                played = self._played(rivals[0])
                budget -= yield from self._play(rivals, min(played, self._enough - played))
            elif children := self._children(target):
                budget -= yield from self._play(children, _FIRST_GAMES)
            else:
                break
        # The nearest of many teams with few games is a lucky one, so it must prove itself.
        for tries_left in reversed(range(_LAST_TRIES)):
            proven = [trees for trees in self._fighters if self._played(trees) >= self._enough / 2]
            field = self._fighters if tries_left else proven
            best = min(field, key=lambda trees: self._miss(trees, target), default=None)
            if best is None or best in proven:
                break
            yield from self._play([best], self._enough // 2)
        return (best, self._rates[best]) if best else None

    def _is_met(self, target: float) -> bool:
        return any(
            self._played(trees) >= self._enough
            and abs(self._rates[trees] - target) <= max(_AIM, self._error(trees) / 2)
            for trees in self._fighters
        )

    def _children(self, target: float) -> list[Trees]:
        """Most mutants are weaker than their parents, so a parent is best a little too strong."""

        def distance(trees: Trees) -> float:
            return self._miss(trees, target) * (1 if self._rates[trees] > target else 2)

        parents = sorted(self._fighters or self._rates, key=distance)[:_PARENTS]
        weights = [1 / rank for rank in range(1, len(parents) + 1)]
        return [*self._variation.children(parents, weights, _CHILDREN)]

    def _play(self, teams: Sequence[Trees], games: int) -> Asking[int]:
        batch = yield from self._games.play([*map(self._space.team, teams)], games)
        for trees, results in zip(teams, batch, strict=True):
            self._note(trees, results)
        return games * len(teams)

    def _note(self, trees: Trees, results: Results) -> None:
        if trees in self._results:
            results = Results.joined([self._results[trees], results])
        self._results[trees] = results
        self._rates[trees] = float(self._outcomes.shares(results).mean())
        self._fighters[trees] = None
        if not self._effort.fights(results):
            del self._fighters[trees]

    def _played(self, trees: Trees) -> int:
        return len(self._results[trees])

    def _error(self, trees: Trees) -> float:
        """Return the standard error of Agresti and Coull, which is above 0 even after all wins."""
        games = self._played(trees) + 4
        rate = (self._rates[trees] * self._played(trees) + 2) / games
        return math.sqrt(rate * (1 - rate) / games)

    def _miss(self, trees: Trees, target: float) -> float:
        """Estimate how far the team's true win rate is from the target."""
        return math.hypot(self._rates[trees] - target, self._error(trees))

    def _chance(self, trees: Trees, target: float) -> float:
        belief = NormalDist(self._rates[trees], self._error(trees))
        return belief.cdf(target + _AIM) - belief.cdf(target - _AIM)
