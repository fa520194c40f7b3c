"""The rules of a short match, its compiled commanders, and its evaluator."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from fireteam import FlagScenario, MatchScenario, evaluate, load_team
from fireteam._flags import BLUE, RED, Change
from fireteam.arena._flag_game import FlagArena
from fireteam.battles._flag_game import FlagBattle, FlagEvaluator
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Trees
from fireteam.matches._matches import play_match
from fireteam.search._trials import OpponentProbe, Probe, Trial
from tests.flag_battle.teams import FETCHERS, GUARDS, IDLERS, RAIDERS, RUSHERS

EXAMPLES = Path(__file__).parents[2] / "examples"
# Nobody fires, so a runner is never stopped.
PEACE = {"view": 1, "map": "yard"}


def played(team, games=1, /, *, measured=False, **settings):
    evaluator = FlagEvaluator(FlagScenario(**settings), 1, measured=measured)
    return evaluator.play([Trial(team, range(games))])[0]


def ending(team, **settings):
    results = played(team, **PEACE, **settings)
    return [results.measures[name][0] for name in ("wins", "losses", "captures", "conceded")]


def test_a_match_ends_as_one_side_reaches_the_limit():
    assert ending(RUSHERS, opponent=IDLERS, capture_limit=2) == [1, 0, 2, 0]
    assert ending(IDLERS, opponent="rush", capture_limit=2) == [0, 1, 0, 2]


def test_when_time_is_up_the_side_ahead_wins_and_a_level_score_is_a_draw():
    capture = played(RUSHERS, **PEACE, opponent=IDLERS, capture_limit=1).measures["updates"][0]
    assert ending(RUSHERS, opponent=IDLERS, max_updates=capture) == [1, 0, 1, 0]
    assert ending(RUSHERS, opponent=IDLERS, max_updates=capture - 1) == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("opponent", "classes"),
    [("stock", []), ("veteran", []), ("stock", [{"name": "runner", "count": 4, "speed": 2}])],
)
def test_a_compiled_commander_plays_the_very_match_that_it_does_in_adapt(opponent, classes):
    match = MatchScenario(team={"classes": classes})
    arena = FlagArena(match, match.map)
    short = played(RAIDERS, 3, opponent=opponent, capture_limit=1, team={"classes": classes})
    for number in range(3):
        commanders = [Trees(RAIDERS), make_commander(opponent, match, 0, None)]
        game = arena.start(0, number)
        scorers = play_match(game, commanders, RED, captures=1, time_limit=120).scorers
        assert short.measures["captures"][number] == sum(scorers)
        assert short.measures["updates"][number] == game._games["now"][0]
        assert (
            short.measures["damage"][number] == game._games["agents"]["damage_dealt"][0, :4].sum()
        )


def started(opponent, team, games):
    scenario = FlagScenario(opponent=opponent, max_updates=20_000, **PEACE)
    games, play_until = FlagEvaluator(scenario, 1)._arenas[0]._start(team, 0, range(games))
    play_until(0)
    return games, games["commands"][:, BLUE], play_until


def test_stock_may_change_its_mood_after_four_minutes_in_which_no_flag_is_taken():
    _, command, play_until = started("stock", IDLERS, 200)
    assert (set(command["mood"]), set(command["alarm"])) == ({0}, {240 * 60})
    command["alarm"] = 5
    play_until(5)
    assert 60 < command["mood"].sum() < 100
    assert set(command["alarm"]) == {5 + 240 * 60}
    assert (command["due_at"] == np.where(command["mood"], 5 + 180, 1)).all()


def test_random_draws_evenly_from_all_splits_and_again_after_an_event_or_a_long_wait():
    games, command, play_until = started("random", IDLERS, 700)
    first = command["mood"].copy()
    splits = Counter(map(tuple, command["splits"][:, 0].tolist()))
    assert (len(splits), set(map(sum, splits)), set(command["alarm"])) == (35, {4}, {120 * 60})
    assert 5 < min(splits.values()) < max(splits.values()) < 40
    command["alarm"][:350] = 2
    play_until(2)
    assert (command["mood"] != first)[:350].mean() > 0.9
    assert (command["mood"] == first)[350:].all()

    games, command, play_until = started("random", RUSHERS, 1)
    while games["flag_change"][0] != Change.TAKEN:
        play_until(games["now"][0] + 1)
    assert (command["due_at"] - games["now"], command["alarm"] - games["now"]) == (180, 120 * 60)


def test_any_win_scores_more_than_any_draw_and_equals_come_out_level():
    results = played(RAIDERS, 60, opponent=RAIDERS, max_updates=5000)
    outcomes = results.measures["wins"] - results.measures["losses"]
    assert set(outcomes) == {-1, 0, 1}
    assert (np.sign(results.scores) * (abs(results.scores) > 0.5) == outcomes).all()
    assert abs(results.scores.mean()) < 0.3


def test_a_trial_may_bring_its_opponent_and_ask_for_either_sides_readings():
    settings = {"max_updates": 2000, "words": ["teamwork"]}
    evaluator = FlagEvaluator(FlagScenario(**settings), 1)
    ours, theirs, plain = evaluator.play(
        [kind(RUSHERS, range(4), GUARDS) for kind in (Probe, OpponentProbe, Trial)]
    )
    named = played(RUSHERS, 4, opponent=GUARDS, **settings)
    assert len({tuple(each.scores) for each in (ours, theirs, plain, named)}) == 1
    assert max(each["distance_our_base"] for each in ours.readings) > 600
    assert max(each["distance_our_base"] for each in theirs.readings) < 300
    assert {"health", "allies_near", "both_home"} < ours.readings[0].keys()


def test_the_measures_tell_styles_apart_and_change_no_game():
    settings = {"map": "yard", "opponent": IDLERS, "capture_limit": 1, "max_updates": 3000}
    rush, idle, fetch = (
        {name: its[0] for name, its in played(team, measured=True, **settings).measures.items()}
        for team in (RUSHERS, IDLERS, FETCHERS)
    )
    assert idle["forward"] == idle["possession"] == idle["armed"] == 0
    # Four run for their flag. One carries it back, while three stay to fight at their base.
    assert (rush["forward"], rush["possession"]) == pytest.approx((11 / 16, 0.5), abs=0.1)
    assert 0.5 < fetch["armed"] < 1
    assert rush.keys() >= {*FlagBattle.styles, *FlagBattle.efforts}
    assert rush["updates"] == played(RUSHERS, **settings).measures["updates"][0]


def test_an_evaluation_counts_each_opponents_games_whatever_the_threads():
    scenario = FlagScenario(mix={"opponent": [IDLERS, "turtle"]}, map="yard", max_updates=2500)
    one, two = (evaluate(RUSHERS, scenario, games=7, threads=threads) for threads in (1, 2))
    alone = FlagEvaluator(scenario.replace(opponent="turtle"), 1).play([Trial(RUSHERS, [1, 3, 5])])
    assert one == two
    assert [(each.name, each.games) for each in one.environments] == [
        ("opponent wait.team", 4),
        ("opponent turtle", 3),
    ]
    assert one.environments[1].wins == alone[0].measures["wins"].sum()


def test_the_example_team_wins_its_scenario():
    scenario = FlagScenario.load(EXAMPLES / "flags.toml", seed=100)
    result = evaluate(load_team(EXAMPLES / "flags.team"), scenario, games=60)
    assert result.wins > 3 * result.losses
