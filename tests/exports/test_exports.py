import json
import math
import shutil
import sys
from random import Random

import pytest
from gdtoolkit.parser import parser as godot_4

from fireteam import InputError, export
from fireteam.arena import LANGUAGE
from fireteam.evolution._growing import Grower
from fireteam.exports._code import nodes_of
from fireteam.exports._exporting import TARGETS
from fireteam.trees import Language, Team, decide
from fireteam.trees._nodes import NUMBER, Operation
from fireteam.trees._tree import MAX_DEPTH
from tests.exports import runtimes
from tests.exports.runtimes import BehaviorTreeCpp, PyTrees
from tests.teams import SQUAD, team_of

LARGEST = sys.float_info.max
NUMBERS = [0, 1, -1, 2, 3, -7, 0.1, 0.1 + 0.2, 1e-9, 100, 1e300, 5e-324, LARGEST, -LARGEST]
# Its words mean something in one target or another.
AWKWARD = Language(
    "int",
    actions=["root", "new", "sleep", "finite", "go(name, name)", "decide(signal)"],
    choices={"name": ["delete", "go_go"], "signal": ["var", "self"]},
    conditions=["true", "linux", "func", "s"],
    numbers=["false", "int", "int_", "errno", "e5", "sensors", "pow", "true_x"],
    constants=NUMBERS,
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


IN_BTCPP = runtimes.ticking(BehaviorTreeCpp)
RUNTIMES = [
    pytest.param(runtimes.in_c, marks=needs("gcc")),
    pytest.param(runtimes.in_cpp, marks=needs("g++")),
    pytest.param(runtimes.in_godot, marks=needs("godot3-server")),
    runtimes.ticking(PyTrees),
    IN_BTCPP,
]


def states_for(language, runtime, number):
    # A script of BehaviorTree.CPP reads the blackboard as it is, so its host keeps numbers finite.
    numbers = NUMBERS + ([] if runtime is IN_BTCPP else [math.inf, -math.inf, math.nan])
    random = Random(1)

    def reading(sensor):
        if sensor.type != NUMBER:
            return random.random() < 0.5
        return random.choice(numbers) if random.random() < 0.7 else random.uniform(-20, 600)

    sensors = nodes_of(language, Operation.SENSE)
    return [{sensor.name: reading(sensor) for sensor in sensors} for _ in range(number)]


def assert_agrees(runtime, team, states, folder):
    expected = [decide(tree, state) for state in states for tree in team.trees]
    assert runtime(team, states, folder) == expected


def random_team(language, size):
    grower, random, trees = Grower(language, 3, 6), Random(0), []
    while len(trees) < size:
        tree = grower.ramped_tree(random)
        trees += [tree] * (tree.nodes[0].operation is Operation.IF)
    return Team(language, tuple(trees))


@pytest.mark.parametrize("language", [LANGUAGE, AWKWARD], ids=["arena", "awkward"])
@pytest.mark.parametrize("runtime", RUNTIMES)
def test_random_trees_decide_alike(runtime, language, tmp_path):
    assert_agrees(runtime, random_team(language, 150), states_for(language, runtime, 100), tmp_path)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_each_operation_and_constant_is_exact_at_the_extremes(runtime, tmp_path):
    tests = [f"int {symbol} errno {sign} e5" for symbol in [*"+-*/%", "**"] for sign in "<>"]
    tests += [f"(int {symbol} errno) / 4 < e5 / 2" for symbol in [*"+-*/", "**"]]
    tests += [f"e5 {sign} {number!r}" for number in NUMBERS for sign in "<>"]
    tests += ["(10 - int) + 2 > 7"]
    text = "".join(
        f"def agent_{n}(): return new if {test} else sleep\n" for n, test in enumerate(tests, 1)
    )
    states = states_for(AWKWARD, runtime, 400)
    assert_agrees(runtime, Team.parse(text, AWKWARD), states, tmp_path)


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize(
    "team",
    [
        team_of("wait"),
        team_of("".join(f"flee if health < {n} else " for n in range(MAX_DEPTH - 2)) + "wait"),
        team_of("flee if " + " + ".join(["health"] * (MAX_DEPTH - 2)) + " > 99 else wait"),
    ],
    ids=["smallest", "deepest", "longest sum"],
)
def test_trees_at_the_limits(runtime, team, tmp_path):
    assert_agrees(runtime, team, states_for(LANGUAGE, runtime, 20), tmp_path)


@pytest.mark.parametrize("status", ["RUNNING", "FAILURE", "SUCCESS"])
@pytest.mark.parametrize("kind", [BehaviorTreeCpp, PyTrees])
def test_one_action_runs_in_a_tick_and_a_changed_test_is_seen_at_once(kind, status, tmp_path):
    runtime = kind(team_of("attack_target if can_see_enemy else explore"), tmp_path, status)
    for seen in (False, False, True, False):
        runtime.tick({"can_see_enemy": seen})
    assert runtime.log == [("explore",), ("explore",), ("attack_target",), ("explore",)]


def test_gdscript_has_the_syntax_of_godot_4():
    assert godot_4.parse(export(random_team(AWKWARD, 20), "gdscript")).children


@needs("gcc")
def test_a_language_with_no_choices_or_numbers_in_c(tmp_path):
    language = Language("door", actions=["open", "shut"], conditions=["knock"])
    team = Team.parse("def every_agent(): return open if knock else shut", language)
    program = "int main(void) { door_sensors s = {false}; return door_decide(1, s) - 1; }\n"
    (tmp_path / "main.c").write_text(export(team, "c") + program)
    runtimes.run("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", cwd=tmp_path)
    assert runtimes.run("./a.out", cwd=tmp_path) == ""


@needs("dot")
def test_graphviz_draws_each_decision():
    team = team_of("wait if health < 5 else flee if can_see_enemy else wait")
    drawing = json.loads(runtimes.run("dot", "-Tjson", input=export(team, "dot")))
    labels = [each["label"] for each in drawing["objects"]]
    edges = {(labels[e["tail"]], e["label"], labels[e["head"]]) for e in drawing["edges"]}
    assert labels.count("wait") == 2
    assert edges == {
        ("health < 5?", "yes", "wait"),
        ("health < 5?", "no", "can_see_enemy?"),
        ("can_see_enemy?", "yes", "flee"),
        ("can_see_enemy?", "no", "wait"),
    }


@pytest.mark.parametrize("target", TARGETS)
def test_names_cannot_break_out(target):
    named = Team(LANGUAGE, SQUAD.trees, source='*/ --> """')
    assert export(named, target, name='9 */ "É"\n<x>') == export(SQUAD, target, name="team_9_x")


def test_an_unknown_target_is_refused():
    with pytest.raises(InputError, match="did you mean 'gdscript'"):
        export(SQUAD, "gdscrpt")
