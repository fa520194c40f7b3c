import shutil
from pathlib import Path

import pytest

import fireteam
from fireteam import InputError, Study
from fireteam.experiments.studies._doherty import PLACES
from fireteam.experiments.studies._study import study_differences, study_text
from tests.teams import SQUAD_TEXT


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "study.toml").write_text(text)
        return Study.load(tmp_path / "study.toml")

    return load


def labels(study):
    return [each.label for each in study.environments]


def test_the_default_is_the_papers():
    study = Study()
    assert [each.place_in_paper for each in study.environments] == PLACES
    assert (study.runs, study.scenario.search.method) == (20, "paper")
    assert study.environments[0].for_run(7).seed == 7


def test_another_game_is_not_set_beside_the_papers_numbers():
    for each in Study().replace(map="rooms").environments:
        assert each.place_in_paper is None


def test_two_seeds_share_no_run():
    first, second = (Study().replace(seed=seed).environments[0] for seed in (0, 1))
    assert first.for_run(9999).seed < second.for_run(0).seed


def test_a_setting_that_is_given_stops_varying(load):
    expected = ["fov 90", "fov 180"]
    assert labels(load("view = 350")) == labels(Study().replace(view=350)) == expected


def test_any_setting_varies_however_its_key_is_written(load):
    studies = [
        load('[vary]\nenemy.health = [100, 250.0]\nsearch.method = ["race"]'),
        load('[vary]\n"search.method" = ["RACE"]\n"enemy.health" = [100, 250]'),
        load('[vary.search]\nmethod = ["race"]\n[vary.enemy]\nhealth = [100, 250]'),
    ]
    for study in studies:
        assert labels(study) == [f"enemy.health {n}, search.method race" for n in (100, 250)]
        assert [each.scenario.enemy.health for each in study.environments] == [100, 250]


def test_a_stored_study_needs_none_of_the_files_that_it_named(load, tmp_path):
    shutil.copy(Path(fireteam.__file__).parent / "arena/maps/rooms.toml", tmp_path / "mine.toml")
    (tmp_path / "foe.team").write_text("def all():\n    return attack_target\n")
    (tmp_path / "squad.team").write_text(SQUAD_TEXT)
    study = load(
        '[vary]\nmap = ["open", "mine.toml"]\nopponent = ["script", "foe.team"]\n'
        'search.start = ["squad.team"]\nsearch.exclude = [[], ["wait"]]\nview = [50]'
    )
    for name in ("mine.toml", "foe.team", "squad.team"):
        (tmp_path / name).unlink()
    again = load(study_text(study, Path()))
    assert again.environments == study.environments
    assert len(again.environments) == 8
    assert study_differences(again, study) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[vary]\nveiw = [1]", "unknown key 'veiw'; did you mean 'view'"),
        ("[vary]\nview = 200", "vary.view: should be a list"),
        ("[vary]\nview = []", "view: the list is empty"),
        ("[vary]\nview = [200, 200.0]", "two of the values are the same"),
        ("[vary]\nview = [200, -1]", "vary: view: should be at least"),
        ("[vary]\nseed = [1, 2]", "the seed varies already"),
        ("[vary]\nenemy = [{ health = 1 }]", "enemy is a table; name one setting"),
        ("[vary]\nmap = ['nowhere']", "nowhere"),
        ("[vary]\nruns = [5]", "runs: this goes at the top"),
        ("[vary]\nview = [50]\nruns = 5", "runs: this goes at the top"),
        ("[vary]\nmap.width = [900]", "only a whole map"),
        (f"[vary]\nview = {[*range(1, 66)]}", "65 combinations are over the limit of 64"),
        ("vary = [1]", "should be a table of lists"),
        ("view = [50, 200]", r"a list of them goes under \[vary\]"),
        ("runs = 0", "runs: should be at least 1"),
    ],
)
def test_faults_are_named(load, text, message):
    with pytest.raises(InputError, match=f"study.toml: .*{message}"):
        load(text)
