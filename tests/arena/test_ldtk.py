"""Levels from LDtk."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from fireteam import InputError, Scenario
from fireteam.arena import Map
from fireteam.arena._navigation import wall_area
from tests.arena.levels import BLOCK, int_grid, ldtk_layer, ldtk_level, ldtk_project

WALL = ((448, 192), (576, 192), (576, 256), (448, 256))
POND = np.roll(BLOCK, -10, axis=1)
HALL = ldtk_level("Hall", int_grid("Collisions", BLOCK))
CAVE = ldtk_level("Cave", int_grid("Collisions", BLOCK + POND))


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(text, name="world.ldtk", scale=1, **options):
    Path(name.partition("#")[0]).write_bytes(text.encode())
    return Map.load(name, scale=scale, **options)


def one_level(*layers, **more):
    return ldtk_project(ldtk_level("Level_0", *layers), **more)


def placed(ids, grid=32):
    return [{"px": [x * grid, y * grid], "t": int(ids[y, x])} for y, x in np.argwhere(ids).tolist()]


def entity(name, x, y, size=(16, 16), **more):
    return {"__identifier": name, "px": [x, y], "width": size[0], "height": size[1], **more}


def grouped():
    layer = int_grid("Terrain", BLOCK + 2 * POND, ["dirt", "water"])
    layer["definition"]["intGridValues"][1]["groupUid"] = 4
    layer["definition"]["intGridValuesGroups"] = [{"uid": 4, "identifier": "walls"}]
    return layer


@pytest.mark.parametrize(
    "layer",
    [
        int_grid("Collisions", BLOCK, [None]),
        int_grid("IntGrid", BLOCK + 2 * POND, ["Walls", "water"]),
        int_grid("Collisions", 2 - BLOCK, ["wall", "floor"]),
        int_grid("Collisions", BLOCK + 2 * POND, ["dirt", "ladder"]),
        grouped(),
        int_grid("Walls", np.kron(BLOCK, np.ones((4, 4), int)), grid=8),
        int_grid("Walls", np.roll(BLOCK, 1, axis=0)) | {"__pxTotalOffsetY": -32},
        int_grid("Walls", BLOCK) | {"autoLayerTiles": placed(BLOCK + POND)},
        ldtk_layer("Walls", "Tiles", gridTiles=placed(BLOCK)),
    ],
    ids=["layer", "value", "floor", "ladder", "group", "fine", "offset", "artwork", "tiles"],
)
def test_a_layer_or_a_value_says_where_the_walls_are(layer):
    artwork = ldtk_layer("Wall", "AutoLayer", autoLayerTiles=placed(POND))
    layout = load(one_level(layer, artwork))
    assert (layout.width, layout.height, layout.walls.polygons) == (640, 480, (WALL,))


@pytest.mark.parametrize(
    "marks",
    [
        {"enumTags": [{"enumValueId": "Solid", "tileIds": [5]}]},
        {"customData": [{"tileId": 5, "data": '{"walkable": false}'}]},
        {"customData": [{"tileId": 5, "data": "cost: 3\nsolid"}]},
    ],
)
def test_a_tileset_may_mark_a_tile_that_lies_under_another(marks):
    tiles = placed(5 * BLOCK) + placed(np.ones_like(BLOCK))
    layer = ldtk_layer("Art", "Tiles", gridTiles=tiles, __tilesetDefUid=9)
    assert load(one_level(layer, tilesets=[{"uid": 9, **marks}])).walls.polygons == (WALL,)


@pytest.mark.parametrize(
    "marks",
    [
        {"__identifier": "CollisionBox"},
        {"__tags": ["solid"]},
        {"fieldInstances": [{"__identifier": "walkable", "__value": False}]},
    ],
)
def test_entities_are_walls_starts_and_items_around_their_pivots(marks):
    things = [
        entity("Well", 512, 256, (128, 64), __pivot=[0.5, 1]) | marks,
        entity("TeamStart", 92, 92),
        entity("Enemy_start", 300, 400, __pivot=[0.5, 0.5]),
        entity("Health", 192, 192),
        entity("Chest", 32, 32),
    ]
    layout = load(one_level(ldtk_layer("Entities", "Entities", entityInstances=things)))
    assert (layout.team.starts, layout.enemy.starts) == (((100, 100),), ((300, 400),))
    assert (layout.walls.polygons, layout.items.health) == ((WALL,), ((200, 200),))


def test_the_finest_solid_grid_sets_the_scale():
    fine = int_grid("Walls", np.kron(BLOCK, np.ones((2, 2), int)), grid=16)
    floor = ldtk_layer("Floor", "Tiles", gridTiles=placed(1 - BLOCK))
    assert load(one_level(fine, floor), scale=None).width == 40 * 40


def test_a_value_that_may_be_solid_is_refused_until_the_user_says():
    text = one_level(int_grid("Collisions", BLOCK + 2 * POND, ["wall", "water", "lava"]))
    with pytest.raises(InputError, match=r"holds 'water' beside 'wall'.*'Collisions/water'"):
        load(text)
    assert load(text, walls=["Collisions/wall", "Collisions/lava"]).walls.polygons == (WALL,)
    assert load(text, walls=["Collisions/1"]).walls.polygons == (WALL,)
    assert wall_area(load(text, walls=["Collisions"])) == 2 * 8192
    with pytest.raises(InputError, match="kinds of tile are 'IntGrid/Ground', 'IntGrid/Pillars'"):
        load(one_level(int_grid("IntGrid", BLOCK + 2 * POND, ["Ground", "Pillars"])))


def test_the_first_level_is_played_unless_another_is_named(caplog):
    text = ldtk_project(HALL, CAVE)
    first, second = load(text), load(text, "world.ldtk#cave")
    assert (first.name, wall_area(first)) == ("world.ldtk#Hall", 8192)
    assert (second.name, wall_area(second)) == ("world.ldtk#Cave", 2 * 8192)
    assert caplog.text.count("the first of its 2 levels, 'Hall', 'Cave'") == 1
    Path("both.toml").write_text('scale = 1\nmix.map = ["world.ldtk#Hall", "world.ldtk#Cave"]')
    assert Scenario.load("both.toml").mix.map == (first, second)
    with pytest.raises(InputError, match="no level is named 'Cafe'; it has 'Hall', 'Cave'"):
        load(text, "world.ldtk#Cafe")


def test_levels_may_be_in_files_or_worlds_of_their_own():
    project = json.loads(ldtk_project(HALL, CAVE))
    Path("world").mkdir()
    Path("world/Cave.ldtkl").write_text(json.dumps(CAVE))
    apart = {"identifier": "Cave", "layerInstances": None, "externalRelPath": "world/Cave.ldtkl"}
    assert wall_area(load(json.dumps(project | {"levels": [apart]}))) == 2 * 8192
    assert wall_area(Map.load("world/Cave.ldtkl", scale=1)) == 2 * 8192
    worlds = [{"identifier": "Up", "levels": [HALL]}, {"identifier": "Down", "levels": [apart]}]
    text = json.dumps(project | {"levels": [], "worlds": worlds})
    assert wall_area(load(text, "world.json#Down.Cave")) == 2 * 8192
    Path("world/Cave.ldtkl").unlink()
    with pytest.raises(InputError, match=r"Cave\.ldtkl is missing"):
        load(text, "world.json#Down.Cave")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ldtk_project(HALL)[:200], "not a whole project from LDtk: .*line 1"),
        ("{}", "not a whole project from LDtk: it lacks 'defs'"),
        (ldtk_project(), "its levels are none"),
        (json.dumps(HALL), "part of an LDtk project; name the project's own file"),
        (one_level(int_grid("Walls", BLOCK[1:])), "layer 'Walls': its data is damaged"),
        (one_level(ldtk_layer("Walls", "IntGrid")), "save it with LDtk 0.8 or later"),
        (one_level(ldtk_layer("Art", "Tiles", __cWid=10**6)), "over the limit of 1,000,000 tiles"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_faulty_project_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"world.ldtk: .*{cause}"):
        load(text)


def test_a_project_as_windows_saves_it():
    text = json.dumps(json.loads(ldtk_project(HALL)), indent="\t").replace("\n", "\r\n")
    assert load(f"\ufeff{text}", "É 1.LDTK").walls.polygons == (WALL,)


def test_any_value_of_the_wrong_type_gets_a_message():
    things = ldtk_layer(
        "Things", "Entities", entityInstances=[entity("Wall", 9, 9, __pivot=[0, 0])]
    )
    text = one_level(things, ldtk_layer("Art", "Tiles", gridTiles=placed(BLOCK)[:1]))
    random, refused = Random(0), 0
    starts = [at + 2 for at in range(len(text)) if text.startswith(": ", at)]
    for at in starts:
        stray = random.choice(["null", "-1", "1e99", '"x"', "[]", "{}", "NaN"])
        try:
            load(f'{text[:at]}{stray}, "was": {text[at:]}')
        except InputError:
            refused += 1
    assert len(starts) / 2 < refused < len(starts)
