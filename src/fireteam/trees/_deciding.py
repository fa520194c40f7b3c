"""Running a tree one node at a time. This is the definition of what each node means."""

import math
import sys
from collections.abc import Callable, Mapping
from typing import Any

from fireteam.trees._nodes import NUMBER, Operation
from fireteam.trees._tree import Tree

# A decision is an action's name, then its choices as names and its numbers as floats.
Decision = tuple[Any, ...]
Sensors = Mapping[str, float]

LARGEST = sys.float_info.max


def interpret(tree: Tree, sensors: Sensors) -> Decision:
    """Return the tree's decision, which the compiled function and every export must match."""
    action, nodes = find_action(tree, sensors), tree.nodes
    arguments = [
        value_of(tree, child, sensors) if nodes[child].type == NUMBER else nodes[child].name
        for child in tree.children(action)
    ]
    return nodes[action].name, *arguments


def find_action(tree: Tree, sensors: Sensors) -> int:
    """Return the index of the action that the tree's tests lead to."""
    index = 0
    while tree.nodes[index].operation is Operation.IF:
        test, then, otherwise = tree.children(index)
        index = then if value_of(tree, test, sensors) else otherwise
    return index


def value_of(tree: Tree, index: int, sensors: Sensors) -> float:
    """Return the value of the number or condition at the index. A false condition is 0."""
    node = tree.nodes[index]
    if node.operation is Operation.CONSTANT:
        return node.operand
    if node.operation is Operation.SENSE:
        return finite(float(sensors[node.name]))
    arguments = [value_of(tree, child, sensors) for child in tree.children(index)]
    return calculate(node.operation, *arguments)


def calculate(operation: Operation, *arguments: float) -> float:
    return finite(float(_FUNCTIONS[operation](*arguments)))


def finite(value: float) -> float:
    """Turn NaN into 0, and an infinity into the largest number of its sign."""
    if -LARGEST <= value <= LARGEST:
        return value
    return 0.0 if math.isnan(value) else math.copysign(LARGEST, value)


def divide(left: float, right: float) -> float:
    return left / right if right else 1.0


def modulus(left: float, right: float) -> float:
    return math.fmod(left, right) if right else 1.0


def power(base: float, exponent: float) -> float:
    try:
        return math.pow(abs(base), exponent)
    except (OverflowError, ValueError):  # Zero to a negative power raises ValueError.
        return LARGEST


_FUNCTIONS: Mapping[Operation, Callable[..., float]] = {
    Operation.NOT: lambda only: not only,
    Operation.AND: lambda left, right: bool(left and right),
    Operation.OR: lambda left, right: bool(left or right),
    Operation.GREATER: lambda left, right: left > right,
    Operation.SMALLER: lambda left, right: left < right,
    Operation.ADD: lambda left, right: left + right,
    Operation.SUBTRACT: lambda left, right: left - right,
    Operation.MULTIPLY: lambda left, right: left * right,
    Operation.DIVIDE: divide,
    Operation.MODULUS: modulus,
    Operation.POWER: power,
    Operation.ABS: abs,
    Operation.MIN: min,
    Operation.MAX: max,
}
