"""Fitting the weights of a team's comparisons together."""

from random import Random

import numpy as np
import pytest

from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import answered
from fireteam.search.race._comparisons import MOST_TERMS
from fireteam.search.race._fitting import Fit
from fireteam.search.race._parts import Parts
from fireteam.search.race._race import RaceSearch
from fireteam.search.race._situations import SIZE, Situations
from fireteam.trees import Language, Team
from tests.search.driving import Driven

SENSORS = "offset", "drift", "wind", "tilt", "gust", "slope"
READINGS = np.random.default_rng(0).normal(size=(6, SIZE)) * [[5], [1], [9], [0.1], [1], [1]]
RANGES = {name: (min(row), max(row)) for name, row in zip(SENSORS, READINGS.tolist(), strict=True)}
LANGUAGE = Language("steer", actions=["left", "right"], numbers=SENSORS, ranges=RANGES)
WANTED = "left if offset + 4 * drift - 40 * tilt > 2 else right"


def trees(text):
    return Team.parse(f"def a(): return {text}", LANGUAGE).trees


def situations_in(readings, **settings):
    space = Space(LANGUAGE, 1, SearchSettings(**settings), None)
    return Situations(space, dict(zip(SENSORS, readings.tolist(), strict=True)), Random(0))


def agreement(situations, team):
    ours, theirs = (situations.candidate(each).decisions for each in (team, trees(WANTED)))
    return np.mean(ours == theirs)


def test_it_finds_the_weights_of_a_sum_and_keeps_the_test_short():
    situations, start = situations_in(READINGS), trees("left if offset > 0 else right")

    def play(field):
        yield from ()
        return np.array([agreement(situations, team) for team in field])

    _, *fitted = answered(Fit(Parts(situations, Random(0)), start).run(play, 300), None)
    assert agreement(situations, start) < 0.8
    assert agreement(situations, fitted[0]) > 0.94
    used = [{node.name for node in tree.nodes} & {*SENSORS} for (tree,) in fitted]
    assert used[0] == {"offset", "drift", "tilt"}
    assert max(map(len, used)) <= MOST_TERMS


def test_it_brings_in_an_action_that_the_team_lacks():
    situations = situations_in(READINGS)

    def play(field):
        yield from ()
        return np.array([agreement(situations, team) for team in field])

    fit = Fit(Parts(situations, Random(0)), trees("right"))
    assert agreement(situations, answered(fit.run(play, 300), None)[-1]) > 0.9


@pytest.mark.parametrize(
    ("readings", "settings"), [(np.abs(READINGS), {}), (READINGS, {"max_nodes": 30})]
)
def test_it_leaves_alone_a_game_without_steering_and_a_search_with_limits(readings, settings):
    situations = situations_in(readings, **settings)
    assert not Fit(Parts(situations, Random(0)), trees(WANTED)).is_possible


def test_a_search_with_a_fit_keeps_to_its_budget_and_returns_no_sample():
    situations, played = situations_in(READINGS), []

    def score(trials):
        played.extend(trial.team for trial in trials for _ in trial.seeds)
        luck = [Random(f"{trial.team} {trial.seeds}").gauss(0, 0.02) for trial in trials]
        return np.subtract(luck, [agreement(situations, trial.team.trees) for trial in trials])

    settings = SearchSettings(budget=950)
    winner = Driven(RaceSearch, LANGUAGE, 1, score, seed=0, settings=settings).run()
    assert 0.97 * 950 <= winner.games_played == len(played) <= 950
    assert sum({node.name for node in team.trees[0].nodes} >= {*SENSORS} for team in played) > 300
    assert agreement(situations, winner.team.trees) > 0.9
    assert winner.team.nodes < 30
