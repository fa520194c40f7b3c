"""Trees as one flat array, which the engine can run without recursion."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._language import CODES
from fireteam.trees._nodes import LOGIC, Operation
from fireteam.trees._tree import Tree

# `_engine/interpreter.py` says what each field holds.
INSTRUCTION = np.dtype(
    [(name, np.int32) for name in ("operation", "size", "if_true", "if_false")]
    + [("operand", np.float64), ("sensors", np.int64)]
)
_LOGIC = {node.operation for node in LOGIC}


class Program(NamedTuple):
    instructions: NDArray[np.void]
    roots: list[int]


def flatten(trees: Sequence[Tree]) -> Program:
    """Lay out the trees, and give the place of each. Equal trees share their instructions."""
    distinct = dict.fromkeys(trees)
    roots = dict(zip(distinct, accumulate(map(len, distinct), initial=0), strict=False))
    content = bytearray().join(map(_encoded, distinct))
    return Program(np.frombuffer(content, INSTRUCTION), [roots[tree] for tree in trees])


# A search plays most of its trees several times.
@lru_cache(maxsize=1024)
def _encoded(tree: Tree) -> bytes:
    operands = [CODES.get(node.name, node.operand) for node in tree.nodes]
    pairs = list(zip(tree.nodes, operands, strict=True))
    sensors = sum({1 << int(code) for node, code in pairs if node.operation is Operation.SENSE})
    rows = [
        (node.operation, end - index, yes - index, no - index, operand, sensors)
        for index, ((node, operand), end, (yes, no)) in enumerate(
            zip(pairs, tree.ends, _jumps(tree), strict=True)
        )
    ]
    return np.array(rows, INSTRUCTION).tobytes()


def _jumps(tree: Tree) -> list[tuple[int, int]]:
    """Find, for each condition, the next test or action if it holds, and if it does not."""

    def start_of(index: int) -> int:
        while tree.nodes[index].operation in _LOGIC:
            index += 1
        return index

    jumps = [(start_of(0), start_of(0))] * len(tree)
    for index, node in enumerate(tree.nodes):
        if node.operation not in _LOGIC:
            continue
        (yes, no), first, second = jumps[index], index + 1, tree.ends[index + 1]
        if node.operation is Operation.IF:
            jumps[first] = start_of(second), start_of(tree.ends[second])
        elif node.operation is Operation.NOT:
            jumps[first] = no, yes
        elif node.operation is Operation.AND:
            jumps[first], jumps[second] = (start_of(second), no), (yes, no)
        else:
            jumps[first], jumps[second] = (yes, start_of(second)), (yes, no)
    return jumps
