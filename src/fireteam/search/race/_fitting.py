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
from fireteam.trees._nodes import IF

# In each of the steps, the samples play the same games.
STEPS, SAMPLES = 24, 16
# The samples' deviation is this after so many games, and falls by this power of their number, down
# to a least value. A test's weights have a length of 1.
_DEVIATION, _GAMES, _POWER, _LEAST_DEVIATION = 0.33, 330, 0.6, 0.12
# In each step, every weight moves toward 0 by this share of the deviation, so that few remain.
_SHRINKING = 0.04
_MOST_SENSORS = 8
# A tree with fewer actions than this gets more, by rules that fail in this share of situations.
_ACTIONS, _SHARE_LEFT_ALONE = 4, 0.85

_Play = Callable[[Sequence[Trees]], Asking[Values]]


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
        self._tests: list[_Test] = []
        if can_fit and 2 * signed > len(sensors):
            widened = {
                root: self._with_more_rules(root, sensors, random) for root in dict.fromkeys(plan)
            }
            self._plan = tuple(map(widened.__getitem__, plan))
            self._tests += self._tests_in(random)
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

    def run(self, play: _Play, played: int) -> Asking[list[Trees]]:
        """Give the fitted team twice: with fewer terms in each of its tests, and with more."""
        sums = [test.sum for test in self._tests]
        weights = np.array([[each.weights.get(term, 0) for term in self._terms] for each in sums])
        thresholds = np.array([each.threshold for each in sums]) - weights @ self._centres
        mean = average = _normalised(np.column_stack([weights * self._spreads, thresholds]))
        shares = np.log(SAMPLES / 2 + 0.5) - np.log(np.arange(1, SAMPLES // 2 + 1))
        # A team with many tests would not survive a large change to all of them.
        scale = _DEVIATION * min(3 / len(sums), 1) ** 0.5
        for step in range(STEPS):
            deviation = max(
                scale * (_GAMES / (played + step * SAMPLES)) ** _POWER, _LEAST_DEVIATION
            )
            moves = deviation * self._generator.standard_normal((SAMPLES // 2, *mean.shape))
            samples = mean + np.concatenate([moves, -moves])
            scores = yield from play([self._trees(each, len(self._terms)) for each in samples])
            if scores.min() < scores.max():
                best = samples[np.argsort(-scores, kind="stable")[: len(shares)]]
                mean = np.average(best, axis=0, weights=shares)
                mean[:, :-1] -= mean[:, :-1].clip(-_SHRINKING * deviation, _SHRINKING * deviation)
                mean = _normalised(mean)
            # The mean wanders with the luck of each game, and its recent average much less.
            average = average + (mean - average) * 4 / (step + 4)
        return [self._trees(average, terms) for terms in (MOST_TERMS - 1, MOST_TERMS)]

    def _with_more_rules(self, root: Piece, sensors: Sequence[Piece], random: Random) -> Piece:
        """Give a small tree rules for actions that it lacks, which may help only once fitted."""
        situations, used = self._situations, {*root.values.tolist()}
        actions = [situations.plan(trees)[0] for trees in situations.space.one_action_teams]
        lacked = [action for action in actions if action.values[0] not in used]
        for action in random.sample(lacked, max(min(_ACTIONS - len(used), len(lacked)), 0)):
            sensor, sign = random.choice(sensors), random.choice([1, -1])
            test = self._comparisons.dividing(sensor, np.ones(SIZE, bool), _SHARE_LEFT_ALONE, sign)
            root = situations.piece(IF, test, action, root)
        return root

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
