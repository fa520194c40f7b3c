"""The places in a team at which it can be edited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fireteam.search.race._situations import Mask, Piece, Plan, Situations
from fireteam.trees._nodes import ACTION, AND, GREATER, IF, NOT, NUMBER, OR, SMALLER


class Place(NamedTuple):
    """A branch or a test in the tree `root`, and the situations in which it counts.

    `agents` marks those who share that tree. A test chooses between the branches `yes` and `no`.
    """

    piece: Piece
    root: Piece
    agents: Mask
    path: tuple[int, ...]
    here: Mask
    yes: Piece
    no: Piece

    @property
    def is_a_branch(self) -> bool:
        return self.piece.node.type == ACTION

    @property
    def takes_a_number(self) -> bool:
        return self.is_a_branch and NUMBER in self.piece.node.arguments

    @property
    def remembers(self) -> bool:
        is_a_comparison = self.piece.node in (GREATER, SMALLER)
        return (self.piece.arguments[0] if is_a_comparison else self.piece).node.is_memory

    @property
    def compares(self) -> bool:
        """The counts of memory are left out, since small whole numbers gain nothing from sums."""
        return self.piece.node in (GREATER, SMALLER) and not self.remembers


def places_in(situations: Situations, plan: Plan) -> Iterator[Place]:
    for root in dict.fromkeys(plan):
        agents = np.array([each is root for each in plan])
        yield from _below(Place(root, root, agents, (), agents[situations.turns], root, root))


def put(situations: Situations, root: Piece, path: Sequence[int], new: Piece) -> Piece:
    """Return the tree with a new piece at the end of the path."""
    if not path:
        return new
    arguments = [*root.arguments]
    arguments[path[0]] = put(situations, arguments[path[0]], path[1:], new)
    return situations.piece(root.node, *arguments)


def _below(place: Place) -> Iterator[Place]:
    """Give the place, and every branch and test beneath it."""
    yield place
    piece, root, agents, path, here, yes, no = place
    if piece.node == IF:
        test, yes, no = piece.arguments
        reaches = [here, here & test.values, here & ~test.values]
    elif piece.node in (AND, OR):
        reaches = [here & (it.values == (piece.node == AND)) for it in piece.arguments[::-1]]
    else:
        reaches, yes, no = [here] if piece.node == NOT else [], no, yes
    for at, reach in enumerate(reaches):
        yield from _below(Place(piece.arguments[at], root, agents, (*path, at), reach, yes, no))
