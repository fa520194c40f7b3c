"""Random comparisons of sensors, and small changes to them, fitted to a sample of situations."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

from fireteam.search._trials import Values
from fireteam.search.race._situations import Mask, Nodes, Situations, truths_of
from fireteam.trees import Language
from fireteam.trees._nodes import (
    ABS,
    ADD,
    GREATER,
    MAX,
    MIN,
    MULTIPLY,
    NUMBER,
    SMALLER,
    SUBTRACT,
    Node,
    Operation,
    constant,
)

# A reading beyond this stands for "unknown", and is no guide to a threshold.
_HUGE = 1e17
_FEWEST_SITUATIONS = 8
_ZERO = constant(0)


class Comparisons:
    """A comparison is made for the situations that will reach it, so that it divides them."""

    def __init__(self, language: Language, situations: Situations, random: Random) -> None:
        self._language, self._situations, self._random = language, situations, random
        self._operators = [node for node in (GREATER, SMALLER) if node in language]
        numbers = [node for node in language.nodes if node.type == NUMBER]
        sensors = [node for node in numbers if node.operation is Operation.SENSE]
        self.sensors = sensors if self._operators else []
        self._constants = [node for node in numbers if node.operation is Operation.CONSTANT]

    def new(self, here: Mask) -> Nodes:
        """Most are a sensor and a threshold."""
        random, sensor = self._random, (self._random.choice(self.sensors),)
        operator, chance = random.choice(self._operators), random.random()
        if chance < 0.06:
            test: Nodes = operator, *sensor, random.choice(self.sensors)
        elif chance < 0.5 and _is_signed(self._at(sensor, here)):
            test = operator, *sensor, _ZERO
            # An error and its rate of change, as a controller would sum them, both have signs.
            if random.random() < 0.5:
                total, _ = self._add_term(sensor, (), here)
                test = (operator, *total, _ZERO) if self._is_allowed(total) else test
        elif chance < 0.14 and self._constants:
            test = operator, *sensor, random.choice(self._constants)
        else:
            share = random.random() if random.random() < 0.85 else random.betavariate(0.4, 0.4)
            test = operator, *sensor, self._threshold(operator, self._at(sensor, here), share, 0.1)
        while random.random() < 0.07:
            test = self.reshaped(test, here)
        return test

    def dividing(self, share: float, here: Mask) -> Nodes:
        """A sensor and a threshold, which holds in about that share of the situations."""
        sensor, operator = (
            (self._random.choice(self.sensors),),
            self._random.choice(self._operators),
        )
        below = share if operator == SMALLER else 1 - share
        return operator, *sensor, self._threshold(operator, self._at(sensor, here), below, 0.1)

    def nudged(self, test: Nodes, here: Mask) -> Nodes:
        """Move the threshold past a few situations or many, or change another constant."""
        left, right = _sides(test)
        inner = [at for at, node in enumerate(left) if node.operation is Operation.CONSTANT]
        if inner and self._random.random() < 0.5:
            at = self._random.choice(inner)
            changed = *left[:at], self.near(left[at]), *left[at + 1 :]
            return self._fitted(test[0], changed, right, here, self._share(test, here), 0.02)
        step = 0.4 * 0.01 ** self._random.random()
        share = self._share(test, here) + self._random.choice([-step, step])
        nudged = self._fitted(test[0], left, right, here, share, step / 2)
        if nudged == test and _is_constant(right):
            return test[0], *left, self.near(right[0])
        return nudged

    def reshaped(self, test: Nodes, here: Mask) -> Nodes:
        """Bring in a sensor or take one out, and keep about the same share of the situations."""
        left, right = _sides(test)
        changes: list[Callable[[Nodes, Nodes, Mask], tuple[Nodes, Nodes]]] = [
            *(self._add_term, self._add_factor) * 3,
            *(self._swap_sensor, self._drop_operand) * 2,
            self._add_function,
        ]
        left, right = self._random.choice(changes)(left, _unscaled(right), here)
        if not self._is_allowed(left + right):
            return test
        if right == (_ZERO,) and _is_signed(self._at(left, here)) and self._random.random() < 0.7:
            return test[0], *left, _ZERO
        width = self._random.choice([0.03, 0.2])
        return self._fitted(test[0], left, right, here, self._share(test, here), width)

    def near(self, number: Node) -> Node:
        """Another value, of two digits, since people are to read it."""
        value = number.operand or self._random.choice([*self._constants, constant(1)]).operand
        spread = self._random.choice([0.15, 0.6])
        return constant(float(f"{min(value, 1e300) * 2 ** self._random.gauss(0, spread):.2g}"))

    def _add_term(self, left: Nodes, right: Nodes, here: Mask) -> tuple[Nodes, Nodes]:
        """The new term has a weight if it would otherwise swamp the rest, or be swamped."""
        term: Nodes = (self._another_sensor(left + right),)
        spreads = [_spread(self._at(each, here)) for each in (left, term)]
        weight = spreads[0] / spreads[1] * 2 ** self._random.gauss(0, 1) if all(spreads) else 1
        if not 0.5 < weight < 2 and self._random.random() < 0.6:
            term = MULTIPLY, constant(float(f"{weight:.1g}")), *term
        return (self._random.choice([ADD, SUBTRACT]), *left, *term), right

    def _add_factor(self, left: Nodes, right: Nodes, here: Mask) -> tuple[Nodes, Nodes]:
        """A factor on the right side makes a ratio, with no danger of dividing by 0."""
        factor = self._another_sensor(left + right)
        if self._random.random() < 0.5:
            return (MULTIPLY, *left, factor), right
        return left, (factor,) if _is_constant(right) else (MULTIPLY, *right, factor)

    def _add_function(self, left: Nodes, right: Nodes, here: Mask) -> tuple[Nodes, Nodes]:
        if _is_signed(self._at(left, here)):
            return (ABS, *left), right
        return (self._random.choice([MIN, MAX]), *left, self._another_sensor(left)), right

    def _swap_sensor(self, left: Nodes, right: Nodes, here: Mask) -> tuple[Nodes, Nodes]:
        both = [*left, *right]
        places = [at for at, node in enumerate(both) if node.operation is Operation.SENSE]
        both[self._random.choice(places or [0 if len(left) == 1 else -1])] = self._another_sensor(
            left + right
        )
        return tuple(both[: len(left)]), tuple(both[len(left) :])

    def _drop_operand(self, left: Nodes, right: Nodes, here: Mask) -> tuple[Nodes, Nodes]:
        def operand(number: Nodes) -> Nodes:
            return (
                self._random.choice(_sides(number)) if len(number[0].arguments) > 1 else number[1:]
            )

        if len(left) > 1 and (_is_constant(right) or self._random.random() < 0.5):
            return operand(left), right
        return left, operand(right) if len(right) > 1 else (_ZERO,)

    def _fitted(
        self, operator: Node, left: Nodes, right: Nodes, here: Mask, share: float, width: float
    ) -> Nodes:
        """The comparison, with a constant for which the left is the smaller in about that share."""
        right, values = _unscaled(right), self._at(left, here)
        if _is_constant(right):
            return operator, *left, self._threshold(operator, values, share, width)
        others = self._at(right, here)
        if MULTIPLY not in self._language or others.min() < 0 or not others.any():
            return operator, *left, *right
        with np.errstate(all="ignore"):
            factor = self._threshold(
                operator, values[others > 0] / others[others > 0], share, width
            )
        return operator, *left, *(() if factor.operand == 1 else (MULTIPLY, factor)), *right

    def _threshold(self, operator: Node, values: Values, share: float, width: float) -> Node:
        """The roundest number that has that share of the values below it, give or take `width`."""
        ordered = np.sort(values)
        first, last = (
            min(max(round((share + side) * len(ordered)), 0), len(ordered) - 1)
            for side in (-width / 2, width / 2)
        )
        low, high = ordered[max(first - 1, 0)], ordered[last]
        if low == high:
            # So many readings are equal that the threshold must go to one side of them.
            above, below = ordered.searchsorted(low, "right"), ordered.searchsorted(low)
            if above < len(ordered) and (not below or self._random.random() < 0.5):
                high = ordered[above]
            elif below:
                low = ordered[below - 1]
        low, high = (min(max(float(end), -_HUGE), _HUGE) for end in (low, high))
        if _HUGE in (-low, high):
            known = min(abs(low), abs(high)) % _HUGE + 1
            low, high = (2 * known, 20 * known) if high == _HUGE else (-20 * known, -2 * known)
        threshold = roundest(low, high)
        # People say `ammo < 1`, and not `ammo < 0.5`.
        if low.is_integer() and high.is_integer() and not float(threshold).is_integer():
            threshold = high if operator == SMALLER else low
        return constant(threshold)

    def _is_allowed(self, nodes: Nodes) -> bool:
        return all(node.operation is Operation.CONSTANT or node in self._language for node in nodes)

    def _share(self, test: Nodes, here: Mask) -> float:
        left, right = _sides(test)
        smaller = self._at(left, here) < self._at(right, here)
        return np.count_nonzero(smaller) / len(smaller)

    def _at(self, number: Nodes, here: Mask) -> Values:
        values = self._situations.values(number)
        return values[truths_of(here)] if here.bit_count() >= _FEWEST_SITUATIONS else values

    def _another_sensor(self, used: Nodes) -> Node:
        return self._random.choice(
            [node for node in self.sensors if node not in used] or self.sensors
        )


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


def _sides(nodes: Nodes) -> tuple[Nodes, Nodes]:
    """The two arguments of the first node."""
    end, missing = 1, 1
    while missing:
        missing += len(nodes[end].arguments) - 1
        end += 1
    return nodes[1:end], nodes[end:]


def _is_constant(number: Nodes) -> bool:
    return number[0].operation is Operation.CONSTANT


def _is_signed(values: Values) -> bool:
    return bool(values.min() < 0 < values.max())


def _unscaled(number: Nodes) -> Nodes:
    return number[2:] if number[0] == MULTIPLY and _is_constant(number[1:]) else number


def _spread(values: Values) -> float:
    known = values[np.abs(values) < _HUGE]
    return float(known.std()) if len(known) else 0
