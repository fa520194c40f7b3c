"""Every shortcut is exact: games end in the very state that the plain way gives."""

from random import Random

import numpy as np
import pytest

from fireteam import FlagScenario, MatchScenario, Scenario
from fireteam._flags import ROLES
from fireteam.arena import LANGUAGE, _wall_tables
from fireteam.arena._arena import advance
from fireteam.arena._building import build_world
from fireteam.arena._flag_game import FlagArena
from fireteam.arena._game import new_games, set_up
from fireteam.arena._navigation import Grid
from fireteam.arena._program import flatten
from fireteam.arena._records import read_column
from fireteam.arena._short_matches import ShortMatchArena
from fireteam.arena._teams import program_of
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team
from tests.arena.stage import BATTLE_MAPS
from tests.arena.test_flags import FLAG_MAPS
from tests.teams import CLASSES, SQUAD, team_of

VARIANTS = [
    {},
    {"movement": {"top_speed": 4}, "view": 500, "fov": 90},
    {"shared_perception": True, "friendly_fire": True, "senses": {"memory": 20}},
    {"aim": {"noise": 0.2}, "weapons": {"railgun": {"speed": 8}, "blaster": {"speed": 0.9}}},
]
# Each stretches the disc that holds an agent's feelers in another direction.
FEELERS = [
    {"front_feeler": 200},
    {"front_feeler": 0, "side_feeler": 60, "feeler_angle": 3},
    {"front_feeler": 0, "side_feeler": 0, "top_speed": 30, "max_force": 30},
    {"front_feeler": 2, "side_feeler": 1, "radius": 1},
]


def plainly(monkeypatch, build):
    """What `build` makes when every cell is given every wall."""
    near_cells = Grid.walls_near_cells
    with monkeypatch.context() as patch:
        patch.setattr(_wall_tables.Grid, "walls_near_cells", lambda grid, _: near_cells(grid, 1e4))
        return build()


def ending(games):
    fields = ("position", "velocity", "facing", "health", "rounds", "goal", "damage_dealt")
    state = [games["now"], games["random_state"]]
    return [part.tolist() for part in state + [read_column(games["agents"], f) for f in fields]]


def quick_and_plain(monkeypatch, scenario):
    quick = build_world(scenario, scenario.map)
    plain = plainly(monkeypatch, lambda: build_world(scenario, scenario.map))
    plain["is_plain"] = True
    return quick, plain


def end_alike(both, program, seed, count, uses_teamwork=False):
    endings = []
    for worlds in both:
        games = new_games(worlds, seed, range(count), program.roots, uses_teamwork)
        games["skips_unused_sensors"] = not worlds["is_plain"][0]
        advance(worlds, games, program.instructions)
        endings.append(ending(games))
    return endings[0] == endings[1]


@pytest.mark.parametrize("name", BATTLE_MAPS)
@pytest.mark.parametrize("variant", VARIANTS + [{"movement": each} for each in FEELERS])
def test_battles(monkeypatch, name, variant):
    both = quick_and_plain(monkeypatch, Scenario(map=name, **variant))
    random, grower = Random(0), Grower(LANGUAGE, 3, 7)
    teams = [[grower.ramped_tree(random) for _ in range(5)] for _ in range(12)]
    for seed, trees in enumerate([SQUAD.trees_for(5), *teams]):
        assert end_alike(both, flatten(trees), seed, 8)


def test_battles_on_a_map_so_large_that_its_squares_are_wider_than_the_feelers(monkeypatch):
    posts = [[x, y, 15, 15] for x in (1900, 2000, 2100) for y in (1950, 2050)]
    layout = {
        "width": 4000,
        "height": 4000,
        "node_spacing": 40,
        "walls": {"rectangles": posts},
        "team": {"starts": [[1960, 2150], [2060, 2150]]},
        "enemy": {"starts": [[2010, 1880]]},
    }
    scenario = Scenario(map=layout, team={"size": 2}, view=500)
    both = quick_and_plain(monkeypatch, scenario)
    assert both[0]["squares_to_a_pixel"][0] < 0.2
    for seed, action in enumerate(["attack_target", "explore", "flee"]):
        assert end_alike(both, flatten(team_of(action).trees_for(2)), seed, 16)


def test_battles_of_classes_with_the_words_for_teamwork(monkeypatch):
    both = quick_and_plain(monkeypatch, CLASSES)
    random, grower = Random(0), Grower(CLASSES.language, 3, 6)
    for seed in range(25):
        program = program_of(
            (
                Team(CLASSES.language, tuple(grower.ramped_tree(random) for _ in side.class_names)),
                side,
            )
            for side in (CLASSES.team, CLASSES.enemy)
        )
        assert end_alike(both, program, seed, 4, program.uses_teamwork)


def test_flags_played_by_trees_that_read_only_their_own_sensors():
    scenario = FlagScenario(words=["teamwork"], max_updates=1500)
    random, grower = Random(0), Grower(scenario.language, 3, 6)
    for seed in range(20):
        team, opponent = (Team(scenario.language, (grower.ramped_tree(random),)) for _ in range(2))
        arena, endings = ShortMatchArena(scenario, scenario.map, opponent), []
        for skips in (True, False):
            games, play_until = arena._start(team, seed, range(2))
            games["skips_unused_sensors"] = skips
            play_until(1500)
            endings.append(ending(games))
        assert endings[0] == endings[1]


@pytest.mark.parametrize("name", FLAG_MAPS)
@pytest.mark.parametrize("size", [3, 4, pytest.param(8, marks=pytest.mark.slow)])
def test_matches(monkeypatch, name, size):
    scenario = MatchScenario(map=name, team={"size": size})
    quick = FlagArena(scenario, scenario.map)
    plain = plainly(monkeypatch, lambda: FlagArena(scenario, scenario.map))
    plain._worlds["is_plain"] = True

    def play(arena):
        match, random, events = arena.start(0, 0), Random(0), []
        while not events or events[-1]:
            for side in range(2):
                role = random.choice(ROLES)
                match.order(side, lambda count, role=role: {role: 1, "attack": count - 1})
            events.append(match.next_event(900))
        return events, ending(match._games)

    events, state = play(quick)
    assert len(events) > 10
    assert (events, state) == play(plain)


def test_a_game_in_used_memory_is_the_same_as_in_fresh():
    scenario, program = Scenario(map="rooms", view=500), flatten(SQUAD.trees_for(5))
    worlds = build_world(scenario, scenario.map)
    fresh, used = (new_games(worlds, 0, range(10), program.roots) for _ in range(2))
    used.view(np.uint8)[:] = np.random.default_rng(0).integers(256, size=used.nbytes)
    for games in (fresh, set_up(used, 0, range(10), program.roots)):
        advance(worlds, games, program.instructions)
    assert ending(used) == ending(fresh)
