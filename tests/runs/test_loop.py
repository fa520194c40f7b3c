"""One loop, folder and report serve the arena, a user's function, a batch, and ask and tell."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest

import fireteam
from fireteam import InputError, Observer, Scenario
from fireteam.cli._app import app
from fireteam.own_game import Evolution, OwnGame, PlayError
from fireteam.runs._evolving import evolve
from fireteam.trees import decide
from tests.folders import contents
from tests.own_game.guard import LANGUAGE, play

OPTIONS = {"search": {"generations": 3, "race": {"population": 12}}, "validation_games": 20}
TINY = Scenario(max_updates=300, search={"generations": 2, "race": {"population": 8}})


def measured(team, seed):
    hides = decide(team.trees[0], {"armed": True, "health": 5}) == ("hide",)
    return play(team, seed), {"<b>hides</b>": hides, "even": None if seed % 2 else 2}


def measured_together(teams, seeds):
    scores, measures = zip(*map(measured, teams, seeds), strict=True)
    return np.array(scores), {n: np.array([m[n] for m in measures], float) for n in measures[0]}


GAME = OwnGame(LANGUAGE, measured, team_size=2, processes=1)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return GAME.evolve(out=folder, **OPTIONS), folder


def test_the_batch_form_gives_the_same_run(whole):
    assert OwnGame(LANGUAGE, measured_together, 2, batched=True).evolve(**OPTIONS) == whole[0]


def test_ask_and_tell_gives_the_same_folder_and_can_be_left_and_resumed(whole, tmp_path):
    rows = []
    with Evolution(LANGUAGE, 2, out=tmp_path, on_generation=rows.append, **OPTIONS) as evolution:
        while not rows:
            evolution.tell(*measured_together(*evolution.ask()))
    evolution = Evolution(LANGUAGE, 2, out=tmp_path, resume=True, **OPTIONS)
    while not evolution.is_finished:
        evolution.tell(*measured_together(*evolution.ask()))
    assert evolution.result == whole[0]
    # An `Evolution` never sees the game's code, so it has no digest of that, and no replays.
    ours, other = contents(tmp_path), shutil.copytree(whole[1], tmp_path / "other")
    (other / "traces.json").unlink()
    fireteam.report(other)
    theirs = contents(other)
    stored = theirs["checkpoint.json"]
    theirs["checkpoint.json"] = re.sub(rb'"(code|files)":\{.*?\}', rb'"\1":{}', stored)
    assert ours == theirs
    with pytest.raises(InputError, match="wants no more games"):
        evolution.ask()


def test_a_wrong_answer_is_refused_and_can_be_told_again():
    evolution = Evolution(LANGUAGE, **OPTIONS)
    teams, seeds = evolution.ask()
    with pytest.raises(InputError, match="no result yet"):
        _ = evolution.result
    with pytest.raises(InputError, match=f"{len(seeds)} games needs as many scores, not 1"):
        evolution.tell([1])
    with pytest.raises(PlayError, match=f"returned nan.*seed {seeds[-1]}"):
        evolution.tell([*seeds[1:], np.nan])
    with pytest.raises(PlayError, match="named a measure 'nodes'"):
        evolution.tell(seeds, {"nodes": seeds})
    assert evolution.ask() == (teams, seeds)
    evolution.tell(seeds)
    assert evolution.ask() != (teams, seeds)


def test_measures_reach_the_history_the_result_and_the_report(whole):
    run, folder = whole
    rows = list(csv.DictReader((folder / "history.csv").read_text().splitlines()))
    assert float(rows[0]["mean_even"]) == run.history[0].mean_measures["even"] == 2
    assert 0 < run.history[0].scale == run.history[-1].scale <= 0.5
    assert 0 < run.history[0].mean_measures["<b>hides</b>"] < 1
    result = json.loads((folder / "result.json").read_text())
    assert result["validation"]["measures"]["even"] == {"mean": 2, "margin": 0, "interval": [2, 2]}
    assert run.validation.measures["even"] == 2
    page = (folder / "report.html").read_text("utf-8")
    charts = re.findall('<img alt="(.*?)"', page)
    assert charts == ["Score", "Nodes in a team", "&lt;b&gt;hides&lt;/b&gt;", "even"]
    shown, decimals = re.search(r"result</span><strong>(\d\.(\d{2,}))</strong>", page).groups()
    assert shown == f"{run.validation.mean:.{len(decimals)}f}"
    assert "<b>hides" not in page


def test_the_report_needs_no_code_of_the_game(whole):
    page = (whole[1] / "report.html").read_bytes()
    (whole[1] / "report.html").unlink()
    assert fireteam.report(whole[1]).read_bytes() == page


def test_callbacks_see_the_team_that_is_saved(tmp_path):
    seen = []

    class Watcher(Observer):
        def generation_ended(self, summary):
            seen.append(str(summary.team) == (tmp_path / "best.team").read_text())

    evolve(TINY, out=tmp_path, observer=Watcher())
    GAME.evolve(on_generation=lambda row: seen.append(row.team.language == LANGUAGE), **OPTIONS)
    assert seen == [True] * 5


@pytest.mark.parametrize(("method", "default"), [("race", "wins"), ("paper", "paper")])
def test_the_objective_is_a_setting_of_its_own(method, default):
    sizes = {"method": method, "generations": 3, "paper": {"population": 12, "games": 2}}
    scenario = TINY.replace(search=sizes, view=500, max_updates=1500)
    runs = {name: evolve(scenario.replace(objective=name)) for name in (None, "wins", "paper")}
    assert runs[None].summary()["objective"] == default
    assert runs[None].history == runs[default].history
    assert runs["wins"].history != runs["paper"].history


def test_resuming_under_other_rules_says_so(tmp_path, caplog, blank_figures):
    GAME.evolve(out=tmp_path, **OPTIONS)
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["release"], result["rules"]) == (version("fireteam"), "1")
    GAME.evolve(out=tmp_path, resume=True, **OPTIONS)
    assert not caplog.text
    changed = OwnGame(LANGUAGE, measured, 2, 1, rules_version="b")
    changed.evolve(out=tmp_path, resume=True, **OPTIONS)
    assert "its rules_version went from 1 to b" in caplog.text
    assert (tmp_path / "history-before-edit-1.csv").exists()


def test_a_replay_under_other_rules_says_so(tmp_path, caplog, blank_figures):
    evolve(TINY, out=tmp_path / "run")
    path = tmp_path / "run" / "checkpoint.json"
    path.write_text(re.sub(r'"rules":"\d+"', '"rules":"0"', path.read_text()))
    app(["watch", str(path.parent), "--out", str(tmp_path / "a.html")], standalone_mode=False)
    assert "begun under version 0 of the game's rules" in caplog.text
    assert "begun under version 0 of" in fireteam.report(path.parent).read_text("utf-8")


def printed(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options).split()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs affinity masks")
def test_the_default_threads_are_the_cores_that_the_process_may_use():
    code = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
    assert printed(code + "from fireteam._threads import *; print(check_threads(None))") == ["1"]


@pytest.mark.parametrize("package", ["trees", "adaptation"])
def test_a_package_loads_no_other_but_trees_and_storage(package):
    loaded = printed(f"import sys, fireteam.{package}; print(*sys.modules)")
    packages = {name.split(".")[1] for name in loaded if re.match(r"fireteam\.[a-z]", name)}
    assert packages == {package, "trees", "storage"}
    assert not {"numba", "scipy", "matplotlib", "jinja2", "shapely"} & set(loaded)


def test_packages_are_attributes_of_fireteam():
    code = "import fireteam; print(fireteam.trees.Team.__name__, 'evolve' in dir(fireteam))"
    assert printed(code) == ["Team", "True"]
