import itertools
import json
import math
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import behaviortreepy as bt
import pytest
from gdtoolkit.parser import parser as godot_4

from fireteam import InputError, export
from fireteam.arena import LANGUAGE
from fireteam.exports._code import nodes_of
from fireteam.exports._exporting import TARGETS
from fireteam.search.paper._growing import Grower
from fireteam.trees import Language, Team, decide
from fireteam.trees._nodes import NUMBER, Operation, constant
from fireteam.trees._tree import MAX_DEPTH
from tests.exports import runtimes
from tests.exports.runtimes import BehaviorTreeCpp, PyTrees
from tests.teams import SQUAD, team_of
from tests.trees.random_trees import EXTREMES as NUMBERS
from tests.trees.random_trees import random_tree

# Its words mean something in one target or another.
AWKWARD = Language(
    "int",
    actions=[
        "root",
        "new",
        "sleep",
        "finite",
        "go(name, name)",
        "decide(signal)",
        "wait(number)",
        "aim(number, name, number)",
    ],
    choices={"name": ["delete", "go_go"], "signal": ["var", "self"]},
    conditions=["true", "linux", "func", "s", "to_string"],
    numbers=["false", "int", "int_", "errno", "e5", "sensors", "pow", "true_x"],
    constants=NUMBERS,
)
# Its own words hide two of the functions.
HIDING = Language("hiding", actions=["rest", "max(way)"], choices={"way": ["go"]}, numbers=["min"])
DOCS = Path(__file__).parents[2] / "docs/reference/exports.md"


def example(kind):
    return re.search(f"```{kind}\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


GODOT_4 = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("godot"), reason="needs Godot 4")]
IN_BTCPP = runtimes.ticking(BehaviorTreeCpp)
RUNTIMES = [
    pytest.param(runtimes.in_c, marks=needs("gcc")),
    pytest.param(runtimes.in_cpp, marks=needs("g++")),
    pytest.param(runtimes.in_godot, marks=needs("godot3-server")),
    pytest.param(runtimes.in_godot_4, marks=GODOT_4),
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


def decisions(team, states):
    return [decide(tree, state) for state in states for tree in team.trees]


def random_team(language, size):
    grower, random, trees = Grower(language, 3, 6), Random(0), []
    while len(trees) < size:
        tree = grower.ramped_tree(random)
        trees += [tree] * (tree.nodes[0].operation is Operation.IF)
    return Team(language, tuple(trees))


def team_in(language, *actions):
    text = "".join(f"def agent_{n}(): return {action}\n" for n, action in enumerate(actions, 1))
    return Team.parse(text, language)


def at_the_extremes():
    tests = [f"int {symbol} errno {sign} e5" for symbol in [*"+-*/%", "**"] for sign in "<>"]
    tests += [f"(int {symbol} errno) / 4 < e5 / 2" for symbol in [*"+-*/", "**"]]
    tests += [f"e5 {sign} {number!r}" for number in NUMBERS for sign in "<>"]
    tests += ["(10 - int) + 2 > 7"]
    values = ["abs(int)", "min(int, errno)", "max(int, errno)", "int", "max(-1, -2)", "abs(-7)"]
    values += [f"int {symbol} errno" for symbol in "+-*/%"] + [*map(repr, NUMBERS)]
    actions = [f"new if {test} else sleep" for test in tests] + [f"wait({v})" for v in values]
    return team_in(AWKWARD, *actions)


def with_functions(size):
    random = Random(0)
    return Team(AWKWARD, tuple(random_tree(AWKWARD, random, 4) for _ in range(size)))


def with_classes(*classes):
    trees = dict(zip(classes, random_team(AWKWARD, len(classes)).trees, strict=True))
    return Team(AWKWARD, tuple(map(trees.get, classes)), classes=classes)


# Each case is a team, and the number of states to try it in.
CASES = {
    "arena": (random_team(LANGUAGE, 150), 100),
    "awkward": (Team(AWKWARD, random_team(AWKWARD, 90).trees + with_functions(60).trees), 100),
    "extremes": (at_the_extremes(), 400),
    "smallest": (team_of("wait"), 20),
    "deepest": (
        team_of("".join(f"flee if health < {n} else " for n in range(MAX_DEPTH - 2)) + "wait"),
        20,
    ),
    "longest": (
        team_of("flee if " + " + ".join(["health"] * (MAX_DEPTH - 2)) + " > 99 else wait"),
        20,
    ),
    "classes": (with_classes("decide", "func", "func", "create_tree", "classes_team"), 20),
    "hidden": (team_in(HIDING, "max(go) if abs(min) / 2 > 1 else rest"), 20),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("runtime", RUNTIMES)
def test_each_runtime_decides_as_fireteam_does(runtime, case, tmp_path):
    team, number = CASES[case]
    states = states_for(team.language, runtime, number)
    assert runtime(team, states, tmp_path) == decisions(team, states)


@pytest.mark.slow
@needs("dotnet")
def test_csharp_decides_as_fireteam_does_and_refuses_an_unknown_agent(tmp_path):
    """One program holds every case, and the example in the docs, since a build is slow."""
    states = {name: states_for(team.language, None, size) for name, (team, size) in CASES.items()}
    (tmp_path / "Squad.cs").write_text(export(SQUAD, "C#", name="squad"))
    program = example("csharp") + "".join(
        runtimes.csharp_player(team, states[name], tmp_path, name)
        for name, (team, _) in CASES.items()
    )
    program += """
        foreach (int agent in new[] { 0, 151 })
            try { ArenaTeam.Decide(agent, default); }
            catch (System.ArgumentOutOfRangeException) { System.Console.WriteLine("Refused"); }"""
    assert runtimes.run_csharp(program, tmp_path).split() == ["Flank!", "Refused", "Refused"]
    for name, (team, _) in CASES.items():
        assert runtimes.csharp_decisions(team, tmp_path, name) == decisions(team, states[name])


def test_json_holds_each_tree_exactly():
    team = CASES["awkward"][0]
    data = json.loads(export(team, "json"))
    for entries, tree in zip(data["trees"], team.trees, strict=True):
        nodes = [
            AWKWARD.by_name[each] if isinstance(each, str) else constant(each) for each in entries
        ]
        assert tuple(nodes) == tree.nodes
    assert data["format"] == 1
    assert data["actions"][-1] == {"name": "aim", "arguments": ["number", "name", "number"]}
    assert data["conditions"] + data["numbers"] == [
        n.name for n in nodes_of(AWKWARD, Operation.SENSE)
    ]
    assert data["choices"] == AWKWARD.to_dict()["choices"]


PAIR = team_in(Language("pair", actions=["go", "stay"], conditions=["on"]), "go", "stay")


@needs("gcc")
@pytest.mark.parametrize("flags", [[], ["-DNDEBUG"]])
def test_c_stops_at_an_agent_that_has_no_tree(flags, tmp_path):
    program = "int main(int n, char **v) { pair_sensors s = {0}; pair_decide(atoi(v[n - 1]), s); }"
    (tmp_path / "main.c").write_text(export(PAIR, "c") + program)
    runtimes.run("gcc", "-std=c99", "-Wall", "-Werror", *flags, "main.c", cwd=tmp_path)
    for agent in range(4):
        done = subprocess.run(["./a.out", str(agent)], cwd=tmp_path, capture_output=True)
        assert (done.returncode == 0) == (agent in (1, 2))
        assert (b"agents are 1 to 2" in done.stderr) == (agent not in (1, 2) and not flags)


@pytest.mark.parametrize(
    "program",
    [
        pytest.param("godot3-server", marks=needs("godot3-server")),
        pytest.param("godot", marks=GODOT_4),
    ],
)
def test_gdscript_reports_an_agent_that_has_no_tree(program, tmp_path):
    (tmp_path / "pair.gd").write_text(export(PAIR, "gdscript"))
    (tmp_path / "main.gd").write_text(
        "extends SceneTree\nfunc _init():\n\tfor agent in range(4):\n"
        '\t\tprint("size ", preload("pair.gd").decide(agent, {}).size())\n\tquit()\n'
    )
    text = "\n".join(runtimes.run_godot(tmp_path, program))
    assert re.findall(r"size (\d)", text) == ["0", "1", "1", "0"]
    assert set(re.findall(r"There is no agent (\d). Agents are 1 to 2", text)) == {"0", "3"}


def test_py_trees_refuses_an_agent_that_has_no_tree():
    module = {}
    exec(export(PAIR, "py-trees"), module)
    with pytest.raises(KeyError, match="no agent 0; agents are 1 to 2"):
        module["create_tree"](0, {}, print)


@pytest.mark.parametrize("kind", [BehaviorTreeCpp, PyTrees])
def test_the_old_action_stops_before_the_new_one_starts(kind, tmp_path):
    team = team_of(
        "(flee if health < 1 else wait) if health < 2 else explore if health < 3 else hunt_target"
    )
    actions = ["flee", "wait", "explore", "hunt_target"]
    for old, new in itertools.permutations(range(4), 2):
        runtime = kind(team, tmp_path)
        for health in (old, old, new, new):
            runtime.tick({"health": health})
        expected = [f"start {actions[old]}", f"stop {actions[old]}", f"start {actions[new]}"]
        assert runtime.changes == expected


@pytest.mark.parametrize("kind", [BehaviorTreeCpp, PyTrees])
def test_a_running_action_sees_its_number_change_without_starting_again(kind, tmp_path):
    runtime = kind(team_in(AWKWARD, "wait(pow * 2)"), tmp_path)
    for reading in (1, 4):
        runtime.tick({"pow": reading})
    assert (runtime.log, runtime.changes) == ([("wait", 2), ("wait", 8)], ["start wait"])


def test_the_library_opens_the_file_as_the_docs_name_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("squad.xml").write_text(export(team_of("wait"), "btcpp"))
    factory = bt.BehaviorTreeFactory()
    factory.register_simple_action("wait", lambda *_: bt.NodeStatus.SUCCESS)
    tree = factory.create_tree_from_file(re.search('FromFile."(.*?)"', example("cpp"))[1])
    assert tree.tick_exactly_once() == bt.NodeStatus.SUCCESS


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
