from random import Random

import pytest

from fireteam.arena import LANGUAGE
from fireteam.search.paper._growing import Grower
from fireteam.trees import Language


def leaf_depths(tree, index=0, depth=1):
    children = list(tree.children(index))
    if not children:
        return {(tree.nodes[index].type, depth)}
    return set().union(*(leaf_depths(tree, child, depth + 1) for child in children))


@pytest.mark.parametrize("trees", [500, pytest.param(10_000, marks=pytest.mark.slow)])
def test_full_trees_of_depth_ten_are_valid(trees):
    """Positions have leaves only. A `Tree` checks its types as it is made."""
    grower, random = Grower(LANGUAGE, 2, 10), Random(0)
    depths = {grower.tree(random, 10, full=True).depth for _ in range(trees)}
    assert depths == {2, 10}  # A tree of depth 2 is a `move_to`.


def test_full_branches_end_early_only_at_a_position():
    grower, random = Grower(LANGUAGE, 2, 10), Random(0)
    for _ in range(200):
        leaves = leaf_depths(grower.tree(random, 6, full=True))
        assert all(depth == 6 or kind == "position" for kind, depth in leaves)


def test_ramping_gives_every_depth_and_every_node():
    grower, random = Grower(LANGUAGE, 2, 10), Random(0)
    trees = [grower.ramped_tree(random) for _ in range(500)]
    assert {tree.depth for tree in trees} == set(range(2, 11))
    assert {node for tree in trees for node in tree.nodes} == set(LANGUAGE.nodes)


def test_a_language_whose_conditions_are_all_comparisons():
    language = Language("tag", actions=["left", "right"], numbers=["bearing"])
    grower, random = Grower(language, 2, 4), Random(0)
    assert {grower.ramped_tree(random).depth for _ in range(100)} == {3, 4}
