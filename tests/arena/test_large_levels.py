"""Where the sides of a level start and explore, so that they meet."""

import numpy as np
import pytest

from fireteam import Scenario, evaluate
from fireteam.arena import Map
from tests.arena.levels import BLOCK, ROOMS, cells, level, maze, object_layer, tile_layer
from tests.teams import SQUAD

ROWS, COLUMNS = np.indices((70, 70))
FIELD = ((ROWS % 14 < 3) & (COLUMNS % 14 < 3)).astype(int)


@pytest.fixture
def load(tmp_path):
    def load(*layers, **more):
        (tmp_path / "level.tmj").write_text(level(*layers, tile=40, **more))
        return Map.load(tmp_path / "level.tmj")

    return load


def draws(scenario):
    return evaluate(SQUAD, scenario, games=20, threads=1).draws


@pytest.mark.parametrize("ids", [FIELD, maze(20)], ids=["field", "maze"])
def test_a_large_level_gives_fights_that_exploring_all_of_it_would_not(load, ids):
    layout = load(tile_layer("Walls", ids))
    everywhere = layout.model_copy(update={"exploring_range": None})
    assert draws(Scenario(map=layout)) <= 3
    assert draws(Scenario(map=everywhere)) >= 12


def test_a_small_level_is_explored_whole_and_any_level_may_set_its_range(load):
    assert load(tile_layer("Walls", BLOCK)).exploring_range is None
    own = [{"name": "exploring_range", "type": "int", "value": 900}]
    assert load(tile_layer("Walls", FIELD), properties=own).exploring_range == 900


def test_sides_that_start_far_apart_get_the_time_to_meet(load, tmp_path):
    # A wall down the middle makes a path of 9,500 between starts that stand side by side.
    ids = np.zeros((9, 120), int)
    ids[4, :-4] = 1
    starts = [
        {"type": kind, "x": x, "y": y}
        for kind, y in [("team_start", 80), ("enemy_start", 280)]
        for x in range(40, 201, 40)
    ]
    layout = load(tile_layer("Walls", ids), object_layer("Starts", *starts))
    assert layout.team.starts[0] == (40, 80)
    assert layout.max_updates == pytest.approx(5000 + 4650, abs=100)
    far = Scenario(map=layout)
    assert draws(far) <= 3
    assert draws(far.replace(max_updates=5000)) >= 12
    for same in (Scenario().replace(map=layout), Scenario(mix={"map": ["open", layout]})):
        assert {each.max_updates for each in same.environments()} == {layout.max_updates}
    assert far.replace(map="open") == Scenario()
    assert Scenario(max_updates=700).replace(map=layout).max_updates == 700
    assert Scenario(map=layout, max_updates=5000).replace(view=50).max_updates == 5000


def test_the_levels_own_spawn_chooses_the_space_to_play_in(load):
    player = object_layer("People", {"type": "PlayerStart", "x": 700, "y": 380, "point": True})
    layout = load(tile_layer("Walls", np.pad(cells(ROOMS), 6)), player)
    starts = np.array(layout.team.starts + layout.enemy.starts)
    assert ((starts > 240) & (starts < (240 + 800, 240 + 400))).all()


def test_the_sides_start_amid_the_floor_and_not_in_a_long_passage(load):
    ids = np.ones((20, 80), int)
    ids[:, :20] = ids[10] = 0
    layout = load(tile_layer("Walls", ids))
    assert max(x for x, _ in layout.team.starts[:5] + layout.enemy.starts[:5]) < 800
