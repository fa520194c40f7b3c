"""The three games whose traces a run keeps, and the pages that are made of them."""

import json
import subprocess
import sys
from itertools import count, groupby
from pathlib import Path
from random import Random

import pytest

import fireteam
from fireteam import InputError, Observer, Scenario
from fireteam.own_game import OwnGame
from fireteam.own_game._evaluator import open_evaluator
from fireteam.runs._playing import playing
from fireteam.runs._replay_traces import Replayed, stored_games
from fireteam.search._trials import Trial
from fireteam.storage._folder import RUN, Folder
from fireteam.trees import Team, decide, mark, place
from tests.cli.conftest import fireteam as command  # noqa: F401
from tests.own_game.guard import LANGUAGE, small_run

TEAM = Team.parse("def every_agent(): return fight if armed else hide", LANGUAGE)
FILE = """play = "game.py:play"
validation_games = 30
team.size = 1
language = {name = "guard", actions = ["fight", "hide"], conditions = ["armed"]}
search = {generations = 1, race = {population = 4}}
"""
CODE = """from pathlib import Path
from fireteam.trees import decide

def play(team, seed):
    Path(__file__).with_suffix(".played").touch()
    return sum(decide(team.trees[0], {"armed": turn % 2}) == ("fight",) for turn in range(4)) + seed
"""


def trace_of(play, seed):
    with open_evaluator(play, 2, 1) as evaluator:
        return evaluator.play([Replayed(TEAM, [seed])])[0].traces[0]


def flickering(team, period):
    for turn in range(20_000):
        for tree in team.trees:
            decide(tree, {"armed": turn % period == 0, "time": turn})
        place(team, 1, (turn, 0), time=turn)
    mark(team, "Over")
    return 0


def changes(trace):
    own = groupby((each for each in trace if each.agent == 1), lambda each: each.branch)
    return [next(run).time for _, run in own]


def test_a_long_game_keeps_every_change_and_a_sample_of_the_rest():
    trace = trace_of(flickering, 100)
    assert changes(trace) == [turn for turn in range(20_000) if turn % 100 < 2]
    assert (trace.changes, trace.marks) == ("all", [("Over", None, 19_999)])
    assert 5000 < len(trace) + len(trace.places) < 10_000
    assert trace.places[len(trace.places) // 2].at[0] == pytest.approx(10_000, rel=0.05)


def test_a_game_of_too_many_changes_keeps_its_start_whole():
    trace = trace_of(flickering, 2)
    assert (trace.changes, changes(trace)) == ("first", [*range(2500)])


def test_an_opponent_is_placed_and_its_decisions_are_left_out():
    def play(team, opponent, _):
        for side in (team, opponent):
            decide(side.trees[0], {"armed": side is team})
            place(side, 1, (2, 3))
        return 0

    with open_evaluator(play, 1, 1, opponent=TEAM) as evaluator:
        (trace,) = evaluator.play([Replayed(TEAM, [0])])[0].traces
    assert [each.branch for each in trace] == [0]
    assert [each.kind for each in trace.places] == ["", "opponent"]


@pytest.mark.parametrize("times", [[None] * 3, [5, 6, 0]])
def test_decisions_are_counted_if_the_game_has_no_time_that_goes_forwards(times):
    def play(team, _):
        return len([decide(team.trees[0], {"armed": 1, "time": time}) for time in times])

    trace = trace_of(play, 0)
    assert ([each.time for each in trace], trace.unit) == ([0, 1, 2], "decision")


@pytest.mark.parametrize("noise", ["none", "always", "hidden from the score", "only at the end"])
def test_a_run_keeps_the_very_games_that_were_scored(noise, tmp_path, blank_figures):
    calls, validated, traced = count(), {}, []

    def play(team, seed):
        is_noisy = seed < 120 if noise == "only at the end" else noise != "none"
        health = Random(next(calls) if is_noisy else seed).random()
        decide(team.trees[0], {"armed": True, "health": health})
        mark(team, str(health))
        traced.append(seed < 120 and type(team.trees[0]).__name__ != "Tree")
        validated[seed] = health
        return seed % 7 if noise == "hidden from the score" else health

    search = {"generations": 1, "race": {"population": 4}}
    game = OwnGame(LANGUAGE, play, processes=1)
    run = game.evolve(search=search, validation_games=120, out=tmp_path / "run")
    games = stored_games(Folder(tmp_path / "run", RUN), run.team)
    scores = sorted(run.validation.values)
    best, typical, worst = (game.figures["score"] for game in games.values())
    assert (best, worst) == (scores[-1], scores[0])
    assert scores[50] <= typical <= scores[70]
    for seed, figures, trace in games.values():
        assert figures["score"] == run.validation.values[seed]
        if noise != "hidden from the score":
            assert trace[0].readings["health"] == float(trace.marks[0].text) == figures["score"]
    assert sum(traced) <= 5 if noise == "none" else sum(traced) >= 120


def test_watch_and_report_play_nothing_until_the_team_is_edited(command):  # noqa: F811
    Path("game.toml").write_text(FILE)
    Path("game.py").write_text(CODE)
    assert command("evolve game.toml --out run --threads 1")[0] == 0
    Path("game.played").unlink()
    assert command("watch run --pick best")[1].startswith("The best game: seed 29: Score")
    code = "import sys, fireteam.own_game, fireteam.reports._reporting as it; it.report('run')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'numba' not in sys.modules"], check=True)
    assert "The worst game: seed 0" in Path("run/report.html").read_text("utf-8")
    assert not Path("game.played").exists()

    Path("run/best.team").write_text("def a(): return hide if armed and not armed else hide")
    assert command("watch run --pick worst")[1].startswith("The worst game: seed 0: Score 0.")
    assert command("watch run --seed 7 --out 7.html")[1].startswith("Seed 7: Score 7.")
    assert command("watch run --seed 7")[1].split() == ["Score", "7"]

    stored = json.loads(Path("run/traces.json").read_text())
    del stored["games"]["best"][2]["places"]
    Path("run/traces.json").write_text(json.dumps(stored))
    assert "traces.json: this is damaged" in command("report run")[2]
    Path("run/traces.json").unlink()
    assert command("report run")[0] == 0
    assert "The worst game" not in Path("run/report.html").read_text("utf-8")


def test_the_folder_of_a_function_is_watched_without_its_code(command):  # noqa: F811
    small_run(out="run")
    assert command("watch run --pick typical")[1].startswith("A typical game: seed ")


def test_the_arena_has_a_best_and_a_worst_game_too():
    team = fireteam.trees.Team.parse("def a(): return attack_target", fireteam.arena.LANGUAGE)
    scenario = Scenario(view=500, max_updates=100)
    with playing(game := scenario._game(), 1, Observer()) as evaluator:
        (results,) = evaluator.play([Trial(game.fitted(team), range(game.validation_games))])
    assert results.scores.argmax() != results.scores.argmin()
    for pick, number in [("best", results.scores.argmax()), ("worst", results.scores.argmin())]:
        assert fireteam.watch(team, scenario, pick=pick).title == f"Game {number}"
    with pytest.raises(InputError, match="should be one of win, loss, draw, best, typical, worst"):
        fireteam.watch(team, scenario, pick="median")
