import math
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from fireteam import InputError
from fireteam.arena import LANGUAGE
from fireteam.search._search import Generation
from fireteam.search._settings import SearchSettings
from fireteam.search.paper._paper import PaperSearch
from fireteam.search.race._archive import Archive, Record
from fireteam.search.race._halving import plan_rungs
from fireteam.search.race._mutations import Mutations
from fireteam.search.race._outliers import Hazard
from fireteam.search.race._parents import survivors
from fireteam.search.race._race import RaceSearch
from fireteam.search.race._situations import Situations
from fireteam.trees import Language, Team, Tree, decide
from fireteam.trees._nodes import IF, NOT
from fireteam.trees._simplifying import folded, simplify
from tests.search.driving import Driven
from tests.teams import SQUAD, team_of

GUARD = Language(
    "guard", actions=["fight", "hide", "run"], conditions=["armed"], numbers=["health"]
)
each_search = pytest.mark.parametrize("kind", [RaceSearch, PaperSearch])


ARMED, HIDE = GUARD.by_name["armed"], GUARD.by_name["hide"]
SQUAD_OF_5 = Team(LANGUAGE, SQUAD.trees * 5)


def mistakes(trials):
    """The first agent should fight if armed and healthy, and hide if not. The second should run."""

    def wrong(team, number):
        random = Random(number)
        sensors = {"armed": random.random() < 0.6, "health": random.uniform(0, 20)}
        right = "fight" if sensors["armed"] and sensors["health"] > 7 else "hide"
        first, second = (decide(tree, sensors)[0] for tree in team.trees_for(2))
        return (first != right) + (second != "run")

    return [sum(wrong(team, n) for n in games) / len(games) for team, games, _ in trials]


def noise(trials):
    return [Random(f"{team} {games}").random() for team, games, _ in trials]


def watched(score, log):
    return lambda trials: log.append(trials) or score(trials)


def test_a_rung_is_played_on_the_same_games_and_no_games_serve_twice():
    log = []
    search = Driven(RaceSearch, LANGUAGE, 5, watched(noise, log), seed=0)
    search.finish(search.step(search.step()))
    assert [(len(trials), len(trials[0].seeds)) for trials in log[:2]] == [(12, 2), (5, 4)]
    rungs = [games for trials in log for games in {trial.seeds for trial in trials}]
    assert len(rungs) == len(log)
    assert max(Counter(number for games in rungs for number in games).values()) == 1


def test_each_rung_has_a_third_of_the_teams_and_triples_their_games():
    assert plan_rungs(108, 2) == [(108, 2), (36, 4), (12, 12), (4, 36)]


@pytest.mark.parametrize(
    ("kind", "budget"),
    [(RaceSearch, 100), (RaceSearch, 777), (PaperSearch, 2000), (PaperSearch, 5000)],
)
def test_it_counts_every_game_and_keeps_to_its_budget(kind, budget):
    log, settings = [], SearchSettings(budget=budget)
    games = (
        Driven(kind, GUARD, 2, watched(noise, log), seed=0, settings=settings).run().games_played
    )
    assert games == sum(len(trial.seeds) for trials in log for trial in trials)
    assert min(0.8 * budget, budget - 40) <= games <= budget


def test_the_parents_are_the_leader_and_teams_unlike_it_small_or_fresh():
    sizes = [20, 20, 20, 20, 4, 20]
    candidates = [(Tree((IF, *(NOT,) * (size - 4), ARMED, HIDE, HIDE)),) for size in sizes]
    standings = np.array([1, 0.99, 0.8, 0.7, 0.5, 0.1])
    similarity = np.eye(6)
    similarity[0, 1] = similarity[1, 0] = 0.95
    tries = np.array([0, 0, 5000, 0, 0, 0])
    assert survivors(candidates, 0, standings, similarity, tries, 4) == [0, 3, 4, 5]


def test_the_play_off_brings_back_an_earlier_champion():
    search = Driven(RaceSearch, LANGUAGE, 5, lambda ts: [t.team != SQUAD_OF_5 for t in ts], seed=0)
    teams = (Team(LANGUAGE, team_of("wait").trees * 5),)
    generation = Generation(9, 3000, teams, (0,), tries=(1,), champions=(SQUAD_OF_5,))
    assert search.finish(generation).team == simplify(SQUAD)


def test_where_there_are_hazards_the_play_off_takes_no_parent_that_never_led():
    search = Driven(RaceSearch, LANGUAGE, 5, lambda ts: [t.team != SQUAD_OF_5 for t in ts], seed=0)
    teams = (Team(LANGUAGE, team_of("wait").trees * 5), SQUAD_OF_5)
    generation = Generation(9, 3000, teams, (0, 0), tries=(1, 1))
    assert search.finish(generation).team == simplify(SQUAD)
    record = Record(0, (teams[0].trees, teams[1].trees), ((0, 1), (1, 0)))
    archive = Archive((record,), hazards=(Hazard(1, -1000, 0.01, is_confirmed=True),))
    assert search.finish(replace(generation, archive=archive)).team == team_of("wait")


@given(st.integers(0, 2**32), st.sets(st.sampled_from(sorted(LANGUAGE.by_name)), max_size=40))
@examples(max_examples=25)
def test_mutants_keep_to_the_language(seed, left_out):
    try:
        language = LANGUAGE.without(sorted(left_out))
    except InputError:
        language = LANGUAGE
    random = Random(seed)
    mutations = Mutations(language, Situations(LANGUAGE, 3, {}, random), random, [])
    trees = mutations.new_team(3)
    for _ in range(30):
        trees = mutations.mutant(trees)
        words = {node for tree in trees for node in tree.nodes if node.name[0].isalpha()}
        assert words <= set(language.nodes)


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


def test_a_start_that_nothing_beats_is_the_result():
    def score(trials):
        return [0 if simplify(trial.team) == SQUAD else 1 for trial in trials]

    settings = SearchSettings(generations=3)
    assert (
        Driven(RaceSearch, LANGUAGE, 5, score, seed=0, settings=settings, start=SQUAD).run().team
        == SQUAD
    )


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
    team, games, _ = Driven(
        RaceSearch, language, 1, lambda ts: [-t.team.nodes for t in ts], seed=0
    ).run()
    assert (team.nodes, games < 200) == (4, True)
