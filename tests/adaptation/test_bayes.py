"""What `bayes` alone promises, and the arithmetic under it."""

import copy
import itertools
import json
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import pytest

from fireteam import InputError
from fireteam.adaptation import BayesLearner, Game, load_learner, pool_learners
from fireteam.adaptation._allocation import best_allocation
from fireteam.adaptation._draws import draws
from fireteam.adaptation._regression import Regression
from fireteam.adaptation._terms import Terms
from tests.adaptation.toy import Player

FORMAT_1 = Path(__file__).parents[1] / "promises" / "format_1" / "bayes.json"
RELAY = {
    "states": ["level", "ahead", "behind"],
    "events": {"gain": 1, "score": 1, "recover": 1, "slip": -1, "concede": -1, "waste": -1},
    "scoring": ["score", "concede"],
    "roles": ["a", "b", "c"],
}
BEHIND = "slip", "behind"
ENDINGS = {"ahead": ["score", "waste"], "behind": ["concede", "recover"]}


def make(roles, agents, **options):
    return BayesLearner(Game.of_rounds([f"role{n}" for n in range(roles)]), agents, **options)


def play(learner, chance, rounds):
    """Each round's chance of a win, which is a function of the counts."""
    random, chances = Random(learner.seed), []
    for _ in range(rounds):
        chances.append(chance(list(learner.split().values())))
        learner.end_round(random.random() < chances[-1])
    return chances


def first_role(counts):
    return 0.1 + 0.8 * counts[0] / sum(counts)


@pytest.mark.parametrize(
    ("roles", "agents", "chance", "by_random_orders", "best"),
    [
        (4, 4, lambda counts: 0.2 * sum(map(bool, counts)), 0.46, 0.8),
        (10, 32, lambda counts: sum(map(bool, counts)) / 10, 0.78, 1),
        (4, 6, first_role, 0.3, 0.9),
    ],
)
def test_it_closes_half_the_gap_in_60_rounds(roles, agents, chance, by_random_orders, best):
    won = fmean(fmean(play(make(roles, agents, seed=seed), chance, 60)) for seed in range(12))
    assert won > (by_random_orders + best) / 2


@pytest.mark.parametrize("target", [0.3, 0.5, 0.7])
def test_it_holds_a_target_from_round_21(target):
    learners = [make(3, 5, seed=seed, target_share=target) for seed in range(15)]
    share = fmean(fmean(play(learner, first_role, 60)[20:]) for learner in learners)
    assert share == pytest.approx(target, abs=0.05)


def test_it_soon_leaves_a_split_that_stops_winning():
    shares = []
    for seed in range(6):
        play(learner := make(3, 4, seed=seed), first_role, 200)
        shares += play(learner, lambda counts: first_role(counts[::-1]), 50)[30:]
    assert fmean(shares) > 0.6


def relay(learner, events):
    """Play quick states, in which only the split of two visits ago counts. Give its last shares."""
    random, shares = Random(learner.seed), [1 / 3, 1 / 3]
    for number in range(1, events + 1):
        shares.append(learner.split()["c"] / 4)
        if learner.state == "level":
            event, state = ("gain", "ahead") if random.random() < 0.3 + 0.4 * shares[-3] else BEHIND
        else:
            event, state = random.choices(ENDINGS[learner.state], [1, 2])[0], "level"
        learner.tell(event, state, 4 * number)
    return shares[events // 2 :]


@pytest.mark.parametrize("order_delay", [3, 0])
def test_it_finds_a_split_that_works_only_in_later_states(order_delay):
    game = Game(**RELAY, order_delay=order_delay)
    found = [fmean(relay(BayesLearner(game, 4, seed=seed), 1200)) for seed in range(4)]
    assert fmean(found) > 0.7


def test_an_experiment_is_held_through_events_but_not_through_a_standstill():
    def changes(step):
        learner = BayesLearner(Game(**RELAY, order_delay=3), 30, exploration=20)
        relay(learner, 24)
        splits = []
        for time in range(100, 110):
            step(learner, time)
            splits.append(learner.split())
        return sum(one != other for one, other in itertools.pairwise(splits))

    assert changes(lambda learner, time: learner.give_up(time)) >= 5
    assert changes(lambda learner, time: learner.start("level", time)) == 0


def test_what_it_knows_of_held_splits_is_saved_and_pooled(tmp_path):
    learners = [BayesLearner(Game(**RELAY, order_delay=3), 4, seed=seed) for seed in range(3)]
    for learner in learners:
        relay(learner, 600)
    pooled = pool_learners(learners)
    assert pooled.best_splits()["level"]["c"] >= 3
    pooled.save(tmp_path / "it.json")
    assert relay(load_learner(tmp_path / "it.json"), 100) == relay(pooled, 100)


def test_an_event_before_the_orders_arrive_counts_for_the_split_before():
    learner = BayesLearner(Game(**RELAY, order_delay=3), 4, credit=0)
    learner.tell("gain", "ahead", 5)
    before = learner._waiting[0].result
    learner.tell("score", "level", 6)
    (waiting,) = learner._waiting
    assert waiting.result == pytest.approx(before + 0.25)


@pytest.mark.parametrize("result", [0, 0.5, 1])
@pytest.mark.parametrize("settings", [{}, {"memory": 1e9, "exploration": 100, "curvature": 100}])
def test_it_can_be_saved_after_one_result_again_and_again(result, settings, tmp_path):
    learner = make(3, 4, **settings)
    for _ in range(500):
        learner.end_round(result)
    learner.save(tmp_path / "it.json")
    assert load_learner(tmp_path / "it.json").split() == learner.split()


def test_one_role_takes_everyone():
    learner = make(1, 3)
    learner.end_round(0)
    assert learner.split() == {"role0": 3}


def test_a_copy_goes_on_as_the_original_does():
    play(learner := make(4, 6), first_role, 10)
    twin = copy.deepcopy(learner)
    assert play(twin, first_role, 20) == play(learner, first_role, 20)


def test_what_format_1_learned_is_played_and_kept(tmp_path):
    learner = load_learner(FORMAT_1)
    known = learner.best_splits()
    assert pool_learners([FORMAT_1] * 3).best_splits()["day"] == known["day"]
    learner.start()
    learner.save(tmp_path / "new.json")
    assert "regressions" in json.loads((tmp_path / "new.json").read_text())["learned"]
    assert load_learner(tmp_path / "new.json").best_splits() == known
    # An even split wins 37% of these rounds.
    assert Player(learner).play(30) > 0.7


@pytest.mark.parametrize(
    "damage",
    [
        lambda learned: learned["regressions"][0]["covariance"][0].__setitem__(0, -1),
        lambda learned: learned["regressions"][0]["covariance"][0].__setitem__(1, 0.5),
        lambda learned: learned["regressions"][0]["results"].pop(),
        lambda learned: learned["values"].clear(),
        lambda learned: learned.update(variance=-1),
    ],
)
def test_beliefs_that_cannot_be_are_refused(damage, tmp_path):
    make(3, 4).save(path := tmp_path / "it.json")
    stored = json.loads(path.read_text())
    damage(stored["learned"])
    path.write_text(json.dumps(stored))
    with pytest.raises(InputError, match="damaged"):
        load_learner(path)


def test_the_filter_and_pooling_match_regression_in_one_batch():
    generator = np.random.default_rng(0)
    terms, results, prior = (generator.normal(size=size) for size in [(20, 5), 20, 5])
    whole, pooled, halves = Regression(5), Regression(5), [Regression(5), Regression(5)]
    for number, (row, result) in enumerate(zip(terms, results, strict=True)):
        whole.learn(row, result, 0, 0.5)
        halves[number % 2].learn(row, result, 0, 0.5)
    pooled.combine(halves)
    mean = np.linalg.solve(np.eye(5) + terms.T @ terms / 0.5, prior + terms.T @ results / 0.5)
    assert whole.estimate(prior) == pytest.approx(mean)
    assert pooled.estimate(prior) == pytest.approx(mean)
    assert whole.predict(terms[0], prior) == pytest.approx(mean @ terms[0])


def test_the_allocation_is_the_best_of_all_splits_within_the_limits():
    generator, terms = np.random.default_rng(0), Terms(4)
    allowed = [
        c for c in itertools.product(range(7), repeat=4) if sum(c) == 6 and c[0] and c[3] < 3
    ]
    # The second half favour a mix so strongly that each role's returns diminish.
    favour = np.outer(np.repeat([0, 8], 20), terms.prior([0.25] * 4, 0.1))
    for weights in generator.normal(size=(40, terms.size)) + favour:
        worths = [weights @ terms.of(np.divide(counts, 6)) for counts in allowed]
        found = best_allocation(terms.worths(weights, 6), (1, 0, 0, 0), (6, 6, 6, 2))
        assert tuple(found) == allowed[np.argmax(worths)]


@pytest.mark.parametrize("first", [(2, 2, 2), (6, 0, 0), (0, 1, 5), (3, 2, 1)])
def test_the_prior_peaks_at_the_first_split(first):
    terms = Terms(3)
    worths = terms.worths(terms.prior(np.divide(first, 6), curvature=0.1), 6)
    assert tuple(best_allocation(worths, (0,) * 3, (6,) * 3)) == first


def test_draws_are_even_and_do_not_follow_the_last_decisions():
    numbers = np.array([draws(0, decision, 6) for decision in range(3000)])
    assert np.abs(numbers.mean(axis=0)).max() < 0.04
    assert numbers.var() == pytest.approx(1 / 3, abs=0.01)
    pairs = np.corrcoef(np.c_[numbers[1:], numbers[:-1]].T)
    assert np.abs(pairs - np.eye(12)).max() < 0.07
