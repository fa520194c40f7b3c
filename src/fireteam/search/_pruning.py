"""Cutting the parts of a team that make no difference worth having."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from fireteam._errors import InputError
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import AND, IF, OR
from fireteam.trees._simplifying import simplify

# Every part costs games to try.
MAX_NODES = 2000
# On the first few games, a cut is given up only if it does this many tolerances of harm.
_PLAINLY_WORSE = 8


def pruned(
    team: Team,
    play: Callable[[Sequence[Trial]], Sequence[Results]],
    seeds: Callable[[range], Sequence[int]],
    tolerance: float,
    games: int = 1000,
) -> Team:
    """Cut branches and tests, largest first, while the score stays within the tolerance.

    All play the same games, so a part that never fires changes nothing. Each cut is held against
    the first team, so small losses cannot add up. Some cuts pass by luck: judge the result afresh.
    """
    team = simplify(team)
    if team.nodes > MAX_NODES:
        raise InputError(
            f"{team.source}: {team.nodes:,} nodes are over the limit of {MAX_NODES:,} for pruning"
        )
    split = max(games // 10, 1)
    first, rest = seeds(range(split)), seeds(range(split, max(games, 2)))

    def score(candidate: Team, games: Sequence[int]) -> float:
        return fmean(play([Trial(candidate, games)])[0].scores)

    early, late = score(team, first), score(team, rest)

    def is_harmless(cut: Team) -> bool:
        harm = early - score(cut, first)
        if harm > _PLAINLY_WORSE * tolerance:
            return False
        later_harm = late - score(cut, rest)
        return harm * len(first) + later_harm * len(rest) <= tolerance * games

    tried: set[object] = set()
    while cut := next(filter(is_harmless, _untried_cuts(team, tried)), None):
        team = cut
    return team


def _untried_cuts(team: Team, tried: set[object]) -> Iterator[Team]:
    """Agents that share a tree are cut together."""
    cuts = [(tree, *cut) for tree in dict.fromkeys(team.trees) for cut in _cuts(tree)]
    for tree, point, kept in sorted(cuts, key=lambda cut: _removed(*cut), reverse=True):
        # A part that was needed is not tried again, unless another cut has moved it.
        key = team.trees.index(tree), point, kept, tree.subtree(point)
        if key not in tried:
            tried.add(key)
            shorter = tree.replace(point, tree.subtree(kept))
            trees = tuple(shorter if each == tree else each for each in team.trees)
            yield simplify(replace(team, trees=trees))


def _cuts(tree: Tree) -> Iterator[tuple[int, int]]:
    """Each fork, with each of the two sides that could stand in for it."""
    for point, node in enumerate(tree.nodes):
        if node in (IF, AND, OR):
            yield from ((point, side) for side in [*tree.children(point)][-2:])


def _removed(tree: Tree, point: int, kept: int) -> int:
    return (tree.ends[point] - point) - (tree.ends[kept] - kept)
