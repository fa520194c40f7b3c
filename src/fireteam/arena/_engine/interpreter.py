"""Running a flat program. It must agree with `fireteam.trees.decide`."""

import math
import sys
from typing import Protocol

import numpy as np

from fireteam.arena._compiler import compiled, compiled_apart
from fireteam.arena._records import Array
from fireteam.trees._nodes import Operation

_LARGEST = sys.float_info.max


class Instruction(Protocol):
    """A node of a tree. The nodes are in prefix order."""

    operation: int
    # This counts the nodes of its subtree.
    size: int
    # These are the offsets from a test to the next test or action. A root's lead to its first.
    if_true: int
    if_false: int
    operand: float
    # This has a bit for each sensor that its tree reads.
    sensors: int


@compiled
def find_action(
    program: Array[Instruction], root: int, sensors: Array[float], stack: Array[float]
) -> int:
    """Return the index of the action that the tree at `root` takes.

    It goes from test to test, so `and` and `or` stop as soon as their result is known.
    """
    index = root + program[root].if_true
    while program[index].operation != Operation.ACT:
        test = program[index]
        if test.operation == Operation.SENSE:
            passes = sensors[int(test.operand)] != 0
        else:
            left = evaluate(program, index + 1, sensors, stack)
            right = evaluate(program, index + 1 + program[index + 1].size, sensors, stack)
            passes = left > right if test.operation == Operation.GREATER else left < right
        index += test.if_true if passes else test.if_false
    return index


@compiled
def evaluate(
    program: Array[Instruction], start: int, sensors: Array[float], stack: Array[float]
) -> float:
    """Return the value of the number that begins at `start`."""
    if program[start].size == 1:
        return _leaf(program[start], sensors)
    return _formula(program, start, sensors, stack)


@compiled
def _leaf(node: Instruction, sensors: Array[float]) -> float:
    return sensors[int(node.operand)] if node.operation == Operation.SENSE else node.operand


@compiled_apart
def _formula(
    program: Array[Instruction], start: int, sensors: Array[float], stack: Array[float]
) -> float:
    # Read backwards, prefix order puts each node's arguments on the stack before it.
    top = -1
    for index in range(start + program[start].size - 1, start - 1, -1):
        node = program[index]
        if node.size == 1:
            top += 1
            stack[top] = _leaf(node, sensors)
        else:
            top -= 1
            result = _calculate(node.operation, stack[top + 1], stack[top])
            stack[top] = 0.0 if math.isnan(result) else max(-_LARGEST, min(result, _LARGEST))
    return stack[0]


@compiled
def _calculate(operation: int, left: float, right: float) -> float:
    if operation == Operation.ADD:
        return left + right
    if operation == Operation.SUBTRACT:
        return left - right
    if operation == Operation.MULTIPLY:
        return left * right
    if operation == Operation.POWER:
        return math.pow(abs(left), right)
    if right == 0:
        return 1.0
    return left / right if operation == Operation.DIVIDE else float(np.fmod(left, right))
