from random import Random
from statistics import median

import pytest
from pytest import approx

from fireteam.matches._turning_points import (
    absolute_turning_point,
    relative_turning_point,
    summarise_turning_points,
    worst_deficit,
)
from fireteam.statistics._estimates import estimate


def scorers(text):
    return [int(digit) for digit in text.replace(" ", "")]


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("11111 11111 11111 1111", None),
        ("11111 11111 11111 00000", 20),
        ("00000 01111 11111 11111 1", 21),
        ("00000 00000 11111 11111 1111", None),
        ("00000 00000 11111 11111 11111 00000", 25),
        ("11111 11111 11110 00000 11111", None),
    ],
)
def test_absolute_turning_point(text, point):
    assert absolute_turning_point(scorers(text)) == point


@pytest.mark.parametrize(
    ("text", "point", "deficit"),
    [
        ("", None, 0),
        ("1101", 0, 0),
        ("00111", 4, 2),
        ("1001 1011", 6, 1),
        ("1100", None, 0),
        ("11000", None, 1),
    ],
)
def test_relative_turning_point_and_worst_deficit(text, point, deficit):
    assert (relative_turning_point(scorers(text)), worst_deficit(scorers(text))) == (point, deficit)


def test_a_fair_coin_turns_too():
    random = Random(0)
    points = [absolute_turning_point(random.choices([0, 1], k=600)) or 601 for _ in range(2000)]
    assert median(points) == approx(188, abs=15)


def test_runs_that_never_turn_are_counted():
    assert summarise_turning_points([30, None, 50, 100]) == approx(
        (1, 75, 60, 36.0555, 20.8167, 30, 100), rel=1e-5
    )
    assert summarise_turning_points([30, None, None]) == (2, None, 30, None, None, 30, 30)


def test_the_interval_is_students():
    # The deviation is 1, and t is 4.303 with two degrees of freedom.
    assert estimate([1, 2, 3]) == approx((2, 4.303 / 3**0.5), rel=1e-3)
    assert (f"{estimate([0.5]):.0%}", f"{estimate([1, 2, 3]):.1f}") == ("50%", "2.0 ± 2.5")
