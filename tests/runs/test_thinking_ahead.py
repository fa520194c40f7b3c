"""A race chooses its next games while others play, and evaluators have two batches under way."""

import sys
import time
from functools import partial
from random import Random

import numpy as np
import pytest

from fireteam import Observer, Scenario
from fireteam.bridge import ExternalGame
from fireteam.own_game import OwnGame, PlayError
from fireteam.runs._kinds import scenario_of
from fireteam.runs._playing import playing
from fireteam.search._settings import SearchSettings
from fireteam.search._trials import Ahead, Later, Results, Trial, answered, relayed
from fireteam.search.race._race import RaceSearch
from fireteam.trees import Language, Team
from tests.teams import SQUAD

LANGUAGE = Language("gate", actions=["stay", "go"], conditions=["lit"], numbers=["gap"])
TEAM = Team.parse("def a(): return stay", LANGUAGE)
# The game with the seed 1 ends only once that with the seed 2 has been played.
PROGRAM = """
import json, pathlib, sys, time
words = {"actions": ["stay", "go"], "conditions": ["lit"], "numbers": ["gap"]}
print("@fireteam", json.dumps({"type": "hello", "protocol": 1, **words}), flush=True)
for asked in map(json.loads, sys.stdin):
    pathlib.Path(sys.argv[1], str(asked["seed"])).touch()
    while asked["seed"] == 1 and not pathlib.Path(sys.argv[1], "2").exists():
        time.sleep(0.01)
    print("@fireteam", json.dumps({"type": "result", "id": asked["id"], "score": asked["seed"]}))
    sys.stdout.flush()
"""


def wait_for_two(folder, team, seed):
    (folder / str(seed)).touch()
    while seed == 1 and not (folder / "2").exists():
        time.sleep(0.01)
    return seed


def test_a_race_asks_for_a_batch_before_it_reads_the_last_and_to_the_same_result():
    def results(trials):
        return [
            Results(np.array([Random(f"{team} {seed}").random() for seed in seeds]))
            for team, seeds, _ in trials
        ]

    unread, waiting = [], []

    def later(trials):
        waiting.append(len(unread))
        if not isinstance(trials, Ahead):
            return results(trials)
        unread.append(trials)
        return Later(lambda: results(unread.pop(0)))

    search = RaceSearch(LANGUAGE, 1, None, seed=0, settings=SearchSettings())
    first = answered(search.step(), results)
    second, _ = answered(relayed(search.step(first)), later)
    assert second == answered(search.step(first), results)
    assert (waiting, unread) == ([0, 1, 1, 1, 1], [])


@pytest.mark.parametrize("kind", ["function", "program"])
def test_a_slow_game_does_not_hold_up_the_next_batch(kind, tmp_path):
    (signs := tmp_path / "signs").mkdir()
    (folder := tmp_path / "game").mkdir()
    (folder / "game.py").write_text(PROGRAM)
    command = [sys.executable, "game.py", str(signs)]
    game = (
        OwnGame(LANGUAGE, partial(wait_for_two, signs), 1, time_limit=60)
        if kind == "function"
        else ExternalGame(language=LANGUAGE, command=command, folder=folder, time_limit=60)
    )
    with scenario_of(game)._game().open(2, Observer()) as evaluator:
        waits = [evaluator.start([Trial(TEAM, seeds)]) for seeds in ([1, 0], [2, 3])]
        assert [wait()[0].scores.tolist() for wait in waits] == [[1, 0], [2, 3]]


def test_a_failure_in_the_next_batch_is_raised_only_when_that_is_awaited():
    game = scenario_of(OwnGame(LANGUAGE, lambda team, seed: 6 / seed, 1))._game()
    with game.open(2, Observer()) as evaluator:
        good, bad = (evaluator.start([Trial(TEAM, seeds)]) for seeds in ([1, 2, 3], [0, 6]))
        assert good()[0].scores.tolist() == [6, 3, 2]
        with pytest.raises(PlayError, match="seed 0"):
            bad()


def test_batches_that_overlap_in_the_arena_end_as_they_do_alone():
    game = Scenario(max_updates=300)._game()
    batches = [[Trial(SQUAD, range(first, first + 20))] for first in (0, 20, 40)]
    with playing(game, 1, Observer()) as alone, playing(game, 3, Observer()) as together:
        waits = [*map(together.start, batches)]
        for batch, wait in zip(batches, waits, strict=True):
            assert wait()[0].scores.tolist() == alone.play(batch)[0].scores.tolist()
