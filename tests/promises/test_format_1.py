"""What a release stored opens, whole, in every later one. Never edit or renew these files."""

import json
import shutil
from pathlib import Path

import pytest

import fireteam
from fireteam import MatchScenario, OpenArenaScenario, Scenario, Study, load_team
from fireteam.adaptation import load_learner
from fireteam.arena import Map
from fireteam.own_game import OwnGame
from fireteam.runs._grid import dotted
from tests.own_game import guard
from tests.promises import checks

STORED = Path(__file__).with_name("format_1")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def stored_json(name):
    return json.loads((STORED / name).read_text())


def stored_rows(name):
    return (STORED / name).read_text().splitlines()


def test_a_team():
    team = load_team("squad.team")
    assert (len(team.trees), team.nodes) == (5, 42)
    assert str(team).splitlines()[1:] == stored_rows("squad.team")[1:]
    assert fireteam.evaluate(team, games=2).games == 2


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (Map, "map.toml"),
        (Scenario, "race/scenario.toml"),
        (MatchScenario, "arena.toml"),
        (OpenArenaScenario, "openarena/scenario.toml"),
    ],
)
def test_every_setting_is_read_as_it_was_written(kind, name):
    checks.settings_are_read_as_written(kind, name)


def test_a_scenario_that_names_other_files():
    scenario = Scenario.load("scenario.toml")
    assert (scenario.map, scenario.search.start) == (Map.load("map.toml"), load_team("squad.team"))
    assert [each.view for each in scenario.environments()] == [200, 350]


@pytest.mark.parametrize("name", ["race", "paper"])
def test_a_run_opens_and_goes_on(name):
    run = fireteam.evolve(out=name, resume=True)
    assert run.team == load_team(STORED / name / "best.team")
    assert run.games_played == stored_json(f"{name}/result.json")["games_played"]
    longer = run.scenario.replace(search={"generations": 7})
    assert len(fireteam.evolve(longer, out=name, resume=True).history) == 7
    rows = Path(name, "history.csv").read_text().splitlines()
    assert rows[:6] == stored_rows(f"{name}/history.csv")
    keys = dotted(json.loads(Path(name, "result.json").read_text())).keys()
    assert keys >= dotted(stored_json(f"{name}/result.json")).keys()


def test_a_run_in_a_game_of_your_own_goes_on():
    search = {"generations": 3, "race": {"population": 8, "games": 1}}
    game = OwnGame(guard.LANGUAGE, guard.play, team_size=2, processes=1)
    assert len(game.evolve(search=search, out="own", resume=True, validation_games=5).history) == 3
    assert Path("own/history.csv").read_text().splitlines()[:3] == stored_rows("own/history.csv")


def test_a_study_opens_and_takes_more_runs():
    stored, findings = stored_json("study/result.json"), fireteam.study(out="study")
    assert findings.generality == stored["generality"]
    for now, then in zip(findings.summary()["environments"], stored["environments"], strict=True):
        assert now.items() >= then.items()
    more = fireteam.study(Study.load("study/study.toml", runs=3), out="study")
    assert [wins[:2] for wins in more.values("wins")] == findings.values("wins")


def test_matches_open_and_take_more_runs():
    scenario = MatchScenario.load("matches/scenario.toml", runs=3)
    summary = fireteam.adapt(scenario, out="matches", resume=True).summary()
    stored = stored_json("matches/result.json")
    assert len(summary["runs"]) == 3
    assert summary.keys() >= stored.keys() - {"format"}
    for now, then in zip(summary["runs"], stored["runs"], strict=False):
        assert now.items() >= then.items()


def test_matches_in_openarena_get_a_report():
    assert "ctf_gate1" in fireteam.report("openarena").read_text("utf-8")


@pytest.mark.parametrize("name", ["team.json", "bayes.json"])
def test_a_learner_knows_what_it_knew_and_goes_on(name):
    checks.learner_goes_on(name, stored_json("splits.json")[name])


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("squad.team", load_team),
        ("map.toml", Map.load),
        ("scenario.toml", Scenario.load),
        ("arena.toml", MatchScenario.load),
        ("table.toml", lambda name: fireteam.adapt(MatchScenario(opponent=name))),
        ("bayes.json", load_learner),
        ("race/checkpoint.json", lambda _: fireteam.report("race")),
        ("race/scenario.toml", lambda _: fireteam.evolve(out="race", resume=True)),
        ("study/study.toml", Study.load),
        ("study/study.json", lambda _: fireteam.report("study")),
        ("study/runs/1-view-200/1.json", lambda _: fireteam.study(out="study")),
        ("study/runs/1-view-200/tour.json", lambda _: fireteam.report("study")),
        ("matches/adapt.json", lambda _: fireteam.report("matches")),
        ("matches/run-1/learner.json", lambda _: fireteam.adapt(out="matches", resume=True)),
    ],
)
def test_a_newer_format_is_refused_by_name_and_nothing_changes(name, read):
    checks.newer_format_is_refused(name, read)


def test_matches_are_replayed_without_their_learner():
    page = fireteam.report("matches").read_text("utf-8")
    assert "from capture 1" in page
    assert "There are no" not in page
