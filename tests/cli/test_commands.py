import json
import os
import subprocess
import sys
import webbrowser
from pathlib import Path

import pytest
import typer

from fireteam import OpenArenaScenario, Scenario, Study, evaluate, load_team, watch
from fireteam.cli._app import app
from tests.teams import SQUAD, SQUAD_TEXT, team_of


def test_evolve_ends_with_the_trees_and_the_win_rate(fireteam):
    status, output, errors = fireteam("evolve small.toml --search paper")
    assert status == 0
    assert output.startswith(Path("runs/1/best.team").read_text())
    assert "(95% interval" in output.splitlines()[-1]
    assert "Evolving into runs" in errors
    assert "\x1b" not in output + errors


def test_each_bare_run_gets_a_new_folder_and_resume_takes_the_last(fireteam):
    fireteam("evolve small.toml")
    fireteam("evolve small.toml --seed 7 --search paper")
    result = json.loads(fireteam("evolve --resume --generations 5 --json")[1])
    assert (result["seed"], result["games_played"], result["folder"]) == (7, 80, "runs/2")
    assert result["nodes"] == load_team("runs/2/best.team").nodes
    assert result["validation"]["games"] == 1000


def test_evaluate_agrees_with_python_and_flags_override_the_file(fireteam):
    flags = "--games 30 --seed 2 --map rooms --view 350 --fov 90 --shared-perception --threads 1"
    result = json.loads(fireteam(f"evaluate squad.team small.toml {flags} --json")[1])
    scenario = Scenario(
        max_updates=600, seed=2, map="rooms", view=350, fov=90, shared_perception=True
    )
    assert result.pop("seconds") > 0
    assert result.items() < evaluate(SQUAD, scenario, games=30).summary().items()
    assert result["wins"] + result["losses"] + result["draws"] == result["games"] == 30


def test_adapt_prints_the_splits_the_turning_points_and_the_share(fireteam):
    status, output, errors = fireteam("adapt --captures 10 --runs 2 --out match")
    assert (status, errors.split(":")[0]) == (
        0,
        "Playing team against stock on canyon, 4 a side, seed 0",
    )
    assert all(part in output for part in ("both_away", "absolute", "The control", "learner.json"))
    result = json.loads(fireteam("adapt --learner match/run-1/learner.json --captures 2 --json")[1])
    assert all(len(run["control_scorers"]) == 2 for run in result["runs"])
    assert [len(run["scorers"]) for run in result["runs"]] == [2] * 10


def test_a_target_share_implies_bayes(fireteam):
    assert "bayes (aiming for 50%)" in fireteam("adapt --target-share 0.5 --captures 2 --runs 1")[2]


def test_adapt_says_when_nobody_scores(fireteam):
    status, output, _ = fireteam("adapt --learner turtle --opponent turtle --runs 1")
    assert status == 0
    assert "1 of 1 run ended at the time limit: nobody scored in 3,600 seconds" in output


def test_a_run_folder_stands_for_its_team_and_scenario(fireteam):
    run = json.loads(fireteam("evolve small.toml --seed 4 --json")[1])
    assert (
        json.loads(fireteam("evaluate runs/1 --json")[1])["updates"] == run["validation"]["updates"]
    )
    assert "seed 4" in fireteam("watch runs/1")[2]
    Path("runs/1/report.html").unlink()
    assert fireteam("report runs/1")[:2] == (0, "Wrote runs/1/report.html\n")


def test_watch_writes_the_page_and_replaces_only_its_own(fireteam):
    for _ in range(2):
        status, output, _ = fireteam("watch squad.team --view 350 --game 7 --pick LOSS")
        assert (status, "Lost in" in output) == (0, True)
    expected = watch(SQUAD, Scenario(view=350), game=7, pick="loss").html()
    assert Path("replay.html").read_text("utf-8") == expected


def test_watch_replays_a_folder_of_adapt(fireteam):
    fireteam("adapt --captures 3 --runs 2 --out match")
    assert fireteam("watch match --run 2 --capture 3")[1].startswith("Run 2, from capture 3")
    for line, message in [
        ("watch match --run 3", "run: should be from 1 to 2"),
        ("watch match --view 100", "a match is replayed as it was"),
        ("evaluate match", "holds no team"),
    ]:
        status, _, errors = fireteam(line)
        assert (status, message in errors) == (2, True)


@pytest.mark.parametrize(
    ("terminal", "flag", "opens"), [(True, "", 1), (True, "--no-open", 0), (False, "", 0)]
)
def test_a_browser_opens_only_from_a_terminal(fireteam, monkeypatch, terminal, flag, opens):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    fireteam(f"watch squad.team small.toml {flag}")
    assert opened == [Path("replay.html").resolve().as_uri()] * opens


def test_a_budget_takes_the_place_of_generations_and_is_kept_to(fireteam):
    fireteam("evolve small.toml")
    result = json.loads(fireteam("evolve --resume --budget 1500 --json")[1])
    assert result["generations"] > 3
    assert 1300 < result["games_played"] <= 1500


def test_evolving_from_a_team_with_agents_fixed_and_nodes_left_out(fireteam):
    line = "evolve small.toml --from squad.team --fixed 1 --fixed 3 --exclude FLEE --one-tree"
    assert fireteam(line)[0] == 0
    Path("squad.team").unlink()
    assert fireteam("evolve --resume --generations 6")[0] == 0
    first, second, third, fourth, fifth = load_team("runs/1/best.team").trees_for(5)
    assert (first, third, second, second) == (*SQUAD.trees * 2, fourth, fifth)


def test_repeated_flags_play_a_mix(fireteam):
    line = (
        "evaluate squad.team --games 8 --view 50 --view 500 --opponent script --opponent squad.team"
    )
    status, output, _ = fireteam(line)
    assert status == 0
    assert [line.split(":")[0].strip() for line in output.splitlines()[1:]] == [
        f"view {view}, opponent {opponent}"
        for opponent in ("script", "squad.team")
        for view in (50, 500)
    ]


def test_simplify_prints_or_writes_but_never_overwrites(fireteam):
    Path("long.team").write_text("def a(): return flee if 1 > 2 else wait")
    status, output, errors = fireteam("simplify long.team")
    assert (status, output) == (0, str(team_of("wait")))
    assert errors.startswith("From 6 nodes to 1.")
    assert fireteam("simplify long.team --out short.team")[0] == 0
    assert fireteam("simplify squad.team --out short.team")[0] == 2
    assert load_team("short.team") == team_of("wait")


def test_pruning_reports_the_wins_before_and_after(fireteam):
    Path("long.team").write_text("def a(): return flee if health > 99 else get_rockets")
    _, output, errors = fireteam("simplify long.team small.toml --prune")
    assert output == str(team_of("get_rockets"))
    assert "On 5,000 fresh games, it played just as before" in errors


def test_show_prints_a_team_file(fireteam):
    assert fireteam("show squad.team") == (0, str(SQUAD), "")


def test_init_writes_a_scenario_that_loads(fireteam):
    assert fireteam("init new/mine.toml")[0] == 0
    assert Scenario.load("new/mine.toml") == Scenario()
    assert fireteam("init real/ --game openarena")[0] == 0
    assert OpenArenaScenario.load("real/scenario.toml") == OpenArenaScenario()


@pytest.mark.parametrize("flag", ["--view 200,500", "--fov 90,180", "--map open,rooms"])
def test_a_list_with_commas_is_told_how_to_do_it(fireteam, flag):
    status, _, errors = fireteam(f"evaluate squad.team {flag}")
    assert (status, "repeat the flag" in errors) == (2, True)


def test_a_replay_of_a_mix_names_its_environment(fireteam):
    assert "view 500," in fireteam("watch squad.team small.toml --view 50 --view 500 --game 1")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("init small.toml", "small.toml: this already exists"),
        ("show small.toml", "small.toml, line 1: expected a function"),
        ("init squad.team/new.toml", "squad.team: this is a file, not a folder"),
        ("show .", "this is not a folder that evolve, study or adapt wrote"),
        ("report gone", "gone: there is no such folder"),
        ("watch squad.team --out squad.team", "should end in .html"),
        ("watch squad.team --out mine.html", "fireteam did not write this file"),
        ("watch squad.team --game -1", "game: should be from 0"),
        ("watch squad.team --run 2", "are for a folder of adapt"),
        ("watch three.team", "there are 3 trees for a team of 5"),
        ("adapt --learner baeys --out new", "learner: 'baeys' is not a commander"),
        ("adapt --opponent gone.toml", "opponent: gone.toml: No such file"),
        ("adapt --learner team --target-share 0.5", "needs the learner 'bayes', not 'team'"),
        ("adapt --target-share 50", "target_share: should be at most 1, not 50"),
        ("adapt --team-size 9", "team.size: should be at most 8"),
        ("adapt --skill 3", "--skill does not go with --game arena"),
        ("adapt --game OpenArena --view 50", "--view does not go with --game openarena"),
        ("adapt --game quake", "there is no 'quake'; choose from arena, openarena"),
        ("adapt --game arena --live", "--live needs --game openarena"),
        ("adapt --resume --out gone", "gone: there is no run of adapt here"),
        ("adapt --resume --out gone --runs 3", "gone: there is no run of adapt here"),
        ("evaluate squad.team level.tmx", "this is a map, not a scenario"),
        ("adapt --map open", "the maps with flags are"),
        ("adapt --out .", "this folder is not empty"),
        ("show gone.team", "gone.team: No such file"),
        ("evaluate three.team", "three.team: there are 3 trees for a team of 5 agents"),
        ("evaluate squad.team --games 0", "games: should be from 1"),
        ("evaluate squad.team squad.team", "squad.team: this is not valid TOML"),
        ("evolve --view -5", "view: should be at least 1, not -5"),
        ("evolve --view 0", "view: should be at least 1, not 0"),
        ("evolve --search best", "search.method: should be 'race' or 'paper'"),
        ("evolve --map nowhere", "no map or file is named 'nowhere'"),
        ("evolve --threads 0", "threads: should be from 1"),
        ("evolve small.toml --out .", "this folder is not empty"),
        ("evolve small.toml --out squad.team", "this is a file, not a folder"),
        ("evolve small.toml --out squad.team/run", "squad.team: this is a file, not a folder"),
        ("evolve --resume", "no numbered run"),
        ("evolve --budget 5", "5 games are too few; one generation needs"),
        ("evolve --fixed 1", "this needs a team to start from"),
        ("evolve --from squad.team --fixed 6", "there is no agent 6"),
        ("evolve --from gone.team", "gone.team: No such file"),
        ("evolve --exclude flea", "did you mean 'flee'"),
        ("evolve --from squad.team --exclude get_health", "it uses 'get_health'"),
        ("evaluate squad.team --opponent gone.team", "gone.team: No such file"),
        ("evaluate squad.team --view 50 --view 0", "mix.view (entry 2): should be at least 1"),
        ("simplify squad.team --view 50", "only with --prune"),
        ("evolve --resume --out gone --generations 5", "gone: there is no run here to resume"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(fireteam, line, message):
    Path("three.team").write_text(SQUAD_TEXT * 3)
    Path("mine.html").write_text("<p>Mine</p>")
    Path("level.tmx").write_text("<map/>")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, errors = fireteam(line)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", ["", *typer.main.get_command(app).commands])
def test_help_gives_an_example(fireteam, command):
    status, output, _ = fireteam(f"{command} --help")
    assert status == 0
    assert f"fireteam {command or 'evolve'}" in output.split("\n", 1)[1]


def test_help_loads_neither_numba_nor_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "fireteam", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert "numba" not in imports
    assert "matplotlib" not in imports


@pytest.mark.slow
def test_one_seed_gives_one_run_in_any_process(fireteam):
    results = []
    for number, preamble in enumerate(["", "import random; random.random();"]):
        program = f"{preamble}from fireteam.cli._app import main; main()"
        arguments = ["evolve", "small.toml", "--out", f"run{number}", "--threads", f"{number + 1}"]
        environment = os.environ | {"PYTHONHASHSEED": str(number)}
        subprocess.run([sys.executable, "-c", program, *arguments], env=environment, check=True)
        results.append({path.name: path.read_bytes() for path in Path(f"run{number}").iterdir()})
    assert results[0] == results[1]


def test_a_study_varies_repeated_flags_and_its_landscapes_are_ranked(fireteam):
    Path("tiny.toml").write_text(
        Path("small.toml").read_text().replace("600", "200\nenemy = { health = 20 }")
    )
    line = "study tiny.toml --runs 2 --fov 180 --view 50 --view 350 --view 500"
    status, output, _ = fireteam(line)
    assert status == 0
    assert [row.split("  ")[0] for row in output.splitlines()[1:4]] == [
        f"view {view}" for view in (50, 350, 500)
    ]
    assert "Wins rise with distance" in output
    assert "name one of the files in runs/tiny/teams" in fireteam("evaluate runs/tiny")[2]
    result = json.loads(fireteam("landscape runs/tiny --samples 20 --mutants 1 --json")[1])
    assert [len(each["cloud"]) for each in result["environments"]] == [20] * 3
    # So few teams seldom fill two bins, and one bin has no slope to rank by.
    has_slopes = all(each["bins"] > 1 for each in result["environments"])
    assert len(result["predictions"]) == 1 + has_slopes
    assert "the order of difficulty" in Path("landscape.html").read_text("utf-8")


def test_a_landscape_finds_a_team_to_measure_from_unless_it_is_given_one(fireteam):
    line = "landscape small.toml --samples 20 --mutants 2 --json"
    found, given = (
        json.loads(fireteam(line + flag)[1])["environments"][0]["cloud"]
        for flag in ("", " --best squad.team")
    )
    assert [row[:2] for row in found] == [row[:2] for row in given]
    assert [row[2] for row in found] != [row[2] for row in given]
    assert "samples: should be at least 20" in fireteam("landscape --samples 1")[2]


def test_a_correlation_with_a_distance_that_never_varies_is_not_given(fireteam):
    team_of("get_rockets").save("leaf.team")
    line = "landscape small.toml --samples 20 --mutants 1 --best leaf.team"
    assert "none: all are equally far" in fireteam(line)[1]
    assert json.loads(fireteam(f"{line} --json")[1])["environments"][0]["fitness_distance"] is None


def test_init_writes_the_papers_study(fireteam):
    assert "fireteam study paper.toml" in fireteam("init --study paper.toml")[1]
    assert Study.load("paper.toml").environments == Study().environments


def test_a_sign_that_the_output_cannot_hold_is_escaped(fireteam):
    command = [sys.executable, "-m", "fireteam", "init", "é.toml"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert r"\xe9.toml" in done.stdout
