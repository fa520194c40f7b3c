import numpy as np
import pytest

from fireteam import InputError, Scenario
from fireteam.arena import Map
from fireteam.arena._arena import Arena
from fireteam.arena._fitting import FLAG_MAPS
from tests.arena.stage import BATTLE_MAPS, Stage

BASE = """
width = 400
height = 300
[team]
starts = [[50, 250]]
[enemy]
starts = [[350, 250]]
"""
CELL = "[walls]\nlines = [[[100, 50], [200, 50], [200, 150], [100, 150], [100, 50]]]\n"
BLOCK = "[walls]\nrectangles = [[100, 50, 100, 100]]\n"


def load(tmp_path, text, **rules):
    path = tmp_path / "my map.toml"
    path.write_text(text)
    scenario = Scenario(**{"map": Map.load(path), "team": {"size": 1}} | rules)
    Arena(scenario, scenario.map)
    return scenario.map


@pytest.mark.parametrize("name", BATTLE_MAPS)
def test_built_in_maps_are_fair_and_hold_any_two_sides(name):
    layout = Map.load(name.upper())
    walls = {frozenset(segment) for segment in layout.walls.segments()}
    assert bool(walls) == (name != "open")
    assert walls == {frozenset((x, 520 - y) for x, y in wall) for wall in walls}
    assert {y for _, places in layout.items for _, y in places} == {260}
    for size in (1, 15):
        Arena(Scenario(team={"size": size}, enemy={"size": 16 - size}), layout)


def test_sides_face_each_other_unless_the_map_says_otherwise(tmp_path):
    stage = Stage(layout=load(tmp_path, BASE))
    assert np.allclose([stage.me.facing, stage.enemy.facing], [1, -1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + BLOCK + "[items]\nhealth = [[150, 100]]", r"health \(entry 1\).*is inside a wall"),
        (BASE + CELL + "[items]\nrockets = [[20, 20], [150, 100]]", r"\(entry 2\).*out of reach"),
        (BASE + CELL + "[items]\nrockets = [[100, 100]]", "in or beside a wall"),
        (BASE + "[items]\nrailgun = [[500, 100]]", "outside the map, which is 400 by 300"),
        (BASE.replace("50, 250]]\n[e", "150, 100]]\n[e") + BLOCK, "team.starts.*inside a wall"),
        (BASE.replace("350, 250", "150, 100") + CELL, "enemy.starts.*out of reach"),
        (BASE + "[items]\nrailgn = []", "items: unknown key 'railgn'; did you mean 'railgun'"),
        (BASE + "[items]\nhealth = [150, 100]", r"health \(entry 1\): should be \[x, y\], not 150"),
        (BASE + "[items]\nhealth = [[nan, 1]]", "not nan"),
        (BASE + "[walls]\nrectangles = [[1, 1, -5, 5]]", "should be at least 1, not -5"),
        (BASE + "[walls]\npolygons = [[[1, 1], [5, 5]]]", "3 or more entries"),
        (BASE + "facing = [0, 0]", "enemy.facing: should be a direction"),
        (BASE.replace("400", "-400"), "width: should be at least 1"),
        (BASE.replace("400", "20000"), "width: should be at most 10,000"),
        (BASE.replace("400", "9000").replace("300", "9000"), "nodes.*limit of 40,000"),
        (
            BASE + f"[walls]\nrectangles = {[[1, 1, 1, 1]] * 5001}",
            "20,004 wall segments, over the limit",
        ),
        (BASE + f"[items]\nhealth = {[[50, 50]] * 129}", "129 items, over the limit of 128"),
        (BASE[: BASE.index("[enemy]")], "enemy: is missing"),
        (BASE + "[walls]\nrectangles = [[900, 50, 80, 40]]", "walls.*wholly outside the map"),
        (BASE.replace("350, 250", "50, 250"), r"starts: two agents would start at \[50, 250\]"),
        (BASE[:-5], "not valid TOML"),
        ("", "empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_map_is_refused_with_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"my map.toml.*{message}"):
        load(tmp_path, text)


def test_a_map_with_too_few_starts(tmp_path):
    with pytest.raises(InputError, match=r"team.starts: has 1 place, but team.size is 5"):
        load(tmp_path, BASE, team={"size": 5})


def test_weapons_that_could_overflow_the_engine_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"weapons.blaster: .*over the limit of 1,024"):
        load(tmp_path, BASE, weapons={"blaster": {"speed": 0.1, "reload": 1}})


def test_a_misspelt_map_name():
    with pytest.raises(InputError, match="did you mean 'pillars'"):
        Map.load("pilars")


def test_the_maps_that_are_said_to_have_flags_are_those_that_do():
    assert [name for name in Map.built_in() if Map.load(name).team.flag] == [*FLAG_MAPS]
