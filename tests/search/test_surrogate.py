"""The sample of situations, and the model that predicts scores from decisions in it."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from fireteam.search.race._archive import Archive, Model, Record
from fireteam.search.race._comparisons import roundest
from fireteam.search.race._linear_algebra import on_one_thread
from fireteam.search.race._mutations import Mutations
from fireteam.search.race._outliers import centred, comparable, width_of
from fireteam.search.race._situations import SIZE, Situations, differences, renewed
from fireteam.search.race._surrogate import Observation, Surrogate
from fireteam.trees import Language, Team, decide
from fireteam.trees._listening import decisions_of, listening

LANGUAGE = Language(
    "guard", actions=["fight", "hide", "keep(number)"], conditions=["armed"], numbers=["a", "b"]
)


def trees(text):
    return Team.parse(f"def agent(): return {text}", LANGUAGE).trees


def sample(random):
    odd = [0, -1e308, 1e308, 3]
    rows = [
        {"armed": float(n % 2), "a": random.uniform(0, 100), "b": random.choice(odd)}
        for n in range(SIZE)
    ]
    return rows, Situations(LANGUAGE, 1, renewed({}, rows, random), random)


@given(st.integers(0, 2**32))
@settings(max_examples=15)
def test_phenotypes_differ_just_where_decide_does(seed):
    random = Random(seed)
    rows, situations = sample(random)
    mutations = Mutations(LANGUAGE.without(["keep"]), situations, random, [])
    first = second = mutations.new_team(1)
    for _ in range(15):
        second = mutations.mutant(second)
    found = differences([situations.phenotype(first)], [situations.phenotype(second)])
    assert found == sum(decide(first[0], row) != decide(second[0], row) for row in rows)


def test_the_model_ranks_teams_that_never_played_whatever_each_game_adds():
    random = Random(0)
    _, situations = sample(random)
    played = {bound: trees(f"fight if a > {bound} else hide") for bound in range(0, 101, 20)}
    luck = [random.gauss(0, 1000) for _ in range(4)]
    scores = tuple(tuple(game - abs(bound - 60) for game in luck) for bound in played)
    archive = Archive((Record(0, tuple(played.values()), scores),))
    model = Model(situations, archive, [])
    model.fit(archive)
    new = [trees(f"fight if a > {bound} else hide") for bound in (10, 35, 57)]
    gains, deviations = model.screen([*new, trees("keep(3)")], [played[40]] * 4)
    assert gains[0] < gains[1] < 0 < gains[2]
    assert deviations[3] > 2 * deviations[:3].max()


def test_scores_that_come_later_give_the_forecast_that_all_at_once_do():
    generator = np.random.default_rng(0)
    places = generator.uniform(size=30)
    similarity = np.exp(-abs(places - places[:, None]))
    observations = [
        Observation(teams, places[teams, None] + generator.normal(0, 0.1, (len(teams), games)))
        for teams, games in [(np.arange(20), 2), (np.arange(15, 28), 4), (np.arange(24, 27), 9)]
    ]
    by_rungs, at_once = (Surrogate(similarity, observations[:1], is_noisy=True) for _ in range(2))
    before = by_rungs.forecast(similarity, np.arange(30), np.zeros(30, int), similarity[0])
    at_once.observe(similarity, observations[1:])
    for each in observations[1:]:
        by_rungs.observe(similarity, [each])
    first, second = (
        model.forecast(similarity, np.arange(30), np.zeros(30, int), similarity[0])
        for model in (by_rungs, at_once)
    )
    assert np.allclose(first, second, atol=2e-4)
    assert (first.deviations[24:27] < before.deviations[24:27]).all()
    assert np.corrcoef(first.gains, places)[0, 1] > 0.9


def test_the_model_leaves_other_code_its_threads_of_linear_algebra():
    with on_one_thread():
        pass
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with on_one_thread():
            inside = {
                each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"
            }
        assert (inside, threadpool_info()) == ({1}, before)


def test_the_model_measures_the_noise():
    random = Random(0)
    teams = tuple(trees(f"keep({number})") for number in range(60))
    means = [random.gauss(0, 1) for _ in teams]
    scores = tuple(tuple(random.gauss(mean, 3) for _ in range(30)) for mean in means)
    archive = Archive((Record(0, teams, scores),))
    model = Model(sample(random)[1], archive, [])
    model.fit(archive)
    assert model.noise == pytest.approx(9, rel=0.4)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-3, 0.1, 0), (87, 130, 100), (0.0361, 0.0378, 0.037), (-9, -7, -8)],
)
def test_thresholds_are_round(low, high, expected):
    assert roundest(low, high) == expected


def test_a_listening_team_plays_alike_and_keeps_an_even_sample():
    team = Team(LANGUAGE, trees("fight if a > 500 else hide"))
    copy, sensors = listening(team), {"b": None, "other": 1}
    for sensors["a"] in np.arange(1000):
        assert decide(copy.trees[0], sensors) == decide(team.trees[0], sensors)
    values = [heard.readings["a"] for heard in decisions_of(copy)]
    assert (copy, hash(copy)) == (team, hash(team))
    assert 12 <= len(values) <= 25
    assert min(values) < 100 < 900 < max(values)
    assert all(heard.readings.keys() == {"a"} for heard in decisions_of(copy))


def test_survivors_are_told_apart_where_most_teams_meet_a_disaster():
    scores = np.array([[0.5], [0.6], [-1000], [-1000], [-1000]])
    leader, better, *struck = comparable(centred(scores), width=1)[:, 0]
    assert better - leader == pytest.approx(0.1)
    assert struck == pytest.approx([-2] * 3, abs=0.01)


def test_rounding_in_single_precision_is_no_difference():
    scores = np.array([[1.3], [1.3000001], [1.2999999], [1.3000002], [0.8], [2.0]])
    assert width_of([centred(scores)]) == pytest.approx(8)
