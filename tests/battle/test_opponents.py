"""A trial may bring an opponent of its own."""

from fireteam import Scenario
from fireteam.arena import LANGUAGE
from fireteam.battles._game import BattleEvaluator
from fireteam.search._trials import OpponentProbe, Probe, Trial
from fireteam.trees import Team

ROCKETS, EXPLORER = (
    Team.parse(f"def every_agent(): return {action}", LANGUAGE)
    for action in ("get_rockets", "explore")
)


def test_a_trials_opponent_plays_as_a_scenarios_does():
    games = range(6)
    (named,) = BattleEvaluator(Scenario(opponent=EXPLORER), 1).play([Trial(ROCKETS, games)])
    brought, script = BattleEvaluator(Scenario(), 1).play(
        [Trial(ROCKETS, games, EXPLORER), Trial(ROCKETS, games)]
    )
    assert brought.scores.tolist() == named.scores.tolist() != script.scores.tolist()


def test_readings_come_from_the_side_that_asks_and_change_no_game():
    ours, theirs, plain = BattleEvaluator(Scenario(), 1).play(
        [kind(ROCKETS, range(6), EXPLORER) for kind in (Probe, OpponentProbe, Trial)]
    )
    assert max(each["health"] for each in ours.readings) <= Scenario().team.health
    assert max(each["health"] for each in theirs.readings) > Scenario().team.health
    assert ours.scores.tolist() == theirs.scores.tolist() == plain.scores.tolist()
