"""Test vectors for teams. Each case is a list of steps, and a step's `expect` is Python's answer.

A step with `file` has that text written out first, and gets its `path`. An expected
`{"error": ...}` is a part of the message. Readings are the bytes of doubles, in hexadecimal, since
JSON has no NaN or infinity.
"""

import json
import math
import re
import struct
import sys
import tomllib
from pathlib import Path
from random import Random

from fireteam import export
from fireteam.trees import Language, Squad, Team, Tree, decide
from fireteam.trees._nodes import Operation, constant
from fireteam.trees._tree import MAX_DEPTH

LARGEST = sys.float_info.max
EDGES = [0, 1, -1, 2, 3, -7, 0.1, 0.1 + 0.2, 1e-9, 100, 1e300, 5e-324, LARGEST, -LARGEST]
LANGUAGE = Language(
    "squad",
    actions=["wait", "go(place)", "back_off(number)", "throw(item, number, place)"],
    choices={"place": ["home", "away"], "item": ["stone", "smoke", "net"]},
    conditions=["armed", "seen"],
    numbers=["health", "gap", "ammo"],
    constants=EDGES,
)
# A language from before `min` and `abs` were built in may have its own words by those names.
SHADOWING = Language("old", actions=["max", "go(number)"], conditions=["abs"], numbers=["min"])


def declare(language, team_size=0):
    words = language.to_dict()
    choices = [f"{kind}({', '.join(names)})" for kind, names in words["choices"].items()]
    lists = {key: words[key] for key in ("actions", "conditions", "numbers")}
    return {"do": "language", **lists, "choices": choices, "team_size": team_size, "expect": None}


def load(text, error=None):
    return {"do": "load_team", "file": text, "expect": error and {"error": error}}


def ask(team, agent, sensors, expect=None):
    readings = [struct.pack("<d", value).hex() for value in sensors.values()]
    expect = expect or list(decide(team.trees[(agent - 1) % len(team.trees)], sensors))
    return {"do": "decide", "agent": agent, "sensors": readings, "expect": expect}


def random_sensors(language, random):
    words, odd = language.to_dict(), [*EDGES, math.inf, -math.inf, math.nan]
    return {name: random.choice([0, 1, 0, 1, -2, math.nan]) for name in words["conditions"]} | {
        name: random.choice(odd) if random.random() < 0.5 else random.uniform(-20, 200)
        for name in words["numbers"]
    }


def random_nodes(language, random, kind, depth):
    nodes = [node for node in language.by_name.values() if node.type == kind]
    leaves = [node for node in nodes if not node.arguments]
    sensors = [node for node in leaves if node.operation is Operation.SENSE]
    node = random.choice(
        [node for node in nodes if node.arguments] or leaves
        if depth > 0 and random.random() < 0.8
        else sensors * 5 + leaves
    )
    below = [random_nodes(language, random, due, depth - 1) for due in node.arguments]
    return sum(below, (node,))


def random_teams(language, size):
    random, branch = Random(size), (language.by_name["if"],)
    parts = [language.by_name["if"].arguments] * size
    trees = [
        sum((random_nodes(language, random, due, 4) for due in part), branch) for part in parts
    ]
    team = Team(language, tuple(map(Tree, trees)))
    steps = [declare(language), load(export(team, "json"))]
    for agent in range(1, size + 1):
        steps += [ask(team, agent, random_sensors(language, random)) for _ in range(15)]
    return steps


def every_digit():
    """A constant is read as the very same double, however many digits it has."""
    random = Random(0)
    values = [*EDGES, 2.2250738585072014e-308, 0.000012345678901234567, 2.0**53 + 2, 1e23, 1e22]
    values += [random.uniform(-1, 1) * 10.0 ** random.randint(-8, 8) for _ in range(300)]
    values += [random.uniform(-1, 1) * 10.0 ** random.randint(-300, 300) for _ in range(300)]
    action = LANGUAGE.by_name["back_off"]
    team = Team(LANGUAGE, tuple(Tree((action, constant(value))) for value in values))
    sensors = random_sensors(LANGUAGE, random)
    asked = [ask(team, agent, sensors) for agent in range(1, len(values) + 1)]
    return [declare(LANGUAGE), load(export(team, "json")), *asked]


def arithmetic():
    """Where a tree's arithmetic differs from the usual, it has the documented values."""
    steps = [declare(LANGUAGE)]
    for expression, health, gap, value in [
        ("health / gap", 5, 0, 1),
        ("health % gap", 5, 0, 1),
        ("health % gap", -7, 3, -1),
        ("health ** gap", -2, 3, 8),
        ("health ** gap", 0, -1, LARGEST),
        ("health * gap", -1e300, 1e300, -LARGEST),
        ("health - gap", math.inf, math.inf, 0),
        ("max(health, gap)", math.nan, -1, 0),
        ("abs(min(health, gap))", 2, -3, 3),
    ]:
        team = Team.parse(f"def all(): return back_off({expression})", LANGUAGE)
        sensors = {"armed": 0, "seen": 0, "health": health, "gap": gap, "ammo": 0}
        assert decide(team.trees[0], sensors) == ("back_off", value)
        steps += [load(export(team, "json")), ask(team, 1, sensors)]
    return steps


def team_file(*trees, version=1):
    return json.dumps({"format": version, "trees": trees})


def agent_numbers():
    team = Team.parse("def one(): return wait\ndef two(): return go(away)", LANGUAGE)
    shared, sensors = Team(LANGUAGE, team.trees[:1]), random_sensors(LANGUAGE, Random(0))

    def refused(*agents):
        return [ask(team, n, sensors, {"error": f"there is no agent {n}"}) for n in agents]

    return [
        *[declare(LANGUAGE), load(export(team, "json")), ask(team, 2, sensors), *refused(0, -1, 3)],
        *[load(export(shared, "json")), ask(shared, 500, sensors), *refused(0)],
        *[declare(LANGUAGE, 3), load(export(shared, "json")), ask(shared, 3, sensors), *refused(4)],
        load(export(team, "json"), "there are 2 trees for a team of 3"),
    ]


def any_number_of_agents():
    team = Team.parse("def all(): return wait", LANGUAGE)
    sensors = random_sensors(LANGUAGE, Random(0))
    return [declare(LANGUAGE, 1), load(export(team, "json")), ask(team, 500, sensors)]


def squads():
    """Agents of two classes join, decide and leave, on trees that use every word for memory."""
    language, random = Language.from_dict(LANGUAGE.to_dict() | {"memory": True}), Random(1)
    steps, words = [declare(language)], [node for node in language.nodes if node.is_memory]
    for number in range(40):
        tank, scout = (remembering_tree(language, words, random) for _ in range(2))
        team = Team(language, (tank, tank, scout), classes=("tank", "tank", "scout"))
        team = team if number % 4 else Team(language, (tank,))
        squad = Squad(team)
        steps.append(load(export(team, "json")))
        for _ in range(80):
            agent, chance = (
                random.choice([1, 2, 3, 7, 2**31 - 1, *range(8, 8 + number)]),
                random.random(),
            )
            if chance < 0.01:
                squad = Squad(team)
                steps.append({"do": "clear", "expect": None})
            elif chance < 0.15:
                squad.remove(agent)
                steps.append({"do": "remove", "agent": agent, "expect": None})
            else:
                name = random.choice(["tank", "scout", *[None] * (agent < 4)])
                sensors = random_sensors(LANGUAGE, random)
                step = ask(team, agent, sensors, list(squad.decide(agent, sensors, name)))
                steps.append(step | ({"class": name} if name else {}))
    return steps


def remembering_tree(language, words, random):
    """Its last action gives the reading of a word for memory as its number."""
    numbers = [node.name for node in words if node.type == "number"]
    conditions = [node.name for node in words if node.type == "condition"]
    tests = [*conditions, *(f"{name} > {random.randrange(3)}" for name in numbers), "armed"]
    actions = ["wait", "go(home)", "go(away)", f"throw(net, {random.choice(numbers)}, home)"]
    rules = "".join(f"{random.choice(actions)} if {test} else " for test in random.sample(tests, 3))
    text = f"def a(): return wait if seen else {rules}back_off({random.choice(numbers)})"
    return Team.parse(text, language).trees[0]


def unknown_classes_and_words():
    team = Team.parse("def one(): return wait\ndef two(): return go(away)", LANGUAGE)
    classed = Team(LANGUAGE, team.trees, classes=("tank", "scout"))
    sensors = random_sensors(LANGUAGE, Random(0))

    def refused(agent, name, error):
        return ask(team, agent, sensors, {"error": error}) | {"class": name}

    def remembering(*tree):
        return json.dumps({"format": 1, "trees": [tree], "memory": True})

    return [
        *[declare(LANGUAGE), load(export(team, "json")), refused(1, "tank", "no class 'tank'")],
        *[load(export(classed, "json")), refused(1, "ship", "no class 'ship'")],
        refused(0, "tank", "there is no agent 0"),
        load(team_file(["if", "doing(go)", "wait", "wait"]), "no condition 'doing(go)'"),
        load(remembering("if", "doing(dance)", "wait", "wait"), "no condition 'doing(dance)'"),
        load(remembering("if", "doing_for", "wait", "wait"), "no condition 'doing_for'"),
        load(remembering("back_off", "doing(go)"), "no number 'doing(go)'"),
        load(remembering("go", "doing_for"), "no place 'doing_for'"),
    ]


def the_protocols_example():
    """The decisions that docs/reference/protocol.md lists are those of its team."""
    page = (Path(__file__).parents[2] / "docs/reference/protocol.md").read_text("utf-8")
    settings, team = (re.search(f"```{it}\n(.*?)```", page, re.S)[1] for it in ("toml", "json"))
    steps = [declare(Language.from_dict(tomllib.loads(settings)["language"])), load(team)]
    rows = re.findall(r"^\| (\d) \| (\w+) \| (\d) \| (\d+) \| `(.+)` \|$", page, re.M)
    assert rows
    for agent, name, armed, health, decision in rows:
        expect = [word if word[0].isalpha() else float(word) for word in decision.split()]
        sensors = {"armed": int(armed), "health": int(health)}
        steps.append(ask(None, int(agent), sensors, expect) | {"class": name})
    return steps


def files_as_saved():
    """Editors change blanks and the order of keys, and a team may be older than its game."""
    team = Team.parse("def all(): return go(home) if gap < 2.5 else wait", LANGUAGE)
    data, sensors = team.to_dict(), {"armed": 0, "seen": 0, "health": 0, "gap": 2, "ammo": 0}
    older = Language(
        "squad",
        actions=["go(place)", "dance", "wait"],
        choices={"place": ["home"]},
        numbers=["gap"],
    )
    note = {"note": 'caf\u00e9 "1.2345678901234567e5" \\ \U0001f600', "more": [{}, [], None, True]}
    texts = [
        "\ufeff" + json.dumps(data, indent="\t").replace("\n", "\r\n") + "\r\n",
        json.dumps(data | note, sort_keys=True, separators=(",", ":")),
        json.dumps(data | note, ensure_ascii=False).replace("2.5", "25E-1"),
        export(Team.parse(str(team), older), "json"),
    ]
    steps = [declare(LANGUAGE)]
    for text in texts:
        steps += [load(team_file(["wait"])), load(text), ask(team, 1, sensors)]
    return steps


def damaged_files():
    whole = team_file(["if", "greater", "health", 0.30000000000000004, "go", "home", "wait"])
    deepest = ["if", *["not"] * (MAX_DEPTH - 2), "armed", "wait", "wait"]
    return [
        declare(LANGUAGE),
        *[load(whole[:length], "this is not JSON") for length in range(len(whole))],
        load(whole + "\n\n}", "line 3: this is not JSON"),
        load("def every_agent():\n    return wait\n", "line 1: this is not JSON"),
        load("[" * 100_000, "this is not JSON"),
        load(whole.replace("0.30000000000000004", "1e999"), "damaged"),
        *[load(text, "this is not a team") for text in ["[]", "7", "{}", team_file()]],
        load(team_file(["wait"], version="1"), "this is not a team"),
        load(team_file(["wait"], version=2), "this is format 2"),
        load(team_file(["wait"], "wait"), "tree 2: it should be a list"),
        load(team_file([]), "tree 1: it ends where"),
        load(team_file(["if", "armed", "wait"]), "it ends where a word of type 'action' is due"),
        load(team_file(["wait", "wait"]), "it goes on after its last action"),
        load(team_file(["wait"], ["dance"]), "tree 2: the game has no action 'dance'"),
        load(team_file(["if", "health", "wait", "wait"]), "the game has no condition 'health'"),
        load(team_file(["go", "stone"]), "the game has no place 'stone'"),
        load(team_file(["go", 3]), "the game has no place '3'"),
        load(team_file(["back_off", "speed"]), "the game has no number 'speed'"),
        *[load(team_file(["back_off", odd]), "has no number") for odd in [None, True, [1], "1"]],
        load(team_file(deepest)),
        load(team_file(["if", "not", *deepest[1:]]), "over the limit of 90 levels"),
        {"do": "load_team", "path": "missing.json", "expect": {"error": "missing.json: "}},
    ]


def cases():
    return {
        "random teams": random_teams(LANGUAGE, 150),
        "words that shadow functions": random_teams(SHADOWING, 20),
        "every digit": every_digit(),
        "arithmetic": arithmetic(),
        "agent numbers": agent_numbers(),
        "any number of agents": any_number_of_agents(),
        "squads": squads(),
        "unknown classes and words": unknown_classes_and_words(),
        "the protocol's example": the_protocols_example(),
        "files as saved": files_as_saved(),
        "damaged files": damaged_files(),
    }
