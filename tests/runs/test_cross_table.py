"""The verdict on co-evolution, from tables whose true chances are known."""

import numpy as np
import pytest

from fireteam.runs._cross_table import CrossTable, with_differences


def judged(chances, seed=0):
    games = (np.random.default_rng(seed).random((3, 4, 200)) < np.array(chances)[..., None]) * 1.0
    means = games.mean(axis=2).tolist()
    table = CrossTable(
        figure="win_rate", games=200, teams=[1, 5, 9], opponents=[0, 1, 6, 9], means=means
    )
    return with_differences(table, games)


@pytest.mark.parametrize(
    ("chances", "start"),
    [
        ([[0.7, 0.2, 0.4, 0.3], [0.8, 0.7, 0.2, 0.3], [0.7, 0.6, 0.6, 0.3]], "Co-evolution helped"),
        ([[0.7, 0.2, 0.2, 0.2]] * 3, "Co-evolution is not shown to have helped"),
        ([[0.2] * 4, [0.5] * 4, [0.8] * 4], "The team improved, but no rival was"),
        ([[0.8] * 4, [0.6] * 4, [0.3] * 4], "Co-evolution went backwards"),
        (
            [[0.7, 0.1, 0.1, 0.1], [0.9, 0.9, 0.3, 0.9], [0.5, 0.5, 0.5, 0.3]],
            "Co-evolution lost ground after generation 5: against all the opponents that leader",
        ),
    ],
)
def test_the_verdict(chances, start):
    table = judged(chances)
    assert table.contemporaries == [(0, 1), (1, 2)]
    assert table.verdict().startswith(start)


def test_luck_is_seldom_called_help():
    verdicts = [judged([[0.7, 0.3, 0.3, 0.3]] * 3, seed).verdict() for seed in range(200)]
    assert sum(each.startswith("Co-evolution helped") for each in verdicts) <= 10


def test_a_table_that_was_stored_without_intervals_gives_only_its_figures():
    stored = judged([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]).model_dump(
        exclude={"gain", "weakness", "setback"}
    )
    verdict = CrossTable.model_validate(stored).verdict()
    assert verdict.startswith("There is no interval")
    assert "team wins 100%" in verdict
