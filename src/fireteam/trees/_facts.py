"""What is sure to hold at a place in a tree, from the language and from the tests above it."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fireteam.trees._deciding import LARGEST, calculate
from fireteam.trees._language import Language
from fireteam.trees._nodes import CONDITION, GREATER, NUMBER, Operation
from fireteam.trees._parts import Part

Range = tuple[float, float]

_ANY = -LARGEST, LARGEST
_SUMS = (Operation.ADD, Operation.SUBTRACT, Operation.MULTIPLY)


class Facts(NamedTuple):
    """Known truths, and ranges found by interval arithmetic. Both are keyed by `Part.key`."""

    language: Language
    # This holds the result of each known test. Comparisons are all written with `>`.
    truths: Mapping[str, bool]
    # This holds the range of each number, whether it is sensed or worked out.
    ranges: Mapping[str, Range]

    def truth(self, test: Part) -> bool | None:
        """Say whether the test holds, or return None if it could go either way."""
        if not test.arguments:
            return self.truths.get(test.key)
        if test.operation is Operation.NOT:
            inner = self.truth(test.arguments[0])
            return None if inner is None else not inner
        if test.key in self.truths:
            return self.truths[test.key]
        if test.operation in (Operation.AND, Operation.OR):
            decisive, sides = test.operation is Operation.OR, [*map(self.truth, test.arguments)]
            return decisive if decisive in sides else None if None in sides else not decisive
        return self.exceeds(*_in_order(test))

    def exceeds(self, left: Part, right: Part) -> bool | None:
        """Say whether the left number is the greater, or return None if that is not known."""
        (low, high), (other_low, other_high) = self.range(left), self.range(right)
        if low > other_high:
            return True
        if high <= other_low or left.key == right.key:
            return False
        return self.truths.get(_greater(left, right))

    def range(self, number: Part) -> Range:
        """Return the least and greatest value that the number can have."""
        if not number.arguments:
            if number.operation is Operation.CONSTANT:
                return number.node.operand, number.node.operand
            return self.ranges.get(number.key, _ANY)
        least, most = _range_of(number.operation, *map(self.range, number.arguments))
        if known := self.ranges.get(number.key):
            return max(known[0], least), min(known[1], most)
        return least, most

    def assuming(self, test: Part, holds: bool) -> "Facts":
        """Return the facts in the branch that is taken when the test holds, or when it fails."""
        if not test.arguments:
            if test.node.is_memory and holds:
                return self._with_last_action(test.key)
            return self._with_sensed(test.key, holds)
        if test.operation is Operation.NOT:
            return self.assuming(test.arguments[0], not holds)
        if test.operation in (Operation.GREATER, Operation.SMALLER):
            return self._with_comparison(*_in_order(test), holds)
        if holds == (test.operation is Operation.AND):
            return self.assuming(test.arguments[0], holds).assuming(test.arguments[1], holds)
        return Facts(self.language, {**self.truths, test.key: holds}, self.ranges)

    def _with_last_action(self, name: str) -> "Facts":
        """An agent has one last action, so where one `doing` holds, the others fail."""
        every = (it.name for it in self.language.nodes if it.is_memory and it.type == CONDITION)
        truths = {each: each == name for each in every} | {name: True, **self.truths}
        return Facts(self.language, truths, self.ranges)

    def _with_sensed(self, name: str, holds: bool) -> "Facts":
        if name in self.truths:
            return self
        facts = Facts(self.language, {**self.truths, name: holds}, self.ranges)
        for first, second in self.language.implications:
            if name == (first if holds else second):
                facts = facts._with_sensed(second if holds else first, holds)
        return facts

    def _with_comparison(self, left: Part, right: Part, is_greater: bool) -> "Facts":
        truths = {**self.truths, _greater(left, right): is_greater}
        upper, lower = (left, right) if is_greater else (right, left)
        (low, top), (bottom, high) = self.range(upper), self.range(lower)
        floor, ceiling = bottom, top
        if is_greater:
            truths[_greater(right, left)] = False
            floor, ceiling = math.nextafter(bottom, math.inf), math.nextafter(top, -math.inf)
        narrowed = {upper.key: (max(low, floor), top), lower.key: (bottom, min(high, ceiling))}
        return Facts(self.language, truths, {**self.ranges, **narrowed})


@lru_cache(maxsize=16)
def facts_of(language: Language) -> Facts:
    """Return the facts that hold at the root of every tree in the language."""
    ranges = {name: (max(low, -LARGEST), min(high, LARGEST)) for name, low, high in language.ranges}
    counts = (node.name for node in language.nodes if node.is_memory and node.type == NUMBER)
    return Facts(language, {}, ranges | dict.fromkeys(counts, (0, LARGEST)))


def _greater(left: Part, right: Part) -> str:
    """Return the key of the test `left > right`."""
    return f"{GREATER.name} {left.key} {right.key}"


def _in_order(comparison: Part) -> tuple[Part, Part]:
    """Return the side that the comparison says is the greater, and then the other side."""
    left, right = comparison.arguments
    return (left, right) if comparison.operation is Operation.GREATER else (right, left)


@lru_cache(maxsize=4096)
def _range_of(operation: Operation, left: Range, right: Range = _ANY) -> Range:
    """Return the range of an operation's result, from those of its one or two arguments."""
    if operation is Operation.ABS:
        return max(left[0], -left[1], 0), max(-left[0], left[1])
    if operation in (Operation.MIN, Operation.MAX):
        return calculate(operation, left[0], right[0]), calculate(operation, left[1], right[1])
    are_single = left[0] == left[1] and right[0] == right[1]
    is_monotonic = operation in _SUMS or (
        operation is Operation.DIVIDE and not right[0] <= 0 <= right[1]
    )
    # Rounding keeps order, so the extremes are at the corners in floating point too.
    if are_single or is_monotonic:
        corners = [calculate(operation, first, second) for first in left for second in right]
        return min(corners), max(corners)
    if operation is Operation.MODULUS:
        most = max(map(abs, right))
        return max(min(left[0], 0), -most), max(min(left[1], most), 1)
    is_positive = operation is Operation.POWER or min(left[0], right[0]) >= 0
    return (0, LARGEST) if is_positive else _ANY
