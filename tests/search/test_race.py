import math
from collections import Counter
from random import Random

import pytest

from fireteam import InputError
from fireteam.arena import LANGUAGE
from fireteam.search._search import Generation
from fireteam.search._settings import RaceSettings, SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import answered
from fireteam.search.paper._paper import PaperSearch
from fireteam.search.race._archive import Archive, Hazard
from fireteam.search.race._contest import Contest
from fireteam.search.race._race import RaceSearch
from fireteam.search.race._schedule import for_quick_games
from fireteam.trees import Language, Team
from fireteam.trees._simplifying import folded, simplify
from tests.search.driving import Driven, player
from tests.teams import SQUAD, team_of

GUARD = Language(
    "guard", actions=["fight", "hide", "run"], conditions=["armed"], numbers=["health"]
)
each_search = pytest.mark.parametrize("kind", [RaceSearch, PaperSearch])

SQUAD_OF_5 = Team(LANGUAGE, SQUAD.trees * 5)


def noise(trials):
    return [Random(f"{team} {games}").random() for team, games, _ in trials]


def watched(score, log):
    return lambda trials: log.append(trials) or score(trials)


def test_a_batch_is_played_on_the_same_games_and_no_games_serve_twice():
    log = []
    search = Driven(RaceSearch, LANGUAGE, 5, watched(noise, log), seed=0)
    search.finish(search.step(search.step()))
    batches = [games for trials in log for games in {trial.seeds for trial in trials}]
    assert len(batches) == len(log)
    assert max(Counter(number for games in batches for number in games).values()) == 1


def test_the_start_and_every_team_of_one_action_play_first():
    log = []
    Driven(RaceSearch, LANGUAGE, 5, watched(noise, log), seed=0, start=SQUAD).step()
    start, *others = (folded(trial.team) for trial in log[0])
    assert start == SQUAD
    assert len(set(others)) == 15
    assert all(team.nodes <= 2 for team in others)


@pytest.mark.parametrize(
    ("kind", "budget", "least"),
    [
        *((RaceSearch, budget, 0.97 * budget) for budget in (100, 133, 300, 777)),
        (PaperSearch, 2000, 2000),
        (PaperSearch, 5000, 4000),
    ],
)
def test_it_counts_every_game_and_plays_its_budget(kind, budget, least):
    log, settings = [], SearchSettings(budget=budget)
    winner = Driven(kind, GUARD, 2, watched(noise, log), seed=0, settings=settings).run()
    assert winner.games_played == sum(len(trial.seeds) for trials in log for trial in trials)
    assert least <= winner.games_played <= budget


def test_a_budget_of_100_serves_a_language_with_more_actions_than_that():
    language = Language("many", actions=[f"act_{n}" for n in range(150)], conditions=["lit"])
    driven = Driven(RaceSearch, language, 1, noise, seed=0, settings=SearchSettings(budget=100))
    assert 97 <= driven.run().games_played <= 100


def test_in_pure_noise_the_start_is_seldom_given_up():
    start = Team.parse("def a(): return fight if armed and health > 7 else hide", GUARD)
    options = {"settings": SearchSettings(budget=120), "start": start}
    winners = [Driven(RaceSearch, GUARD, 1, noise, seed=n, **options).run() for n in range(10)]
    assert sum(winner.team == winner.baseline == start for winner in winners) >= 8


def test_a_team_of_one_action_that_beats_the_start_is_the_baseline():
    def score(trials):
        plain = [folded(trial.team) == Team.parse("def a(): return run", GUARD) for trial in trials]
        return [luck - 2 * best for luck, best in zip(noise(trials), plain, strict=True)]

    start = Team.parse("def a(): return fight if armed else hide", GUARD)
    options = {"settings": SearchSettings(budget=150), "start": start}
    winner = Driven(RaceSearch, GUARD, 2, score, seed=0, **options).run()
    assert winner.team == winner.baseline == Team.parse("def a(): return run", GUARD)


def test_a_generation_without_scores_goes_on_by_playing_its_teams():
    search = Driven(RaceSearch, LANGUAGE, 5, lambda ts: [t.team != SQUAD_OF_5 for t in ts], seed=0)
    teams = (Team(LANGUAGE, team_of("wait").trees * 5), SQUAD_OF_5)
    generation = Generation(9, 3000, teams, (0, 1), archive=Archive())
    assert search.step(generation).best == SQUAD_OF_5
    assert search.finish(generation).team == simplify(SQUAD)


@each_search
@pytest.mark.parametrize("limits", [{"max_depth": 3}, {"max_nodes": 12}, {"max_nodes": 1}])
def test_no_team_that_plays_is_over_the_limits(kind, limits):
    def by_smallness(trials):
        return [100 / trial.team.nodes for trial in trials]

    log, chosen = [], SearchSettings(generations=6, paper={"population": 12}, **limits)
    Driven(kind, GUARD, 2, watched(by_smallness, log), seed=0, settings=chosen).run()
    teams = [folded(trial.team) for trials in log for trial in trials]
    assert max(tree.depth for team in teams for tree in team.trees) <= limits.get("max_depth", 17)
    assert max(team.nodes for team in teams) <= limits.get("max_nodes", math.inf)


@each_search
def test_fixed_agents_left_out_nodes_and_one_tree_hold_for_every_trial(kind):
    log, left_out = [], ["flee", "position_enemy", "position_ally", "power"]
    settings = SearchSettings(generations=4, fixed=[2], exclude=left_out, one_tree=True)
    search = Driven(kind, LANGUAGE, 3, watched(noise, log), seed=0, settings=settings, start=SQUAD)
    teams = [search.run().team, *(trial.team for trials in log for trial in trials)]
    assert log[0][0].team.trees == SQUAD.trees * 3
    assert len(set(teams)) > 25
    for first, second, third in (team.trees_for(3) for team in teams):
        assert (second, third) == (SQUAD.trees[0], first)
        assert not {node.name for node in first.nodes} & set(left_out)


@each_search
def test_the_first_generation_plays_the_inherited_teams_that_still_fit(kind):
    def team(body):
        return Team.parse(f"def a(): return {body}", GUARD)

    start, good, unfit = team("hide"), team("fight if health > 7 else hide"), team("run")
    log, settings = [], SearchSettings(exclude=["run"], paper={"games": 1})
    score = watched(lambda trials: [folded(trial.team) != good for trial in trials], log)
    options = {"settings": settings, "start": start, "inherited": [unfit, good]}
    driven = Driven(kind, GUARD, 2, score, seed=0, **options)
    generation = driven.step()
    played = [folded(trial.team) for trial in log[0]]
    assert {start, good} <= set(played)
    assert unfit not in played
    assert folded(driven.search.survivors(generation)[0]) == good


def test_the_teams_of_a_round_play_the_same_few_hazards_and_pay_if_they_are_struck():
    space, log = Space(GUARD, 1, SearchSettings(), None), []
    archive = Archive(hazards=tuple(Hazard(game, bar=-500, cost=10) for game in range(12)))
    contest = Contest(space, RaceSettings(), archive, 100, Random(0))
    risky, safe, _ = space.one_action_teams

    def losses(trials):
        return [1000 * (team.trees == risky and seeds[0] < 12) for team, seeds, _ in trials]

    for _ in range(6):
        scores = answered(contest.play([risky, safe], 1), player(watched(losses, log)))
        assert scores.tolist() == [[-10], [0]]
    drawn = [{frozenset(trial.seeds) for trial in trials[2:]} for trials in log]
    assert [[*map(len, each)] for each in drawn] == [[3]] * 6
    assert len(set().union(*drawn)) > 3
    assert contest.played == 100 + 6 * 2 * (1 + 3)


def test_a_start_that_nothing_beats_is_the_result():
    def score(trials):
        return [0 if simplify(trial.team) == SQUAD else 1 for trial in trials]

    settings = SearchSettings(generations=3)
    assert (
        Driven(RaceSearch, LANGUAGE, 5, score, seed=0, settings=settings, start=SQUAD).run().team
        == SQUAD
    )


def test_a_game_with_no_sensor_but_its_memory_can_be_searched():
    language = Language("blind", actions=["step", "turn"], memory=True)
    driven = Driven(RaceSearch, language, 1, noise, seed=0, settings=SearchSettings(budget=100))
    assert 97 <= driven.run().games_played <= 100


def test_a_language_with_few_teams_in_it_does_not_hang():
    language = Language("dull", actions=["stay"], conditions=["lit"])
    team, *_ = Driven(
        RaceSearch, language, 2, noise, seed=0, settings=SearchSettings(budget=2000)
    ).run()
    assert team == Team.parse("def a(): return stay", language)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"exclude": ["if"]}, "leaves no `if`"),
        ({"exclude": ["Armed, health"]}, "leaves no test"),
        ({"exclude": ["armed", ">", "<"]}, "leaves no test"),
        ({"fixed": [1, 2]}, "nothing to evolve"),
        ({"one_tree": True}, "its trees differ"),
        ({"max_nodes": 1}, "over the search's max_depth or max_nodes"),
    ],
)
def test_a_search_that_cannot_work_is_refused(settings, message):
    start = Team.parse("def a(): return hide\ndef b(): return run", GUARD)
    with pytest.raises(InputError, match=message):
        Driven(
            RaceSearch, GUARD, 2, noise, seed=0, settings=SearchSettings(**settings), start=start
        )


def test_without_noise_it_ends_once_it_has_tried_all_that_there_is():
    language = Language("door", actions=["open", "shut"], conditions=["knock"])
    team, games, *_ = Driven(
        RaceSearch, language, 1, lambda ts: [-t.team.nodes for t in ts], seed=0
    ).run()
    assert (team.nodes, games < 200) == (4, True)


@pytest.mark.parametrize(
    ("limits", "games"),
    [({}, 6), ({"budget": 30_000}, 4), ({"budget": 3000}, 2), ({"generations": 9}, 2)],
)
def test_with_many_quick_games_each_team_plays_more_of_them(limits, games):
    assert for_quick_games(SearchSettings(**limits)).race.games == games


def test_however_many_games_a_team_plays_new_teams_are_tried():
    log, settings = [], SearchSettings(generations=2, race={"games": 2000})
    search = Driven(RaceSearch, GUARD, 1, watched(noise, log), seed=0, settings=settings)
    search.step(search.step())
    assert sum(trial.team.nodes > 1 for trial in log[1]) >= 5
