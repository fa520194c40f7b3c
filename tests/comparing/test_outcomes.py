"""Intervals for games that are only won or lost keep within bounds, and cover the true rate."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from fireteam import Evaluation

RATES = np.arange(5, 96) / 100


@pytest.mark.parametrize("games", [20, 21, 33, 100])
def test_the_interval_of_a_win_rate(games):
    scores = ((1,) * wins + (0,) * (games - wins) for wins in range(games + 1))
    low, high = np.array([Evaluation(each).interval for each in scores]).T
    assert 0 <= low.min() <= high.max() <= 1
    covers = (low <= RATES[:, None]) & (RATES[:, None] <= high)
    coverage = (binom.pmf(np.arange(games + 1), games, RATES[:, None]) * covers).sum(axis=1)
    assert coverage.mean() >= 0.94
    assert coverage.min() >= 0.9


@pytest.mark.parametrize("sharing", [0, 0.5, 0.9])
def test_the_interval_of_a_paired_difference(sharing):
    """With the chance `sharing`, a seed's luck is the same for both teams."""
    games = 20
    tables = [
        (up, down, games - up - down) for up in range(games + 1) for down in range(games + 1 - up)
    ]
    leads = (
        Evaluation((1,) * up + (0,) * (down + level))
        - Evaluation((0,) * up + (1,) * down + (0,) * level)
        for up, down, level in tables
    )
    low, high = np.array([lead.interval for lead in leads]).T
    assert -1 <= low.min() <= high.max() <= 1
    coverage = []
    for ours, theirs in product(RATES[::10], repeat=2):
        up = sharing * max(ours - theirs, 0) + (1 - sharing) * ours * (1 - theirs)
        chances = multinomial.pmf(
            tables, games, [up, up - ours + theirs, 1 - 2 * up + ours - theirs]
        )
        coverage.append(chances[(low <= ours - theirs) & (ours - theirs <= high)].sum())
    assert np.mean(coverage) >= 0.94
    assert min(coverage) >= 0.9


@pytest.mark.parametrize(("loss", "win"), [(-1, 1), (0, 100)])
def test_wins_and_losses_may_have_any_two_scores(loss, win):
    shares = Evaluation((1,) * 19 + (0,)).interval
    ends = [loss + share * (win - loss) for share in shares]
    assert Evaluation((win,) * 19 + (loss,)).interval == pytest.approx(ends)


def test_games_that_all_gave_one_result_are_said_to():
    assert str(Evaluation((7.5,) * 200)) == "7.5, the same in all 200 games"
    assert Evaluation((1,) * 20).interval == pytest.approx((0.839, 1), abs=0.001)
