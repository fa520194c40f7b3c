"""A stored match is replayed from its orders, whatever has become of its commanders."""

from pathlib import Path

import numpy as np
import pytest

from fireteam import InputError, MatchScenario, Observer
from fireteam.adaptation import BayesLearner
from fireteam.arena._flag_game import FlagArena
from fireteam.matches._adapting import play_run
from fireteam.matches._decisions import read_decisions, save_decisions
from fireteam.matches._recording import record_stored_captures

RAIDERS = "def every_agent():\n    return escort if theirs_away else attack\n"
STATES = ("both_home", "theirs_away", "ours_away", "both_away")
TABLE = "".join(f"[{state}]\ndefend = 1.4\nescort = 1\nattack = 2.1\n" for state in STATES)
CAPTURES = 6


@pytest.fixture(autouse=True)
def with_commanders_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raiders.team").write_text(RAIDERS)
    Path("table.toml").write_text(TABLE)


def played(learner, opponent):
    """Play run 2, and return it with its stored orders and a recording of the real play."""
    scenario = MatchScenario(map="yard", learner=learner, opponent=opponent, captures=CAPTURES)

    def play(game):
        return play_run(game, scenario, 1, captures=CAPTURES, keep_decisions=True)

    arena = FlagArena(scenario, scenario.map)
    match, decisions = play(arena.start(scenario.seed, 1))
    save_decisions(Path(), 2, decisions)
    game, (first, last) = arena.start(scenario.seed, 1), match.capture_seconds[3:5]
    game.record(round(max(first, last - 120) * 60), round(last * 60))
    play(game)
    return scenario, match, read_decisions(Path()), game.recorder.finish()


def assert_fifth_capture_is_replayed(scenario, match, decisions, real):
    replayed = record_stored_captures(scenario, match, decisions, 2, 5, Observer()).recording
    for name in ("now", "position", "role", "captures"):
        assert np.array_equal(replayed[name][: len(real)], real[name])


@pytest.mark.parametrize(
    ("learner", "opponent"),
    [
        ("team", "stock"),
        ("random", "table.toml"),
        ("raiders.team-then-bayes", "turtle-then-raiders.team"),
        ("raiders.team", "raiders.team"),
    ],
)
def test_the_replay_is_the_match_that_was_played(learner, opponent, monkeypatch):
    stored = played(learner, opponent)
    Path("table.toml").unlink()
    monkeypatch.setattr(BayesLearner, "_choose", lambda *_: (1, 0, 0, 0))
    assert_fifth_capture_is_replayed(*stored)


@pytest.mark.parametrize(("learner", "opponent"), [("team", "stock"), ("bayes", "table.toml")])
def test_the_splits_that_older_files_lack_are_recovered(learner, opponent):
    scenario, match, decisions, real = played(learner, opponent)
    older = [decision._replace(with_carrier=None) for decision in decisions]
    assert_fifth_capture_is_replayed(scenario, match, older, real)


def test_captures_before_a_changed_order_are_still_replayed():
    scenario, match, decisions, _ = played("rush", "stock")
    changed = [
        each._replace(split={"roam": 4}) if each.seconds > match.capture_seconds[1] - 0.01 else each
        for each in decisions
    ]
    excerpt = record_stored_captures(scenario, match, changed, 2, 1, Observer())
    assert excerpt.recording["captures"][-1].sum() == len(excerpt.match.scorers) == 2
    with pytest.raises(InputError, match="no longer plays out as it did, from capture 3 on"):
        record_stored_captures(scenario, match, changed, 2, 3, Observer())


def test_a_match_under_the_first_rules_is_replayed_by_them():
    # Blasts went through walls then. Wide ones make that matter within a few captures.
    weapons = {"rockets": {"blast_range": 150}}
    scenario = MatchScenario(learner="rush", captures=CAPTURES, weapons=weapons)
    games = [FlagArena(scenario, scenario.map, version).start(0, 1) for version in (1, 2)]
    (then, decisions), (now, _) = (
        play_run(game, scenario, 1, captures=CAPTURES, keep_decisions=True) for game in games
    )
    assert then.capture_seconds != now.capture_seconds
    recording = record_stored_captures(scenario, then, decisions, 2, CAPTURES, Observer()).recording
    assert recording["now"][-1] == round(then.capture_seconds[-1] * 60)
    assert recording["captures"][-1].tolist() == [then.scorers.count(0), then.scorers.count(1)]
