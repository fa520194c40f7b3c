"""Fitting all the numbers of a team's comparisons together, by an evolution strategy.

In a game of steering, a better test often needs several weights to change at once. So each
comparison is widened to a sum over the sensors, and every game tries out every weight. The
strategy has weighted recombination and mirrored samples. It learns no covariance, as CMA-ES
would, since that takes far more steps than a fit has.
"""

from collections.abc import Callable, Sequence

import numpy as np

from fireteam.search._space import Trees
from fireteam.search._trials import Asking, Values
from fireteam.search.race._comparisons import MOST_TERMS, UNKNOWN, Sum, sum_of
from fireteam.search.race._parts import Parts
from fireteam.search.race._places import places_in, put
from fireteam.search.race._situations import Piece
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
_Play = Callable[[list[Trees]], Asking[Values]]


class Fit:
    """A point of the fit has a row for each test: its weights, and last its threshold.

    Those are in standard units, in which each term has a median of 0 and a spread of 1.
    """

    def __init__(self, parts: Parts, leader: Trees) -> None:
        self._parts, self._leader, situations = parts, leader, parts.situations
        sensors = [*filter(_is_usable, parts.comparisons.sensors)]
        # A game of steering has mostly offsets and speeds, which come with either sign.
        signed = sum(each.values.min() < 0 < each.values.max() for each in sensors)
        can_fit = parts.comparisons.can_add and not situations.space.is_limited
        plan = situations.plan(leader) if can_fit and 2 * signed > len(sensors) else ()
        widened = {root: self._with_more_rules(root, sensors) for root in dict.fromkeys(plan)}
        self._plan = tuple(map(widened.__getitem__, plan))
        sums = [(it, sum_of(it.piece)) for it in places_in(situations, self._plan) if it.compares]
        self._tests = [it for it in sums if it[1].weights and all(map(_is_usable, it[1].weights))]
        self.is_possible = bool(self._tests)
        used = dict.fromkeys(term for _, total in self._tests for term in total.weights)
        terms = dict.fromkeys([*used, *parts.random.sample(sensors, len(sensors))])
        self._terms = [*terms][: max(_MOST_SENSORS, len(used))]
        scales = [*map(parts.comparisons.scale, self._terms)]
        self._centres, self._spreads = np.reshape(scales, (-1, 2)).T

    def run(self, play: _Play, played: int) -> Asking[list[Trees]]:
        """Give the leader, and its fitted forms with fewer terms in each test and with more."""
        sums = [total for _, total in self._tests]
        weights = np.array([[each.weights.get(term, 0) for term in self._terms] for each in sums])
        thresholds = np.array([each.threshold for each in sums]) - weights @ self._centres
        mean = average = _normalised(np.column_stack([weights * self._spreads, thresholds]))
        shares = np.log(SAMPLES / 2 + 0.5) - np.log(np.arange(1, SAMPLES // 2 + 1))
        # A team with many tests would not survive a large change to all of them.
        scale = _DEVIATION * min(3 / len(sums), 1) ** 0.5
        deviations = scale * (_GAMES / (played + SAMPLES * np.arange(STEPS))) ** _POWER
        for step, deviation in enumerate(deviations.clip(_LEAST_DEVIATION)):
            moves = deviation * self._parts.generator.standard_normal((SAMPLES // 2, *mean.shape))
            samples = mean + np.concatenate([moves, -moves])
            scores = yield from play([self._trees(each, len(self._terms)) for each in samples])
            if scores.min() < scores.max():
                best = samples[np.argsort(-scores, kind="stable")[: len(shares)]]
                mean = np.average(best, axis=0, weights=shares)
                mean[:, :-1] -= mean[:, :-1].clip(-_SHRINKING * deviation, _SHRINKING * deviation)
                mean = _normalised(mean)
            # The mean wanders with the luck of each game, and its recent average much less.
            average = average + (mean - average) * 4 / (step + 4)
        fitted = (self._trees(average, terms) for terms in (MOST_TERMS - 1, MOST_TERMS))
        return [*dict.fromkeys([self._leader, *fitted])]

    def _with_more_rules(self, root: Piece, sensors: Sequence[Piece]) -> Piece:
        """Give a small tree rules for actions that it lacks, which may help only once fitted."""
        parts, used = self._parts, {*root.values.tolist()}
        lacked = [action for action in parts.actions if action.values[0] not in used]
        for action in parts.random.sample(lacked, len(lacked))[: max(_ACTIONS - len(used), 0)]:
            test = parts.test(parts.random.choice(sensors), _SHARE_LEFT_ALONE)
            root = parts.piece(IF, test, action, root)
        return root

    def _trees(self, point: Values, terms: int) -> Trees:
        """Write the team with only the heaviest terms of each test."""
        situations, edited = self._parts.situations, {root: root for root in self._plan}
        for (place, _), row in zip(self._tests, point, strict=True):
            kept = [at for at in np.argsort(-np.abs(row[:-1]), kind="stable")[:terms] if row[at]]
            weights = {self._terms[at]: float(row[at] / self._spreads[at]) for at in kept}
            total = Sum(weights, float(row[-1] + row[kept] @ (self._centres / self._spreads)[kept]))
            test = self._parts.comparisons.rounded(total, slack=0.05 * abs(row[kept[0]]))
            edited[place.root] = put(situations, edited[place.root], place.path, test)
        trees = situations.trees(tuple(edited[root] for root in self._plan))
        return trees if situations.space.allows(trees) else self._leader


def _is_usable(term: Piece) -> bool:
    """Tell whether a term is always known, and varies."""
    return bool(np.abs(term.values).max() < UNKNOWN and np.ptp(term.values) > 1 / UNKNOWN)


def _normalised(point: Values) -> Values:
    return np.asarray(point / np.linalg.norm(point[:, :-1], axis=1, keepdims=True))
