"""Tests of numbers. Each is taken as a weighted sum of terms against a threshold."""

import math
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search.race._situations import Piece, Situations
from fireteam.trees._nodes import ADD, GREATER, MULTIPLY, SMALLER, SUBTRACT, Operation, constant

# A reading beyond this is no guide to a threshold or a weight.
UNKNOWN = 1e17
# Two sensors seem to have one unit if their typical sizes are within this factor.
_ALIKE = 2
MOST_TERMS = 4
# A sum is changed by a term this often. Otherwise only its numbers move.
_CHANCE_OF_A_TERM = 0.35


class Sum(NamedTuple):
    """The test that the terms, each times its weight, add up to more than the threshold."""

    weights: dict[Piece, float]
    threshold: float


class Comparisons:
    """It reads, changes and writes comparisons, and keeps their numbers round."""

    def __init__(self, situations: Situations, random: Random) -> None:
        self._piece, self._random = situations.piece, random
        self._language = language = situations.space.language
        can_compare = GREATER in language or SMALLER in language
        self.sensors = [it for it in situations.sensors if it.values.dtype != bool and can_compare]
        self.can_add = all(node in language for node in (ADD, SUBTRACT, MULTIPLY))
        self.scale = cache(_scale)
        sizes = {sensor: math.hypot(*self.scale(sensor)) for sensor in self.sensors}
        pairs = pairwise(sorted(sizes, key=sizes.__getitem__))
        self.alike = [(low, high) for low, high in pairs if sizes[high] < _ALIKE * sizes[low]]

    def moved(self, test: Piece) -> Piece:
        """Move all of a test's numbers at once, and perhaps add a term or drop one."""
        (old, threshold), random = sum_of(test), self._random
        if not old or (len(old) > 1 and not self.can_add):
            return test
        step = 0.35 * 0.07 ** random.random()
        spread = max(abs(weight) * self.scale(term)[1] for term, weight in old.items())
        new = dict(old)
        for term in [*old][1:]:
            new[term] *= math.exp(random.gauss(0, 3 * step))
        if self.can_add and self.sensors and random.random() < _CHANCE_OF_A_TERM:
            term, size = random.choice(self.sensors), spread * 2 ** random.gauss(-0.3, 0.8)
            if term not in old and len(old) < MOST_TERMS and self.scale(term)[1] > 1 / UNKNOWN:
                new[term] = random.choice([-1, 1]) * size / self.scale(term)[1]
            elif len(old) > 1:
                del new[random.choice([*old])]
        # Without a threshold, a sum is a test of a ratio.
        if len(new) > 1 and random.random() < (0.15 if threshold else 0.6):
            return self.rounded(Sum(new, 0))
        # The test turns about the middle of the readings.
        threshold += sum((new.get(it, 0) - old.get(it, 0)) * self.scale(it)[0] for it in old | new)
        move = 4 * random.gauss(0, step) * spread
        return self.rounded(Sum(new, threshold + move), 0.3 * abs(move) + 0.02 * spread)

    def between(self) -> Piece:
        """Compare two sensors that are `alike`, such as two healths, or the products of such."""
        (left, right), other = self._random.choices(self.alike, k=2)
        if self.can_add and (left, right) != other and self._random.random() < 0.5:
            ours, theirs = self._random.sample(other, 2)
            left, right = self._piece(MULTIPLY, left, ours), self._piece(MULTIPLY, right, theirs)
        return self.written({left: 1, right: -1}, 0)

    def rounded(self, test: Sum, slack: float = 0) -> Piece:
        """Write a sum with round weights, and the roundest threshold that is within the slack."""
        lead = abs(next(iter(test.weights.values())))
        # A weight has one digit, unless that is 12% away.
        ratios = {term: weight / lead for term, weight in test.weights.items()}
        weights = {term: roundest(*sorted([0.88 * it, 1.12 * it])) for term, it in ratios.items()}
        low, high = (test.threshold - slack) / lead, (test.threshold + slack) / lead
        return self.written(weights, roundest(low, high))

    def written(self, weights: dict[Piece, float], threshold: float) -> Piece:
        """The test as a person would write it. Its first weight is 1 or -1."""
        piece, sign, terms = self._piece, next(iter(weights.values())), []
        for term, weight in weights.items():
            factor = piece(constant(abs(weight)))
            scaled = term if abs(weight) == 1 else piece(MULTIPLY, factor, term)
            terms.append((ADD if weight * sign > 0 else SUBTRACT, scaled))
        is_a_ratio = not threshold and terms[-1][0] == SUBTRACT
        right = terms.pop()[1] if is_a_ratio else piece(constant(threshold * sign))
        left = terms[0][1]
        for operator, term in terms[1:]:
            left = piece(operator, left, term)
        node, mirror = (GREATER, SMALLER) if sign > 0 else (SMALLER, GREATER)
        return piece(node, left, right) if node in self._language else piece(mirror, right, left)


def sum_of(test: Piece) -> Sum:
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
    weights = {it: weight for it, weight in weights.items() if 1e-30 < abs(weight) < 1e30}
    return Sum(weights, threshold)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits between two others, and near their middle."""
    if low < 0 < high:
        return 0
    middle = (low + high) / 2
    if not high - low > 1e-300:
        return float(f"{middle:.2g}")
    first = -math.floor(math.log10(max(-low, high)))
    for digits in range(first - 1, first + 17):
        if low < (rounded := round(middle, digits)) < high:
            return rounded
    return middle


def _scale(term: Piece) -> tuple[float, float]:
    """The median of a term's known readings, and about their standard deviation."""
    known = np.sort(term.values[np.abs(term.values) < UNKNOWN])
    if not len(known):
        return 0, 1
    median = float(known[len(known) // 2])
    return median, max(float(np.abs(known - median).mean()) / 0.8, 1 / UNKNOWN)
