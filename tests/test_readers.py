"""Every kind of file that people write: as they save it, and with anything at all in it."""

import copy
import datetime
import json
import math
import re
import shutil
import tomllib
from random import Random

import pytest
import tomlkit

from fireteam import InputError, MatchScenario, OpenArenaScenario, Scenario, Study, load_team
from fireteam.adaptation import load_learner
from fireteam.arena import LANGUAGE
from fireteam.battles._game import BattleEvaluator
from fireteam.matches._commander_kinds import commanders_for, make_commander
from fireteam.matches._games import GAMES
from fireteam.runs._checkpoint import read_stored, restored
from fireteam.runs._kinds import stored_scenario
from fireteam.storage._folder import RUN, Folder
from tests.promises.test_format_1 import STORED


def read_map(path):
    return BattleEvaluator(Scenario(map=path), 1).scenario.map.model_dump(exclude={"name"})


def read_scenario(path):
    return BattleEvaluator(Scenario.load(path), 1).scenario


def read_match(path):
    scenario = MatchScenario.load(path)
    GAMES["arena"].environment(scenario)
    commanders_for(scenario, 0)
    return scenario


def read_table(path):
    return make_commander(str(path), MatchScenario(), 0, None).split(4)


def read_learner(path):
    learner = load_learner(path)
    learner.start()
    for time in range(5):
        learner.tell("win", "night", time)
    return learner.best_splits()


WRITTEN = {
    "squad.team": load_team,
    "map.toml": read_map,
    "scenario.toml": read_scenario,
    "arena.toml": read_match,
    "table.toml": read_table,
    "openarena/scenario.toml": OpenArenaScenario.load,
    "study/study.toml": lambda path: Study.load(path).environments,
}
STORED_BY_US = {
    "race/scenario.toml": read_scenario,
    "team.json": read_learner,
    "bayes.json": read_learner,
    "race/checkpoint.json": lambda path: (
        restored(read_stored(path), LANGUAGE, path),
        stored_scenario(Folder(path.parent, RUN)),
    ),
}
HABITS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("    ", "\t").replace(" = ", "\t=\t"),
    "comments": lambda text: text + "\n\n# Zoë\N{RIGHT SINGLE QUOTATION MARK}s café  ",
    "spaces": lambda text: "\n" + text.replace("\n", "  \n").rstrip(),
    "capitals": lambda text: re.sub(
        r"(?m)^\w+(?= =)|^\[[a-z_.]+\]|(?<=return )\w+", lambda word: word[0].upper(), text
    ),
}
TRIES = 60
ODDITIES = [
    *(0, -1, 1, 7, 0.5, 1e-320, 10**6, 2**63 - 1, 1e308, math.inf, math.nan, True),
    *("", "x", "\0", "a" * 5000, "-then-", "..", "é.toml", datetime.date(2000, 1, 1)),
    *([], [0], [[]], [0, 0], ["x"], [[0, 0]] * 3, [{}], {}, {"x": 1}, {"name": 1, "trees": 2}),
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "Zoë-then-Bo's files")


@pytest.mark.parametrize("name", WRITTEN)
def test_files_as_people_save_them(folder, name):
    path, read = folder / name, WRITTEN[name]
    text, clean = path.read_text("utf-8"), read(STORED / name)
    for habit, change in HABITS.items():
        path.write_bytes(change(text).encode())
        assert read(path) == clean, habit
    for encoding in ("utf-16", "cp1252"):
        path.write_bytes(HABITS["comments"](text).encode(encoding))
        with pytest.raises(InputError, match="save it as UTF-8"):
            read(path)


def places_in(value):
    """Each table or list, with each of its keys. Long lists count as their first two entries."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value[:2])):
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("name", [name for name in WRITTEN | STORED_BY_US if ".team" not in name])
def test_any_value_anywhere_is_read_or_refused(folder, name):
    path, random = folder / name, Random(name)
    is_json, text = name.endswith(".json"), path.read_text("utf-8")
    clean = json.loads(text) if is_json else tomllib.loads(text)
    refusals = 0
    for _ in range(TRIES):
        table = copy.deepcopy(clean)
        holder, key = random.choice([*places_in(table)])
        if random.random() < 0.1:
            del holder[key]
        else:
            holder[key] = random.choice(ODDITIES)
        path.write_text(
            json.dumps(table, default=str) if is_json else tomlkit.dumps(table), "utf-8"
        )
        try:
            (WRITTEN | STORED_BY_US)[name](path)
        except InputError:
            refusals += 1
    assert 0 < refusals < TRIES


@pytest.mark.parametrize("name", ["team.json", "bayes.json"])
@pytest.mark.parametrize("number", [1e-320, 1e308, -1e308])
def test_no_number_in_a_saved_learner_overflows(folder, name, number):
    path, refusals = folder / name, 0
    table = json.loads(path.read_text("utf-8"))
    places = [(holder, key) for holder, key in places_in(table) if isinstance(holder[key], float)]
    for holder, key in places:
        holder[key], clean = number, holder[key]
        path.write_text(json.dumps(table), "utf-8")
        holder[key] = clean
        try:
            assert all(sum(split.values()) for split in read_learner(path).values())
        except InputError:
            refusals += 1
    assert 0 < refusals < len(places)
