"""Checkpoints of format 3, and the files that came with them. Never edit these."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import fireteam
from fireteam import MatchScenario, Scenario, Study
from fireteam.adaptation import Playbook
from fireteam.arena import LANGUAGE
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from tests.promises import checks
from tests.promises.checks import read_json

STORED = Path(__file__).with_name("format_3")
GALLERY = {"cells": 3, "measures": ["guards", "rests"], "tiers": [0.5], "win_score": 0.5}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.mark.parametrize("name", ["run", "arena"])
def test_a_run_opens_with_its_baseline_and_goes_on(name):
    """The first is of a user's game, with classes, memory and an identity."""
    run, then = fireteam.evolve(out=name, resume=True, threads=1), read_json(f"{name}/result.json")
    assert run.team == run.scenario._game().read_team(STORED / name / "best.team")
    assert then["baseline"] == read_json(STORED / name / "result.json")["baseline"]
    fireteam.evolve(run.scenario.replace(search={"budget": 400}), out=name, resume=True, threads=1)
    checks.has_gone_on(STORED, name)


def test_the_stored_identity_shows_an_edit():
    game = Path("fort/fort.py")
    game.write_text(game.read_text().replace("score / 20", "score / 10"))
    fireteam.evolve(out="run", resume=True, threads=1)
    assert checks.rows("run/history-before-edit-1.csv") == checks.rows(STORED / "run/history.csv")


def test_a_stored_trace_is_replayed_without_the_game(capsys):
    shutil.rmtree("fort")
    app(["watch", "run", "--pick", "worst", "--no-open"], standalone_mode=False)
    seed = read_json("run/traces.json")["games"]["worst"][0]
    assert capsys.readouterr().out.startswith(f"The worst game: seed {seed}:")


def test_a_gallery_opens_and_goes_on():
    game = ExternalGame.load("fort", search={"budget": 300})
    found = fireteam.gallery(game, out="gallery", resume=True, threads=1, **GALLERY)
    assert found.summary()["teams"] == read_json(STORED / "gallery/result.json")["teams"]
    longer = game.replace(search={"budget": 600})
    fireteam.gallery(longer, out="gallery", resume=True, threads=1, **GALLERY)
    checks.has_gone_on(STORED, "gallery")


def test_a_study_opens_and_takes_more_runs():
    fireteam.study(Study.load("study/study.toml", runs=3), out="study", threads=1)
    *before, _ = checks.rows("study/runs.csv")
    assert before == checks.rows(STORED / "study/runs.csv")


def test_matches_keep_both_controls_and_take_more_runs():
    (then,) = read_json("matches/result.json")["runs"]
    scenario = MatchScenario.load("matches/scenario.toml", runs=2)
    first, _ = fireteam.adapt(scenario, out="matches", resume=True).summary()["runs"]
    assert first.items() >= then.items()
    for control in ("control", "frozen"):
        table = f"matches/run-1/{control}/captures.csv"
        assert checks.rows(table) == checks.rows(STORED / table)


def test_rounds_keep_a_name_that_looks_like_a_formula():
    with Path("rounds/run-1/plays.csv").open() as file:
        assert {row["play"] for row in csv.DictReader(file)} == {"'=rush", "snipe"}
    playbook = Playbook.load("playbook.toml", LANGUAGE)
    tried = fireteam.adapt_playbook(
        playbook, Scenario(view=350), out="rounds", resume=True, rounds=12, runs=3
    )
    now = json.loads(json.dumps(tried.summary()))
    assert now["runs"][:2] == read_json(STORED / "rounds/result.json")["runs"]


def test_a_learner_knows_what_it_knew_and_goes_on():
    checks.learner_goes_on("bayes.json", read_json("known.json")["bayes.json"])


@pytest.mark.parametrize("name", ["run/checkpoint.json", "run/traces.json"])
def test_a_newer_format_is_refused_by_name_and_nothing_changes(name):
    checks.newer_format_is_refused(name, lambda _: fireteam.report("run"))
