"""Levels that were drawn in Tiled for other games."""

import base64
import gzip
import json
import math
import zlib
from pathlib import Path

import numpy as np
import pytest
import shapely
from matplotlib.image import imread
from pytest import approx

from fireteam import InputError, MatchScenario, Scenario, evaluate
from fireteam.arena import Map
from fireteam.arena._building import build_flag_world, build_world
from fireteam.arena._levels.document import zstd
from fireteam.arena._navigation import Grid, wall_area
from tests.arena.levels import (
    BLOCK,
    HEALTH,
    ROOMS,
    STARTS,
    box,
    cells,
    level,
    maze,
    object_layer,
    tile_layer,
    tmx,
)
from tests.arena.stage import HOLD_FIRE, Stage
from tests.teams import SQUAD

MAPS = Path(__file__).with_name("maps")
WALL = ((448, 192), (576, 192), (576, 256), (448, 256))
MARKS = object_layer("Marks", *STARTS, HEALTH)
FLOOR = np.ones((15, 20), int)
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "level.tmx").write_text(text)
        return Map.load(tmp_path / "level.tmx", **options)

    return load


def packed(ids, compression):
    return base64.b64encode(PACKERS[compression](ids.astype("<u4").tobytes())).decode()


def covered(layout, x, y):
    solid = shapely.union_all([*map(shapely.Polygon, layout.walls.polygons)])
    return shapely.contains_xy(solid, x, y)


def paths(layout, start, ends):
    grid = Grid(layout, 8)
    return grid.distances_to([grid.entrance(start)])[0, [*map(grid.entrance, ends)]]


def tmx_layer(data):
    return tmx(f'<layer name="Walls" width="20" height="15">{data}</layer>')


ENCODINGS = {
    "json": level(tile_layer("Walls", BLOCK), MARKS),
    "flipped": level(tile_layer("Walls", BLOCK * 0xF0000001), MARKS),
    "csv": tmx_layer(f'<data encoding="csv">{",".join(map(str, BLOCK.flat))}</data>'),
    "xml": tmx_layer(
        "<data>" + "".join('<tile gid="1"/>' if n else "<tile/>" for n in BLOCK.flat) + "</data>"
    ),
}
for how in PACKERS:
    data = packed(BLOCK, how)
    ENCODINGS[f"json {how}"] = level(tile_layer("Walls", BLOCK, data=data, compression=how), MARKS)
    ENCODINGS[f"tmx {how}"] = tmx_layer(
        f'<data encoding="base64" compression="{how}">\n {data}\n</data>'
    )
ENCODINGS["chunks"] = tmx_layer(
    '<data encoding="base64" compression="zlib">'
    + "".join(
        f'<chunk x="{x}" y="0" width="16" height="16">{packed(ids, "zlib")}</chunk>'
        for x, ids in zip((0, 16), np.hsplit(np.pad(BLOCK, ((0, 1), (0, 12))), 2), strict=True)
    )
    + "</data>"
).replace("<map ", '<map infinite="1" ')


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_tiles_merge_into_one_wall_in_every_encoding(load, encoding):
    layout = load(ENCODINGS[encoding])
    assert (layout.width, layout.height, layout.walls.polygons) == (640, 480, (WALL,))
    assert layout.team.starts == tuple((x, 440) for x in range(240, 401, 40))


@pytest.mark.parametrize("name", ["flips.tmx", "flips.tmj"])
def test_collision_shapes_cover_the_very_pixels_that_tiled_draws(name):
    # Each tile's shapes trace its image. `tmxrasterizer --no-smoothing` of Tiled 1.8.2 drew the
    # picture, with a margin of 4 on the left for the layers' offset.
    drawn = imread(MAPS / "flips.png")[..., 3] > 0.5
    y, x = np.indices(drawn.shape) + 0.5
    assert drawn.sum() > 40_000
    assert (covered(Map.load(MAPS / name, scale=1), x - 4, y) == drawn).all()


@pytest.mark.parametrize(
    ("options", "area"),
    [
        ({}, 32 * 32),
        ({"tilerendersize": "grid"}, 16 * 32),
        ({"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}, 16 * 16),
    ],
)
def test_a_tileset_may_draw_its_tiles_at_the_size_of_the_grid(load, options, area):
    tile = {"id": 0, "objectgroup": {"objects": [box(0, 0, 32, 32)]}}
    tileset = {"tilewidth": 64, "tileheight": 32, "tiles": [tile], **options}
    one = np.pad([[1]], ((6, 8), (14, 5)))
    assert wall_area(load(level(tile_layer("Art", one), MARKS, tilesets=[tileset]))) == area


@pytest.mark.parametrize(("seed", "width", "height"), [(0, 32, 32), (1, 17, 17), (2, 24, 20)])
def test_merged_walls_cover_exactly_their_tiles_around_holes_and_corners(load, seed, width, height):
    ids = (np.random.default_rng(seed).random((24, 30)) < 0.62).astype(int)
    ids[8:16, 10:20] = 0
    layout = load(level(tile_layer("walls", ids), tilewidth=width, tileheight=height))
    scale = layout.width / (30 * width)
    y, x = np.indices(ids.shape) + 0.4
    assert (covered(layout, x * width * scale, y * height * scale) == ids).all()
    assert wall_area(layout) == approx(ids.sum() * width * height * scale**2, rel=1e-4)
    build_world(Scenario(), layout)


def test_only_tiles_with_collision_shapes_are_walls_in_a_layer_of_ground(load, caplog):
    ground = FLOOR.copy()
    ground[6, 14:18] = 2
    half = {"id": 1, "objectgroup": {"objects": [box(0, 16, 32, 16), {"point": True}]}}
    text = level(tile_layer("Ground", ground), MARKS, tiles=[half])
    assert load(text).walls.polygons == (((448, 208), (576, 208), (576, 224), (448, 224)),)
    assert caplog.messages == ["level.tmx: the walls are 4 collision shapes in 'Ground'"]


@pytest.mark.parametrize(
    "tiles",
    [
        [{"id": 1, "type": "Wall"}],
        [{"id": 1, "class": "solid"}],
        [{"id": 1, "properties": [{"name": "collides", "type": "bool", "value": True}]}],
        {"1": {"type": "wall"}},
    ],
)
def test_a_tile_may_say_that_it_is_solid(load, tiles):
    text = level(tile_layer("Ground", FLOOR + BLOCK), MARKS, tiles=tiles)
    assert load(text).walls.polygons == (WALL,)


@pytest.mark.parametrize(
    "solid",
    [
        *(tile_layer(name, BLOCK) for name in ["Collisions", "walls_blocking", "WallLayer2"]),
        tile_layer("Stone walls", BLOCK, visible=False),
        tile_layer("Layer 2", BLOCK, **{"class": "collision"}),
        {"type": "group", "name": "Obstacles", "layers": [tile_layer("Rocks", BLOCK)]},
        object_layer("Collision", box(448, 192, 64, 64, name="Crate"), box(512, 192, 64, 64)),
        object_layer("Obstacles", box(448, 192, 128, 64, name="wall"), box(9, 9, 9, 9, name="Bat")),
        object_layer("Things", box(448, 192, 128, 64), box(9, 9, 9, 9, type="door")),
    ],
    ids=lambda layer: layer["name"],
)
def test_plain_names_and_classes_say_where_the_walls_are(load, solid):
    art = [tile_layer(name, FLOOR) for name in ["Floor", "wall shadows", "non-blocking"]]
    assert load(level(*art, solid, MARKS)).walls.polygons == (WALL,)


def test_it_says_what_it_took_and_added(load, caplog):
    rooms = cells(ROOMS)
    people = object_layer("People", box(99, 99, 20, 20, name="guard"))
    load(level(tile_layer("floor", 1 - rooms), tile_layer("walls", rooms), people, tile=16))
    assert [message.removeprefix("level.tmx: ") for message in caplog.messages] == [
        f"the walls are {rooms.sum()} tiles in 'walls'; 'floor' left out "
        "(--walls names the solid layers)",
        "at a scale of 2.5 it is 800 by 400 (--scale sets another)",
        "it was given starts for the team and the enemy, and 8 items, "
        "placed fairly in its largest connected space",
    ]


def test_where_nothing_says_so_the_layers_are_listed_and_the_flag_is_named(load):
    text = level(tile_layer("Sand", FLOOR), tile_layer("Cliffs", BLOCK))
    with pytest.raises(InputError, match=r"layers 'Sand', 'Cliffs', name .* --walls LAYER"):
        load(text)
    with pytest.raises(InputError, match="named 'Clifs'; the map has 'Sand', 'Cliffs'"):
        load(text, walls=["Clifs"])
    with pytest.raises(InputError, match="its walls leave no room"):
        load(text, walls=["Sand"])
    assert load(text, walls=["cliffs"], scale=1).walls.polygons == (WALL,)


def test_named_layers_are_the_only_walls_and_every_tile_in_them_is_whole(load):
    half = {"id": 0, "objectgroup": {"objects": [box(0, 16, 32, 16)]}}
    rocks = tile_layer("Rocks", np.roll(BLOCK, -2, axis=1), offsetx=24)
    group = {"type": "group", "name": "Upper", "offsetx": 40, "layers": [rocks]}
    hedge = object_layer("Hedge", box(32, 32, 64, 32, type="plant"))
    text = level(tile_layer("Walls", np.roll(BLOCK, 4, axis=0)), group, hedge, MARKS, tiles=[half])
    for name in ["Rocks", "Upper", "Upper/Rocks"]:
        assert load(text, walls=[name], scale=1).walls.polygons == (WALL,)
    assert wall_area(load(text, walls=["Rocks", "Hedge"], scale=2)) == 4 * (8192 + 2048)


def test_an_instance_takes_what_it_does_not_set_from_its_template(load, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    (parts / "block.tx").write_text('<template><object width="128" height="64"/></template>')
    (parts / "items.tsx").write_text('<tileset><tile id="1" type="health"/></tileset>')
    pack = {"tileset": {"firstgid": 5, "source": "items.tsx"}, "object": box(0, 0, 32, 32, gid=6)}
    (parts / "pack.tj").write_text(json.dumps(pack))
    layout = load(
        tmx("""<objectgroup><object template="parts/block.tx" x="448" y="192"/>
        <object template="parts/block.tx" x="64" y="96" width="32" height="96"/>
        <object template="parts/pack.tj" x="144" y="256"/>
        <object template="parts/pack.tj" x="44" y="256" type="railgun"/></objectgroup>""")
    )
    assert (layout.walls.polygons[0], wall_area(layout)) == (WALL, 11_264)
    assert layout.items.listed() == [("health", (160, 240)), ("railgun", (60, 240))]


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ({}, (160, 240)),
        ({"tileoffset": {"x": 30}}, (190, 240)),
        ({"objectalignment": "topright"}, (128, 272)),
    ],
)
def test_a_tile_object_inherits_from_its_tile_and_stands_where_it_is_drawn(load, options, place):
    ignored = {"id": 0, "type": "wall", "properties": [{"name": "ignore", "value": True}]}
    tileset = {"tilewidth": 32, "tileheight": 32, "tiles": [ignored, {"id": 1, "type": "health"}]}
    things = object_layer(
        "Things", *STARTS, {"gid": 2, "x": 144, "y": 256}, box(9, 99, 9, 9, gid=1)
    )
    layout = load(level(things, tilesets=[tileset | options]))
    assert (layout.items.listed(), layout.walls.polygons) == ([("health", place)], ())


@pytest.mark.parametrize(
    ("shape", "area"), [("ellipse", math.pi * 50 * 20), ("capsule", math.pi * 400 + 60 * 40)]
)
def test_a_round_shape_becomes_a_polygon_of_its_area(load, shape, area):
    round_one = f'<object x="50" y="90" width="100" height="40"><{shape}/></object>'
    layout = load(tmx(f"<objectgroup>{round_one}</objectgroup>"))
    assert wall_area(layout) == approx(area, rel=0.005)
    assert shapely.Polygon(layout.walls.polygons[0]).bounds == approx((50, 90, 150, 130), abs=0.5)


def test_an_absent_height_makes_a_thin_wall_and_an_unset_colour_does_no_harm(load):
    colour = '<properties><property name="tint" type="color" value=""/></properties>'
    layout = load(tmx(f'{colour}<objectgroup><object x="448" y="192" width="128"/></objectgroup>'))
    assert layout.walls.lines == (((448, 192), (576, 192)),)


def test_shapes_that_are_crossed_empty_or_outside_the_level_do_no_harm(load):
    def listed(*points):
        return [{"x": x, "y": y} for x, y in points]

    bow = box(100, 100, 0, 0, polygon=listed((0, 0), (40, 40), (40, 0), (0, 40)))
    dot, outside = box(9, 9, 9, 9, polyline=listed((0, 0))), box(-90, 0, 50, 50)
    layout = load(
        level(tile_layer("Floor", FLOOR), object_layer("Walls", bow, dot, outside), MARKS)
    )
    assert wall_area(layout) == approx(800 * (layout.width / 640) ** 2)
    build_world(Scenario(), layout)


def test_a_missing_tileset_is_named_and_the_layers_are_still_read(load, caplog):
    text = level(tile_layer("Walls", BLOCK), MARKS, tilesets=[{"source": "../gone.tsx"}])
    assert load(text).walls.polygons == (WALL,)
    assert "gone.tsx is missing" in caplog.text


def test_an_infinite_map_is_as_large_as_its_chunks_wherever_they_lie(load, caplog):
    chunk = tile_layer("", ROOMS, x=-500, y=-16)
    layout = load(level({"type": "tilelayer", "name": "Walls", "chunks": [chunk]}, infinite=True))
    assert layout.walls == load(level(tile_layer("Walls", ROOMS))).walls
    assert "from (-16000, -512) in Tiled" in caplog.text


def test_data_that_unpacks_to_more_than_its_layer_holds_is_refused(load):
    bomb = tile_layer("Walls", BLOCK, data=packed(np.ones(10**6), "zlib"), compression="zlib")
    with pytest.raises(InputError, match="layer 'Walls': its data is damaged"):
        load(level(bomb))
    with pytest.raises(InputError, match="over the limit of 1,000,000 tiles"):
        load(level(bomb | {"width": 10**5, "height": 10**5}))


@pytest.mark.parametrize("ids", [cells(ROOMS), BLOCK, maze(8)], ids=["rooms", "block", "maze"])
def test_starts_flags_and_items_are_placed_fairly(load, ids):
    layout = load(level(tile_layer("Walls", ids)))
    assert len(layout.team.starts) == len(layout.enemy.starts) == 15
    assert 350 < paths(layout, layout.team.flag, [layout.enemy.flag])[0] < 600
    for _, places in layout.items:
        ours, theirs = (paths(layout, side.flag, places) for side in (layout.team, layout.enemy))
        assert len(places) == 2
        assert sorted(ours) == approx(sorted(theirs), abs=60)
    build_flag_world(MatchScenario(team={"size": 8}), layout)


def test_starts_are_placed_evenly_around_the_levels_own_items(load):
    layout = load(level(object_layer("Things", HEALTH, box(448, 192, 128, 64))))
    assert (layout.walls.polygons, layout.items.listed()) == ((WALL,), [("health", (160, 240))])
    ours, theirs = paths(layout, (160, 240), [layout.team.flag, layout.enemy.flag])
    assert ours == approx(theirs, abs=30)


def test_one_marked_start_is_kept_and_joined_by_others(load):
    layout = load(level(tile_layer("Walls", BLOCK), object_layer("Player", STARTS[0])), scale=1)
    assert layout.team.starts[0] == (240, 440)
    assert max(math.dist(start, (240, 440)) for start in layout.team.starts[:5]) < 70
    build_world(Scenario(), layout)


def test_the_largest_space_is_used_unless_it_is_the_void_around_the_floor(load):
    walls = np.pad(cells(ROOMS), 6)
    floor = tile_layer("Floor", np.pad(1 - cells(ROOMS), 6))
    house = shapely.box(240, 240, 240 + 800, 240 + 400)
    for layers, inside in [([], False), ([floor], True)]:
        layout = load(level(tile_layer("Walls", walls), *layers))
        places = [*layout.team.starts, *layout.enemy.starts, *layout.items.health]
        assert set(shapely.contains_xy(house, places)) == {inside}


def test_an_item_out_of_reach_is_moved_when_the_starts_are_placed(load, caplog):
    buried = object_layer("Loot", HEALTH | {"x": 460, "y": 200})
    build_world(Scenario(), load(level(tile_layer("Walls", BLOCK), buried)))
    assert "1 item out of reach moved" in caplog.text


def test_a_level_is_enlarged_until_agents_fit_its_gaps(load):
    halves = object_layer("Walls", box(300, 0, 40, 232), box(300, 250, 40, 230))
    layout = load(level(halves))
    assert layout.width == 1280
    assert paths(layout, (100, 100), [(1100, 100)]) < math.inf
    assert load(level(halves), scale=1.5).width == 960
    assert load(level(tile_layer("Walls", maze(2)), tile=8)).width == 800


def test_agents_pass_each_other_in_corridors_of_one_tile(load):
    layout = load(level(tile_layer("Walls", maze(6)), tile=16))
    stage = Stage(team=[None] * 5, layout=layout, periods={}, aim=HOLD_FIRE)
    for agent in stage.agents:
        stage.order(agent, "explore")
    places = [[complex(agent.position) for agent in stage.run(50).agents] for _ in range(100)]
    assert (np.abs(np.diff(places, axis=0)) < 15).mean() < 0.15


@pytest.mark.slow
@pytest.mark.parametrize("ids", [maze(50), np.pad(BLOCK, 45)], ids=["maze", "open"])
def test_a_large_level_plays(load, ids):
    result = evaluate(
        SQUAD, Scenario(map=load(level(tile_layer("Walls", ids))), view=500), games=50
    )
    assert result.wins + result.losses > 0


def test_walls_and_scale_are_settings_that_apply_to_whichever_tiled_map_is_played(tmp_path):
    for name in ("a.tmj", "b.tmj"):
        (tmp_path / name).write_text(level(tile_layer("Cliffs", BLOCK), MARKS))
    file, other = tmp_path / "scenario.toml", tmp_path / "b.tmj"
    file.write_text('map = "a.tmj"\nwalls = ["Cliffs"]\nscale = 2')
    assert wall_area(Scenario.load(file).map) == 4 * 8192
    assert wall_area(Scenario.load(file, scale=3).map) == 9 * 8192
    assert wall_area(MatchScenario.load(file, map=other).map) == 4 * 8192
    assert Scenario.load(file, map="rooms").map == Map.load("rooms")
    mixed = Scenario(mix={"map": ["open", other]}, walls="Cliffs")
    assert [wall_area(each) for each in mixed.mix.map] == [0, 8192]
    for change in [{"scale": 2}, {"map": "rooms", "walls": ["Cliffs"]}]:
        with pytest.raises(InputError, match="says how to read a Tiled map"):
            Scenario.load(file).replace(**change)
    with pytest.raises(InputError, match=r"scale: should be at least 0\.001, not 0"):
        Scenario(map=other, scale=0)
