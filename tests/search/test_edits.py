"""How a race varies a team."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fireteam import InputError
from fireteam.arena import LANGUAGE as ARENA
from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import AGENT
from fireteam.search.race._comparisons import Comparisons, roundest
from fireteam.search.race._edits import Editor
from fireteam.search.race._situations import SIZE, Situations, words_in
from fireteam.trees import Language, Team, decide
from tests.search.test_model import LANGUAGE, sample, trees


@given(st.integers(0, 2**32))
@settings(max_examples=15)
def test_a_plan_decides_as_its_simplified_tree_does(seed):
    random = Random(seed)
    rows, situations = sample(random, LANGUAGE.without(["keep"]))
    plan, editor = situations.plan(trees("hide")), Editor(situations, random, [])
    for _ in range(25):
        plan = editor.mutant(plan)
    (tree,) = situations.trees(plan)
    planned = Counter(situations.actions[n].node.name for n in situations.decisions(plan))
    assert planned == Counter(decide(tree, row)[0] for row in rows)


@given(st.integers(0, 2**32), st.sets(st.sampled_from(sorted(ARENA.by_name)), max_size=40))
@settings(max_examples=25)
def test_mutants_keep_to_the_language(seed, left_out):
    try:
        space = Space(ARENA, 3, SearchSettings(exclude=sorted(left_out)), None)
    except InputError:
        space = Space(ARENA, 3, SearchSettings(), None)
    situations = Situations(space, {}, random := Random(seed))
    plan, editor = situations.plan(space.smallest(random)), Editor(situations, random, [])
    for _ in range(40):
        plan = editor.mutant(plan)
        nodes = {node for tree in situations.trees(plan) for node in tree.nodes}
        assert {node for node in nodes if node.name[0].isalpha()} <= set(space.language.nodes)


def test_numbers_stay_short_however_often_they_change():
    _, situations = sample(random := Random(0))
    comparisons, here = Comparisons(situations, random), np.ones(SIZE, bool)
    test = situations.plan(trees("fight if a - 0.5 * b > 20 else hide"))[0].arguments[0]
    digits = []
    for _ in range(200):
        test = comparisons.nudged(test, here, 0.1)
        numbers = [node.operand for node in test.nodes() if not node.name[0].isalpha()]
        digits += [len(f"{abs(number):.15e}".split("e")[0].rstrip("0")) - 1 for number in numbers]
    assert np.quantile(digits, 0.9) <= 2


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-3, 0.1, 0), (87, 130, 100), (0.0361, 0.0378, 0.037), (-9, -7, -8)],
)
def test_thresholds_are_round(low, high, expected):
    assert roundest(low, high) == expected


def test_a_tree_is_judged_only_in_the_situations_of_its_class():
    language = Language("walk", actions=["go", "stay"], numbers=["health"])
    space = Space(language, 3, SearchSettings(), None, ("light", "heavy", "heavy"))
    # The light agent's health is under 10, and that of the other two is 100 or more.
    health = [base + n for n in range(10) for base in (0, 100, 100)]
    situations = Situations(space, {AGENT: [0, 1, 2] * 10, "health": health}, Random(0))

    def decisions(*bodies):
        teams = (Team.parse(f"def a(): return {body}", language) for body in bodies)
        return situations.decisions(situations.plan(tuple(t.trees[0] for t in teams))).tolist()

    test = "go if health < 50 else stay"
    assert decisions(test, test) == decisions("go", "stay") != decisions("stay", "go")


def test_one_edit_can_both_begin_an_action_and_keep_to_it():
    language = Language("post", actions=["guard", "rest"], conditions=["hit"], memory=True)
    situations = Situations(space := Space(language, 1, SearchSettings(), None), {}, Random(0))
    editor, plan = Editor(situations, Random(0), []), situations.plan(space.one_action_teams[0])
    found = [{node.name for node in editor.mutant(plan)[0].nodes()} for _ in range(200)]
    assert any(names >= {"hit", "doing(rest)", "doing_for"} for names in found)


def test_edits_bring_in_every_word_for_memory_that_is_not_left_out():
    language = Language("post", actions=["guard", "rest"], numbers=["health"], memory=True)
    for left_out in ([], ["doing", "doing_for"], ["doing_for", "allies_doing"]):
        space = Space(language, 2, SearchSettings(exclude=left_out), None)
        situations = Situations(space, {}, random := Random(0))
        start = Team.parse("def a(): return rest if health < 30 else guard", language)
        editor, plan = Editor(situations, random, []), situations.plan(space.trees(start))
        roots = [root for _ in range(300) for root in editor.mutant(plan)]
        found = {node for root in roots for node in root.nodes() if node.is_memory}
        assert found == {node for node in space.language.nodes if node.is_memory}


def mutants_of(text, donors=(), count=600):
    """Give the simplified edits of a tree, in a game whose numbers are `a` and `b`."""
    language = Language("steer", actions=["left", "right", "wait"], numbers=["a", "b"])
    readings = dict(
        zip("ab", np.random.default_rng(0).normal(size=(2, SIZE)).tolist(), strict=True)
    )
    situations = Situations(Space(language, 1, SearchSettings(), None), readings, Random(0))

    def plan(text):
        return situations.plan(Team.parse(f"def x(): return {text}", language).trees)

    editor = Editor(situations, Random(0), [*map(plan, donors)])
    return plan, [editor.mutant(plan(text)) for _ in range(count)]


def test_a_new_term_can_go_into_both_tests_of_one_sum():
    _, mutants = mutants_of("left if a < -0.5 else right if a > 0.5 else wait")
    sums = [
        (root.arguments[0].arguments[0], root.arguments[2].arguments[0].arguments[0])
        for (root,) in mutants
        if root.words == 7 and root.arguments[0].words == 2 and root.arguments[2].arguments
    ]
    assert sum(first is second for first, second in sums) >= 10


def test_the_gains_of_two_relatives_can_be_joined():
    rules = "left if a < {} else right if b > {} else wait"
    plan, mutants = mutants_of(rules.format(0.123, 1), [rules.format(1, 0.456)])
    assert plan(rules.format(0.123, 0.456)) in mutants


def test_a_test_of_a_number_costs_no_more_than_a_condition():
    _, situations = sample(Random(0))
    tests = "armed", "not armed", "a > 12", "a - 2 * b > 12"
    plans = [situations.plan(trees(f"fight if {test} else hide")) for test in tests]
    assert [*map(words_in, plans)] == [3, 3, 3, 4]


def test_one_edit_can_turn_a_rule_into_one_agents_job():
    situations = Situations(Space(LANGUAGE, 3, SearchSettings(), None), {}, Random(0))
    editor = Editor(situations, Random(0), [])
    plan = situations.plan(trees("fight if armed else hide") * 3)
    wanted = situations.plan(trees("fight") + trees("hide") * 2)
    assert wanted in [editor.mutant(plan) for _ in range(600)]


def test_one_edit_can_compare_two_products_of_like_sensors():
    sizes = {"health": 100, "foe_health": 100, "damage": 9, "foe_damage": 9, "gap": 5000}
    language = Language("duel", actions=["fight", "flee"], numbers=[*sizes])
    generator = np.random.default_rng(0)
    readings = {name: generator.uniform(1, size, SIZE).tolist() for name, size in sizes.items()}
    situations = Situations(Space(language, 1, SearchSettings(), None), readings, Random(0))
    comparisons = Comparisons(situations, Random(0))
    found = {tuple(node.name for node in comparisons.between().nodes()) for _ in range(200)}
    assert ("greater", "damage", "foe_damage") in found
    ours, theirs = ("multiply", "health", "damage"), ("multiply", "foe_health", "foe_damage")
    assert ("greater", *ours, *theirs) in found
    assert not any("gap" in names for names in found)
