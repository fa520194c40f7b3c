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
from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import SIZE, Situations
from fireteam.trees import Language, Team, decide
from tests.search.test_model import LANGUAGE, sample, trees


def edits_of(situations, team, tries, seed=0):
    return Editor(Parts(situations, Random(seed))).edits([team], [1], tries)


def mutants_of(situations, team, tries):
    return [situations.trees(edit.plan()) for edit in edits_of(situations, team, tries)]


def walk(situations, team, steps, random):
    """Give one edit after another, each with its simplified trees."""
    for _ in range(steps):
        for edit in edits_of(situations, team, 1, random.random()):
            yield edit, (team := situations.trees(edit.plan()))


@given(st.integers(0, 2**32))
@settings(max_examples=15)
def test_an_edit_decides_as_its_simplified_tree_does(seed):
    random = Random(seed)
    rows, situations = sample(random, LANGUAGE.without(["keep"]))
    *_, (edit, (tree,)) = walk(situations, trees("hide"), 25, random)
    planned = Counter(situations.actions[n].node.name for n in edit.decisions)
    assert planned == Counter(decide(tree, row)[0] for row in rows)


@pytest.mark.parametrize("memory", [False, True])
@pytest.mark.parametrize("classes", [(), ("scout", "gunner", "gunner")])
def test_every_edit_is_rated_by_the_decisions_and_the_size_that_it_has_once_built(memory, classes):
    language = Language.from_dict(LANGUAGE.to_dict() | {"memory": memory})
    space = Space(language, 3, SearchSettings(), None, classes)
    situations = Situations(space, {"b": [1e308, *range(5)] * 9, "a": [*range(54)]}, Random(0))
    text = "keep(9) if not (armed and a > 12) or a - 4 * b < 9 else fight if b < 3 else hide"
    team = Team.parse(f"def a(): return {text}", language).trees * space.size
    edits = edits_of(situations, team, 2500)
    assert len(edits) > 500
    for edit in edits:
        roots = edit.plan()
        built = np.choose(situations.turns, [root.values for root in roots])
        assert built.tolist() == edit.decisions.tolist()
        assert edit.words == sum(root.words + 1 for root in set(roots)) - 1


def test_no_edit_is_rated_as_if_a_class_took_an_action_that_it_lacks():
    lacks = {"scout": frozenset(["fight"])}
    space = Space(LANGUAGE, 2, SearchSettings(), None, ("scout", "gunner"), lacks=lacks)
    situations = Situations(space, {}, Random(0))
    decisions = np.array([it.decisions for it in edits_of(situations, trees("hide") * 2, 300)])
    fights = decisions == situations.plan(trees("fight"))[0].values
    assert [fights[:, situations.turns == turn].any() for turn in (0, 1)] == [False, True]


def test_an_edit_that_decides_as_a_known_team_does_must_be_shorter():
    _, situations = sample(Random(0))
    editor, team = Editor(Parts(situations, Random(0))), trees("fight if armed else hide")
    editor.meet([team, trees("fight"), trees("hide if a < 500 else fight")])
    found = [situations.trees(edit.plan()) for edit in editor.edits([team], [1], 600)]
    assert [found.count(it) for it in (team, trees("fight"), trees("hide"))] == [0, 0, 1]


@given(st.integers(0, 2**32), st.sets(st.sampled_from(sorted(ARENA.by_name)), max_size=40))
@settings(max_examples=25)
def test_mutants_keep_to_the_language(seed, left_out):
    try:
        space = Space(ARENA, 3, SearchSettings(exclude=sorted(left_out)), None)
    except InputError:
        space = Space(ARENA, 3, SearchSettings(), None)
    situations = Situations(space, {}, random := Random(seed))
    for _, team in walk(situations, space.smallest(random), 40, random):
        nodes = {node for tree in team for node in tree.nodes}
        assert {node for node in nodes if node.name[0].isalpha()} <= set(space.language.nodes)


def test_numbers_stay_short_however_often_they_change():
    situations, plan = steering()
    comparisons, digits = Comparisons(situations, Random(0)), []
    test = plan("left if a - 0.5 * b > 0.2 else right")[0].arguments[0]
    for _ in range(200):
        test = comparisons.moved(test)
        numbers = [node.operand for node in test.nodes() if not node.name[0].isalpha()]
        digits += [len(f"{abs(number):.15e}".split("e")[0].rstrip("0")) - 1 for number in numbers]
    assert np.quantile(digits, 0.9) <= 2


def test_a_new_test_divides_the_situations_that_reach_it_and_counts_in_whole_numbers():
    readings = {"a": [0] * 200 + [*range(1000, 1056)], "b": [0, 1, 1, 2] * 64, "armed": [1] * 256}
    situations = Situations(Space(LANGUAGE, 1, SearchSettings(), None), readings, Random(0))
    here = situations.piece(LANGUAGE.by_name["a"]).values > 0
    tests = Parts(situations, Random(0)).any_tests(np.tile(here, (300, 1)))
    assert (tests.values[:, here].any(axis=1) & ~tests.values[:, here].all(axis=1)).all()
    written = {tuple(node.name for node in tests.piece(row).nodes()) for row in range(300)}
    assert ("smaller", "b", "1") in written
    assert not any("." in name for names in written for name in names)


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
        return situations.candidate(tuple(t.trees[0] for t in teams)).decisions.tolist()

    test = "go if health < 50 else stay"
    assert decisions(test, test) == decisions("go", "stay") != decisions("stay", "go")


def test_one_edit_can_both_begin_an_action_and_keep_to_it():
    language = Language("post", actions=["guard", "rest"], conditions=["hit"], memory=True)
    situations = Situations(space := Space(language, 1, SearchSettings(), None), {}, Random(0))
    mutants = mutants_of(situations, space.one_action_teams[0], 200)
    found = [{node.name for node in tree.nodes} for (tree,) in mutants]
    assert any(names >= {"hit", "doing(rest)", "doing_for"} for names in found)


def test_edits_bring_in_every_word_for_memory_that_is_not_left_out():
    language = Language("post", actions=["guard", "rest"], numbers=["health"], memory=True)
    for left_out in ([], ["doing", "doing_for"], ["doing_for", "allies_doing"]):
        space = Space(language, 2, SearchSettings(exclude=left_out), None)
        start = Team.parse("def a(): return rest if health < 30 else guard", language)
        mutants = mutants_of(Situations(space, {}, Random(0)), space.trees(start), 300)
        found = {it for team in mutants for tree in team for it in tree.nodes if it.is_memory}
        assert found == {node for node in space.language.nodes if node.is_memory}


def steering():
    """Give the situations of a game whose numbers are `a` and `b`, and a parser of its plans."""
    language = Language("steer", actions=["left", "right", "wait"], numbers=["a", "b"])
    readings = dict(
        zip("ab", np.random.default_rng(0).normal(size=(2, SIZE)).tolist(), strict=True)
    )
    situations = Situations(Space(language, 1, SearchSettings(), None), readings, Random(0))

    def plan(text):
        return situations.plan(Team.parse(f"def x(): return {text}", language).trees)

    return situations, plan


def test_a_test_can_gain_a_term_and_lose_it_again():
    situations, plan = steering()
    comparisons = Comparisons(situations, Random(0))
    for test in ("a > 0.5", "a + 2 * b > 0.5"):
        old = plan(f"left if {test} else right")[0].arguments[0]
        assert {comparisons.moved(old).words for _ in range(50)} == {1, 2}


def test_a_test_of_a_number_costs_no_more_than_a_condition():
    _, situations = sample(Random(0))
    tests = "armed", "not armed", "a > 12", "a - 2 * b > 12"
    teams = [situations.candidate(trees(f"fight if {test} else hide")) for test in tests]
    assert [team.words for team in teams] == [3, 3, 3, 4]


def test_one_edit_can_give_one_agent_a_job():
    situations = Situations(Space(LANGUAGE, 3, SearchSettings(), None), {}, Random(0))
    rule = trees("fight if armed else hide")
    assert trees("hide") + rule * 2 in mutants_of(situations, rule * 3, 3000)


def test_one_edit_can_compare_two_products_of_like_sensors():
    sizes = {"health": 100, "foe_health": 100, "damage": 9, "foe_damage": 9, "gap": 5000}
    language = Language("duel", actions=["fight", "flee"], numbers=[*sizes])
    generator = np.random.default_rng(0)
    readings = {name: generator.uniform(1, size, SIZE).tolist() for name, size in sizes.items()}
    situations = Situations(Space(language, 1, SearchSettings(), None), readings, Random(0))
    comparisons = Comparisons(situations, Random(0))
    found = {tuple(node.name for node in comparisons.between().nodes()) for _ in range(200)}
    assert found & {("greater", "damage", "foe_damage"), ("greater", "foe_damage", "damage")}
    ours, theirs = ("multiply", "health", "damage"), ("multiply", "foe_health", "foe_damage")
    swapped = ("multiply", "damage", "health"), ("multiply", "foe_damage", "foe_health")
    sides = [(ours, theirs), (theirs, ours), swapped, swapped[::-1]]
    assert found & {("greater", *left, *right) for left, right in sides}
    assert not any("gap" in names for names in found)
