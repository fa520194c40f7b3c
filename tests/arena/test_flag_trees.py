"""Staged situations for the words of capture the flag."""

import sys

import pytest

from fireteam import MatchScenario
from fireteam._flags import BLUE, RED, ROLES, STATES
from fireteam.arena._codes import GOALS, SENSORS
from fireteam.arena._flag_game import FlagArena
from fireteam.arena._records import read_column
from fireteam.arena._teams import parse_team
from fireteam.matches._commanders import Fixed, Stock, Trees
from fireteam.matches._matches import play_match
from tests.arena.flag_stage import BLUE_STAND, RED_STAND, FlagStage

MIDDLE, UNKNOWN = 410 + 260j, sys.float_info.max
# Every agent decides at least once in so many updates.
APPRAISAL = 15


def team_of(expression):
    return parse_team(f"def every_agent(): return {expression}")


def staged(expression="wait", **rules):
    stage = FlagStage(**rules)
    for side in (RED, BLUE):
        stage.match.follow(side, team_of(expression))
    return stage


def sensed(stage, agent, *names):
    stage.run(2 * APPRAISAL)
    return [agent.sensors[SENSORS.index(name)] for name in names]


@pytest.mark.parametrize(
    ("carriers", "reds", "blues"),
    [
        ([], "both_home", "both_home"),
        (["red"], "theirs_away", "ours_away"),
        (["red", "blue"], "both_away", "both_away"),
    ],
)
def test_each_side_senses_its_own_state_and_no_other(carriers, reds, blues):
    stage = staged()
    for side in carriers:
        stage.carry(getattr(stage, side)[0], MIDDLE + 100j * (side == "red"))
    assert sensed(stage, stage.red[1], *STATES) == [state == reds for state in STATES]
    assert sensed(stage, stage.blue[1], *STATES) == [state == blues for state in STATES]


def test_only_the_carrier_carries_but_all_its_mates_know_where_the_flag_is():
    stage = staged(view=1)
    stage.carry(stage.red[0], MIDDLE)
    stage.put(stage.red[1], MIDDLE - 200j)
    assert sensed(stage, stage.red[0], "carrying_flag", "distance_their_flag") == [1, 0]
    assert sensed(stage, stage.red[1], "carrying_flag", "distance_their_flag") == [0, 200]


def test_distances_are_straight_and_from_the_agents_own_side():
    stage = staged(walls={"lines": [[(300, 200), (300, 320)]]})
    stage.put(stage.red[0], RED_STAND + 100)
    stage.put(stage.blue[0], BLUE_STAND - 50)
    names = [f"distance_{whose}_{what}" for whose in ("our", "their") for what in ("flag", "base")]
    assert sensed(stage, stage.red[0], *names) == [100, 100, 520, 520]
    assert sensed(stage, stage.blue[0], *names) == [50, 50, 570, 570]


@pytest.mark.parametrize("is_dropped", [False, True])
def test_only_those_who_have_sensed_our_stolen_flag_know_how_far_it_is(is_dropped):
    stage = staged(view=150)
    stage.carry(stage.blue[0], MIDDLE)
    if is_dropped:
        stage.kill(stage.blue[0])
    stage.put(stage.red[0], MIDDLE - 100)
    assert sensed(stage, stage.red[0], "distance_our_flag") == [100]
    assert sensed(stage, stage.red[3], "distance_our_flag") == [UNKNOWN]


@pytest.mark.parametrize("role", ROLES)
def test_a_role_is_played_just_as_under_a_commander(role):
    scenario, endings = MatchScenario(), []
    arena = FlagArena(scenario, scenario.map)
    for commander in (
        Fixed(dict.fromkeys(STATES, tuple(role == it for it in ROLES))),
        Trees(team_of(role)),
    ):
        game = arena.start(0, 0)
        play_match(game, [Stock(4, 0), commander], BLUE, captures=2, time_limit=100)
        endings.append(read_column(game._games["agents"], "position").tolist())
    assert endings[0] == endings[1]


def test_a_tree_changes_its_role_without_waiting_for_orders():
    stage = staged("defend if both_home else attack")
    stage.run(APPRAISAL)
    assert stage.roles() == ["defend"] * 4
    stage.carry(stage.blue[0], MIDDLE)
    stage.run(APPRAISAL)
    assert stage.roles() == ["attack"] * 4


@pytest.mark.parametrize(("action", "events"), [("roam", ["we_capture"]), ("wait", [])])
def test_a_carrier_runs_home_in_any_role_but_obeys_any_other_action(action, events):
    stage = staged(action, moving=True)
    stage.carry(stage.red[0], RED_STAND + 100)
    assert stage.run(150) == events


def test_the_words_for_teamwork_work_here_too():
    stage = staged("signal(help) if carrying_flag else guard_ally if heard_help else wait")
    stage.carry(stage.red[0], MIDDLE)
    stage.run(3 * APPRAISAL)
    choices = [GOALS[agent.choice] for agent in (*stage.red[:2], stage.blue[0])]
    assert choices == ["signal(help)", "guard_ally", "wait"]


def test_a_side_can_pass_from_orders_to_trees_and_back():
    stage = FlagStage()
    stage.match.order(RED, lambda agents: {"attack": agents})
    stage.match.follow(RED, team_of("escort"))
    for _ in range(200):
        stage.run()
        assert "attack" not in stage.roles()
    stage.match.follow(RED, team_of("wait"))
    stage.run(APPRAISAL)
    stage.match.order(RED, lambda agents: {"attack": agents})
    assert stage.roles() == ["roam"] * 4
    stage.run(200)
    assert stage.roles() == ["attack"] * 4
