"""Checkpoints and learners of format 2, and the files that came with them. Never edit these."""

import json
import shutil
from pathlib import Path

import pytest

import fireteam
from fireteam import FlagScenario, MatchScenario, Scenario, load_team
from fireteam.adaptation import Playbook, PlaybookLearner, load_learner
from fireteam.arena import LANGUAGE
from fireteam.bridge import ExternalGame
from fireteam.own_game import OwnGame
from tests.bridge.games import write_game
from tests.galleries import skirmish
from tests.promises import checks
from tests.promises.checks import read_json, rows

STORED = Path(__file__).with_name("format_2")
SKIRMISH = OwnGame(skirmish.LANGUAGE, skirmish.play, processes=1)
GALLERY = {"measures": ["range", "moves"], "cells": 3, "validation_games": 200, "resume": True}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def proposed():
    return Playbook.load("gallery/playbook.toml", skirmish.LANGUAGE)


def restored(name):
    learner = PlaybookLearner(proposed(), seed=3, target_share=0.6, variety=0.1)
    learner.restore(name)
    return learner


def test_a_team_of_classes():
    team = load_team("classes.team")
    assert team.classes == ("scout", "gunner", "gunner", "medic")
    assert json.loads(fireteam.export(team, "json")).items() >= read_json("classes.json").items()


@pytest.mark.parametrize(
    ("kind", "name"),
    [(Scenario, "classes"), (FlagScenario, "flags"), (MatchScenario, "matches")],
)
def test_every_setting_is_read_as_it_was_written(kind, name):
    checks.settings_are_read_as_written(kind, f"{name}/scenario.toml")


@pytest.mark.parametrize("name", ["classes", "flags"])
def test_a_run_opens_and_goes_on(name):
    """The run with classes evolved both sides."""
    run = fireteam.evolve(out=name, resume=True)
    assert run.team == load_team(STORED / name / "best.team")
    assert run.games_played == read_json(STORED / name / "result.json")["games_played"]
    fireteam.evolve(run.scenario.replace(search={"generations": 5}), out=name, resume=True)
    checks.has_gone_on(STORED, name)


def test_a_run_with_an_island_goes_on():
    assert read_json("island/checkpoint.json")["inner"]
    SKIRMISH.evolve(search={"budget": 7500}, out="island", resume=True, validation_games=20)
    checks.has_gone_on(STORED, "island")


def test_a_run_of_a_game_file_goes_on_where_the_game_now_is():
    assert "guard" in fireteam.report("external").read_text("utf-8")
    folder = write_game(Path("moved"))
    shutil.copy("game.toml", folder)
    game = ExternalGame.load(folder, search={"generations": 4})
    assert game.command == ("python3", "guard.py")
    game.evolve(out="external", resume=True)
    checks.has_gone_on(STORED, "external")


def test_a_run_with_more_words_than_a_new_game_may_have_still_opens():
    file, idle = Path("external/scenario.toml"), [f"idle{n}" for n in range(2001)]
    text = file.read_text("utf-8").replace('["armed"]', json.dumps(["armed", *idle]))
    file.write_text(text, "utf-8")
    assert "guard" in fireteam.report("external").read_text("utf-8")
    assert "idle2000" in ExternalGame.load(file).replace(seed=1).language.by_name
    Path("new.toml").write_text(text, "utf-8")
    with pytest.raises(fireteam.InputError, match="over the limit of 2,000 words"):
        ExternalGame.load("new.toml")


def test_a_gallery_opens_and_goes_on():
    assert "tier-50" in fireteam.report("gallery").read_text("utf-8")
    found = SKIRMISH.gallery(search={"budget": 600}, tiers=[0.5], out="gallery", **GALLERY)
    assert found.summary()["teams"] == read_json(STORED / "gallery/result.json")["teams"]
    SKIRMISH.gallery(search={"budget": 1200}, tiers=[0.5], out="gallery", **GALLERY)
    checks.has_gone_on(STORED, "gallery")


def test_playbooks():
    written = Playbook.load("playbook.toml", LANGUAGE)
    assert [(play.name, play.wins) for play in written.plays] == [
        ("rush", {"script": 0.3}),
        ("snipe", {}),
    ]
    exported = read_json("playbook.json")
    del exported["comment"]
    assert proposed().to_dict().items() >= exported.items()


def test_a_playbooks_learner_knows_what_it_knew():
    learner = restored("playbook-learner.json")
    for state, rates in read_json("known.json")["playbook-learner.json"].items():
        assert learner.win_rates(state) == pytest.approx(rates)
    learner.save("again.json")
    assert read_json("again.json").items() >= read_json("playbook-learner.json").items()


def test_a_playbooks_rounds_open_and_take_more_runs():
    then = read_json("rounds/result.json")
    playbook = Playbook.load("playbook.toml", LANGUAGE)
    tried = fireteam.adapt_playbook(
        playbook, Scenario(view=350), out="rounds", resume=True, rounds=12, runs=3
    )
    now = json.loads(json.dumps(tried.summary()))
    assert (now["runs"][:2], len(now["runs"])) == (then["runs"], 3)


def test_matches_keep_their_control_and_take_more_runs():
    (then,) = read_json("matches/result.json")["runs"]
    scenario = MatchScenario.load("matches/scenario.toml", runs=2)
    first, _ = fireteam.adapt(scenario, out="matches", resume=True).summary()["runs"]
    assert first.items() >= then.items()
    control = "matches/run-1/control/captures.csv"
    assert rows(control) == rows(STORED / control)


@pytest.mark.parametrize("name", ["team.json", "bayes.json"])
def test_a_learner_knows_what_it_knew_and_goes_on(name):
    checks.learner_goes_on(name, read_json("known.json")[name])


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("bayes.json", load_learner),
        ("playbook-learner.json", restored),
        ("flags/checkpoint.json", lambda _: fireteam.report("flags")),
        ("external/scenario.toml", ExternalGame.load),
        ("gallery/gallery.json", lambda _: fireteam.report("gallery")),
        ("gallery/playbook.toml", lambda _: proposed()),
        ("rounds/rounds.json", lambda _: fireteam.report("rounds")),
    ],
)
def test_a_newer_format_is_refused_by_name_and_nothing_changes(name, read):
    checks.newer_format_is_refused(name, read)
