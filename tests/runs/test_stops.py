"""Each way of stopping leaves a finished run."""

import json
from random import Random

import pytest

from fireteam import InputError, Scenario, StopSearch, evaluate
from fireteam.own_game import OwnGame
from fireteam.runs._evolving import evolve
from fireteam.trees import Team
from tests.folders import contents
from tests.own_game.guard import LANGUAGE, play

GAME = OwnGame(LANGUAGE, play, processes=1)
SMALL = {"paper": {"population": 20, "games": 4}, "budget": 10**6}
each_search = pytest.mark.parametrize("method", ["race", "paper"])


def run_of(game=GAME, *, options=None, **search):
    return game.evolve(search=SMALL | search, validation_games=300, **options or {})


@each_search
def test_it_stops_at_a_score_that_fresh_games_confirm(method):
    run = run_of(method=method, stop_at=0.8)
    assert run.stopped_by == "score"
    assert run.validation.mean > 0.8
    assert run.games_played == run.history[-1].games_played < 10_000


@each_search
def test_a_lucky_leader_does_not_stop_it(method):
    coin = OwnGame(LANGUAGE, lambda team, seed: Random(f"{team}{seed}").random() < 0.5, processes=1)
    run = run_of(coin, method=method, stop_at=0.7, budget=1500)
    assert max(row.best_score for row in run.history) >= 0.7
    assert (run.stopped_by, run.games_played <= 1500) == ("limit", True)


@each_search
def test_it_stops_after_generations_without_gain(method):
    flat = OwnGame(LANGUAGE, lambda team, seed: 1, processes=1)
    run = run_of(flat, method=method, patience=3)
    assert (run.stopped_by, len(run.history)) == ("patience", 4)
    assert len(run_of(method=method, patience=3).history) > 4


def test_a_run_that_the_clock_or_the_callback_stopped_is_finished_and_can_go_on(tmp_path):
    def stop(row):
        if row.generation == 2:
            raise StopSearch

    run = run_of(generations=4, options={"out": tmp_path, "on_generation": stop})
    assert (run.stopped_by, len(run.history)) == ("callback", 2)
    assert json.loads((tmp_path / "result.json").read_text())["stopped_by"] == "callback"
    assert Team.load(tmp_path / "best.team", LANGUAGE) == run.team
    resuming = {"out": tmp_path, "resume": True}
    assert run_of(generations=4, options=resuming) == run_of(generations=4)
    timed = run_of(generations=100_000, seconds=0.001, options=resuming)
    assert (timed.stopped_by, len(timed.history) <= 5) == ("time", True)


def test_in_the_arena_the_score_is_a_win_rate_and_a_stopped_run_stays_stopped(tmp_path):
    scenario = Scenario(view=500, search={"stop_at": 0.6})
    run = evolve(scenario, out=tmp_path)
    assert (run.stopped_by, run.games_played < 5000) == ("score", True)
    assert evaluate(run.team, scenario, games=300).win_rate > 0.6
    before = contents(tmp_path)
    evolve(out=tmp_path, resume=True)
    assert contents(tmp_path) == before
    with pytest.raises(InputError, match="stop_at: should be at most 1, not 80"):
        Scenario(search={"stop_at": 80})
