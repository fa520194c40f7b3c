"""The decisions of a game that a Python function plays."""

from collections import Counter

import pytest

from fireteam.own_game._evaluator import open_evaluator
from fireteam.search._trials import TRACE_LIMIT, Probe, Traced, TracedDecision, Trial
from fireteam.trees import Team, decide
from tests.own_game.guard import LANGUAGE

TEAM = Team.parse(
    "def all(): return hide if health < 1 else fight if health < 2 or armed else hide", LANGUAGE
)


def by_decide(team, turns):
    return [
        decide(tree, {"health": turn, "time": turn / 2} | ({"armed": False} if turn > 1 else {}))
        for turn in range(turns)
        for tree in team.trees
    ].count(("fight",))


def by_compile(team, turns):
    act = team.compile()
    return [
        act(agent, {"health": turn, "time": turn / 2} | ({"armed": False} if turn > 1 else {}))
        for turn in range(turns)
        for agent in (1, 2, 3)
    ].count(("fight",))


def in_a_batch(teams, seeds):
    return [*map(by_decide, teams, seeds)]


@pytest.mark.parametrize(
    ("play", "processes"), [(by_decide, 1), (by_compile, 1), (in_a_batch, 1), (by_decide, 2)]
)
def test_a_trace_has_every_decision_in_order_and_changes_no_score(play, processes):
    with open_evaluator(play, 3, processes, batched=play is in_a_batch) as evaluator:
        traced, plain = evaluator.play([Traced(TEAM, [3, 0]), Trial(TEAM, [3, 0])])
    readings = [{"health": 0}, {"health": 1}, {"health": 2, "armed": 0}]
    whole = [
        TracedDecision(agent, turn, readings[turn], turn / 2)
        for turn in range(3)
        for agent in range(3)
    ]
    assert traced.traces == [whole, []]
    assert [*traced.scores] == [*plain.scores] == [3, 0]
    assert not plain.traces


def test_a_long_game_gives_an_even_sample_of_every_agent():
    with open_evaluator(by_decide, 3, 1) as evaluator:
        (trace,) = evaluator.play([Traced(TEAM, [9000])])[0].traces
    times = [decision.time for decision in trace]
    assert TRACE_LIMIT / 3 < len(trace) <= TRACE_LIMIT
    assert times == sorted(times)
    assert times[len(times) // 2] == pytest.approx(2250, rel=0.15)
    assert min(Counter(decision.agent for decision in trace)[n] for n in range(3)) > len(trace) / 4


def test_a_probe_takes_the_sample_on_which_stored_results_depend():
    with open_evaluator(by_decide, 3, 1) as evaluator:
        (results,) = evaluator.play([Probe(TEAM, [30])])
    assert [reading["health"] for reading in results.readings] == [*range(0, 25, 2), 27] * 3
