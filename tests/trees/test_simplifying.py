import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fireteam import InputError, Scenario, evaluate
from fireteam.arena import LANGUAGE
from fireteam.search.paper._growing import Grower
from fireteam.trees import Language, Team, decide
from fireteam.trees._simplifying import simplify, simplify_tree
from fireteam.trees._tree import MAX_DEPTH
from tests.teams import random_trees, team_of
from tests.trees.random_trees import random_tree

LARGEST = sys.float_info.max
# With so few words, random trees often repeat a test, and so meet every rule.
TINY = Language(
    "tiny",
    actions=["left", "right", "back"],
    conditions=["near", "seen"],
    numbers=["count", "level"],
    constants=[-2, 0, 1, 3],
    ranges={"count": (0, 3)},
    implications=[("near", "seen")],
)
TINY_READINGS = [
    {"near": near, "seen": seen, "count": count, "level": level}
    for near, seen in [(0, 0), (0, 1), (1, 1)]
    for count in (0, 0.5, 1, 3)
    for level in (-LARGEST, -2, -0.5, 0, 5e-324, 1, 2, 3, 3.5, LARGEST)
]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("get_shotgun if behind_enemy else get_shotgun", "get_shotgun"),
        ("flee if health < 2 * (3 + 2) else wait", "flee if health < 10 else wait"),
        ("flee if 10 > health * 1 + 0 else wait", "flee if health < 10 else wait"),
        ("flee if 3 < 10 and target_present else wait", "flee if target_present else wait"),
        ("flee if not not not behind_enemy else wait", "wait if behind_enemy else flee"),
        ("flee if health > health or health / health > 1 else wait", "wait"),
        ("flee if health + distance_ally ** 3 + 5 > 3 else wait", "flee"),
        ("flee if distance_ally % 5 > 10 else wait", "wait"),
        (
            "(flee if health > 5 else explore) if health > 10 else wait",
            "flee if health > 10 else wait",
        ),
        ("flee if health > 9 else explore if 9 < health else wait", "flee if health > 9 else wait"),
        ("flee if health > 9 else flee if health > 5 else wait", "flee if health > 5 else wait"),
        ("flee if behind_enemy and target_present else wait", "flee if behind_enemy else wait"),
        (
            "flee if target_present else explore if behind_enemy else wait",
            "flee if target_present else wait",
        ),
        (
            "(flee if health > 9 else wait) if behind_enemy else wait",
            "flee if behind_enemy and health > 9 else wait",
        ),
        (
            "flee if behind_enemy else flee if health > 9 else wait",
            "flee if behind_enemy or health > 9 else wait",
        ),
        # Each of these can go either way.
        ("flee if health > 1000 else wait", "flee if health > 1000 else wait"),
        ("flee if health % health > 0 else wait", "flee if health % health > 0 else wait"),
    ],
)
def test_each_rule(before, after):
    assert str(simplify(team_of(before))) == str(team_of(after))


@settings(max_examples=600)
@given(random_trees(TINY, deepest=6))
def test_no_decision_changes(tree):
    simple = simplify_tree(tree, TINY)
    assert len(simple) <= len(tree)
    assert simplify_tree(simple, TINY) == simple
    assert all(decide(simple, given) == decide(tree, given) for given in TINY_READINGS)


@settings(max_examples=200)
@given(random_trees(LANGUAGE, deepest=8), st.integers(0, 2**32))
def test_no_decision_changes_in_the_arenas_language(tree, seed):
    team, random = simplify(Team(LANGUAGE, (tree,))), Random(seed)
    assert Team.parse(str(team), LANGUAGE) == team
    for _ in range(20):
        values = [0, 1, 2, 5, 10, 100, LARGEST, random.uniform(0, 500)]
        readings = {name: random.choice(values) for name, _, _ in LANGUAGE.ranges}
        level = random.randrange(4)
        readings |= {"target_present": level > 0, "can_see_enemy": level > 1}
        readings |= {
            name: level > 1 and random.random() < 0.5
            for name in ("behind_enemy", "enemy_can_see_me")
        }
        readings["similar_ally_facing"] = random.random() < 0.5
        assert decide(team.trees[0], readings) == decide(tree, readings)


PACED = Language.from_dict(TINY.to_dict() | {"actions": ["left", "go(number)"]})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("go(2 * 3 + level * 1)", "go(6 + level)"),
        ("go(abs(count) + abs(abs(level)))", "go(count + abs(level))"),
        ("go(min(count, 5) + max(level, level))", "go(count + level)"),
        ("go(max(count, 5))", "go(5)"),
        (
            "go(max(count, level)) if level > count else left",
            "go(level) if level > count else left",
        ),
        ("go(1) if abs(level) < 0 else left", "left"),
        ("go(1 + 1) if near else go(2)", "go(2)"),
        ("go(min(count, 2))", "go(min(count, 2))"),
    ],
)
def test_each_rule_for_functions_and_the_numbers_of_actions(before, after):
    before, after = (Team.parse(f"def a(): return {text}", PACED) for text in (before, after))
    assert str(simplify(before)) == str(after)


def test_no_decision_changes_with_functions_and_actions_that_take_numbers():
    random = Random(0)
    for _ in range(300):
        tree = random_tree(PACED, random)
        simple = simplify_tree(tree, PACED)
        assert len(simple) <= len(tree)
        assert Team.parse(str(Team(PACED, (simple,))), PACED).trees == (simple,)
        assert all(decide(simple, given) == decide(tree, given) for given in TINY_READINGS)


def test_the_engine_keeps_the_languages_promises():
    random, grower, scenario = Random(0), Grower(LANGUAGE, 5, 8), Scenario(view=350)
    for _ in range(30):
        team = Team(LANGUAGE, tuple(grower.ramped_tree(random) for _ in range(5)))
        before, after = (evaluate(each, scenario, games=5) for each in (team, simplify(team)))
        assert (before.wins, before.updates) == (after.wins, after.updates)


def test_agents_that_end_up_alike_share_one_tree():
    text = "def a(): return wait\ndef b(): return wait if health > 1 else wait"
    assert simplify(Team.parse(text, LANGUAGE)) == team_of("wait")


def test_it_adds_no_word_that_is_left_out():
    (tree,) = team_of("(flee if 9 > health else wait) if behind_enemy else wait").trees
    assert simplify_tree(tree, LANGUAGE.without(["and", "smaller"])) == tree


def test_the_deepest_tree_stays_within_the_limit():
    total = " + ".join(["health"] * (MAX_DEPTH - 2))
    team = team_of(f"(flee if behind_enemy else wait) if {total} > 1 else wait")
    assert simplify(team).trees[0].depth == MAX_DEPTH


@pytest.mark.parametrize(
    "promise",
    [
        {"ranges": {"near": (0, 1)}},
        {"ranges": {"count": (1, 0)}},
        {"implications": [("near", "count")]},
    ],
)
def test_a_promise_that_makes_no_sense_is_refused(promise):
    with pytest.raises(InputError, match=next(iter(promise))):
        Language("odd", actions=["go"], conditions=["near"], numbers=["count"], **promise)
