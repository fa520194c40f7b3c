"""The commands, on a game file."""

import json
import re
import sys
from pathlib import Path

import pytest

from fireteam.bridge import ExternalGame
from fireteam.own_game import OwnGame
from tests.bridge import guard as rules
from tests.bridge.games import HIDER, LANGUAGE, RIGHT_TEXT, SEARCH, WORDS, logged
from tests.folders import contents


@pytest.fixture(autouse=True)
def _teams(fireteam):
    Path("right.team").write_text(RIGHT_TEXT)
    HIDER.save("hider.team")


def test_a_run_is_evaluated_shown_and_reported_and_only_playing_starts_the_game(fireteam, guard):
    folder = guard(team={"size": 2})
    status, output, _ = fireteam("evolve guard/game.toml --threads 2 --json")
    validation = json.loads(output)["validation"]
    assert (status, validation["games"], sum(validation["branches"])) == (0, 20, 20 * rules.ROUNDS)
    assert json.loads(fireteam("evaluate runs/1 --json")[1]) == validation
    assert json.loads(fireteam("evaluate runs/1/best.team guard --json")[1]) == validation
    page = Path("runs/1/report.html").read_text()
    counts = re.findall(r"# [\d.]+%, ([\d,]+) time", page)
    assert sum(map(int, counts)) == 20 * rules.ROUNDS
    assert "perfect" in page
    started = logged(folder, "pids")
    Path("guard/right.team").write_text(Path("right.team").read_text())
    for line in [
        "report runs/1",
        "show runs/1",
        "export runs/1 --to json",
        "export runs/1/best.team --to json",
        "show guard/right.team",
        "simplify runs/1",
        "simplify right.team guard/game.toml",
        "show right.team --language guard/game.toml",
        "export right.team --to c --language guard",
    ]:
        assert fireteam(line)[0] == 0, line
    status, _, errors = fireteam("evolve --resume --generations 3")
    assert (status, "must be named" in errors) == (2, True)
    assert logged(folder, "pids") == started


def test_counts_stand_beside_their_own_actions(fireteam, guard):
    guard(search=SEARCH | {"start": "../right.team", "fixed": [1]}, team={"size": 2})
    branches = json.loads(fireteam("evolve guard --json")[1])["validation"]["branches"]
    text = re.sub("<.*?>", "", Path("runs/1/report.html").read_text())
    found = re.findall(r"return (\w+) +# (?:never|[\d.]+%, (\d+))", text)
    assert found[:3] == [("fight", ""), ("fight", str(branches[1])), ("hide", str(branches[2]))]


@pytest.mark.slow
def test_a_failed_run_resumes_to_the_result_of_an_unbroken_one(fireteam, guard):
    folder = guard("crash", "seed=3")
    status, _, errors = fireteam("evolve guard --out broken --threads 2")
    assert status == 1
    assert "with the seed 3 and this team" in errors
    assert errors.endswith(
        "on fire\nNothing in broken is lost: mend the game, and resume.\n"
        "To go on: fireteam evolve --resume --out broken\n"
    )
    (folder / "mended").touch()
    guard("crash", "seed=3", time_limit=99)
    assert fireteam("evolve guard --resume --out broken")[0] == 0
    assert fireteam("evolve broken --resume --generations 3 --threads 3")[0] == 0
    assert fireteam("evolve guard --out whole --generations 3 --threads 1")[0] == 0
    assert contents(Path("broken")) == contents(Path("whole"))
    guard("crash", "seed=3", language=WORDS | {"ranges": {"health": [0, 40]}})
    assert "in this run language.ranges" in fireteam("evolve guard --resume --out whole")[2]


def test_a_command_a_named_function_and_an_own_game_give_one_team(guard):
    by_command = ExternalGame.load(guard()).evolve(threads=2)
    by_name = ExternalGame.load(guard(play="guard.py:play")).evolve(threads=1)
    own = OwnGame(LANGUAGE, rules.play, processes=1).evolve(search=SEARCH, validation_games=20)
    assert by_command.team == by_name.team == own.team
    assert by_command.validation.values == by_name.validation.values == own.validation.values


@pytest.mark.slow
def test_a_named_function_plays_in_several_processes(guard):
    scores = ExternalGame.load(guard(play="guard.py:play")).evaluate(HIDER, threads=2)
    assert scores.values == tuple(rules.play(HIDER, seed) for seed in range(20))


def test_pruning_cuts_what_never_fires(fireteam, guard):
    guard()
    status, output, errors = fireteam("simplify right.team guard/game.toml --prune --threads 1")
    assert (status, "100" in output, "armed and health > 10" in output) == (0, False, True)
    assert "On 20 fresh games, it scored just as before" in errors
    output = fireteam("simplify right.team --language guard --prune --tolerance 1 --json")[1]
    assert json.loads(output)["nodes"] == 1


def test_watch_starts_the_watch_command_on_one_seed_and_shows_what_it_prints(fireteam, guard):
    folder = guard(watch_command=f"sh -c 'echo window; exec \"{sys.executable}\" guard.py'")
    status, output, _ = fireteam("watch hider.team guard --seed 7")
    assert (status, output.split()[:3]) == (0, ["window", "Score", str(rules.play(HIDER, 7))])
    assert logged(folder, "plays") == ["7 True"]


@pytest.mark.parametrize(
    ("settings", "line", "message"),
    [
        ({}, "evolve guard --view 50", "--view is for the arena"),
        ({}, "watch hider.team guard --game -1", "game: should be from 0"),
        ({}, "evaluate hider.team guard --games 0", "games: should be from 1"),
        ({}, "evaluate hider.team guard --seed -1", "seed: should be at least 0"),
        ({}, f"evaluate hider.team guard --seed {2**31 - 1}", "seed: a game's seed should be"),
        ({}, "evaluate squad.team guard", "squad.team, line 4: unknown number"),
        ({}, "evaluate guard", "this is a game's folder"),
        ({}, "evolve guard --exclude fihgt", "did you mean 'fight'"),
        ({}, "evolve guard --from squad.team", "squad.team, line 4: unknown number"),
        ({"comand": "x"}, "evolve guard", "did you mean 'command'"),
        ({"size": 3}, "evolve guard", "it belongs under [team]"),
        ({"command": []}, "evolve guard", "command: should be a program and its arguments"),
        ({"command": "a 'b"}, "evolve guard", "command: No closing quotation"),
        ({"command": "x", "play": "a.py:b"}, "evolve guard", "give either command"),
        ({"play": "guard.py"}, "evolve guard", "should be FILE.py:NAME"),
        ({"play": "guard.py:plya"}, "evolve guard", "did you mean 'play'"),
        ({"play": "gone.py:play"}, "evolve guard", "there is no file"),
        (
            {"language": {"name": "guard"}},
            "evolve guard",
            "game.toml: language: the language needs",
        ),
    ],
)
def test_bad_input_is_named_and_starts_nothing(fireteam, guard, settings, line, message):
    folder = guard(**settings)
    status, _, errors = fireteam(line)
    assert (status, message in errors) == (2, True), errors
    assert not logged(folder, "pids")
    assert not Path("runs").exists()
