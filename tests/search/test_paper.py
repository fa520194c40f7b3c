import math
from statistics import fmean

import pytest

from fireteam.arena import LANGUAGE
from fireteam.search._settings import SearchSettings
from fireteam.search.paper._paper import PaperSearch
from fireteam.trees import Language, decide
from tests.search.driving import Driven

RATES = ["creation_rate", "crossover_rate", "intra_team_mutation_rate", "swap_mutation_rate"]
NOTHING = dict.fromkeys(RATES, 0)


def by_size(trials):
    return [trial.team.nodes for trial in trials]


def generations(count, score=by_size, language=LANGUAGE, team_size=5, seed=0, **settings):
    paper = SearchSettings(paper=settings)
    search = Driven(PaperSearch, language, team_size, score, seed=seed, settings=paper)
    history = [search.step()]
    while len(history) < count:
        history.append(search.step(history[-1]))
    return history


def test_the_defaults_are_table_4():
    settings = SearchSettings().paper
    assert (settings.population, settings.games) == (100, 20)
    assert Driven(PaperSearch, LANGUAGE, 5, by_size, seed=0).search.planned_games == 100 * 100 * 20
    assert [getattr(settings, rate) for rate in RATES] == [0.02, 0.8, 0.1, 0.1]
    assert (settings.max_creation_depth, settings.max_depth) == (10, 17)


def test_three_copies_of_the_best_and_two_of_the_next_survive():
    parents, children = generations(2, population=21, **dict.fromkeys(RATES, 1))
    best, second = (parents.teams[index] for index in parents.ranking[:2])
    assert children.teams[:5] == (best, best, best, second, second)
    assert len(children.teams) == 21


@pytest.mark.parametrize(
    ("rate", "value", "changed"),
    [
        ("creation_rate", 0, 0),
        ("creation_rate", 0.02, 0.02),
        ("crossover_rate", 0.8, 0.8 * 31 / 32),
        ("intra_team_mutation_rate", 0.1, 0.1),
        ("swap_mutation_rate", 0.1, 0.1),
    ],
)
def test_each_rate_applies_to_whole_teams(rate, value, changed):
    parents, children = generations(
        2, population=3000, max_creation_depth=3, **NOTHING | {rate: value}
    )
    known = {id(tree) for team in parents.teams for tree in team.trees}
    fresh = fmean(any(id(tree) not in known for tree in team.trees) for team in children.teams)
    assert fresh == pytest.approx(changed, abs=4 * math.sqrt(changed * (1 - changed) / 1500))


def test_no_game_is_played_twice():
    played = []

    def score(trials):
        played.extend(number for trial in trials for number in trial.seeds)
        return by_size(trials)

    generations(3, score, population=10)
    assert played == list(range(3 * 10 * 20))


@pytest.mark.parametrize("creation_rate", [0, 1])
def test_with_every_rate_at_1_for_200_generations_no_tree_is_deeper_than_17(creation_rate):
    def by_shallowness(trials):
        return [100 / max(tree.depth for tree in trial.team.trees) for trial in trials]

    rates = dict.fromkeys(RATES, 1) | {"creation_rate": creation_rate}
    history = generations(200, by_shallowness, team_size=2, population=10, **rates)
    deepest = max(tree.depth for step in history for team in step.teams for tree in team.trees)
    assert deepest == (10 if creation_rate else 17)


def test_a_seed_fixes_the_search():
    assert generations(3, population=10) == generations(3, population=10)
    assert generations(1, population=10) != generations(1, population=10, seed=1)


def test_it_solves_a_game_that_is_not_the_arena():
    language = Language("door", actions=["open", "knock", "leave"], conditions=["locked", "lit"])
    right = {(0, 0): "open", (0, 1): "open", (1, 0): "leave", (1, 1): "knock"}

    def mistakes(trials):
        return [
            sum(
                decide(tree, {"locked": locked, "lit": lit}) != (action,)
                for (locked, lit), action in right.items()
                for tree in trial.team.trees
            )
            for trial in trials
        ]

    history = generations(30, mistakes, language, team_size=2, max_creation_depth=3)
    assert min(history[0].fitness) >= 1
    assert min(history[-1].fitness) < 1
