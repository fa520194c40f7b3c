"""Both measures, on strings of bits whose difficulty is known."""

from random import Random

import numpy as np
import pytest

from fireteam.search._hardness import (
    Problem,
    fitness_distance_correlation,
    negative_slope_coefficient,
    sample_cloud,
    with_interval,
)

BITS = 12


def ones(bits):
    return bits.bit_count()


def trap(bits):
    """All ones is the best, but every slope leads to all zeros."""
    return 0 if ones(bits) == BITS else 1 + ones(bits)


def one_max(bits):
    return BITS - ones(bits)


def parity_lock(bits):
    """As `one_max`, but every other step toward the best is a step back."""
    return one_max(bits) / 2 + BITS / 2 * (one_max(bits) % 2)


def needle(bits):
    return 0 if ones(bits) == BITS else BITS - 1


def cloud_of(fitness, seed=0, samples=1000, worst=BITS + 1):
    problem = Problem(
        draw=lambda random: random.getrandbits(BITS),
        mutate=lambda random, bits: bits ^ 1 << random.randrange(BITS),
        score=lambda candidates: [*map(fitness, candidates)],
        distance_to_best=one_max,
        worst=worst,
    )
    return sample_cloud(Random(seed), problem, samples, mutants=4)


@pytest.mark.parametrize("seed", range(3))
def test_one_max_is_easy_by_both(seed):
    cloud = cloud_of(one_max, seed)
    assert negative_slope_coefficient(cloud) == 0
    assert fitness_distance_correlation(cloud) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_a_rugged_problem_has_a_negative_slope(seed):
    cloud = cloud_of(parity_lock, seed)
    assert with_interval(Random(seed), negative_slope_coefficient, cloud).high < -1


@pytest.mark.parametrize("seed", range(3))
def test_a_trap_misleads_by_distance_but_its_smooth_slope_hides_that(seed):
    cloud = cloud_of(trap, seed)
    assert with_interval(Random(seed), fitness_distance_correlation, cloud).high < -0.8
    assert negative_slope_coefficient(cloud) == 0


def test_a_needle_gives_no_lead():
    cloud = cloud_of(needle, samples=200)
    assert (negative_slope_coefficient(cloud), fitness_distance_correlation(cloud)) == (0, 0)


def test_the_coefficient_by_hand():
    # The slopes are 1, -2, 0.5 and -0.25. The lone point joins the last bin, at (9, 1).
    centres = [(0, 1), (2, 3), (3, 1), (5, 2)]
    points = [(x, y + spread, 0) for x, y in centres for spread in (-1, 1) * 5]
    points += [(8.9, 1, 0)] * 10 + [(10, 1, 0)]
    assert negative_slope_coefficient(np.array(points)) == pytest.approx(-2.25)


def test_sampling_favours_the_fit_by_their_merit():
    # Merits are 1 and 4, and are proposed evenly. The chain goes to the fitter with a chance
    # of 1/2 from the other and 4/5 from itself, and so spends 5/7 of its steps there.
    cloud = cloud_of(lambda bits: 3 * (bits % 2), samples=5000, worst=4)
    assert np.mean(cloud[:, 0] == 0) == pytest.approx(5 / 7, abs=0.02)


def test_the_interval_of_a_correlation_is_fishers():
    generator = np.random.default_rng(0)
    fitness, noise = generator.normal(size=(2, 1000))
    cloud = np.column_stack([fitness, fitness, fitness + noise])
    value, *ends = with_interval(Random(0), fitness_distance_correlation, cloud)
    fishers = np.tanh(np.arctanh(value) + np.array([-1.96, 1.96]) / np.sqrt(997))
    assert ends == pytest.approx(fishers, abs=0.01)
