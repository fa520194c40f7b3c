import json
import math
import sys
from collections import Counter

import pytest

from fireteam import InputError
from fireteam.arena import LANGUAGE
from fireteam.trees import Language, Team, Tree, decide

TABLE_5 = {
    "action": "if move_to hunt_target attack_target flee dodge_sideways get_health get_shotgun "
    "get_railgun get_rockets explore explore_cautiously wait wait_cautiously",
    "condition": "greater smaller and or not behind_enemy similar_ally_facing can_see_enemy "
    "enemy_can_see_me target_present",
    "environment": "distance_enemy distance_ally health enemy_health shotgun_ammo railgun_ammo "
    "rocket_ammo recent_damage_inflicted",
    "position": "position_behind_enemy position_enemy position_ally",
    "number": "add subtract multiply divide modulus power 1 2 3 5 10 100 200 500 1000",
}


def test_the_arena_has_the_papers_50_nodes_in_its_five_sets():
    expected = [(kind, name) for kind, names in TABLE_5.items() for name in names.split()]
    assert len(expected) == 50
    assert Counter((node.node_set, node.name) for node in LANGUAGE.nodes) == Counter(expected)


def test_a_language_may_have_2000_words_of_all_kinds_together():
    words = {
        kind: [f"{kind}{n}" for n in range(400)] for kind in ("actions", "conditions", "numbers")
    }
    words |= {"choices": {"place": [f"place{n}" for n in range(400)]}, "constants": [*range(400)]}
    assert Language("vast", **words, memory=True).without(["power"]).least_depth["action"] == 1
    with pytest.raises(InputError, match=r"it has 2,001 .* over the limit of 2,000 words"):
        Language.from_dict(words | {"name": "vast", "constants": [*range(401)]})


def test_a_users_own_language():
    language = Language(
        "farm",
        actions=["rest", "carry(crop, place)"],
        choices={"crop": ["corn", "beans"], "place": ["barn"]},
        numbers=["hour"],
    )
    text = "def hand():\n  return rest if hour > 18 else carry(beans, barn)"
    (tree,) = Team.parse(text, language).trees
    assert decide(tree, {"hour": 20}) == ("rest",)
    assert decide(tree, {"hour": 9}) == ("carry", "beans", "barn")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"actions": ["go(place)", "rest"]}, "no leaf of type 'place'"),
        ({"actions": []}, "no leaf of type 'action'"),
        ({"conditions": []}, "no leaf of type 'condition'"),
        ({"actions": ["hungry"]}, "'hungry' is already taken"),
        ({"numbers": ["power"]}, "'power' is already taken"),
        ({"actions": ["Run away"]}, "lower-case Python name"),
        ({"actions": ["pass"]}, "lower-case Python name"),
        ({"actions": ["rest", "go(action)"]}, "not the type 'action'"),
        ({"choices": {"number": ["one"]}}, "built-in type"),
        ({"numbers": ["hour"], "constants": [float("inf")]}, "finite"),
        ({"actions": "rest"}, "should be a list of names"),
    ],
)
def test_a_language_that_cannot_work_is_refused_at_once(parts, message):
    with pytest.raises(InputError, match=message):
        Language("farm", **{"actions": ["rest"], "conditions": ["hungry"]} | parts)


@pytest.mark.parametrize("names", ["", "health", "wait wait", "if wait wait wait", "move_to"])
def test_an_ill_typed_tree_cannot_be_made(names):
    with pytest.raises(InputError):
        Tree(tuple(LANGUAGE.by_name[name] for name in names.split()))


GUARD = Language(
    "guard",
    actions=["rest", "keep_distance(number)", "throw(item, number)"],
    choices={"item": ["stone"]},
    conditions=["near", "seen"],
    numbers=["gap", "reach"],
    constants=[0.5, 120],
    ranges={"gap": (0, math.inf)},
    implications=[("near", "seen")],
)


@pytest.mark.parametrize(
    ("action", "decision"),
    [
        ("keep_distance(120)", ("keep_distance", 120)),
        ("keep_distance(abs(reach - gap) / 2)", ("keep_distance", 3.5)),
        ("throw(stone, min(gap, 7, reach))", ("throw", "stone", 3)),
        ("keep_distance(max(gap, reach) * 1e308)", ("keep_distance", sys.float_info.max)),
        ("rest if max(gap, reach) > 9 else keep_distance(-1)", ("rest",)),
    ],
)
def test_actions_take_numbers_which_may_use_abs_min_and_max(action, decision):
    team = Team.parse(f"def every_agent(): return {action}", GUARD)
    assert decide(team.trees[0], {"gap": 10, "reach": 3}) == decision
    assert Team.parse(str(team), GUARD) == team


def test_the_functions_are_not_among_the_nodes_that_the_papers_search_draws_from():
    assert [node.name for node in GUARD.functions] == ["abs", "min", "max"]
    assert not set(GUARD.functions) & set(GUARD.nodes)
    with pytest.raises(InputError, match="the language 'arena' has no 'abs'"):
        Team.parse("def a(): return wait if abs(health) > 1 else flee", LANGUAGE)


def test_a_languages_own_word_hides_a_function_of_that_name():
    language = Language("old", actions=["max", "rest"], numbers=["min"])
    (tree,) = Team.parse("def a(): return max if abs(min) > 2 else rest", language).trees
    assert decide(tree, {"min": -3}) == ("max",)
    assert [node.name for node in language.functions] == ["abs"]


def test_an_action_may_take_a_number_though_none_is_sensed():
    language = Language("timer", actions=["wait(number)"], conditions=["busy"], constants=[4])
    assert [node.name for node in language.nodes if node.type == "number"] == ["4"]


@pytest.mark.parametrize("language", [GUARD, LANGUAGE, GUARD.without(["stone"]).without(["abs"])])
def test_a_language_comes_back_from_json(language):
    assert (
        Language.from_dict(json.loads(json.dumps(language.to_dict(), allow_nan=False))) == language
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"action": ["go"]}, "no key 'action'; did you mean 'actions'"),
        ({"name": 3}, "'name' should be a name"),
        ({"actions": "rest"}, "'actions' should be a list"),
        ({"numbers": [1]}, "'numbers' should be a list of names"),
        ({"choices": ["stone"]}, "'choices' should be a table"),
        ({"constants": [True]}, "'constants' should be a list of numbers"),
        ({"constants": [10**400]}, "'constants' should be a list of numbers"),
        ({"ranges": {"gap": [0]}}, "'ranges' should be a table of pairs"),
        ({"ranges": {"gap": [0, math.nan]}}, "with its least first"),
        ({"implications": ["near", "seen"]}, "'implications' should be a list of pairs"),
        ({"without": ["powr"]}, "did you mean 'power'"),
    ],
)
def test_data_that_is_no_language_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Language.from_dict(GUARD.to_dict() | change)


@pytest.mark.parametrize(("data", "message"), [([], "a table"), ({"name": "x"}, "needs 'actions'")])
def test_data_that_lacks_a_language_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        Language.from_dict(data)
