"""No settings that pass validation take the engine outside its arrays, or off the map."""

import json
import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from fireteam import InputError, MatchScenario, Scenario, adapt
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import advance
from fireteam.arena._building import build_world
from fireteam.arena._flag_rules import FlagRules
from fireteam.arena._game import new_games
from fireteam.arena._language import language_of
from fireteam.arena._program import flatten
from fireteam.arena._records import read_column
from fireteam.arena._rules import Rules
from fireteam.arena._teams import program_of
from fireteam.rl import ArenaBatch, TeamPolicy
from fireteam.search.paper._growing import Grower
from fireteam.storage._settings import Settings
from fireteam.trees import Team
from tests.arena.stage import BATTLE_MAPS
from tests.arena.test_flags import FLAG_MAPS
from tests.flag_battle.random_matches import play_short_matches


def extreme_settings(random, group):
    """A few of the numbers, each at one of its bounds."""
    chosen = {}
    for name, field in type(group).model_fields.items():
        bounds = [
            getattr(rule, key)
            for rule in field.metadata
            for key in ["ge", "le"]
            if hasattr(rule, key)
        ]
        if isinstance(field.default, Settings):
            chosen[name] = extreme_settings(random, field.default)
        elif bounds and random.random() < 0.08:
            chosen[name] = random.choice(bounds)
    return chosen


def extreme_classes(random):
    """With at most eight agents in all, the engine need not be compiled a second time."""
    return [
        {"name": name, "count": random.randint(1, 2), "heals": random.choice([0, 5, 1_000_000])}
        | {"speed": random.choice([0.01, 1, 3, 100]), "sight": random.choice([0, 300, 100_000])}
        | {"health": random.choice([1, 50, 1_000_000])}
        for name in "ab"
    ]


def play_random_squads(count):
    language = language_of(["teamwork"])
    random, grower, played = Random(0), Grower(language, 2, 5), 0
    while played < count:
        changes = extreme_settings(random, Rules()) | {"max_updates": 600}
        changes |= {side: {"classes": extreme_classes(random)} for side in ("team", "enemy")}
        try:
            scenario = Scenario(map=random.choice(BATTLE_MAPS)).replace(**changes)
            worlds = build_world(scenario, scenario.map)
        except InputError:
            continue
        program = program_of(
            (Team(language, tuple(grower.ramped_tree(random) for _ in range(side.size))), side)
            for side in (scenario.team, scenario.enemy)
        )
        games = new_games(worlds, played, range(4), program.roots, program.uses_teamwork)
        games["is_measured"] = True
        advance(worlds, games, program.instructions)
        check_bodies(games, changes)
        assert (games["agents"]["health"] <= games["agents"]["full_health"]).all()
        played += 1
    return played


def check_bodies(games, changes):
    agents = games["agent_count"][0]
    positions = read_column(games["agents"], "position")[:, :agents]
    facings = read_column(games["agents"], "facing")[:, :agents]
    x, y = positions.real, positions.imag
    assert ((x > 0) & (x < 820) & (y > 0) & (y < 520)).all(), json.dumps(changes)
    assert np.allclose(np.abs(facings), 1, atol=1e-3), json.dumps(changes)


def play_random_scenarios(count):
    play_random_squads(count // 4)
    random, grower, played = Random(0), Grower(LANGUAGE, 2, 5), 0
    while played < count:
        changes = extreme_settings(random, Rules()) | {"max_updates": 1500}
        try:
            scenario = Scenario(map=random.choice(BATTLE_MAPS)).replace(**changes)
            worlds = build_world(scenario, scenario.map)
        except InputError:
            continue
        trees = tuple(grower.ramped_tree(random) for _ in range(scenario.team.size))
        program = flatten(trees)
        games = new_games(worlds, played, range(4), program.roots)
        advance(worlds, games, program.instructions)
        check_bodies(games, changes)
        batch, policy = ArenaBatch(scenario, games=2), TeamPolicy(Team(LANGUAGE, trees))
        step = batch.reset()
        for _ in range(20):
            step = batch.step(policy(step.observations))
        played += 1
    return played


def play_random_matches(count):
    random, played = Random(0), 0
    while played < count:
        changes = extreme_settings(random, FlagRules())
        try:
            scenario = MatchScenario(map=random.choice(FLAG_MAPS)).replace(**changes)
            adapt(scenario.replace(learner="random", runs=1, captures=3, time_limit=60))
        except InputError:
            continue
        if played % 3 == 0:
            # It has a generator of its own, so that the scenarios above do not depend on it.
            play_short_matches(Random(played), map=scenario.map, **changes)
        played += 1
    return played


@pytest.mark.slow
@pytest.mark.parametrize("function", ["play_random_scenarios", "play_random_matches"])
def test_random_scenarios_with_bounds_checks_on(tmp_path, function):
    program = f"from {__name__} import *; print({function}(100))"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"100\n"
