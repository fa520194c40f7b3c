"""The sample of situations, the archive, and the model that predicts scores from decisions."""

from random import Random

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search.race._archive import Archive, Record, drawn_in, with_medians
from fireteam.search.race._model import Model, on_one_thread
from fireteam.search.race._situations import SIZE, Situations, renewed
from fireteam.trees import Language, Team, decide
from fireteam.trees._listening import decisions_of, listening

LANGUAGE = Language(
    "guard", actions=["fight", "hide", "keep(number)"], conditions=["armed"], numbers=["a", "b"]
)


def trees(text):
    return Team.parse(f"def agent(): return {text}", LANGUAGE).trees


def sample(random, language=LANGUAGE):
    odd = [0, -1e308, 1e308, 3]
    rows = [
        {"armed": float(n % 2), "a": random.uniform(0, 100), "b": random.choice(odd)}
        for n in range(SIZE)
    ]
    space = Space(language, 1, SearchSettings(), None)
    return rows, Situations(space, renewed({}, rows, random), random)


def above(bound):
    return trees(f"fight if a > {bound} else hide")


def fitted(*records, steps=4):
    """Give the model, and a function that forecasts teams against the first of them."""
    _, situations = sample(Random(0))
    model = Model(situations, {})
    model.add(records, steps)

    def forecast(rival, *teams):
        return model.forecast(rival, [*map(situations.candidate, teams)])

    return model, forecast


def peaked(first_game, bounds, luck):
    scores = tuple(tuple(game - abs(bound - 60) for game in luck) for bound in bounds)
    return Record(first_game, tuple(map(above, bounds)), scores)


def test_the_model_ranks_teams_that_never_played_whatever_each_game_adds():
    _, forecast = fitted(peaked(0, range(0, 101, 20), [-900, 40, 1300, 5]))
    found = forecast(above(40), above(10), above(33), above(57), trees("keep(3)"))
    assert found.gains[0] < found.gains[1] < 0 < found.gains[2]
    assert found.deviations[3] > 2 * found.deviations[:3].max()


def test_an_action_with_a_near_number_is_expected_to_score_alike():
    numbers = 3, 10, 30, 100, 300, 1000
    teams = tuple(trees(f"keep({number})") for number in numbers)
    _, forecast = fitted(Record(0, teams, tuple((-abs(np.log(n / 100)),) * 4 for n in numbers)))
    low, near, high = forecast(teams[2], *(trees(f"keep({n})") for n in (6, 85, 800))).gains
    assert max(low, high) < 0 < near


def test_scores_that_come_later_give_the_forecast_that_all_at_once_do():
    records = peaked(0, [0, 30, 50, 90], [1, 7]), peaked(8, [30, 55, 70], [4, 0, 2])
    at_once, _ = fitted(*records, steps=0)
    in_turn, _ = fitted(records[0], steps=0)
    in_turn.add(records[1:])
    assert in_turn.means == pytest.approx(at_once.means, abs=1e-5)


def test_a_team_that_has_played_lowers_the_doubt_about_those_like_it():
    first, second = peaked(0, [0, 100], [1, 7]), peaked(4, [0, 50], range(100))
    before, after = (
        fitted(*records, steps=0)[1](above(0), above(52), trees("keep(3)"), above(0)).deviations
        for records in ([first], [first, second])
    )
    assert after[0] / before[0] < 0.5 < 0.8 < after[1] / before[1]
    assert before[2] == after[2] == 0


@pytest.mark.parametrize("is_shared", [True, False])
def test_the_model_tells_a_seeds_luck_from_a_teams(is_shared):
    random, records = Random(0), []
    for game in range(30):
        bounds, luck = random.sample(range(0, 101, 5), 6), random.gauss(0, 30)
        scores = [b + (luck if is_shared else 0) + random.gauss(0, 5) for b in bounds]
        records.append(Record(game, tuple(map(above, bounds)), tuple((each,) for each in scores)))
    variances = fitted(*records, steps=15)[0].variances
    assert (variances["luck"] > 10 * variances["noise"]) == is_shared


def test_a_sample_that_repeats_a_few_readings_still_tells_other_situations_apart():
    space = Space(LANGUAGE, 1, SearchSettings(), None)
    situations = Situations(space, {"armed": [0, 1] * 128, "a": [5, 50] * 128}, Random(0))
    by_arms, by_number = (trees(f"fight if {test} else hide") for test in ("armed", "a > 20"))
    first, second = (situations.candidate(it).decisions for it in (by_arms, by_number))
    assert 0.2 < np.mean(first != second) < 0.5


def test_an_outlier_does_not_drown_the_other_scores():
    worse, better, _, _, struck = drawn_in(*with_medians([[[0.4], [0.6], [0.5], [0.7], [-1e9]]]))
    assert (better - worse) > (worse - struck) / 4 > 0


def test_a_team_gains_nothing_by_having_other_luck_than_the_rest():
    # The last team is a little worse. Like each of the others, it is struck in one game.
    scores = np.tile([[1.0], [0.9], [1.1], [0.8]], 20)
    scores[:3, 0] = scores[3, 1] = -1000
    totals = drawn_in(*with_medians([scores])).reshape(scores.shape).sum(axis=1)
    assert totals.argsort().tolist() == [3, 1, 0, 2]


def test_trimming_bounds_the_archive_but_leaves_a_score_of_each_kept_team():
    records = tuple(peaked(10 * n, range(10 * n, 10 * n + 10), [0]) for n in range(100))
    archive = Archive(records).trimmed(1000, [above(3)])
    assert above(3) in archive.teams
    assert above(999) in archive.teams
    assert len(archive.teams) < 400


@pytest.mark.parametrize(("struck", "games"), [(4, [57]), (1, [])])
def test_a_rare_disaster_is_a_hazard_only_if_it_strikes_most_teams(struck, games):
    scores = np.random.default_rng(0).random((5, 100))
    scores[:struck, 57] = -1000
    record = Record(0, tuple(map(above, range(5))), tuple(map(tuple, scores)))
    hazards = Archive((record,)).with_hazards().hazards
    assert [hazard.game for hazard in hazards] == games
    assert all(hazard.cost == pytest.approx(10, rel=0.01) for hazard in hazards)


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


def test_teams_that_read_no_memory_are_as_alike_as_in_a_language_without_it():
    def likeness(language, *texts):
        _, situations = sample(Random(0), language)
        teams = tuple(Team.parse(f"def a(): return {it}", language).trees for it in texts)
        (model := Model(situations, {})).add([Record(0, teams, ((1.0,), (2.0,)))])
        return model.likeness[0, 1]

    remembering = Language.from_dict(LANGUAGE.to_dict() | {"memory": True})
    plain = "fight if a > 40 else hide", "fight if a > 45 else hide"
    assert likeness(remembering, *plain) == pytest.approx(likeness(LANGUAGE, *plain))
    opposed = "fight if doing(fight) else hide", "hide if doing(fight) else fight"
    assert likeness(remembering, *opposed) < 0.5


def test_a_team_that_keeps_beating_its_twins_leads_though_the_sample_cannot_tell_them_apart():
    # No reading of `a` is over 100, so these all decide alike in the sample.
    twins = tuple(trees(f"fight if a > {bound} else hide") for bound in range(200, 206))
    others = trees("fight"), trees("keep(3)")
    scores = ((21.0,), *[(1.0,)] * 5, (3.0,), (3.0,))
    _, forecast = fitted(*(Record(game, (*twins, *others), scores) for game in range(2)))
    found = forecast(twins[0], *twins[1:], *others)
    assert (found.gains < -2 * found.deviations).all()
