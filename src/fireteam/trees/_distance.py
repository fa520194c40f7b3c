"""How far apart two trees are, or two teams."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import fmean

from fireteam.trees._tree import Tree


def tree_distance(first: Tree, second: Tree) -> float:
    """Return a distance from 0 to 1, in which differences near the root count most.

    Two leaves are 0 apart if they are equal, and 1 if not. For other nodes that is half of the
    distance, and the other half is the mean distance of their children. A missing child counts 1.
    """

    def between(one: int | None, other: int | None) -> float:
        if one is None or other is None:
            return 1
        differ = float(first.nodes[one] != second.nodes[other])
        below = [
            between(*pair) for pair in zip_longest(first.children(one), second.children(other))
        ]
        return (differ + fmean(below)) / 2 if below else differ

    return between(0, 0)


def team_distance(first: Sequence[Tree], second: Sequence[Tree]) -> float:
    """Return the mean distance between the trees, under the pairing that makes it least."""
    from scipy.optimize import linear_sum_assignment

    distances = [[tree_distance(one, other) for other in second] for one in first]
    pairs = zip(*linear_sum_assignment(distances), strict=True)
    return fmean(distances[row][column] for row, column in pairs)
