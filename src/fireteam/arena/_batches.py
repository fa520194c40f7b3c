"""The games of many teams, laid out as one list and cut into batches.

A race asks for a few games of each of many teams. A call of the engine for each team would spend
longer in Python, and under its lock, than in play.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import NONE
from fireteam.arena._program import flatten
from fireteam.trees import Tree

# Compiled code cannot be interrupted, so a batch is kept to a fraction of a second.
_UPDATES_IN_A_BATCH = 250_000
MOST_GAMES_IN_A_BATCH = 50
# The last batches shrink to this, so that the threads end together.
_FEWEST_GAMES_IN_A_BATCH = 4


class Sample(NamedTuple):
    """`tables` gets what the agents of a side sense in play, in any order.

    A row has each of the `SENSORS`, and then the agent's place in its side.
    """

    side: int
    tables: list[NDArray[np.float64]]


class Lineup(NamedTuple):
    """The trees of the first agents, and the numbers of the games that they are to play."""

    trees: Sequence[Tree]
    uses_teamwork: bool
    numbers: Sequence[int]
    sample: Sample | None


class Batch(NamedTuple):
    """Games for one call of the engine. Each array but `instructions` has a row for each game."""

    instructions: NDArray[np.void]
    numbers: NDArray[np.uint64]
    roots: NDArray[np.intp]
    uses_teamwork: NDArray[np.bool_]
    samples: Sequence[Sample | None]


def batches(lineups: Sequence[Lineup], max_updates: int, threads: int) -> Iterator[Batch]:
    """Yield every game of the line-ups, in order, in batches."""
    instructions, places = flatten([tree for each in lineups for tree in each.trees])
    agents = np.array([len(each.trees) for each in lineups])
    roots = np.full((len(lineups), agents.max()), NONE)
    roots[np.arange(agents.max()) < agents[:, None]] = places
    uses_teamwork = np.array([each.uses_teamwork for each in lineups])
    numbers = np.concatenate([np.asarray(each.numbers, np.uint64) for each in lineups])
    owners = np.repeat(np.arange(len(lineups)), [len(each.numbers) for each in lineups])
    most = min(max(_UPDATES_IN_A_BATCH // max_updates, 1), MOST_GAMES_IN_A_BATCH)
    first = 0
    while left := len(owners[first:]):
        share = math.ceil(left / (2 * threads - 1))
        games = slice(first, first + min(max(share, _FEWEST_GAMES_IN_A_BATCH), most))
        own, first = owners[games], games.stop
        samples = [lineups[index].sample for index in own.tolist()]
        yield Batch(instructions, numbers[games], roots[own], uses_teamwork[own], samples)
