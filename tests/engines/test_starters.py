"""Each starter game, built and run as a user would, and its side of the protocol."""

import json
import os
import subprocess
import tomllib

import pytest

from fireteam.engines._projects import write_project
from tests.engines.programs import require, run

MARK = "@fireteam "
FIGHT_OR_MINE = ["if", "smaller", "raider_distance", 150, "attack", "nearest", "mine"]


@pytest.fixture(
    scope="module",
    params=["c", *[pytest.param(name, marks=pytest.mark.slow) for name in ("csharp", "godot")]],
)
def starter(request, tmp_path_factory):
    require(request.param)
    folder = tmp_path_factory.mktemp("starters") / request.param
    write_project(request.param, folder)
    if request.param != "godot":
        assert "warning:" not in run("make", cwd=folder).stderr
    return folder


def settings_of(folder):
    return tomllib.loads((folder / "game.toml").read_text())


def request(*trees, seed=1, **more):
    team = {"format": 1, "trees": trees}
    return json.dumps({"type": "play", "id": 7, "seed": seed, "team_size": 3, "team": team} | more)


def converse(folder, *lines):
    """All that the game sends in answer to these lines, before it exits at their end."""
    done = subprocess.run(
        settings_of(folder)["command"],
        input="".join(f"{line}\n" for line in lines),
        cwd=folder,
        env=os.environ | {"FIRETEAM_BRIDGE": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    sent = [line.partition(MARK)[2] for line in done.stdout.splitlines() if MARK in line]
    messages = [json.loads(line) for line in sent]
    assert messages[-1]["type"] == "error" or (done.returncode, done.stderr) == (0, "")
    return messages


def test_hello_has_the_words_of_the_game_file(starter):
    (hello,) = converse(starter)
    words = settings_of(starter)["language"]
    expected = {key: words[key] for key in ("actions", "choices", "conditions", "numbers")}
    # Godot offers an opponent only if the scene has a squad for one.
    expected["features"] = ["trace", *["opponent"] * (starter.name != "godot"), "memory"]
    assert hello == {"type": "hello", "protocol": 1, "team_size": 3, **expected}


def test_a_seed_gives_the_same_game_whatever_was_played_before(starter):
    seeds = [0, 1, 2, 3, 2**31 - 1]
    games = [request(FIGHT_OR_MINE, seed=seed) for seed in seeds]
    _, *results = converse(starter, *games, request(["flee"]), *reversed(games))
    assert results[:5] == results[:5:-1]
    assert len({str(result) for result in results[:5]}) == 5
    for result in results:
        assert result["score"] == result["measures"]["delivered"] - result["measures"]["stolen"]


def test_branches_are_counted_for_each_tree_and_each_game(starter):
    never = ["if", "smaller", "health", 0, "flee", "if", "raid", "attack", "leading", "guard"]
    _, _, result = converse(starter, *[request(["guard"], never, ["guard"], id=2**40)] * 2)
    (first,), (fled, attacked, guarded), (third,) = result["branches"]
    assert (result["id"], fled) == (2**40, 0)
    assert min(attacked, guarded) > 0
    # An agent decides every third of 300 ticks, unless it is down.
    assert all(50 < count <= 102 for count in (first, attacked + guarded, third))


def test_lines_of_any_length_are_read_whole(starter):
    """These lengths lie at the ends of the runtimes' buffers."""
    lengths = [1022, 1023, 1024, 2046, 4094, 4095, 4096, 300_000]
    padding = [length - len(request(["guard"], note="")) for length in lengths]
    _, *results = converse(starter, *[request(["guard"], note="x" * extra) for extra in padding])
    assert [result["type"] for result in results] == ["result"] * len(lengths)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (request(["dance"]), "tree 1: the game has no action 'dance'"),
        (request(["mine"], ["mine"]), "there are 2 trees for a team of 3"),
        (request(["mine"], seed=None), "this is not a request to play"),
        ("hello?", "this is not JSON"),
    ],
    ids=["word", "size", "seed", "text"],
)
def test_a_request_that_cannot_be_played_gets_an_error(starter, line, message):
    _, error = converse(starter, line)
    assert error["type"] == "error"
    assert message in error["message"]


def test_the_shipped_game_plays_its_team_file_and_has_no_bridge(starter):
    if starter.name == "godot":
        # Exporting a pack needs no export templates, and runs the add-on's plugin.
        (starter / "export_presets.cfg").write_text(
            '[preset.0]\nname="Linux"\nplatform="Linux"\nexport_filter="all_resources"\n'
            'include_filter=""\nexclude_filter=""\n[preset.0.options]\n'
        )
        pack = starter.parent / "game.pck"
        exported = run("godot", "--headless", "--export-pack", "Linux", pack, cwd=starter)
        assert "SCRIPT ERROR" not in exported.stderr
        command = ["godot", "--headless", "--fixed-fps", "10", "--main-pack", pack]
    else:
        run("make", "shipped", cwd=starter)
        command = ["./shipped"] if starter.name == "c" else ["dotnet", "bin/shipped/Harvest.dll"]
    folder = starter.parent if starter.name == "godot" else starter
    done = run(*command, cwd=folder, env=os.environ | {"FIRETEAM_BRIDGE": "1"}, input="")
    assert (MARK in done.stdout, done.stderr) == (False, "")
    assert int(done.stdout.rpartition("Score ")[2]) > 0


@pytest.mark.parametrize(
    ("engine", "file", "right", "wrong", "message"),
    [
        ("c", "harvest.c", "team, index + 1,", "team, index,", "there is no agent 0"),
        ("c", "main.c", "return game.delivered -", "return NAN -", "'score' should be a finite"),
        *[
            pytest.param("godot", *case, marks=pytest.mark.slow)
            for case in [
                ("harvest.gd", "(agent.number,", "(agent.number - 1,", "there is no agent 0"),
                ("harvest.gd", "finish(score(),", "finish(NAN,", "'score' should be a finite"),
                ("agent.gd", '"raider_distance":', '"gap":', "sensor 'raider_distance' should be"),
            ]
        ],
    ],
)
def test_a_mistake_in_the_game_is_named(engine, file, right, wrong, message, tmp_path):
    require(engine)
    write_project(engine, tmp_path)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(right, wrong))
    if engine == "c":
        run("make", "CFLAGS=-std=c99", cwd=tmp_path)
    _, error = converse(tmp_path, request(FIGHT_OR_MINE))
    assert message in error["message"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("learning", "control"),
    [
        ("adapt.tscn -- --orders=learner", "adapt.tscn -- --orders=random"),
        ("playbook.tscn -- --rounds=60", "playbook.tscn -- --rounds=60 --play=dig"),
    ],
)
def test_a_learner_beats_its_control_in_godot(learning, control, tmp_path):
    require("godot")
    write_project("godot", tmp_path)

    def score(arguments):
        done = run("godot", "--headless", "--fixed-fps", "10", *arguments.split(), cwd=tmp_path)
        assert done.stderr == ""
        return int(done.stdout.rpartition("Score ")[2])

    assert score(learning) > score(control)


@pytest.mark.slow
def test_a_godot_game_that_loads_its_own_team_still_plays_the_one_sent(tmp_path):
    require("godot")
    write_project("godot", tmp_path)
    script, ready = tmp_path / "harvest.gd", "func _ready() -> void:\n"
    before, after = script.read_text().split(ready)
    script.write_text(f'{before}{ready}\tsquad.load_team("res://team.json")\n{after}')
    _, result = converse(tmp_path, request(["flee"]))
    assert (len(result["branches"][0]), result["measures"]["delivered"]) == (1, 0)
