import pytest

from fireteam import Study
from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._claims import judge_claims
from fireteam.statistics._inference import Sample

EIGHT = Study().environments
TABLE_1 = [[paper.GENERALITY[home, away] for away in paper.PLACES] for home in paper.PLACES]
AS_CLAIMED = [40, 150, 500, 650, 10, 190, 590, 720]


def verdicts(means=AS_CLAIMED, table=TABLE_1, deviation=10, environments=EIGHT):
    places = [((each.scenario.fov, each.scenario.view), each.settings) for each in environments]
    wins = [Sample(mean, deviation**2, 20) for mean in means]
    return [claim.verdict for claim in judge_claims(places, wins, table)]


def changed(values, index, value):
    return [*values[:index], value, *values[index + 1 :]]


def test_table_1_has_the_totals_that_the_paper_prints_under_it():
    totals = [214, 1145, 4682, 4766, 50, 1319, 4324, 5213]
    assert [sum(column) for column in zip(*TABLE_1, strict=True)] == totals


def test_on_the_papers_own_table_only_narrow_leads_at_home_are_unclear():
    assert verdicts() == ["holds"] * 4 + ["unclear", "holds", "holds"]


@pytest.mark.parametrize(
    ("index", "mean", "failing"), [(3, 400, [0]), (4, 80, [2, 3]), (5, 100, [2])]
)
def test_a_mean_that_goes_the_other_way_fails_its_claims(index, mean, failing):
    found = verdicts(changed(AS_CLAIMED, index, mean))
    assert [number for number, verdict in enumerate(found) if verdict == "fails"] == failing


def test_a_field_of_view_that_matters_more_is_seen():
    assert verdicts([10, 20, 30, 40, 510, 520, 530, 540])[:2] == ["holds", "fails"]


def test_noise_leaves_the_means_unclear():
    assert verdicts(deviation=2000)[:4] == ["unclear"] * 4


def test_a_team_that_is_best_everywhere_fails_the_last_three():
    assert verdicts(table=changed(TABLE_1, 7, [990] * 8))[4:] == ["fails"] * 3


def test_clear_leads_at_home_hold():
    table = [[900 if home == away else 100 for away in range(8)] for home in range(8)]
    assert verdicts(table=table)[4:] == ["holds", "holds", "unclear"]


def test_claims_are_judged_for_each_value_of_another_setting_and_only_if_they_can_be():
    study = Study(vary={"map": ["open", "rooms"], "view": [200, 500]})
    found = verdicts([100, 900, 900, 100], [], environments=study.environments)
    assert found == ["holds", *["not tested"] * 6, "fails", *["not tested"] * 6]
