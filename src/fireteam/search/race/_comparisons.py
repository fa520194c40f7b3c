"""Tests of numbers. Each is taken as a weighted sum of terms against a threshold."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search._trials import Values
from fireteam.search.race._situations import Mask, Piece, Situations
from fireteam.trees._nodes import (
    ADD,
    GREATER,
    MULTIPLY,
    NUMBER,
    SMALLER,
    SUBTRACT,
    Operation,
    constant,
)

# A reading beyond `UNKNOWN` is no guide to a threshold or a weight. In sums it is cut to `_HUGE`,
# since they would otherwise overflow.
UNKNOWN, _HUGE = 1e17, 1e30
# A team that steers keeps its readings near its own threshold, so it may never show a better one.
# That is why a threshold also moves by a distance, and not only past some of the readings.
_CHANCE_OF_A_FREE_MOVE = 0.5
# Two sensors seem to have one unit if their typical sizes are within this factor.
_ALIKE = 2
_FEWEST_SITUATIONS, MOST_TERMS = 8, 4


class Sum(NamedTuple):
    """The test that the terms, each times its weight, add up to more than the threshold."""

    weights: dict[Piece, float]
    threshold: float


class Comparisons:
    """A comparison is fitted to the situations `here` that reach it, and has round numbers."""

    def __init__(self, situations: Situations, random: Random) -> None:
        self._piece, self._random = situations.piece, random
        self._language = language = situations.space.language
        can_compare = GREATER in language or SMALLER in language
        self.sensors = [s for s in situations.sensors if s.node.type == NUMBER and can_compare]
        self.can_add = all(node in language for node in (ADD, SUBTRACT, MULTIPLY))
        self._spreads: dict[Piece, float] = {}

    @cached_property
    def alike(self) -> list[tuple[Piece, Piece]]:
        """Each sensor with the next in size, both ways round, if they seem to have one unit."""
        sizes = {sensor: _typical(sensor.values) for sensor in self.sensors}
        pairs = pairwise(sorted(sizes, key=sizes.__getitem__))
        near = [(low, high) for low, high in pairs if sizes[high] < _ALIKE * sizes[low]]
        return near + [(high, low) for low, high in near]

    def dividing(self, sensor: Piece, here: Mask, share: float, sign: int) -> Piece:
        """Make a test of one sensor, which fails on about that share of its known readings."""
        known = np.abs(sensor.values) < UNKNOWN
        if not known.all() and share > 0.93:
            # This asks whether the reading is known at all.
            return self.fitted({sensor: sign}, known | True, float(np.mean(known == (sign > 0))), 0)
        here = here & known if np.count_nonzero(here & known) >= _FEWEST_SITUATIONS else known
        share += self._random.gauss(0, 0.03)
        return self.fitted({sensor: sign}, here, share, 0.1 * min(share, 1 - share) + 0.03)

    def nudged(self, test: Piece, here: Mask, step: float) -> Piece:
        """Move all of the test's numbers at once. The threshold passes about `step` of `here`."""
        (weights, threshold), gauss = self.sum_of(test), self._random.gauss
        if not weights or (len(weights) > 1 and not self.can_add):
            return test
        first, *others = weights
        for term in others:
            weights[term] *= math.exp(gauss(0, 3 * step))
        if others and not threshold and self._random.random() < 0.6:
            return self._written(_rounded(weights), 0)
        if self._random.random() < _CHANCE_OF_A_FREE_MOVE:
            spread = max(abs(weight) * self._spread(term) for term, weight in weights.items())
            lead, move = abs(weights[first]), 5 * gauss(0, step) * spread
            ends = sorted((threshold + move * side) / lead for side in (0.7, 1.3))
            return self._written(_rounded(weights), roundest(*ends))
        move = gauss(0, step)
        return self.fitted(weights, here, _failing(test, here) + move, abs(move) / 2)

    def widened(self, tests: Sequence[tuple[Piece, Mask]]) -> list[Piece]:
        """Add the same new term to each of these tests of one sum, if there is room for it."""
        random, sums = self._random, [self.sum_of(test) for test, _ in tests]
        terms = sums[0].weights
        unused = [sensor for sensor in self.sensors if sensor not in terms]
        has_room = all(0 < len(weights) < MOST_TERMS for weights, _ in sums)
        if not (has_room and unused and self.can_add):
            return []
        sensor, lead = random.choice(unused), abs(next(iter(terms.values())))
        spread = max(abs(weight) * self._spread(term) for term, weight in terms.items()) / lead
        ratio = (
            random.choice([-1, 1]) * spread / self._spread(sensor) * 2 ** random.gauss(-0.3, 0.8)
        )
        # A sensor that is as often negative as positive need not move the threshold.
        keeps_threshold = 0.2 < np.mean(sensor.values < 0) < 0.8 and random.random() < 0.7
        widened = []
        for (test, here), (weights, threshold) in zip(tests, sums, strict=True):
            weights[sensor] = ratio * next(iter(weights.values()))
            if keeps_threshold:
                widened.append(self._written(_rounded(weights), threshold))
            else:
                widened.append(self.fitted(weights, here, _failing(test, here), 0.1))
        return widened

    def narrowed(self, test: Piece, here: Mask) -> Piece:
        """Drop one term of a sum, or its threshold, which leaves a test of a ratio."""
        weights = self.sum_of(test).weights
        if len(weights) < 2 or not self.can_add:
            return test
        if self._random.random() < 0.4:
            return self._written(_rounded(weights), 0)
        del weights[self._random.choice([*weights])]
        return self.fitted(weights, here, _failing(test, here), 0.1)

    def between(self) -> Piece:
        """Compare two sensors that are `alike`, such as two healths, or the products of such."""
        (left, right), (ours, theirs) = self._random.choices(self.alike, k=2)
        if self.can_add and {left, right} != {ours, theirs} and self._random.random() < 0.5:
            left, right = self._piece(MULTIPLY, left, ours), self._piece(MULTIPLY, right, theirs)
        return self._written({left: 1, right: -1}, 0)

    def sum_of(self, test: Piece) -> Sum:
        weights: dict[Piece, float] = {}
        threshold, sign = 0.0, 1.0 if test.node == GREATER else -1.0
        waiting = [(test.arguments[1], -sign), (test.arguments[0], sign)]
        while waiting:
            piece, weight = waiting.pop()
            operation, parts = piece.node.operation, piece.arguments
            if operation is Operation.CONSTANT:
                threshold -= weight * piece.node.operand
            elif operation in (Operation.ADD, Operation.SUBTRACT):
                second = weight if operation is Operation.ADD else -weight
                waiting += [(parts[1], second), (parts[0], weight)]
            elif operation is Operation.MULTIPLY and parts[0].node.operation is Operation.CONSTANT:
                waiting.append((parts[1], weight * parts[0].node.operand))
            else:
                weights[piece] = weights.get(piece, 0) + weight
        weights = {term: weight for term, weight in weights.items() if 0 < abs(weight) < _HUGE}
        return Sum(weights, threshold)

    def fitted(self, weights: dict[Piece, float], here: Mask, share: float, width: float) -> Piece:
        """The test with the roundest threshold that fails `share` of `here`, within `width`."""
        weights = _rounded(weights)
        total = np.array([*weights.values()]) @ np.array([t.values for t in weights]).clip(
            -_HUGE, _HUGE
        )
        ordered = np.sort(total[here] if np.count_nonzero(here) >= _FEWEST_SITUATIONS else total)
        low, high = (
            float(ordered[min(max(round(end * len(ordered)) + shift, 0), len(ordered) - 1)])
            for end, shift in [(share - width / 2, -1), (share + width / 2, 0)]
        )
        if low == high:
            # Many readings are equal, so the threshold must go to one side of them.
            above, below = ordered.searchsorted(low, "right"), ordered.searchsorted(low)
            if above < len(ordered) and (not below or self._random.random() < 0.5):
                high = float(ordered[above])
            elif below:
                low = float(ordered[below - 1])
        if max(-low, high) >= UNKNOWN:
            known = min(abs(low), abs(high))
            known = known + 1 if known < UNKNOWN else 1.0
            low, high = (2 * known, 20 * known) if high > -low else (-20 * known, -2 * known)
        threshold = roundest(low, high)
        # People say `ammo < 1`, and not `ammo < 0.5`.
        is_count = low.is_integer() and high.is_integer() and not float(threshold).is_integer()
        return self._written(weights, low if is_count else threshold)

    def rounded(self, test: Sum) -> Piece:
        """Write a sum with round weights, and the roundest threshold that is about the same."""
        term, weight = next(iter(test.weights.items()))
        threshold, slack = test.threshold / abs(weight), 0.05 * self._spread(term)
        return self._written(_rounded(test.weights), roundest(threshold - slack, threshold + slack))

    def _written(self, weights: dict[Piece, float], threshold: float) -> Piece:
        """The test as a person would write it, with its first term unweighted and on the left."""
        piece, lead = self._piece, next(iter(weights.values()))
        terms = []
        for term, weight in weights.items():
            factor = piece(constant(abs(weight / lead)))
            scaled = term if factor.node.operand == 1 else piece(MULTIPLY, factor, term)
            terms.append((ADD if weight / lead > 0 else SUBTRACT, scaled))
        right = piece(constant(threshold / lead))
        if not threshold and terms[-1][0] == SUBTRACT:
            right = terms.pop()[1]
        left = terms[0][1]
        for operator, term in terms[1:]:
            left = piece(operator, left, term)
        wanted, mirrored = (GREATER, SMALLER) if lead > 0 else (SMALLER, GREATER)
        return (
            piece(wanted, left, right) if wanted in self._language else piece(mirrored, right, left)
        )

    def _spread(self, term: Piece) -> float:
        if term not in self._spreads:
            known = term.values[np.abs(term.values) < UNKNOWN]
            self._spreads[term] = _typical(known - known.mean()) if len(known) else 1
        return self._spreads[term]


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits between two others, and near their middle."""
    if low < 0 < high:
        return 0
    middle = (low + high) / 2
    if not high - low > 1e-300:
        return float(f"{middle:.2g}")
    first = -math.floor(math.log10(max(abs(low), abs(high))))
    rounded = (round(middle, digits) for digits in range(first - 1, first + 17))
    return next((each for each in rounded if low < each < high), middle)


def _rounded(weights: dict[Piece, float]) -> dict[Piece, float]:
    """The weights relative to the first. Each has one digit, unless that is 12% away."""
    lead, rounded = abs(next(iter(weights.values()))), {}
    for term, weight in weights.items():
        short = float(f"{weight / lead:.1g}")
        is_near = abs(short * lead / weight - 1) < 0.12
        rounded[term] = short if is_near else float(f"{weight / lead:.2g}")
    return rounded


def _failing(test: Piece, here: Mask) -> float:
    if (count := np.count_nonzero(here)) < _FEWEST_SITUATIONS:
        return 1 - float(test.values.mean())
    return float(1 - np.count_nonzero(test.values & here) / count)


def _typical(values: Values) -> float:
    known = np.abs(values[np.abs(values) < UNKNOWN])
    return max(float(known.sum()) / max(len(known), 1), 1 / _HUGE)
