"""The intervals of `compare` hold as often as they claim, on games whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from fireteam.experiments.comparing._comparison import of_games, of_runs
from fireteam.statistics._intervals import Interval, paired_difference, telling_form

TRIES = 400


def misses(contrasts, truth=0):
    """The share of the comparisons in which some interval leaves out the true difference."""
    found = [[*each.differences.values()] for each in contrasts]
    return np.mean([any(not low <= truth <= high for _, low, high in its) for its in found])


def test_a_paired_difference_is_that_of_scipy():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    interval = stats.ttest_rel(second, first).confidence_interval()
    assert paired_difference(first, second)[1:] == pytest.approx(interval)


@pytest.mark.parametrize(("first", "second"), [(0.5, 0.5), (0.3, 0.45), (0.97, 0.99)])
def test_win_rates(first, second):
    random = np.random.default_rng(1)

    def contrast():
        # In half of the games, both teams have the same luck.
        luck, own, is_shared = random.random((3, 60))
        wins = {"a": luck < first, "b": np.where(is_shared < 0.5, luck, own) < second}
        return of_games("", {name: its * 1.0 for name, its in wins.items()}, is_share=True)

    assert misses((contrast() for _ in range(TRIES)), second - first) < 0.07


def test_the_intervals_of_many_pairs_hold_together():
    tables = np.random.default_rng(2).normal(size=(TRIES, 5, 10))
    found = (of_games("", dict(zip("abcde", its, strict=True)), is_share=False) for its in tables)
    assert 0.01 < misses(found) < 0.07


def test_shares_of_a_few_runs():
    random = np.random.default_rng(3)
    won = random.binomial(50, random.beta(7, 3, (TRIES, 2, 3)))
    runs = (
        {name: [(int(n), 50) for n in row] for name, row in zip("ab", its, strict=True)}
        for its in won
    )
    assert misses(of_runs("", each) for each in runs) < 0.07


def test_teams_that_never_differ_are_not_proved_equal():
    wins = {"a": np.ones(20), "b": np.ones(20)}
    contrast = of_games("", wins, is_share=True)
    assert contrast.differences["a", "b"].low < -0.05
    assert contrast.means["a"] == pytest.approx((1, 0.839, 1), abs=0.001)


@pytest.mark.parametrize(
    ("interval", "text"),
    [
        (Interval(12345.678, 12000, 12700), "12,346 (12,000 to 12,700)"),
        (Interval(0.123456, 0.12, 0.127), "0.1235 (0.1200 to 0.1270)"),
        (Interval(-0.0001, -0.5, 0.5), "0.00 (-0.50 to 0.50)"),
        (Interval(2, 2, 2), "2 (2 to 2)"),
        (Interval(3e-12, 1e-12, 5e-12), "3e-12 (1e-12 to 5e-12)"),
        (Interval(2 / 3), "0.667"),
    ],
)
def test_a_figure_is_rounded_to_suit_its_interval(interval, text):
    assert f"{interval}" == text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([-1004.21, -1000.19], ["-1004.2", "-1000.2"]),
        ([0.123456, 0.9], ["0.123", "0.9"]),
        ([25000.0], ["25000"]),
        ([1e6 + 0.001, 1e6 + 0.002], ["1000000.001", "1000000.002"]),
        ([0.1 + 0.2, 0.3], ["0.3", "0.3"]),
    ],
)
def test_values_get_the_digits_in_which_they_differ(values, texts):
    assert [format(value, telling_form(values)) for value in values] == texts


def test_a_mean_has_the_digits_that_its_margin_can_tell():
    assert Interval(-1000.25, -1000.27, -1000.23).describe() == "-1000.25 ± 0.02"


def test_a_count_that_is_always_zero_does_not_set_the_digits_of_another():
    hits = {"busy": np.arange(200.0), "idle": np.zeros(200)}
    contrast = of_games("hits", hits, is_share=False)
    assert [format(each.mean, contrast.form) for each in contrast.means.values()] == ["99.5", "0.0"]
