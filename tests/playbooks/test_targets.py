"""A learner with a target is judged by how near it came, on rounds whose results are known."""

import pytest

from fireteam import PlaybookAdaptation
from fireteam.experiments.playbooks._result import (
    PlaybookRun,
    RoundSettings,
    rival_play,
    tables_of,
)

OPPONENTS = ["weak"] * 50 + ["weak"] * 40 + ["strong"] * 80
EVEN, LOPSIDED = [0, 1] * 85, [1] * 90 + [0] * 80


def played(results, runs=4):
    alone = {"best": [1] * 170, "lopsided": LOPSIDED, "fair": [0, 1, 1, 0, 1] * 34}
    run = PlaybookRun(OPPONENTS, [{"": "fair"}] * 170, results, alone)
    return PlaybookAdaptation((run,) * runs, RoundSettings(target_share=0.5))


@pytest.mark.parametrize(
    ("results", "runs", "finding"),
    [
        (EVEN, 4, "held its target"),
        ([1] * 170, 4, "missed its target"),
        (EVEN, 1, "played one run"),
    ],
)
def test_the_verdict(results, runs, finding):
    assert played(results, runs).verdict.startswith(f"The playbook {finding}")


def test_an_even_mean_of_uneven_matches_is_told():
    assert played(LOPSIDED).verdict.endswith("against weak (100%), strong (0%).")
    assert "against" not in played(EVEN).verdict


def test_every_way_to_choose_is_measured_by_its_distance_from_the_target():
    result = played(EVEN)
    shares, opponents = (table.rows for table in tables_of(result))
    assert [row[2] for row in shares] == ["Points from 50%", "0.0", "20.0", "50.0", "50.0", "10.0"]
    assert (rival_play(result), opponents[1][-1]) == ("fair", "fair, which took 60%")
