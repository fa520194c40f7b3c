"""`fireteam adapt --playbook`, in a game of one's own and in the arena."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import fireteam
from fireteam import InputError
from fireteam.adaptation import Playbook, PlaybookLearner
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from fireteam.experiments.playbooks._adapting import adapt_playbook
from fireteam.experiments.playbooks._result import PlaybookAdaptation, PlaybookRun
from tests.folders import contents

GAME = """
play = "game.py:play"
language = {name = "duel", actions = ["left", "right"], conditions = ["hurt"]}
"""
# The seed chooses the opponent, and each loses to one play nine times in ten.
PLAY = """
from random import Random
from fireteam.trees import decide

def play(team, seed):
    is_right = decide(team.trees[0], {"hurt": False}) == ("right",)
    won = Random(seed).random() < (0.9 if is_right == seed % 2 else 0.1)
    return SCORE, {"opponent": seed % 2}
"""
PLAYBOOK = """
[[plays]]
name = "go <left>"
about = "keeps & <b>left</b>"
team = "def a(): return left"

[[plays]]
name = "go right, $x$"
team = "def a(): return right"
"""


def write_game(folder, score="int(won)", playbook=PLAYBOOK):
    (folder / "game.toml").write_text(GAME)
    (folder / "game.py").write_text(PLAY.replace("SCORE", score))
    (folder / "playbook.toml").write_text(playbook)
    return folder / "playbook.toml", ExternalGame.load(folder)


def adapt(*arguments):
    words = ["adapt", *map(str, arguments), "--threads", "1"]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("duel")
    playbook, _ = write_game(home)
    return home, adapt(
        home, "--playbook", playbook, "--runs", 3, "--rounds", 60, "--out", home / "out"
    )


def test_the_learner_beats_each_play_when_the_opponents_change(played):
    home, printed = played
    result = json.loads((home / "out" / "result.json").read_text())
    assert printed.startswith(result["verdict"])
    assert result["verdict"].count("points more than") == 2
    assert result["share"]["mean"] > 0.75
    assert [play["share"] for play in result["plays"]] == pytest.approx([0.5, 0.5], abs=0.1)
    assert result["runs"][0]["opponents"] == ["opponent 0"] * 30 + ["opponent 1"] * 30


def test_the_folder_has_a_report_and_each_runs_learner(played):
    home, _ = played
    page = (home / "out" / "report.html").read_text("utf-8")
    assert "keeps &amp; &lt;b&gt;left&lt;/b&gt;" in page
    assert "<left>" not in page
    language = ExternalGame.load(home).language
    learner = PlaybookLearner(Playbook.load(home / "out" / "playbook.toml", language))
    learner.restore(home / "out" / "run-1" / "learner.json")
    assert learner.choose().name == "go right, $x$"


def test_a_folder_that_lost_a_run_ends_as_it_was(played):
    out = shutil.copytree(played[0] / "out", played[0] / "copy")
    shutil.rmtree(out / "run-2")
    assert "unfinished: 2 of 3 runs" in fireteam.report(out).read_text("utf-8")
    adapt("--resume", out)
    assert contents(out) == contents(played[0] / "out")


def test_a_folder_goes_on_only_with_what_it_began_with(played):
    home, _ = played
    out, game, before = home / "out", ExternalGame.load(home), contents(home / "out")
    playbook = Playbook.load(home / "playbook.toml", game.language)
    for arguments, settings, message in [
        ((playbook, game), {"variety": 0.5}, "variety is 0, not 0.5"),
        ((playbook, game), {"runs": 2}, "cannot be fewer runs"),
        ((playbook, game.replace(seed=1)), {}, "seed is 0, not 1"),
        ((replace(playbook, plays=playbook.plays[:1]), game), {}, "the playbook is another one"),
    ]:
        with pytest.raises(InputError, match=message):
            adapt_playbook(*arguments, out=out, resume=True, **settings)
    with pytest.raises(InputError, match="this folder holds a run"):
        adapt_playbook(playbook, game, out=out)
    with pytest.raises(InputError, match="holds a playbook's rounds"):
        CliRunner().invoke(app, ["watch", str(out)], catch_exceptions=False)
    assert contents(out) == before


def test_a_table_that_was_cut_is_refused(played, tmp_path):
    out = shutil.copytree(played[0] / "out", tmp_path / "out")
    table = out / "run-1" / "plays.csv"
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(InputError, match="no longer those that fireteam wrote"):
        fireteam.report(out)


FORMULAS = PLAYBOOK.replace("go <left>", "=1+1").replace("go right, $x$", "'=1+1")


def names_in(table):
    return {row["play"] for row in csv.DictReader(table.read_text().splitlines())}


def test_a_name_that_looks_like_a_formula_stays_text_and_reads_back(tmp_path):
    playbook, game = write_game(tmp_path, playbook=FORMULAS)
    settings = {"out": tmp_path / "out", "runs": 1, "rounds": 20, "threads": 1}
    first = adapt_playbook(playbook, game, **settings)
    for name in ("calls", "plays"):
        assert names_in(tmp_path / "out" / "run-1" / f"{name}.csv") == {"'=1+1", "''=1+1"}
    assert adapt_playbook(playbook, game, resume=True, **settings) == first


def test_a_folder_that_holds_such_names_as_they_stand_goes_on(tmp_path):
    playbook, game = write_game(tmp_path, playbook=FORMULAS)
    out, settings = tmp_path / "out", {"rounds": 20, "threads": 1}
    whole = adapt_playbook(playbook, game, runs=2, **settings)
    adapt_playbook(playbook, game, out=out, runs=1, **settings)
    # This change makes it the folder that 0.2 wrote.
    for table in out.glob("run-1/*.csv"):
        table.write_text(table.read_text().replace(",'", ","))
    for _ in range(2):
        assert adapt_playbook(playbook, game, out=out, runs=2, resume=True, **settings) == whole
    for run in ("run-1", "run-2"):
        assert names_in(out / run / "plays.csv") == {"'=1+1", "''=1+1"}


def test_a_game_of_scores_needs_a_range_and_can_be_held_to_a_share_of_it(tmp_path):
    playbook, game = write_game(tmp_path, score="10 + 20 * won")
    with pytest.raises(InputError, match=r"such as score_range = \[10, 30\]"):
        adapt_playbook(playbook, game, out=tmp_path / "out", threads=1)
    playbook.write_text("score_range = [10, 30]\n" + PLAYBOOK)
    settings = {"runs": 2, "rounds": 60, "change_every": 60, "target_share": 0.3}
    result = adapt_playbook(playbook, game, out=tmp_path / "out", threads=1, **settings)
    assert result.summary()["share"]["mean"] == pytest.approx(0.3, abs=0.05)


@pytest.fixture
def arena_playbook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("still.team").write_text("def a(): return wait")
    Path("book.toml").write_text(
        PLAYBOOK.replace("return left", "return wait").replace("return right", "return get_rockets")
    )
    return "--playbook", "book.toml"


def test_in_the_arena_the_opponents_take_turns_in_the_order_given(arena_playbook):
    opponents = "--opponent", "still.team", "--opponent", "script", "--change-every", 10
    flags = "--view", 500, "--runs", 2, "--rounds", 30, "--json"
    result = json.loads(adapt(*arena_playbook, *opponents, *flags))
    turns = [run["opponents"][::10] for run in result["runs"]]
    assert turns == [["still", "script", "still"], ["script", "still", "script"]]
    assert result["best_play"] == "go right, $x$"
    assert result["plays"][1]["called"] > 0.7


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learner", "bayes"], "--learner does not go with --playbook"),
        (["--no-control"], "--no-control does not go with --playbook"),
        (["--variety", 2], "variety: should be at most 1"),
        (["--by-state"], "by_state: only capture the flag has states"),
    ],
)
def test_a_flag_that_does_not_fit_is_refused(arena_playbook, flags, message):
    with pytest.raises(InputError, match=message):
        adapt(*arena_playbook, *flags, "--out", "out")
    assert not Path("out").exists()


def test_a_playbooks_flag_needs_a_playbook():
    with pytest.raises(InputError, match="--change-every needs --playbook"):
        adapt("--change-every", 5)


def test_a_play_that_does_not_fit_the_team_is_named(arena_playbook):
    Path("book.toml").write_text(
        '[[plays]]\nname = "pair"\nteam = "def a(): return wait\\ndef b(): return wait"'
    )
    with pytest.raises(InputError, match="play 'pair': there are 2 trees for a team of 5"):
        adapt(*arena_playbook)


def test_a_playbook_that_never_wins_is_said_to_have_no_choice():
    run = PlaybookRun(["sniper"] * 2, [{"": "rush"}] * 2, [0, 0], {"rush": [0, 0], "hide": [0, 0]})
    assert PlaybookAdaptation((run, run)).verdict.startswith("No play won a round")
