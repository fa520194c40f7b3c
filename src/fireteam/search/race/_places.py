"""The places in a tree at which it can be edited."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search.race._situations import SIZE, Mask, Piece, Situations
from fireteam.trees._nodes import CONDITION, OR, Operation


class Place(NamedTuple):
    """A branch or a test, the arguments that lead to it, and the situations that reach it."""

    piece: Piece
    path: tuple[int, ...]
    here: Mask


# A place, and the piece to put there.
Edit = tuple[Place, Piece]


class Places:
    """A tree's places, listed by their kinds."""

    def __init__(self, root: Place, random: Random) -> None:
        self.root, self._random, every = root, random, [*_below(root)]

        def having(*operations: Operation) -> list[Place]:
            return [each for each in every if each.piece.node.operation in operations]

        numeric = having(Operation.GREATER, Operation.SMALLER)
        # The counts of memory are small whole numbers, which gain nothing from weights and sums.
        self.counts = [each for each in numeric if _is_a_count(each.piece)]
        self.counts += [each for each in every if each.piece.node.is_memory]
        self.comparisons = [each for each in numeric if not _is_a_count(each.piece)]
        self.forks = having(Operation.IF, Operation.AND, Operation.OR)
        self.actions, self.branches = having(Operation.ACT), having(Operation.IF, Operation.ACT)
        self.tests = [each for each in every if each.piece.node.type == CONDITION]
        self._weights = {e.path: (np.count_nonzero(e.here) / SIZE) ** 0.5 + 0.03 for e in every}

    def one_of(self, places: Sequence[Place]) -> Place:
        """Draw a place, with better odds for those that more situations reach."""
        return self._random.choices(places, [self._weights[each.path] for each in places])[0]


def put(situations: Situations, root: Piece, path: Sequence[int], new: Piece) -> Piece:
    """Return the tree with a new piece at the end of the path."""
    if not path:
        return new
    arguments = [*root.arguments]
    arguments[path[0]] = put(situations, arguments[path[0]], path[1:], new)
    return situations.piece(root.node, *arguments)


def _is_a_count(comparison: Piece) -> bool:
    left, right = comparison.arguments
    return left.node.is_memory and right.node.operation is Operation.CONSTANT


def _below(place: Place) -> Iterator[Place]:
    """Give the place, and every branch and test beneath it."""
    yield place
    piece, path, here = place
    if piece.node.arguments[:1] == (CONDITION,):
        holds = piece.arguments[0].values
        reaches = [here, here & (~holds if piece.node == OR else holds), here & ~holds]
        for at, argument in enumerate(piece.arguments):
            yield from _below(Place(argument, (*path, at), reaches[at]))
