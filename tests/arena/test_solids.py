"""The ways in which a level says what is solid, and what happens when it does not say."""

import json

import numpy as np
import pytest

from fireteam import InputError
from fireteam.arena import Map
from tests.arena.levels import BLOCK, box, level, object_layer, tile_layer, tmx

WALL = ((448, 192), (576, 192), (576, 256), (448, 256))
FLOOR = np.ones((15, 20), int)
GROUND = tile_layer("ground", FLOOR + BLOCK)
HUT = box(64, 64, 64, 32, name="wall")
LINE = {"x": 192, "y": 320, "polyline": [{"x": 0, "y": 0}, {"x": 256, "y": 0}]}
SQUARE = {"objectgroup": {"objects": [box(0, 0, 32, 32)]}}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "level.tmx").write_text(text)
        return Map.load(tmp_path / "level.tmx", scale=1, **options).walls

    return load


def having(**properties):
    return {"properties": [{"name": name, "value": value} for name, value in properties.items()]}


@pytest.mark.parametrize(
    "rock",
    [
        *(having(solid=value) for value in [1, 2, 1.0, "1", "Yes", "True"]),
        *(having(walkable=value) for value in [False, 0, "no", "blocked"]),
        *(having(**{name: False}) for name in ["isPassable", "can_walk", "Traversable"]),
        *(having(**{name: True}) for name in ["ge_collide", "blocksMovement", "unwalkable"]),
        *(having(**{name: True}) for name in ["isSolid", "impassable", "nowalk", "blocks"]),
        having(blocked=""),
        having(collision="solid"),
        having(terrain="stone wall"),
        having(bodyType="Static"),
        having(solid=False, walkable=False),
        having(physics={"friction": 1, "solid": True}),
        {"type": "StoneWall"},
    ],
    ids=json.dumps,
)
def test_marked_tiles_of_the_ground_are_its_walls(load, rock):
    assert load(level(GROUND, tiles=[{"id": 1, **rock}])).polygons == (WALL,)


@pytest.mark.parametrize(
    "floor",
    [
        having(solid=0),
        having(walkable=True),
        having(blocks_light=True),
        having(bullet_collision=True),
        having(no_collision=False),
        having(collision_group=2, collision_sound="thud", distance_to_wall=3, wall_height=1),
        having(map="great_wall"),
        having(collides=False) | SQUARE,
        having(collidable=True, sensor=True),
        {"objectgroup": {"objects": [box(0, 0, 32, 32, type="trigger")]}},
        {"type": "wall", **having(solid=False)},
        {"type": "wall_shadow"},
        {"properties": [{"name": "wall", "type": "object", "value": 7}]},
    ],
    ids=json.dumps,
)
def test_marks_that_only_resemble_those_make_no_wall(load, floor):
    tiles = [{"id": 0, **floor}, {"id": 1, "type": "wall"}]
    assert load(level(GROUND, tiles=tiles)).polygons == (WALL,)


@pytest.mark.parametrize(
    "marks",
    [
        '<tile id="1"><properties><property name="body" type="class" propertytype="Body">'
        '<properties><property name="solid" type="bool" value="true"/></properties>'
        "</property></properties></tile>",
        '<properties><property name="walkable" value="false"/></properties>'
        '<tile id="0"><properties><property name="walkable" value="true"/></properties></tile>',
        '<wangsets><wangset><wangcolor name="Sand"/><wangcolor name="Sea"><properties>'
        '<property name="walkable" value="false"/></properties></wangcolor>'
        '<wangtile tileid="0" wangid="0,1,0,1,0,1,0,2"/>'
        '<wangtile tileid="1" wangid="0,1,0,2,0,2,0,2"/>'
        "</wangset></wangsets>",
        '<tile id="1" type="Boulder"/>',
    ],
    ids=["member", "tileset", "terrain", "project"],
)
def test_a_tile_inherits_its_mark(load, tmp_path, marks):
    boulder = {"name": "Boulder", "type": "class", "members": [{"name": "solid", "value": True}]}
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": [boulder]}))
    data = f'<data encoding="csv">{",".join(map(str, GROUND["data"]))}</data>'
    layer = f'<layer name="ground" width="20" height="15">{data}</layer>'
    assert load(tmx(f"<tileset>{marks}</tileset>{layer}")).polygons == (WALL,)


def test_a_closed_side_of_a_tile_is_a_thin_wall(load):
    ledge = {"id": 1, **having(ge_collide=False, ge_collide_left=True, ge_collide_up=False)}
    one = tile_layer("ground", FLOOR + np.pad([[1]], ((6, 8), (14, 5))))
    walls = load(level(one, tiles=[ledge]))
    assert (walls.polygons, walls.lines) == ((), (((448, 224), (448, 192)),))


def test_a_tile_may_open_a_gap_in_a_solid_layer(load):
    text = level(tile_layer("Walls", 2 - BLOCK), tiles=[{"id": 1, **having(collides=False)}])
    assert load(text).polygons == (WALL,)


@pytest.mark.parametrize(
    "layers",
    [
        [object_layer("Collision", HUT, LINE | {"name": "fence"})],
        [object_layer("Collision", HUT, LINE | {"name": "river bank"})],
        [object_layer("Collision", HUT, LINE | {"type": "edge"})],
        *(
            [object_layer("Collision", HUT), object_layer(name, LINE)]
            for name in ["Fence collision", "collision_water", "Fences", "Garden walls", "Walls N"]
        ),
        [object_layer("Things", HUT, LINE | {"name": "North fence"})],
        [object_layer("Things", HUT, LINE | having(passable=False))],
        [object_layer("Things", HUT), object_layer("Edges", LINE, **having(solid=1))],
    ],
    ids=lambda layers: json.dumps(layers[-1])[24:],
)
def test_a_polyline_that_is_marked_is_a_wall_beside_the_others(load, layers):
    walls = load(level(tile_layer("ground", FLOOR), *layers))
    assert (len(walls.polygons), walls.lines) == (1, (((192, 320), (448, 320)),))


def test_an_unmarked_polyline_is_named_as_left_out(load, caplog):
    assert load(level(tile_layer("Walls", BLOCK), object_layer("Paths", LINE))).lines == ()
    assert "1 polyline in 'Paths' left out" in caplog.text


def test_characters_and_triggers_in_a_solid_layer_are_no_walls(load):
    others = [box(9, 9, 40, 40, name=name) for name in ["Player spawn", "exit trigger", "door"]]
    named = box(448, 192, 64, 64, name="wall"), box(512, 192, 64, 64, name="Old tree")
    assert load(level(object_layer("Obstacles", *named, *others))).polygons == (WALL,)


def test_a_tile_object_of_any_class_has_its_tiles_shapes_unless_it_is_a_pickup(load):
    things = object_layer(
        "Things", box(448, 256, 128, 64, gid=1, type="Well"), box(9, 99, 32, 32, gid=1, type="Coin")
    )
    assert load(level(things, tiles=[{"id": 0, **SQUARE}])).polygons == (WALL,)


@pytest.mark.parametrize(
    ("text", "cause", "walls"),
    [
        (
            level(GROUND, tiles=[{"id": 1, **having(collision="one_way")}]),
            "in 'ground', it is not clear whether collision = 'one_way' makes a wall",
            "ground/one_way",
        ),
        (
            level(GROUND, tiles=[{"id": 1, **having(solid=True, walkable=True)}]),
            "solid = true and walkable = true contradict each other",
            "ground/solid",
        ),
        (level(GROUND, tiles=[{"id": 1, **having(fest=True)}]), "'ground/fest'", "Ground/Fest"),
        (level(GROUND), "says where the walls are", "ground/1"),
        (level(GROUND, tilesets=[{"source": "gone.tsx"}]), "gone.tsx is missing", "ground/1"),
        (
            level(tile_layer("ground", FLOOR), object_layer("Layer 2", box(448, 192, 128, 64))),
            "of the layers 'ground', 'Layer 2'",
            "Layer 2",
        ),
        (
            level(
                object_layer(
                    "Obstacles",
                    box(448, 192, 128, 64, name="wall"),
                    box(9, 9, 9, 9, name="player"),
                    box(99, 9, 9, 9, name="Gorgon"),
                )
            ),
            "'Obstacles' holds 'Gorgon' beside 'wall'",
            "Obstacles/wall",
        ),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_what_is_unclear_is_refused_with_its_cause_until_the_user_says(load, text, cause, walls):
    with pytest.raises(InputError, match=cause):
        load(text)
    assert load(text, walls=[walls]).polygons == (WALL,)


def test_a_level_may_have_no_walls(load):
    assert load(level(tile_layer("ground", FLOOR))).segments() == []
    assert load(level(GROUND), walls=["none"]).segments() == []


def test_a_kind_that_its_layer_lacks_is_refused(load):
    with pytest.raises(InputError, match="nothing of the kind 'rok'; it has 'rock', '0', '1'"):
        load(level(GROUND, tiles=[{"id": 1, "type": "rock"}]), walls=["ground/rok"])
