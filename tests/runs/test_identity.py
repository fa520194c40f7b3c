"""Scores that are stored are never mixed with, or returned as, those of another game."""

import csv
import json
import shutil
import sys
import time
from pathlib import Path
from random import Random

import pytest

import fireteam
from fireteam import InputError, Study
from fireteam.adaptation import Play, Playbook
from fireteam.bridge import ExternalGame
from fireteam.bridge._files import CODE, code_digests, digests
from fireteam.own_game import OwnGame, PlayError
from fireteam.runs import _evolving, _witness
from fireteam.runs._kinds import find_scenario
from fireteam.trees import Language, Team, decide
from tests.folders import contents

ACTIONS = [f"move_{letter}" for letter in "abcdefgh"]
LANGUAGE = Language("moves", actions=ACTIONS, conditions=["odd"])
SMALL = {"validation_games": 20, "search": {"generations": 2}}
FILE = """
play = "game.py:play"
validation_games = 10
rules_version = 1
language = { name = "guard", actions = ["fight", "hide"], conditions = ["armed"] }
search = { generations = 1, race = { population = 4 } }
"""
GAME = """
from pathlib import Path
from fireteam.trees import decide

def play(team, seed):
    prize = float(Path(__file__).with_name("prize.txt").read_text())
    return prize + seed % 2 + (decide(team.trees[0], {"armed": seed % 2}) == ("fight",))
"""


class Moves:
    """Its prizes are data, which no digest of the code shows. It slips in a share of its games."""

    def __init__(self, slips=0.0, seed=0):
        self.prizes = {action: number for number, action in enumerate(ACTIONS)}
        self.state = {"slips": slips, "random": Random(seed), "games": 0}

    def __call__(self, team, seed):
        self.state["games"] += 1
        (action,) = decide(team.trees[0], {"odd": seed % 2})
        random = self.state["random"]
        slip = random.gauss(0, 1) if random.random() < self.state["slips"] else 0
        return self.prizes[action] + Random(seed).random() + slip


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch, blank_figures):
    game = tmp_path / "project" / "mygame"
    game.mkdir(parents=True)
    for name, text in {"game.toml": FILE, "game.py": GAME, "prize.txt": "0"}.items():
        (game / name).write_text(text)
    monkeypatch.chdir(game.parent)


def evolve(play, out="run", **options):
    game = OwnGame(LANGUAGE, play, processes=1)
    return _evolving.evolve(game, out=out, resume=Path(out).exists(), **SMALL | options)


def edits_of(out="run"):
    return json.loads(Path(out, "checkpoint.json").read_text())["game"]["edits"]


def best_scores(name):
    with Path("run", name).open() as file:
        return [float(row["best_score"]) for row in csv.DictReader(file)]


def test_a_run_goes_on_with_its_teams_and_without_the_old_scores(caplog):
    first = evolve(play := Moves())
    before = best_scores("history.csv")
    play.prizes = {action: 1000 + prize for action, prize in play.prizes.items()}
    second = evolve(play, search={"generations": 3})
    assert "the game has changed" in caplog.text
    assert best_scores("history-before-edit-1.csv") == before
    assert [score > 1000 for score in best_scores("history.csv")] == [True] * 3
    assert second.validation.mean == pytest.approx(1000 + first.validation.mean)
    assert "edited after 2 generations" in fireteam.report("run").read_text("utf-8")
    evolve(play, search={"generations": 4})
    assert (len(edits_of()), len(best_scores("history.csv"))) == (1, 4)


@pytest.mark.parametrize("action", ACTIONS)
def test_an_edit_to_any_one_action_is_noticed(action):
    evolve(play := Moves())
    play.prizes[action] += 0.01
    evolve(play)
    assert len(edits_of()) == 1


@pytest.mark.parametrize("slips", [0.03, 1])
def test_a_game_that_does_not_repeat_is_told_from_an_edited_one(slips):
    for seed in range(5):
        evolve(play := Moves(slips, seed), out := f"run-{seed}")
        evolve(play, out)
        assert not edits_of(out)
        play.prizes = {action: prize + 2 for action, prize in play.prizes.items()}
        evolve(play, out)
        assert len(edits_of(out)) == 1


def test_a_measure_of_the_machines_load_is_no_edit():
    load = {"now": 1}

    def play(team, seed):
        return seed % 3, {"seconds": load["now"] + time.perf_counter() % 0.1}

    evolve(play)
    load["now"] = 2
    evolve(play)
    assert not edits_of()


def test_the_log_of_a_game_that_never_repeats_is_no_edit():
    ending = 'import time\n    Path(__file__).with_name("log.txt").write_text(str(time.time()))'
    Path("mygame/log.txt").touch()
    Path("mygame/game.py").write_text(
        GAME.replace("return", f"{ending}\n    return time.time() % 1e-4 +")
    )
    fireteam.evolve(ExternalGame.load("mygame"), out="run", threads=1)
    Path("mygame/log.txt").write_text("")
    fireteam.evolve(out="run", resume=True, threads=1)
    assert not edits_of()


def test_the_checks_cost_under_three_games_in_a_hundred():
    run = evolve(play := Moves(), search={"budget": 1000}, validation_games=100)
    assert play.state["games"] - run.games_played - 100 < 24


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("game.py", "seed % 2 +", "seed % 2 + (seed == 77) +", "the code of game.py:play"),
        ("prize.txt", "0", "5", "prize.txt has changed"),
        ("game.toml", "version = 1", "version = 2", "rules_version went from 1 to 2"),
        ("game.py", "def play", "# The rules.\ndef play", None),
        ("prize.txt", "0", "0.0", None),
    ],
)
def test_what_counts_as_an_edit_of_a_game_files_game(name, old, new, cause):
    fireteam.evolve(ExternalGame.load("mygame"), out="run", threads=1)
    path = Path("mygame", name)
    path.write_text(path.read_text().replace(old, new))
    fireteam.evolve(out="run", resume=True, threads=1)
    assert [cause in edit["cause"] for edit in edits_of()] == [True] * bool(cause)


def test_the_file_that_sets_the_budget_is_not_among_the_games_data():
    # Any change to the data of a game that does not repeat counts as an edit.
    assert [*ExternalGame.load("mygame")._game().data()] == ["prize.txt"]


@pytest.mark.parametrize("seconds", [0, 1000])
def test_an_edit_in_mid_run_stops_it(monkeypatch, seconds):
    class Editor(fireteam.Observer):
        def generation_ended(self, summary):
            Path("mygame/prize.txt").write_text("50")

    monkeypatch.setattr(_witness, "_SECONDS_BETWEEN_LOOKS", seconds)
    with pytest.raises(InputError, match=r"edited while it was being played: prize\.txt"):
        fireteam.evolve(ExternalGame.load("mygame"), out="run", threads=1, observer=Editor())
    assert fireteam.evolve(out="run", resume=True, threads=1).history[0].best_score > 50


def test_a_study_of_an_edited_game_is_refused_and_loses_nothing():
    plan = Study(ExternalGame.load("mygame"), runs=1)
    fireteam.study(plan, out="study", threads=1)
    before = contents(Path("study"))
    Path("mygame/prize.txt").write_text("500")
    with pytest.raises(InputError, match="another game, or of this one before an edit"):
        fireteam.study(plan.replace(runs=2), out="study", threads=1)
    assert contents(Path("study")) == before


def test_rounds_of_an_edited_game_are_neither_extended_nor_compared():
    teams = {it: Team.parse(f"def every_agent(): return {it}", LANGUAGE) for it in ACTIONS[:2]}
    playbook = Playbook([Play(name, team) for name, team in teams.items()], score_range=(0, 9))
    game = OwnGame(LANGUAGE, play := Moves(), processes=1)
    fireteam.adapt_playbook(playbook, game, out="old", runs=1, rounds=8)
    play.prizes["move_a"] = 5
    with pytest.raises(InputError, match="before an edit"):
        fireteam.adapt_playbook(playbook, game, out="old", runs=2, resume=True)
    fireteam.adapt_playbook(playbook, game, out="new", runs=1, rounds=8)
    with pytest.raises(InputError, match="the game was edited between old and new"):
        fireteam.compare(["old", "new"])


def test_a_copied_project_plays_its_own_game_and_a_moved_run_finds_the_first():
    fireteam.evolve(ExternalGame.load("mygame"), out="runs/1", threads=1)
    copy = shutil.copytree(Path.cwd(), Path.cwd().with_name("copy"))
    moved = shutil.move("runs/1", Path.cwd().with_name("elsewhere"))
    assert find_scenario(copy / "runs/1").load().folder == str(copy / "mygame")
    assert find_scenario(moved).load().folder == str(Path("mygame").resolve())


def test_only_the_games_own_code_is_digested():
    files = {
        "unit.gd": "var health = 1\n",
        "bin/game": "binary",
        "README.md": "",
        ".godot/cache.gd": "",
        "runs/1/checkpoint.json": "",
        "runs/1/export.gd": "",
        "team.gd": "# Exported by fireteam. To change it, export it again.\n",
        "out.sav": "",
        "plot.py": "import unused",
        "unused.py": "",
        "start.sh": "python -m rules",
        "rules.py": "from lib import moves",
        "lib/moves.py": "",
    }
    for name, text in files.items():
        (path := Path("godot", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    found = code_digests(Path("godot"), [sys.executable, "./bin/game", "--fast", ".", "out.sav"])
    assert sorted(found) == ["bin/game", "unit.gd"]
    scripts = code_digests(Path("godot"), ["sh", "start.sh"])
    assert sorted(scripts) == ["lib/moves.py", "rules.py", "start.sh", "unit.gd"]
    Path("godot/unit.gd").write_bytes(b"# A unit.\r\n\r\nvar health = 1\r\n")
    assert digests(Path("godot"), CODE)["unit.gd"] == found["unit.gd"]
    Path("godot/unit.gd").write_text("var health = 20\n")
    assert digests(Path("godot"), CODE)["unit.gd"] != found["unit.gd"]


def test_mending_a_fault_loses_no_scores_unless_it_changes_other_games():
    path, plan = Path("mygame/game.py"), Study(ExternalGame.load("mygame"), runs=1)
    fireteam.study(plan, out="study", threads=1)
    path.write_text(GAME.replace("    prize =", "    1 / 0\n    prize ="))
    with pytest.raises(InputError, match="before an edit"):
        fireteam.study(plan.replace(runs=2), out="study", threads=1)
    path.write_text(GAME)
    Path("mygame/prize.txt").write_text("not a number")
    with pytest.raises(PlayError):
        fireteam.study(plan.replace(runs=2), out="study", threads=1)
    path.write_text(GAME.replace("float(", "0 * len("))
    assert len(fireteam.study(plan.replace(runs=2), out="study", threads=1).outcomes[0]) == 2
    assert not Path("study/fault.txt").exists()


def test_godot_is_told_to_leave_a_folder_of_results_in_its_project_alone():
    evolve(Moves(), "outside")
    Path("mygame/project.godot").touch()
    evolve(Moves(), "mygame/runs/1")
    assert [path.as_posix() for path in Path().rglob(".gdignore")] == ["mygame/runs/1/.gdignore"]
