"""Which of a race's candidates become parents, and how many children each has.

The best team is often at the end of its road, and is overtaken from an earlier fork. So the other
parents are unlike it, good for their size, and not yet worn out by children that gained nothing.
"""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from fireteam.search._space import Trees
from fireteam.search._trials import Values

# A second copy of a tree is less to read than a new one.
_COST_OF_A_COPY = 0.25
# Teams as similar as this, and of like size, share a niche, which has room for one parent.
# This is the clearing of Petrowski (1996).
_NICHE, _LIKE_SIZE = 0.8, 0.7
# The parents after the leader are chosen under these further costs for each node, in turn.
_NODE_COSTS = (0.005, 0.025, 0, 0.07, 0.04)
# A parent that has had many more children than this, and no successor, is worn out.
_FRESH_TRIES, _FATIGUE = 100, 0.2
_LEADERS_WEIGHT = 2.5


def size_of(trees: Trees) -> float:
    distinct = set(trees)
    nodes = sum(map(len, distinct))
    return nodes + _COST_OF_A_COPY * (sum(map(len, trees)) - nodes) * (len(distinct) > 1)


def survivors(
    candidates: Sequence[Trees],
    leader: int,
    standings: Values,
    similarity: Values,
    tries: Values,
    places: int,
) -> list[int]:
    """The indices of the next parents, with the leader first."""
    sizes, kept = np.array([*map(size_of, candidates)]), [leader]
    promise = standings - _FATIGUE * np.log1p(tries / _FRESH_TRIES)
    has_roles = np.array([len(set(trees)) > 1 for trees in candidates])
    for cost in islice(cycle(_NODE_COSTS), places - 1):
        is_near = (similarity[:, kept] > _NICHE) & (sizes[:, None] > _LIKE_SIZE * sizes[kept])
        is_free = ~is_near.any(axis=1)
        # One tree for all improves faster than roles do, so such a team always has a place.
        if has_roles[kept].all() and (is_free & ~has_roles).any():
            is_free &= ~has_roles
        if is_free.any():
            kept.append(last_best(np.where(is_free, promise - cost * sizes, -np.inf)))
    return kept


def weights_of(parents: Sequence[Trees], tries: Sequence[int]) -> list[float]:
    """Most children go to the leader, to the best team without roles, and to fresh parents."""
    alike = next((rank for rank, trees in enumerate(parents) if len(set(trees)) == 1), 0)
    return [
        (_LEADERS_WEIGHT if rank in (0, alike) else 1) / (1 + count / _FRESH_TRIES) ** 0.5
        for rank, count in enumerate(tries)
    ]


def tries_after(tries: Sequence[int], ranks: Sequence[int], similarity: Values) -> Values:
    """The tries of the parents and then of their children, whose parents have these `ranks`.

    A child that is much like its parent is at the same dead end, so it shares the count.
    """
    parents = [count + ranks.count(rank) for rank, count in enumerate(tries)]
    children = [
        parents[rank] * similarity[n, rank] ** 4 for n, rank in enumerate(ranks, len(tries))
    ]
    return np.array([*parents, *children])


def last_best(values: Values) -> int:
    """Of equals it takes the newest, which lets teams drift across a plateau."""
    return len(values) - 1 - int(values[::-1].argmax())
