"""Traces and opponents in the C and C# runtimes, built by the real compilers."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pytest

from fireteam.engines import _projects
from fireteam.trees import Language, Team
from tests.engines.programs import STRICT, require, run, write_runtime

LANGUAGE = Language("duel", actions=["fight", "hide"], conditions=["armed"], numbers=["health"])
TEAM = Team.parse("def a(): return hide if health < 1 else fight if armed else hide", LANGUAGE)
RIVAL = Team.parse("def a(): return fight", LANGUAGE)
# In each, the seed is the number of turns. A game of 13 turns never asks for its opponent.
C_GAME = """
#include "fireteam.h"

static double play(fireteam_request *request, void *context) {
    const fireteam_team *opponent = request->seed == 13 ? NULL : fireteam_opponent(request);
    int score = context ? 1 : 0;
    for (int turn = 0; turn < (int)request->seed; turn++) {
        double sensors[] = {turn == 2 ? NAN : 1.0, turn == 3 ? (double)INFINITY : turn};
        if (turn) fireteam_set_time(request->team, turn / 2.0);
        fireteam_place(request->team, 2, turn, NAN, NULL);
        if (opponent) fireteam_place(opponent, 1, 0.5, 1, turn ? "ball" : NULL);
        if (turn == 5) fireteam_remove(request->team, 1);
        if (turn == 5) fireteam_remove(request->team, 1);
        if (turn == 1) fireteam_mark(request->team, "a \\"goal\\"");
        if (turn % 1000 > 997) sensors[0] = turn % 2;
        for (int agent = 1; agent <= request->team_size; agent++)
            score += fireteam_decide(request->team, agent, sensors).action == 0;
        if (opponent) score -= fireteam_decide(opponent, 1, sensors).action == 0;
    }
    return score;
}

int main(void) {
    const char *actions[] = {"fight", "hide", NULL};
    const char *conditions[] = {"armed", NULL}, *numbers[] = {"health", NULL};
    fireteam_language language = {actions, NULL, conditions, numbers, 0};
    return fireteam_serve(&language, play, NULL);
}
"""
CSHARP_GAME = """
var bridge = new Fireteam.Bridge(
    new Fireteam.Language(new[] { "fight", "hide" }, null, new[] { "armed" }, new[] { "health" }));
while (bridge.Next())
{
    var opponent = bridge.Seed == 13 ? null : bridge.Opponent;
    int score = 0;
    for (int turn = 0; turn < bridge.Seed; turn++)
    {
        double[] sensors = { turn == 2 ? double.NaN : 1, turn == 3 ? 1 / 0.0 : turn };
        if (turn > 0) bridge.Team.SetTime(turn / 2.0);
        bridge.Team.Place(2, turn, double.NaN);
        opponent?.Place(1, 0.5, 1, turn > 0 ? "ball" : "");
        if (turn == 5) bridge.Team.Remove(1);
        if (turn == 5) bridge.Team.Remove(1);
        if (turn == 1) bridge.Team.Mark("a \\"goal\\"");
        if (turn % 1000 > 997) sensors[0] = turn % 2;
        for (int agent = 1; agent <= bridge.TeamSize; agent++)
            if (bridge.Team.Decide(agent, sensors).Action == "fight") score++;
        if (opponent?.Decide(1, sensors).Action == "fight") score--;
    }
    bridge.Finish(score);
}
"""


@pytest.fixture(scope="module", params=["c", "c++", pytest.param("csharp", marks=pytest.mark.slow)])
def game(request, tmp_path_factory):
    """The command that starts it."""
    require(engine := request.param)
    folder = tmp_path_factory.mktemp("duel")
    write_runtime(engine.strip("+"), folder)
    if engine == "csharp":
        (folder / "Game.cs").write_text(CSHARP_GAME)
        shutil.copy(Path(__file__).parent / "drivers" / "Driver.csproj", folder)
        shutil.copy(Path(_projects.__file__).parent / "csharp/starter/nuget.config", folder)
        flags = ["--disable-build-servers", "-p:DefineConstants=FIRETEAM_BRIDGE"]
        run("dotnet", "build", *flags, "--output", "out", cwd=folder)
        return ["dotnet", folder / "out" / "Driver.dll"]
    (folder / "game.c").write_text(C_GAME)
    compiler = ["gcc", "-std=c99", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    compiler = compiler if engine == "c" else ["g++", "-std=c++11"]
    run(*compiler, *STRICT, "-DFIRETEAM_BRIDGE", "game.c", "-o", "game", "-lm", cwd=folder)
    return [folder / "game"]


def answers(game, *requests):
    """The game's hello, and then its answer to each request."""
    usual = {"type": "play", "id": 1, "team_size": 2, "team": TEAM.to_dict()}
    lines = "".join(f"{json.dumps(usual | request)}\n" for request in requests)
    done = subprocess.run(game, input=lines, capture_output=True, text=True, timeout=120)
    assert not done.stderr
    return [json.loads(line.removeprefix("@fireteam ")) for line in done.stdout.splitlines()]


def test_a_trace_has_each_decision_and_changes_nothing_else(game):
    hello, traced, plain = answers(game, {"seed": 4, "trace": 8}, {"seed": 4})
    turns = [
        {"branch": 0, "readings": {"armed": True, "health": 0}},
        {"branch": 1, "readings": {"armed": True, "health": 1}, "time": 0.5},
        {"branch": 2, "readings": {"armed": False, "health": 2}, "time": 1},
        {"branch": 1, "readings": {"armed": True, "health": sys.float_info.max}, "time": 1.5},
    ]
    assert hello["features"] == ["trace", "opponent", "memory"]
    assert traced.pop("trace") == [{"agent": agent} | turn for turn in turns for agent in (1, 2)]
    assert traced.pop("decisions") == 8
    assert traced == plain


@pytest.mark.parametrize("agents", [2, 3, 4, 5, 7, 8])
def test_a_long_game_gives_an_even_sample_of_every_agent(game, agents):
    request = {"seed": 5000, "team_size": agents}
    _, result, least = answers(game, request | {"trace": 400}, request | {"trace": 1})
    trace = result["trace"]
    times = [decision.get("time", 0) for decision in trace]
    assert (result["decisions"], len(least["trace"])) == (5000 * agents, 1)
    assert 190 <= len(trace) <= 400
    assert times == sorted(times)
    assert times[len(times) // 2] == pytest.approx(1250, rel=0.05)
    shares = Counter(decision["agent"] for decision in trace)
    assert min(shares[agent + 1] for agent in range(agents)) > 0.7 * len(trace) / agents


def test_a_trace_has_the_readings_of_memory_and_each_game_starts_with_none(game):
    request = {"seed": 2, "trace": 4, "team": RIVAL.to_dict() | {"memory": True}}
    _, first, second = answers(game, request, request)
    words = "doing(fight)", "doing(hide)", "doing_for", "allies_doing(fight)", "allies_doing(hide)"
    recalled = [[each["readings"][word] for word in words] for each in first["trace"]]
    assert recalled == [[0, 0, 0, 0, 0], [0, 0, 0, 1, 0], [1, 0, 1, 1, 0], [1, 0, 1, 1, 0]]
    assert first == second


def test_a_replay_has_places_and_marks_and_no_decision_of_the_opponent(game):
    request = {"seed": 2, "trace": 20, "replay": True, "opponent": RIVAL.to_dict()}
    _, result = answers(game, request)
    later = {"order": 2, "time": 0.5}
    assert [(each["order"], each["agent"]) for each in result["trace"]] == [*enumerate([1, 2] * 2)]
    assert result["marks"] == [later | {"text": 'a "goal"'}]
    assert result["places"] == [
        {"order": 0, "number": 2, "kind": "", "at": [0, 0]},
        {"order": 0, "number": 1, "kind": "opponent", "at": [0.5, 1]},
        later | {"number": 2, "kind": "", "at": [1, 0]},
        later | {"number": 1, "kind": "ball", "at": [0.5, 1]},
    ]


def test_a_replay_keeps_every_change_until_they_fill_half_of_it(game):
    request = {"seed": 5000, "replay": True}
    _, whole, cut = answers(game, request | {"trace": 100}, request | {"trace": 24})

    def changes(result):
        own = [each for each in result["trace"] if each["agent"] == 2]
        return [next(run).get("time", 0) * 2 for _, run in groupby(own, itemgetter("branch"))]

    flickers = [turn for start in range(998, 5000, 1000) for turn in (start, start + 1)]
    assert (whole["changes"], changes(whole)) == ("all", [0, 1, 2, 3, *flickers])
    assert 50 < sum(len(whole[key]) for key in ("trace", "places", "marks")) <= 100
    assert [mark.get("left") for mark in whole["marks"]] == [None, 1]
    assert (cut["changes"], changes(cut)) == ("first", [0, 1, 2, 3])
    assert [cut["trace"][-1][key] for key in ("agent", "time")] == [1, 998 / 2]


def test_an_opponent_plays_and_its_decisions_are_marked(game):
    request = {"seed": 2, "trace": 9}
    _, duel, alone = answers(game, request | {"opponent": RIVAL.to_dict()}, request)
    assert (duel["score"], alone["score"], duel["branches"]) == (0, 2, alone["branches"])
    assert [decision.get("opponent", False) for decision in duel["trace"]] == [0, 0, 1] * 2


@pytest.mark.parametrize(
    ("seed", "tree", "message"),
    [(13, "fight", "never asked for it"), (1, "dance", "opponent: tree 1: the game has no action")],
)
def test_an_opponent_that_is_ignored_or_faulty_is_an_error(game, seed, tree, message):
    _, error = answers(
        game, {"seed": seed, "trace": 5, "opponent": {"format": 1, "trees": [[tree]]}}
    )
    assert message in error["message"]
