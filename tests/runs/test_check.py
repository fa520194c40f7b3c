"""`check` names each fault of a game, and a search stops at those that make scores wrong."""

import json
import sys
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import fireteam
from fireteam import InputError
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from fireteam.own_game import OwnGame
from fireteam.runs._agreement import check_agreement, check_traces
from fireteam.search._trials import Results, TracedDecision, answered
from fireteam.trees import Language, Team, decide

LANGUAGE = Language("guard", actions=["fight", "hide"], conditions=["armed"], numbers=["health"])
FILE = f"""
command = [{json.dumps(sys.executable)}, "-S", "game.py"]
validation_games = 10
search = {{ generations = 1 }}
[language]
name = "guard"
actions = ["fight", "hide"]
conditions = ["armed"]
numbers = ["health"]
"""
# A runtime of a user's own. It can give a trace, and it has a place for each of two mistakes.
RUNTIME = """
import json, math, operator, random, sys

def power(base, exponent):
    try:
        return min(math.pow(abs(base), exponent), sys.float_info.max)
    except (OverflowError, ValueError):
        return sys.float_info.max

OPERATORS = {
    "greater": operator.gt, "smaller": operator.lt, "add": operator.add, "subtract": operator.sub,
    "multiply": operator.mul, "divide": lambda a, b: a / b if b else 1, "min": min, "max": max,
    "modulus": lambda a, b: math.fmod(a, b) if b else 1, "power": power,
    "and": lambda a, b: a and b, "or": lambda a, b: a or b, "if": lambda a, b, c: b if a else c,
    "not": operator.not_, "abs": abs,
}
MISTAKE

def run(nodes, sensors, actions):
    word = nodes.pop(0)
    if word in OPERATORS:
        count = {"if": 3, "not": 1, "abs": 1}.get(word, 2)
        return OPERATORS[word](*[run(nodes, sensors, actions) for _ in range(count)])
    if word in ("fight", "hide"):
        actions.append(word)
        return len(actions) - 1
    return sensors.get(word, word)

def say(**message):
    print("@fireteam", json.dumps(message), flush=True)

say(type="hello", protocol=1, actions=["fight", "hide"], conditions=["armed"], numbers=["health"],
    features=["trace"] * TRACES)
for game in map(json.loads, sys.stdin):
    draw, score, trace = random.Random(game["seed"]), 0, []
    for _ in range(10):
        sensors, actions = {"armed": draw.random() < 0.5, "health": draw.random() * 100}, []
        branch = run([*game["team"]["trees"][0]], sensors, actions)
        score += (actions[branch] == "fight") * (sensors["health"] - 40)
        trace.append({"agent": 1, "branch": branch, "readings": sensors})
    extra = {"trace": trace, "decisions": 10} if TRACES and game.get("trace") else {}
    say(type="result", id=game["id"], score=score, **extra)
"""
CALLS = count()
SWAPPED = 'OPERATORS |= {"greater": operator.lt, "smaller": operator.gt}'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch, blank_figures):
    monkeypatch.chdir(tmp_path)


def program(mistake="", traces=False):
    Path("game.py").write_text(RUNTIME.replace("MISTAKE", mistake).replace("TRACES", str(traces)))
    Path("game.toml").write_text(FILE)
    return ExternalGame.load("game.toml")


def game(seed_of=lambda seed: seed, sensors=lambda given: given, heeds=True):
    def play(team, seed):
        draw = Random(seed_of(seed))
        readings = {"armed": draw.random() < 0.5, "health": draw.random()}
        seen = sensors(readings)
        # A sensor that is not set is left out of the trace, and fails only a tree that reads it.
        reads = {node.name for node in team.trees[0].nodes} & (readings.keys() - seen.keys())
        fights = bool(reads) or decide(team.trees[0], seen) == ("fight",)
        return draw.random() + heeds * fights

    return OwnGame(LANGUAGE, play, processes=1)


def test_a_godot_script_that_reads_the_clock_is_named_also_beside_a_fault(monkeypatch):
    monkeypatch.setattr("fireteam.bridge._godot.needs_import", lambda _: False)
    clock = "var now = Time.get_ticks_msec()\n"
    harmless = f"# {clock}print('#', \"randomize()\")\nfunc randomize():\n"
    Path("addons").mkdir()
    for name, text in {
        "project.godot": "",
        "addons/profiler.gd": clock,
        "gun.gd": f"{harmless}{clock * 4}",
        "Map.cs": "// GD.Randomize();\nGD.Randomize();",
    }.items():
        Path(name).write_text(text)
    reads, throws = findings = fireteam.check(program(), threads=1).findings
    assert "in res://gun.gd:4, res://gun.gd:5, res://gun.gd:6 and 1 other line. " in reads
    assert "randomize(), in res://Map.cs:2, which" in throws
    assert program().evolve(threads=1).findings == findings
    unfit = fireteam.check(program(SWAPPED), threads=1)
    assert (unfit.is_fit, unfit.findings) == (False, findings)


def test_a_run_takes_an_error_that_is_listed_in_the_games_file_later():
    program().replace(known_errors=["no sound"]).evolve(threads=1, out="run")
    Path("game.toml").write_text(f'known_errors = ["no path"]{FILE}')
    assert ExternalGame.load("run/scenario.toml").known_errors == ("no sound", "no path")


def test_the_check_counts_its_games_apart_from_a_few_repeats():
    played = count()
    found = fireteam.check(game(seed_of=lambda seed: (next(played), seed)[1]))
    assert 0 <= next(played) - found.games < 10


def test_a_sound_game_has_no_findings_and_gives_its_noise_and_pace():
    found = fireteam.check(game())
    assert (found.is_fit, found.findings) == (True, ())
    assert 0.25 < found.noise < 0.6
    assert found.minutes * found.games_a_minute > 1000
    assert "fit to evolve in" in str(found)


@pytest.mark.parametrize(
    ("flaw", "finding"),
    [
        ({"seed_of": lambda _: 42}, "ignore its seed"),
        ({"heeds": False}, "ignore its team"),
        ({"seed_of": lambda _: 42, "heeds": False}, "Every game has given the same result"),
        ({"seed_of": lambda _: next(CALLS)}, "not repeatable"),
        ({"sensors": lambda given: given | {"health": 0}}, "health has always read 0"),
        ({"sensors": lambda given: {"armed": given["armed"]}}, "health is never set"),
    ],
)
def test_a_flaw_that_leaves_scores_true_is_stated_and_the_search_goes_on(flaw, finding, caplog):
    found = fireteam.check(game(**flaw))
    assert found.is_fit
    assert finding in found.findings[0]
    run = game(**flaw).evolve(search={"generations": 1}, validation_games=10, out="run")
    assert json.loads(Path("run/result.json").read_text())["findings"] == [*run.findings]
    for text in (caplog.text, run.findings[0], Path("run/report.html").read_text("utf-8")):
        assert finding in text


@pytest.mark.parametrize("traces", [False, True])
def test_a_runtime_that_agrees_is_fit(traces):
    found = fireteam.check(program(traces=traces), threads=1)
    assert (found.faults, found.findings) == ((), ())


@pytest.mark.parametrize("traces", [False, True])
def test_a_runtime_with_its_comparisons_swapped_stops_a_search(traces):
    with pytest.raises(InputError, match="does not decide as Python does"):
        program(SWAPPED, traces).evolve(threads=1)


def test_a_measure_of_the_time_taken_does_not_hide_a_wrong_runtime():
    timed = 'import time; dumps = json.dumps; json.dumps = lambda it: dumps(it | {"measures": '
    with pytest.raises(InputError, match="does not decide as Python does"):
        program(f'{SWAPPED}; {timed} {{"seconds": time.time()}}}})').evolve(threads=1)


def test_a_search_asks_a_runtime_only_for_what_it_writes():
    assert program('del OPERATORS["abs"]').evolve(threads=1).findings == ()


@pytest.mark.parametrize(
    "mistake",
    [
        SWAPPED,
        'OPERATORS["greater"] = operator.ge',
        'OPERATORS["min"] = max',
        'OPERATORS["or"] = min',
    ],
)
def test_the_command_names_a_wrong_operator_and_exits_with_1(mistake):
    program(mistake)
    result = CliRunner().invoke(app, ["check", ".", "--json", "--threads", "1"])
    found = json.loads(result.stdout)
    assert (result.exit_code, found["fit"]) == (1, False)
    assert "takes the wrong branch" in found["faults"][0]


def test_a_game_that_never_ends_is_a_fault():
    hanging = program("OPERATORS['if'] = lambda *_: sys.stdin.read()").replace(time_limit=0.3)
    assert "time_limit" in fireteam.check(hanging, threads=1).faults[0]


def test_a_game_that_is_won_by_the_toss_of_a_coin_is_not_taken_for_a_wrong_runtime():
    game, coin = program()._game(), Random(0)

    def play(trials):
        return [Results(np.array([coin.getrandbits(1)], float)) for _ in trials]

    refusals = 0
    for _ in range(300):
        try:
            answered(check_agreement(game), play)
        except InputError:
            refusals += 1
    assert refusals == 0


def test_a_tree_for_all_is_checked_for_more_agents_than_the_file_has():
    team = Team.parse("def every_agent(): return hide if armed else fight", LANGUAGE)
    results = Results(np.zeros(1), traces=[[TracedDecision(2, 1, {"armed": 1}, None)]])
    with pytest.raises(InputError, match="Agent 3 took action number 2"):
        check_traces(team, results, 1)


def test_a_game_may_be_faster_than_one_tick_of_the_coarse_clock_that_windows_has(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    assert fireteam.check(OwnGame(LANGUAGE, lambda team, seed: seed % 3, processes=1)).minutes > 0
