"""What the result of `adapt` says, on matches whose true chances are known."""

from collections import Counter
from random import Random

import pytest

from fireteam import Adaptation, Match, MatchScenario
from fireteam._flags import CAPTURES, ROLES, SIGNS, STATES
from fireteam.adaptation import Game, TeamLearner
from fireteam.matches._adaptation import (
    describe_deficits,
    describe_learned_table,
    learned_table,
    turning_point_table,
)
from fireteam.matches._evidence import Evidence

SCENARIO = MatchScenario()
LEARNER = TeamLearner(Game(states=STATES, events=SIGNS, scoring=CAPTURES, roles=ROLES), 4)


def played(name, ours, control, runs=10, seed=0, frozen=None):
    """`ours` and `control` are each the chance of a capture in the first fifth, and after it."""
    random = Random(seed)

    def match(early, late):
        return Match("red", [int(random.random() < p) for p in [early] * 60 + [late] * 240])

    matches = [match(*ours) for _ in range(runs)]
    for each in matches:
        each.learner = LEARNER if name == "team" else None
        each.control = control and match(*control)
        each.frozen = frozen and match(*frozen)
    return Adaptation(SCENARIO.replace(learner=name), tuple(matches))


@pytest.mark.parametrize(
    ("name", "ours", "control", "runs", "start"),
    [
        ("team", (0.3, 0.7), (0.3, 0.3), 10, "team learned: late in a match it took"),
        ("team", (0.7, 0.7), (0.3, 0.3), 10, "team beat random orders, and may have done so from"),
        ("team", (0.3, 0.7), (0.3, 0.7), 10, "team is not shown to beat random orders"),
        ("team", (0.5, 0.2), (0.5, 0.5), 10, "team did worse than random orders"),
        ("team", (0.3, 0.7), None, 10, "With no control, learning is not shown"),
        ("team", (0.3, 0.7), (0.3, 0.3), 1, "One run is too few"),
        ("random", (0.7, 0.7), (0.7, 0.7), 10, "random learns nothing"),
        ("veteran", (0.3, 0.9), (0.3, 0.3), 10, "veteran learns nothing, and beat random orders"),
    ],
)
def test_the_verdict(name, ours, control, runs, start):
    assert played(name, ours, control, runs).verdict.startswith(start)


@pytest.mark.parametrize(
    ("ours", "frozen", "control", "finding"),
    [
        ((0.7, 0.7), (0.4, 0.4), (0.3, 0.3), "learned"),
        ((0.5, 0.8), (0.5, 0.8), (0.3, 0.3), "is not shown to have learned, though it beat random"),
        ((0.6, 0.6), (0.2, 0.2), (0.6, 0.6), "improved on its start, but is not shown to beat"),
        ((0.3, 0.6), (0.8, 0.8), (0.3, 0.3), "did worse than if it had not learned"),
    ],
)
def test_a_learner_is_judged_by_its_frozen_start(ours, frozen, control, finding):
    assert played("team", ours, control, frozen=frozen).verdict.startswith(f"team {finding}")


def test_luck_is_seldom_called_learning():
    same = 0.7, 0.7
    for frozen in (None, same):
        verdicts = [played("team", same, same, 3, seed, frozen).verdict for seed in range(200)]
        assert sum(each.startswith("team learned") for each in verdicts) <= 2


def test_two_runs_give_an_interval_of_possible_shares():
    runs = Match("red", [1] * 9 + [0]), Match("blue", [1, 0] * 5)
    table = Evidence(SCENARIO.replace(captures=10), runs).shares_table()
    assert table[-1] == ["All", "70.0% (0.0% to 100.0%)"]


def test_the_worst_deficit_is_the_worst_of_any_run():
    runs = Match("red", [0] * 46 + [1]), Match("blue", [0, 0, 1])
    assert describe_deficits(Adaptation(SCENARIO, runs)).startswith("At worst it trailed by 46 ")


def test_the_learned_table_has_only_states_that_arose_and_their_visits():
    visits = Counter(both_home=10, ours_away=3), Counter(both_home=20)
    result = Adaptation(SCENARIO, tuple(Match("red", learner=LEARNER, visits=v) for v in visits))
    rows = [(row[0], *row[-2:]) for row in learned_table(result)[1:]]
    assert rows == [("both_home", "2", "15"), ("ours_away", "1", "3")]
    assert describe_learned_table(result).endswith("never arose: theirs_away, both_away.")


@pytest.mark.parametrize("name", ["team", "random"])
def test_the_papers_turning_points_stand_only_beside_its_learner(name):
    table = turning_point_table(played(name, (0.7, 0.7), (0.7, 0.7)))
    assert any("paper" in row[0] for row in table) == (name == "team")
