"""Reports on folders that are unfinished, edited, or from an earlier release."""

import csv
import re
import shutil
from html import unescape
from pathlib import Path

import numpy as np
import pytest

from fireteam import InputError, Landscape, Scenario, report
from fireteam.experiments.studies._landscape import Site, Survey
from fireteam.matches._decisions import Decision
from fireteam.own_game import OwnGame
from fireteam.reports._adaptation_figures import mean_splits
from fireteam.reports._landscape_report import landscape_report
from fireteam.search._hardness import Measure
from tests.own_game import guard
from tests.promises.test_format_1 import STORED
from tests.reports.pages import texts
from tests.reports.reading import reading_faults


@pytest.fixture
def stored(tmp_path, monkeypatch, blank_figures):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def notices(folder):
    page = report(folder).read_text("utf-8")
    return unescape(" ".join(re.findall('<p class="notice">(.*?)</p>', page)))


def stop_study(*kept):
    """Leave the stored study as it would be if it had been stopped after these runs."""
    study = Path("study")
    shutil.rmtree(study / "teams")
    for path in [*study.glob("*.csv"), *study.glob("result.json"), *study.glob("runs/*/*")]:
        if not any(path.match(pattern) for pattern in kept):
            path.unlink()


def table(name):
    return list(csv.DictReader(Path("study", name).read_text("utf-8").splitlines()))


def test_a_study_stopped_before_an_environment_had_a_run(stored):
    stop_study("1-*/1.json")
    assert "1 of its 4 runs ended" in notices("study")
    assert "no run yet, and are left out: view 500." in notices("study")
    assert [row["view"] for row in table("summary.csv")] == ["200"]
    stop_study()
    with pytest.raises(InputError, match="no run has ended yet"):
        report("study")


def test_a_stopped_study_shows_no_tour_and_no_test_that_it_lacks(stored):
    stop_study("1.json", "generality.csv")
    assert "have not yet played in the other environments" in notices("study")
    page = Path("study/report.html").read_text("utf-8").partition("<main")[2]
    assert not re.search(r"fresh games|Welch|p [=>]|>p<|total", page)
    assert {row["p"] for row in table("tests.csv")} == {""}
    assert (len(table("runs.csv")), len(table("agents.csv"))) == (2, 10)
    assert not Path("study/generality.csv").exists()


def test_a_finished_study_gets_its_tables_again_and_explains_its_two_scores(stored):
    for path in Path("study").glob("*.csv"):
        path.unlink()
    assert "two figures at home" in report("study").read_text("utf-8")
    for name in ("runs.csv", "summary.csv", "generality.csv"):
        assert Path("study", name).read_bytes() == (STORED / "study" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("study/study.toml", "runs = 2", "runs = 3"),
        ("study/teams/1-view-200-run-2.team", "return", "retrun"),
        ("openarena/scenario.toml", "seed = ", "seed = 1"),
    ],
)
def test_an_edit_is_noticed_and_kept(stored, name, old, new):
    path = Path(name)
    path.write_text(edited := path.read_text().replace(old, new))
    assert f"{path.name} has been edited" in notices(path.parts[0])
    assert path.read_text() == edited


def test_a_runs_report_says_which_team_it_shows(tmp_path, blank_figures):
    game = OwnGame(guard.LANGUAGE, guard.play, processes=1)
    game.evolve(search={"generations": 1}, out=tmp_path, validation_games=5)
    team, history = tmp_path / "best.team", (tmp_path / "history.csv").read_bytes()
    team.write_text(team.read_text() + "# A comment changes nothing.\n", newline="\r\n")
    (tmp_path / "history.csv").unlink()
    assert notices(tmp_path) == ""
    assert (tmp_path / "history.csv").read_bytes() == history
    team.write_text("def every_agent(): return hide if armed else hide")
    assert "best.team has been edited. This report shows the team that the run" in notices(tmp_path)
    team.unlink()
    assert "best.team is missing" in notices(tmp_path)


def test_earlier_folders_say_what_they_lack(stored):
    assert "No control was played" in notices("matches")
    assert "best.team as it is now" in report("own").read_text("utf-8")


def test_each_run_counts_equally_in_a_chart_of_splits():
    def orders(role, number):
        split = dict.fromkeys(["defend", "roam", "escort", "attack"], 0) | {role: 4}
        return [Decision(0, True, "quiet", "both_home", split)] * number

    means = mean_splits([orders("defend", 99), orders("attack", 1)], np.array([0, 10]))
    assert means[0].tolist() == [[2, 0, 0, 2]]


def test_a_landscape_of_one_bin_is_not_called_easy(visit):
    cloud = np.random.default_rng(0).random((15, 3))
    found = Landscape(Scenario(), Measure(0, 0, 0), None, cloud)
    survey = Survey([Site("a map " + "W" * 90, Scenario(), None, 500)], [found])
    page = visit(landscape_report(survey))
    assert texts(page, "td")[0] == "cannot be told: one bin"
    assert "easy" not in page.inner_text("main")
    assert reading_faults(page) == []


def test_a_fault_of_reading_is_noticed(visit):
    page = visit(
        "<main><pre style='overflow: auto; height: 5px'>tall</pre>"
        "<p style='color: #ccc; width: 500px'>faint</p></main>"
    )
    assert set(reading_faults(page)) >= {
        'printed: pre "tall" is cut off',
        'on a phone: p "faint" sticks out',
        'on a phone: p "faint" is too faint',
        "in the dark theme: the theme is wrong",
    }
