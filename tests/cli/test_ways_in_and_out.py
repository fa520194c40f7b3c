"""The commands for other games and other tools."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from fireteam import Scenario, export
from fireteam.arena import Map
from fireteam.cli._battle_flags import StudyFlags
from fireteam.own_game import OwnGame
from tests.arena.levels import BLOCK, level, tile_layer
from tests.arena.test_editors import TMX
from tests.own_game import guard
from tests.teams import SQUAD

GUARD = "--language tests.own_game.guard:LANGUAGE"


def test_export_prints_or_replaces_only_its_own_files(fireteam):
    assert fireteam("export squad.team --to gdscript") == (0, export(SQUAD, "gdscript"), "")
    for _ in range(2):
        assert fireteam("export squad.team --to c --out ai/red.h")[0] == 0
    assert Path("ai/red.h").read_text() == export(SQUAD, "c", name="red")
    before = Path("squad.team").read_text()
    status, _, errors = fireteam("export squad.team --to c --out squad.team")
    assert (status, Path("squad.team").read_text()) == (2, before)
    assert "already exists" in errors


def test_a_run_in_a_game_of_your_own_is_shown_simplified_and_exported(fireteam, monkeypatch):
    monkeypatch.syspath_prepend(".")
    game = OwnGame(guard.LANGUAGE, guard.play, processes=1)
    team = game.evolve(search={"generations": 2}, out="mine", validation_games=5).team
    assert fireteam(f"show mine {GUARD}")[:2] == (0, str(team))
    assert fireteam(f"simplify mine/best.team {GUARD}")[:2] == (0, str(team))
    assert fireteam(f"export mine --to dot --language {guard.__file__}:LANGUAGE")[:2] == (
        0,
        export(team, "dot"),
    )
    assert fireteam("report mine --no-open")[:2] == (0, "Wrote mine/report.html\n")
    for line in ["evaluate mine", "evolve --resume --out mine"]:
        status, _, errors = fireteam(line)
        assert (status, "a game of your own" in errors) == (2, True), errors
    assert fireteam("export mine/best.team --to dot")[:2] == (0, export(team, "dot"))
    team.save("apart.team")
    assert "--language" in fireteam("export apart.team --to c")[2]
    SQUAD.save("mine/of-the-arena.team")
    assert fireteam("show mine/of-the-arena.team")[:2] == fireteam("show squad.team")[:2]
    assert fireteam("export mine --to dot")[:2] == (0, export(team, "dot"))


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("guard", "should be MODULE:NAME or FILE.py:NAME"),
        ("nowhere.py:GAME", "No module named 'nowhere'"),
        ("tests.own_game.guard:language", "has no Language 'language'.*LANGUAGE"),
    ],
)
def test_a_language_that_is_not_there(fireteam, monkeypatch, reference, cause):
    monkeypatch.syspath_prepend(".")
    status, _, errors = fireteam(f"show squad.team --language {reference}")
    assert status == 2
    assert re.search(cause, errors)


def test_draw_writes_a_picture_and_replaces_only_its_own(fireteam):
    Path("level.tmx").write_text(TMX.read_text())
    for name in ["rooms", "level.tmx"]:
        status, output, _ = fireteam(f"draw {name}")
        assert (status, Path("map.png").read_bytes()[:4]) == (0, b"\x89PNG")
    assert "640 by 440, with 15 wall segments, 5 items, and starts for 5 against 4" in output
    Path("photo.png").write_text("mine")
    assert fireteam("draw rooms --out photo.png")[0] == fireteam("draw rooms --out a.gif")[0] == 2
    assert Path("photo.png").read_text() == "mine"


def test_draw_gives_the_map_as_json_even_if_its_walls_leave_no_room(fireteam):
    Path("a.tmj").write_text(level(tile_layer("Sea", 1 + BLOCK), tile_layer("Cliffs", BLOCK)))
    status, output, _ = fireteam("draw a.tmj --walls Cliffs --scale 2 --json")
    drawn = json.loads(output)
    assert [drawn[key] for key in ("width", "height", "scale")] == [1280, 960, 2]
    assert (status, drawn["wall_area"], drawn["fault"]) == (0, 4 * 8192, None)
    assert (len(drawn["team"]["starts"]), len(drawn["items"]["health"])) == (15, 2)
    status, output, errors = fireteam("draw a.tmj --walls Cliffs --walls Sea --json")
    assert (status, json.loads(output)["wall_area"]) == (2, 800 * 600)
    assert "its walls leave no room" in errors
    assert json.loads(fireteam("draw pillars --json")[1])["wall_area"] == 8 * 3600 + 3000


def test_a_run_on_a_tiled_level_needs_its_file_no_more(fireteam):
    Path("a.tmj").write_text(level(tile_layer("Cliffs", BLOCK)))
    assert fireteam("evolve small.toml --map a.tmj --walls Cliffs --scale 1.1 --out run")[0] == 0
    layout = Map.load("a.tmj", walls=["Cliffs"], scale=1.1)
    flags = StudyFlags(map=["open", "a.tmj"], walls=["Cliffs"], scale=1.1)
    assert flags.changes()["vary"]["map"] == ["open", layout]
    Path("a.tmj").unlink()
    assert Scenario.load("run/scenario.toml").map == layout
    assert fireteam("evaluate run --games 2")[0] == 0


def test_a_map_that_cannot_be_played_is_drawn_all_the_same(fireteam):
    Path("$a$<b>.tmx").write_text(TMX.read_text().replace('x="400" y="220"', 'x="320" y="220"'))
    for _ in range(2):
        status, _, errors = fireteam("draw $a$<b>.tmx --out level.svg")
        assert status == 2
        assert "items.rockets (entry 1): [320, 220] is inside a wall" in errors
    assert ElementTree.parse("level.svg").getroot().tag.endswith("svg")
