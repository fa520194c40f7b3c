"""Fitting all the numbers of a team's comparisons together, by an evolution strategy.

In a game of steering, a better test often needs several weights to change at once. So each
comparison is widened to a sum over the sensors, and every game tries out every weight. The
strategy has weighted recombination and mirrored samples. It learns no covariance, as CMA-ES
would, since that takes far more steps than a fit has.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search._space import Trees
from fireteam.search._trials import Asking, Values
from fireteam.search.race._comparisons import MOST_TERMS, UNKNOWN, Comparisons, Sum
from fireteam.search.race._places import Place, Places, put
from fireteam.search.race._situations import SIZE, Piece, Plan, Situations

# In each of the steps, the samples play the same games.
STEPS, SAMPLES = 24, 16
# The samples' deviation falls from the first to the second. A test's weights have a length of 1.
_FIRST_DEVIATION, _LAST_DEVIATION = 0.5, 0.2
_MOST_SENSORS = 8


class _Test(NamedTuple):
    root: Piece
    path: tuple[int, ...]
    sum: Sum


class Fit:
    """A point of the fit has a row for each test: its weights, and last its threshold.

    Those are in standard units, in which each term has a median of 0 and a spread of 1.
    """

    def __init__(self, situations: Situations, plan: Plan, random: Random) -> None:
        self._situations, self._plan = situations, plan
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._comparisons = comparisons = Comparisons(situations, random)
        sensors = [*filter(_is_usable, comparisons.sensors)]
        # A game of steering has mostly offsets and speeds, which come with either sign.
        signed = sum(each.values.min() < 0 < each.values.max() for each in sensors)
        can_fit = comparisons.can_add and not situations.space.is_limited
        self._tests = [*self._tests_in(random)] if can_fit and 2 * signed > len(sensors) else []
        used = dict.fromkeys(term for test in self._tests for term in test.sum.weights)
        terms = dict.fromkeys([*used, *random.sample(sensors, len(sensors))])
        self._terms = [*terms][: max(_MOST_SENSORS, len(used))]
        table = np.reshape([term.values for term in self._terms], (-1, SIZE))
        self._centres = np.median(table, axis=1)
        # The mean distance from the median is about 0.8 standard deviations.
        self._spreads = np.abs(table.T - self._centres).mean(axis=0) / 0.8

    @property
    def is_possible(self) -> bool:
        return bool(self._tests)

    def run(self, play: Callable[[Sequence[Trees]], Asking[Values]]) -> Asking[list[Trees]]:
        """Give the fitted team a few times, with more and more terms in each of its tests."""
        sums = [test.sum for test in self._tests]
        weights = np.array([[each.weights.get(term, 0) for term in self._terms] for each in sums])
        thresholds = np.array([each.threshold for each in sums]) - weights @ self._centres
        mean = average = _normalised(np.column_stack([weights * self._spreads, thresholds]))
        shares = np.log(SAMPLES / 2 + 0.5) - np.log(np.arange(1, SAMPLES // 2 + 1))
        # A team with many tests would not survive a large change to all of them.
        deviations = np.geomspace(_FIRST_DEVIATION, _LAST_DEVIATION, STEPS)
        for step, deviation in enumerate(deviations * min(3 / len(sums), 1) ** 0.5):
            moves = deviation * self._generator.standard_normal((SAMPLES // 2, *mean.shape))
            samples = mean + np.concatenate([moves, -moves])
            scores = yield from play([self._trees(each, len(self._terms)) for each in samples])
            if scores.min() < scores.max():
                best = samples[np.argsort(-scores, kind="stable")[: len(shares)]]
                mean = _normalised(np.average(best, axis=0, weights=shares))
            # The mean wanders with the luck of each game, and its recent average much less.
            average = average + (mean - average) * 4 / (step + 4)
        return [self._trees(average, terms) for terms in range(2, MOST_TERMS + 1)]

    def _tests_in(self, random: Random) -> Iterator[_Test]:
        for root in dict.fromkeys(self._plan):
            for place in Places(Place(root, (), np.ones(SIZE, bool)), random).comparisons:
                total = self._comparisons.sum_of(place.piece)
                if total.weights and all(map(_is_usable, total.weights)):
                    yield _Test(root, place.path, total)

    def _trees(self, point: Values, terms: int) -> Trees:
        """Write the team with only the heaviest terms of each test."""
        edited = {root: root for root in self._plan}
        for (root, path, _), row in zip(self._tests, point, strict=True):
            kept = [at for at in np.argsort(-np.abs(row[:-1]), kind="stable")[:terms] if row[at]]
            weights = {self._terms[at]: float(row[at] / self._spreads[at]) for at in kept}
            threshold = row[-1] + row[kept] @ (self._centres / self._spreads)[kept]
            test = self._comparisons.rounded(Sum(weights, float(threshold)))
            edited[root] = put(self._situations, edited[root], path, test)
        return self._situations.trees(tuple(edited[root] for root in self._plan))


def _is_usable(term: Piece) -> bool:
    """Tell whether a term is always known, and varies."""
    return bool(np.abs(term.values).max() < UNKNOWN and np.ptp(term.values) > 1 / UNKNOWN)


def _normalised(point: Values) -> Values:
    return np.asarray(point / np.linalg.norm(point[:, :-1], axis=1, keepdims=True))
