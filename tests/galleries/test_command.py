"""`fireteam gallery`, in the arena and on a game file."""

import json
import shutil
from pathlib import Path

import pytest

from fireteam import Scenario, evaluate, gallery, load_team
from fireteam.battles._arena_scenario import opponent_names
from tests.cli.conftest import fireteam  # noqa: F401
from tests.galleries import skirmish
from tests.teams import team_of

GAME_FILE = """play = "skirmish.py:play"
validation_games = 20
[language]
name = "skirmish"
actions = ["stab", "snipe", "strafe", "hide"]
numbers = ["gap"]
constants = [25, 50, 75]
[gallery]
measures = "moves"
"""


def test_json_lists_the_teams_and_the_tiers_of_a_battle(fireteam):  # noqa: F811
    Path("short.toml").write_text("max_updates = 20\n[mix]\nopponent = ['script', 'squad.team']")
    Path("squad.team").write_text("def every_agent(): return wait")
    status, output, _ = fireteam("gallery short.toml --generations 1 --tier 0.5 --out g --json")
    found = json.loads(output)
    assert (status, found["tiers"]) == (0, [{"target": 0.5, "file": None, "win_rate": None}])
    assert "wins = {script = 0.0, squad = 0.0}" in Path("g/playbook.toml").read_text()

    status, output, _ = fireteam("gallery --view 500 --generations 1 --plays 1 --out h --json")
    for each in json.loads(output)["teams"][:2]:
        assert (list(each), list(each["measures"])) == (
            ["file", "measures", "win_rate"],
            ["range", "spread"],
        )
        again = evaluate(load_team(Path("h", each["file"])), Scenario(view=500), games=50)
        assert again.win_rate == each["win_rate"]


@pytest.mark.slow
def test_a_game_file_gets_a_gallery_and_then_tiers(fireteam):  # noqa: F811
    shutil.copy(skirmish.__file__, ".")
    Path("game.toml").write_text(GAME_FILE)
    status, output, _ = fireteam("gallery game.toml --budget 400 --threads 1 --out g")
    assert (status, "teams, mapped by moves" in output) == (0, True)
    status, output, _ = fireteam("gallery --resume --out g --tier 0.7 --threads 1")
    assert (status, "70%: tiers/tier-70.team wins" in output) == (0, True)
    assert "Nothing checked that the tiers' teams fight" in output
    status, _, errors = fireteam("gallery --resume --out g --measure range")
    assert (status, "gallery.measures is [moves], not [range]" in errors) == (2, True)


def test_each_environment_knows_its_opponent():
    scenario = Scenario(mix={"view": [100, 200], "opponent": ["script", team_of("wait")]})
    names = opponent_names(scenario)
    assert [each.opponent == "script" for each in scenario.environments()] == [
        name == "script" for name in names
    ]


@pytest.mark.slow
def test_a_cluster_makes_the_same_gallery(dask):
    dask.add_worker()
    scenario = Scenario(view=500, max_updates=400, search={"generations": 2}, gallery={"plays": 1})
    assert gallery(scenario, scheduler=dask.address).summary() == gallery(scenario).summary()
