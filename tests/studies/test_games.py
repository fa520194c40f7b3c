"""A study of a game that a game file describes."""

import csv
import json
from pathlib import Path

import pytest

from fireteam import InputError, Study, study
from fireteam.bridge import ExternalGame
from fireteam.trees import Team
from tests.bridge import guard as rules
from tests.bridge.games import LANGUAGE, logged, survivors, write_game
from tests.folders import contents

PLAN = {"runs": 2, "vary": {"team.size": [1, 2]}}


def test_a_study_of_a_game_file_holds_its_runs_and_a_report_that_starts_nothing(fireteam):
    folder = write_game(Path("guard").absolute(), **PLAN)
    status, output, errors = fireteam("study guard --json")
    assert status == 0, errors
    summary = json.loads(output)
    with Path("runs/guard/runs.csv").open() as file:
        rows = [*csv.DictReader(file)]
    alone = ExternalGame.load(folder, seed=2, team={"size": 2}).evolve(threads=1).validation
    assert (rows[3]["team.size"], rows[3]["run"]) == ("2", "2")
    assert float(rows[3]["score"]) == pytest.approx(alone.mean, abs=1e-3)
    assert float(rows[3]["measure_perfect"]) == pytest.approx(alone.measures["perfect"])
    best = Team.load(min(Path("runs/guard/teams").iterdir()), LANGUAGE)
    fresh = sum(rules.play(best, seed) for seed in range(20, 40)) / 20
    assert summary["generality"][0] == pytest.approx([fresh, fresh])
    assert not survivors(folder)
    started = logged(folder, "pids")
    assert fireteam("report runs/guard")[0] == 0
    page = Path("runs/guard/report.html").read_text()
    assert ("perfect" in page, "Welch" in page, "Doherty" in page) == (True, True, False)
    assert "the game is another one" in fireteam("study small.toml --out runs/guard")[2]
    assert logged(folder, "pids") == started


@pytest.mark.slow
def test_a_failed_study_goes_on_to_the_results_of_a_cluster(fireteam, dask):
    folder = write_game(Path("guard").absolute(), "crash", "seed=25", **PLAN)
    status, _, errors = fireteam("study guard --out home")
    assert (status, "seed 25" in errors, "Finished runs are kept" in errors) == (1, True, True)
    (folder / "mended").touch()
    write_game(folder, "crash", "seed=25", **PLAN, time_limit=99)
    assert fireteam("study guard --out home")[0] == 0
    dask.add_worker()
    study(Study.load(folder), out="spread", scheduler=dask.address)
    assert contents(Path("home")) == contents(Path("spread"))


def test_a_wrong_plan_is_refused_before_a_folder_is_made(tmp_path):
    game = ExternalGame.load(write_game(tmp_path))
    assert [each.label for each in Study(game).environments] == ["all runs"]
    with pytest.raises(InputError, match="the language cannot vary"):
        Study(game, vary={"language.constants": [[1], [2]]})
    with pytest.raises(InputError, match=r"command \[./gone\]: .* is not there"):
        study(Study(game, vary={"command": [game.command, "./gone"]}), out=tmp_path / "study")
    assert not (tmp_path / "study").exists()
