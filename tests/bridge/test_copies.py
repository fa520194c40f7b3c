"""Real processes that speak the protocol, or fail to."""

import json
import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fireteam import InputError
from fireteam.bridge import ExternalGame, GameError
from fireteam.bridge._copy import Program
from fireteam.bridge._evaluator import running_copies
from fireteam.bridge._process import split_output
from fireteam.runs._progress import Observer
from fireteam.search._trials import AGENT, OpponentProbe, Probe, Results, Traced, Trial
from tests.bridge import guard as rules
from tests.bridge.games import HIDER, LANGUAGE, RIGHT, logged, survivors, wait_for


def program_of(folder, **more):
    return Program(folder, ExternalGame.load(folder).command, LANGUAGE, 1, 60, 30, **more)


def played(folder, *trials, copies=1, **more):
    with running_copies(program_of(folder, **more), copies, Observer()) as evaluator:
        return evaluator.play(trials)


def test_a_trace_and_readings_come_from_the_side_that_was_asked_for(guard):
    kinds = [Trial, Traced, Probe, OpponentProbe]
    trials = [kind(RIGHT, [3, 4]) for kind in kinds]
    plain, traced, ours, theirs = played(guard("features"), *trials, opponent=HIDER)
    assert (plain.traces, plain.readings, traced.readings) == ((), [], ())
    assert [len(trace) for trace in traced.traces] == [rules.ROUNDS] * 2
    for agent, branch, readings, *_ in traced.traces[0]:
        assert (agent, branch) == (0, 1 if readings["armed"] and readings["health"] > 10 else 2)
    assert ours.readings == [{**each.readings, AGENT: 0} for t in traced.traces for each in t]
    # The opponent plays the next seed.
    assert theirs.readings[: rules.ROUNDS] == ours.readings[rules.ROUNDS :]


def test_a_runtime_that_cannot_trace_gives_empty_traces(guard):
    assert played(guard(), Traced(RIGHT, [3, 4]))[0].traces == [[], []]


@pytest.mark.parametrize(
    ("trace", "cause"),
    [
        ([{"agent": 1, "branch": 0}] * 49, "49 decisions, where at most 48"),
        ([{"agent": 0, "branch": 0}], "trace.0.agent: input should be greater"),
        ([{"agent": 1, "branch": 1}], "the branch 1 of the agent 1"),
        ([{"agent": 1, "branch": 0, "opponent": True}], "in a game that has none"),
        ([{"agent": 1, "branch": 0, "readings": {"ammo": 1}}], "'ammo', which is no sensor"),
    ],
)
def test_a_faulty_trace_is_refused(guard, trace, cause):
    result = json.dumps({"type": "result", "id": 1, "score": 1, "trace": trace})
    with pytest.raises(GameError, match=cause):
        played(guard(f"say={result}", "seed=0"), Probe(HIDER, [0]))


def test_a_trials_opponent_takes_the_place_of_the_files(guard):
    trials = Trial(RIGHT, [3]), Trial(RIGHT, [3], RIGHT)
    usual, own = played(guard("features"), *trials, opponent=HIDER)
    assert (usual.scores[0], own.scores[0]) == (1 - rules.play(HIDER, 4), 0)


def test_a_game_in_another_process_coevolves_if_its_runtime_takes_an_opponent(guard, tmp_path):
    HIDER.save(tmp_path / "hider.team")
    settings = {"opponent": "../hider.team", "search": {"coevolve": True, "generations": 3}}
    assert ExternalGame.load(guard("features", **settings)).evolve(threads=1).validation.mean > 0
    with pytest.raises(InputError, match="lacks the feature 'opponent'"):
        ExternalGame.load(guard(**settings)).evolve(threads=1)


def test_a_runtime_without_memory_is_refused_for_a_language_that_has_it(guard):
    game = ExternalGame.load(guard("features"), language={"memory": True})
    with pytest.raises(InputError, match="lacks the feature 'memory'"):
        game.evolve(threads=1)


def test_the_notes_of_joined_results_are_summed():
    parts = [Results(np.zeros(1), notes=notes) for notes in ({"A.": 1}, {}, {"A.": 2, "B.": 1})]
    assert Results.joined(parts).notes == {"A.": 3, "B.": 1}


def test_any_number_of_copies_gives_the_games_own_scores_whatever_it_prints(guard):
    folder = guard("chatter", "sleep=0.005")
    expected = tuple(rules.play(HIDER, seed) for seed in range(20))
    assert ExternalGame.load(folder).evaluate(HIDER, threads=1).values == expected
    # Each command starts one more process, to check for leaks.
    assert len(logged(folder, "pids")) == 2
    assert ExternalGame.load(folder).evaluate(HIDER, threads=3).values == expected
    assert len(logged(folder, "pids")) == 2 + 4
    assert ExternalGame.load(folder).evaluate(RIGHT, threads=1).measures == {"perfect": 1}


@given(st.lists(st.integers(0, 70)))
def test_messages_are_found_however_the_output_is_cut(cuts):
    output = b'Gamefire @fireteam {"a": "@fireteam {"}\r\nhi @fireteam x\n@fireteam {}\n@fi'
    ends = [0, *sorted(cuts), len(output)]
    parts = [*split_output(output[ends[n] : ends[n + 1]] for n in range(len(ends) - 1))]
    assert [text for is_message, text in parts if is_message] == [b'{"a": "@fireteam {"}\r', b"{}"]
    assert b"".join(text for marked, text in parts if not marked) == b"Gamefire hi @fireteam x\n@fi"


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_game_that_fails_once_is_started_again(guard, fault, caplog):
    folder = guard(fault, "seed=5", "once", time_limit=1)
    scores = ExternalGame.load(folder).evaluate(HIDER, threads=1)
    assert scores.values == tuple(rules.play(HIDER, seed) for seed in range(20))
    assert logged(folder, "plays")[4:8] == [f"{seed} False" for seed in (4, 5, 5, 6)]
    assert "With the seed 5" in caplog.text
    assert not survivors(folder)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("crash", "was ended by SIGKILL"),
        ('say={"type": "result", "id": 1, "score": nan}', "not JSON"),
        ('say={"type": "result", "id": 1, "score": NaN}', "score: input should be a finite"),
        ('say={"type": "result", "id": 1, "score": 1e200}', "within ±1e"),
        ('say={"type": "result", "id": 1}', "score: field required"),
        ('say={"type": "result", "id": 9, "score": 1}', "the id 9"),
        ('say={"type": "result", "id": 1, "score": 1, "branches": [[1, 2]]}', r"\[2\] branches"),
        ('say={"type": "result", "id": 1, "score": 1, "measures": {"nodes": 1}}', "'nodes'"),
    ],
)
def test_a_second_failure_names_the_team_the_seed_and_the_last_output(guard, fault, cause):
    folder = guard(fault, "seed=0")
    with pytest.raises(GameError, match=cause) as caught:
        ExternalGame.load(folder).evaluate(HIDER, threads=1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.team, error.seed) == (HIDER, 0)
    assert f"with the seed 0 and this team:\n\n{HIDER}" in str(error)
    assert "Its last output was:\n    the bridge is on fire" in str(error)
    assert logged(folder, "plays") == ["0 False"] * 2


@pytest.mark.parametrize(
    ("hello", "message"),
    [
        (
            {"actions": ["hide", "fight(number)"], "numbers": ["health", "ammo"]},
            "only the game has the action 'fight(number)', the number 'ammo'; "
            "only the file has the action 'fight'",
        ),
        ({"choices": {"place": ["home"]}}, "only the game has the 'place' choice 'home'"),
        ({"team_size": 3}, "the game has 3 agents, and the file 1"),
        ({"protocol": 2, "actions": 0}, "speaks protocol 2"),
    ],
)
def test_a_difference_is_named_at_the_handshake(guard, hello, message):
    folder = guard(f"hello={json.dumps(hello)}")
    with pytest.raises(InputError) as caught:
        ExternalGame.load(folder).evolve(out=folder / "run")
    assert message in str(caught.value)
    assert not logged(folder, "plays") + survivors(folder)
    assert not (folder / "run").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("./game", "'./game' is not there; build it"),
        ("./guard.py", "is not executable"),
        ("guard.py", "write ./guard.py"),
        ("sh -c 'echo no display >&2; exit 3'", "(?s)exited with status 3.*no display"),
        ("sh -c 'printf loading; cat'", "(?s)start_limit of 1 s.*loading"),
    ],
)
def test_a_game_that_does_not_start_is_explained(guard, command, message):
    with pytest.raises(InputError, match=message):
        ExternalGame.load(guard(command=command, start_limit=1)).evaluate(HIDER)


def test_a_seed_scored_in_two_ways_gets_one_warning_and_the_search_works(guard, caplog):
    ExternalGame.load(guard()).evolve(threads=1)
    assert not caplog.records
    run = ExternalGame.load(guard("unseeded", search={"budget": 2000})).evolve(threads=1)
    (record,) = caplog.records
    assert record.message.startswith("The game is not repeatable: one team scored both")
    assert run.validation.mean > ExternalGame.load(guard()).evaluate(HIDER).mean + 0.1


def test_an_error_that_the_game_reports_gets_no_second_try(guard):
    folder = guard('say={"type": "error", "message": "no docks"}', "seed=3", "once")
    with pytest.raises(GameError, match="reported an error: no docks, with the seed 3"):
        played(folder, Trial(HIDER, range(5)))


def test_a_game_that_never_ends_in_a_fresh_process_gets_no_second_try(guard):
    folder = guard("hang", "seed=-1", time_limit=0.3)
    with pytest.raises(GameError, match="no answer within its time_limit"):
        ExternalGame.load(folder).evaluate(HIDER, threads=1)
    assert logged(folder, "plays") == ["0 False"]


@pytest.mark.parametrize(("leaks_from", "copies"), [(1, 1), (1, 2), (5, 1)])
def test_a_game_that_leaks_state_gets_fresh_processes_and_true_scores(guard, leaks_from, copies):
    (results,) = played(guard(f"leaks_from={leaks_from}"), Trial(HIDER, range(8)), copies=copies)
    assert [*results.scores] == [rules.play(HIDER, seed) for seed in range(8)]
    ((note, times),) = results.notes.items()
    assert ("each game now gets a fresh process" in note, times) == (True, 1)


def test_a_leak_that_shows_late_is_found_and_said_to_be_late(guard):
    folder = guard("leaks_from=20")
    with running_copies(program_of(folder), 1, Observer()) as evaluator:
        early, late = (evaluator.play([Trial(HIDER, range(games))])[0] for games in (10, 40))
    assert [*late.scores] == [rules.play(HIDER, seed) for seed in range(40)]
    assert (early.notes, "may be wrong" in str(late.notes)) == ({}, True)


@pytest.mark.parametrize("habit", ["sleep=0", "unseeded", "odd=1", "odd=25", "odd=26"])
def test_a_game_that_only_fails_to_repeat_is_no_leak_and_checks_cost_little(guard, habit):
    folder = guard(habit)
    with running_copies(program_of(folder), 1, Observer()) as evaluator:
        batches = [evaluator.play([Trial(HIDER, range(25))])[0] for _ in range(40)]
    assert not any("fresh" in note for results in batches for note in results.notes)
    assert len(logged(folder, "plays")) <= 1000 + (8 if "odd" in habit else 6)


@pytest.mark.parametrize(
    ("habits", "games"),
    [(["grows=150000000", "sleep=0.5"], 4), pytest.param(["slows"], 65, marks=pytest.mark.slow)],
)
def test_a_copy_that_grows_large_or_slow_is_started_again(guard, habits, games):
    (results,) = played(guard(*habits), Trial(HIDER, range(games)))
    assert [*results.notes] == ["A copy of the game grew slow or large, and was started again."]


def test_what_a_game_started_ends_with_it(guard):
    folder = guard("children")
    ExternalGame.load(folder).evaluate(HIDER, threads=1)
    assert len(logged(folder, "pids")) == 2 * 3
    assert not survivors(folder)


@pytest.mark.parametrize(
    "stop", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.slow)]
)
def test_no_hung_copy_or_grandchild_outlives_a_killed_command(guard, stop):
    folder = guard("children", "hang", "seed=-1")
    with subprocess.Popen(
        [sys.executable, "-m", "fireteam", "evolve", folder, "--threads", "2"],
        cwd=folder,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            wait_for(lambda: len(logged(folder, "hung")) == 2)
            assert len(survivors(folder)) == 6
        finally:
            os.killpg(command.pid, stop)
    wait_for(lambda: not survivors(folder), 10)
    assert len(logged(folder, "pids")) == 6
