"""The archive's statistics, its grid, and whom it trusts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fireteam.search.map_elites._archive import Axis, EliteArchive, Entry
from fireteam.search.map_elites._screening import expected_gains, in_doubt
from fireteam.trees import Team
from tests.galleries.skirmish import LANGUAGE


def entry(number, score, measure, games=100):
    """A team whose scores have a deviation of 1, and whose measure has none."""
    text = f"def every_agent(): return stab if gap < {number} else snipe"
    table = np.array([score + np.resize([-1.0, 1.0], games), np.full(games, measure)])
    return Entry.unplayed(Team.parse(text, LANGUAGE).trees, 1).after(table)


def test_games_in_parts_give_the_figures_of_the_whole():
    table = np.random.default_rng(1).normal(1e9, 3, (2, 30))
    table[1, :12] = np.nan
    found = Entry.unplayed((), 1).after(table[:, :7]).after(table[:, 7:])
    assert found.counts.tolist() == [30, 18]
    assert found.means == pytest.approx(np.nanmean(table, axis=1), abs=1e-5)
    assert found.squares / found.counts == pytest.approx(np.nanvar(table, axis=1), rel=1e-5)


@settings(max_examples=100)
@given(st.lists(st.floats(-1e100, 1e100), max_size=4), st.integers(2, 20), st.floats(0, 1e6))
def test_an_axis_has_rising_edges_around_its_values(values, most, least_step):
    axis = Axis.spanning(values, most, least_step)
    edges = axis.edges
    assert 2 <= len(edges) <= most + 1
    assert edges == sorted(set(edges))
    assert all(edges[0] - axis.step / 5 <= each <= edges[-1] + axis.step / 5 for each in values)


def test_a_lucky_newcomer_holds_no_cell_but_gets_the_next_games():
    proven, lucky = entry(1, 5, 10, games=400), entry(2, 5.3, 10, games=8)
    archive = EliteArchive([lucky, proven], 0, 8)
    assert [each.games for each in archive.elites.values()] == [400]
    assert in_doubt(archive, 1)[0].games == 8
    assert archive.updated([entry(2, 5.3, 10, games=400)]).best.trees == lucky.trees


def test_the_grid_spans_the_strong_teams_and_not_the_weak():
    strong = [entry(number, 5, 100 + 40 * number) for number in range(3)]
    archive = EliteArchive([*strong, entry(9, 1, 9000)], 0, 2)
    assert archive.axes[0].edges == [100, 140, 180]
    assert [each.games for each in archive.cells[1,]] == [100] * 3


def test_a_team_that_never_gave_the_measure_has_no_cell():
    archive = EliteArchive([entry(1, 5, np.nan), entry(2, 4, 10)], 0, 8)
    assert archive.best.score == 5
    assert [each.score for each in archive.elites.values()] == [4]


def test_a_fair_child_promises_more_in_an_empty_cell_than_in_a_strong_one():
    ends = [entry(1, 5, 0), entry(2, 5, 80)]
    children = [entry(3, 4, 1, games=8), entry(4, 4, 40, games=8)]
    archive = EliteArchive(ends, 0, 8)
    taken, empty = expected_gains(archive, children, [ends[0]] * 2, np.random.default_rng(0))
    assert empty > 3 > 0.1 > taken
