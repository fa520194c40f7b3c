"""The examples on the runtimes' pages run, and the Godot tutorial can be followed."""

import json
import os
import re

import pytest

from fireteam import export
from fireteam.bridge import ExternalGame
from fireteam.engines._projects import write_project
from fireteam.trees import Team
from tests.engines import tutorial
from tests.engines.programs import build_csharp, require, run

PAGE = (tutorial.ROOT / "docs/reference/runtimes.md").read_text("utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "team.json").write_text(block("json"))
    return tmp_path


def test_the_c_example(project):
    require("c")
    write_project("c", project)
    (project / "main.c").write_text(block("C"))
    run("gcc", "-std=c99", "-Wall", "-Werror", "main.c", "-lm", cwd=project)
    assert run("./a.out", cwd=project).stdout == block("text")


@pytest.mark.slow
def test_the_csharp_example_needs_only_csharp_9_and_net_standard_2(project):
    require("csharp")
    write_project("csharp", project)
    (project / "Example.cs").write_text(block("C#"))
    assert run(*build_csharp(project), cwd=project).stdout == block("text")


@pytest.mark.slow
def test_the_gdscript_example_finds_both_classes_by_name(project):
    require("godot")
    write_project("godot", project)
    (project / "project.godot").touch()
    (project / "example.gd").write_text(block("GDScript"))
    # Opening a project in the editor is what makes its classes known.
    assert "SCRIPT ERROR" not in run("godot", "--headless", "--import", cwd=project).stderr
    done = run("godot", "--headless", "--script", "example.gd", cwd=project)
    assert (done.stdout.endswith(block("text")), done.stderr) == (True, "")


@pytest.mark.slow
def test_the_tutorial_gives_a_game_that_fireteam_plays_and_that_ships(tmp_path):
    require("godot")
    folder = tmp_path / "yard"
    tutorial.follow_until_evolving(folder)
    game = ExternalGame.load(folder / "game.toml")
    idle, busy = (
        Team.parse(f"def all(): return {action}", game.language)
        for action in ("hold_middle", "chase if runner_approaches else cut_off")
    )
    assert game.evaluate(busy, games=3).mean > game.evaluate(idle, games=3).mean + 1

    (folder / "team.json").write_text(export(busy, "json"))
    tutorial.apply(folder, *tutorial.DIFFS[-1])
    done = run("godot", "--headless", "--fixed-fps", "60", "--quit-after", "500", cwd=folder)
    assert (int(done.stdout.rpartition("Tags: ")[2]) > 0, done.stderr) == (True, "")


UNITY_STAND_IN = """
var squad = new Squad { teamFile = new UnityEngine.TextAsset() };
var update = typeof(Squad).GetMethod("Update", Private);
typeof(Squad).GetMethod("Start", Private).Invoke(squad, null);
while (true) update.Invoke(squad, null);

partial class Program
{
    const System.Reflection.BindingFlags Private =
        System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance;
}

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class TextAsset { public string text => System.IO.File.ReadAllText("team.json"); }
    public static class Application { public static void Quit() => System.Environment.Exit(0); }
    public static class Random { public static void InitState(int seed) { } }
}
"""


@pytest.mark.slow
def test_the_unity_example_serves_a_game_with_stand_ins_for_unitys_classes(project):
    require("csharp")
    write_project("csharp", project)
    page = (tutorial.ROOT / "docs/how-to/unity.md").read_text("utf-8")
    (project / "Squad.cs").write_text(re.search(r"```C#\n(.*?)```", page, re.DOTALL)[1])
    (project / "Unity.cs").write_text(UNITY_STAND_IN)
    team = json.loads(block("json"))
    request = json.dumps({"type": "play", "id": 1, "seed": 0, "team_size": 1, "team": team})
    driven = os.environ | {"FIRETEAM_BRIDGE": "1"}
    done = run(*build_csharp(project), input=f"{request}\n" * 2, cwd=project, env=driven)
    results = [json.loads(line.partition(" ")[2]) for line in done.stdout.splitlines()[1:]]
    assert [result["score"] for result in results] == [71, 71]
