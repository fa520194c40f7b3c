"""The runtimes in builds like real games': other flags, other names, frames, and exports."""

import json
import re
import shutil
import subprocess
import zipfile

import pytest

from fireteam import export
from fireteam.engines._projects import runtime_files
from fireteam.trees import Language, Team
from tests.engines.programs import MINGW, STRICT, build_csharp, require, run, write_runtime

LANGUAGE = Language("duel", actions=["go", "wait"], numbers=["gap"])
TEAM = Team.parse("def every_agent(): return go if gap < 0.5 else wait", LANGUAGE)
# <unistd.h> and <windows.h> would take these names.
OWN_NAMES = "int pause, sleep; typedef struct { float x; } Rectangle; void CloseWindow(void);\n"


def test_the_c_runtime_has_nothing_that_fast_math_may_fold_away():
    """With gcc the pragma would hide such a use, and with Clang it would not."""
    code = re.sub(r"/\*.*?\*/", "", runtime_files("c")["fireteam.h"], flags=re.DOTALL)
    assert re.findall(r"\b(?:NAN|INFINITY|HUGE_VAL|isnan|isinf|isfinite)\b", code) == []


def test_a_c_game_keeps_its_own_names_and_its_fast_math(tmp_path):
    require("c")
    write_runtime("c", tmp_path)
    (tmp_path / "main.c").write_text(
        f'#include "fireteam.h"\n{OWN_NAMES}'
        "int main(void) {\n"
        'fireteam_language words = {.actions = FIRETEAM_NAMES("go")};\n'
        'const char *text = "{\\"format\\": 1, \\"trees\\": [[\\"go\\"]]}";\n'
        "volatile double zero = 0, tiny = DBL_MIN / 2;\n"
        "bool flushed = tiny <= 0;\n"
        "fireteam_decide(fireteam_team_parse(text, &words, NULL), 1, NULL);\n"
        "return isnan(zero / zero) || flushed != (tiny <= 0); }\n"
    )
    run("gcc", "-O2", "-ffast-math", *STRICT, "main.c", "-lm", cwd=tmp_path)
    run("./a.out", cwd=tmp_path)


def test_an_exported_c_team_reads_nan_and_infinity_alike_with_fast_math(tmp_path):
    require("c")
    (tmp_path / "duel.h").write_text(export(TEAM, "c", name="duel"))
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "duel.h"\nint main(int count, char **words) {\n'
        "for (int at = 1; at < count; at++) { duel_sensors s = {atof(words[at])};\n"
        'printf("%d %g\\n", duel_decide(1, s), duel_finite(s.gap)); } }\n'
    )
    run("gcc", "-O2", "-ffast-math", "main.c", "-lm", cwd=tmp_path)
    answers = run("./a.out", "nan", "inf", "-inf", "2", cwd=tmp_path).stdout.splitlines()
    assert answers == ["0 0", "1 1.79769e+308", "0 -1.79769e+308", "1 2"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which(MINGW), reason="needs mingw")
@pytest.mark.parametrize(
    "source",
    [
        f'#include "fireteam.h"\n{OWN_NAMES}',
        '#include "fireteam.h"\n#include <windows.h>\n',
        '#include <windows.h>\n#include "fireteam.h"\n',
    ],
    ids=["own names", "before windows.h", "after windows.h"],
)
def test_the_c_runtime_calls_nothing_that_microsoft_deprecates(source, tmp_path):
    write_runtime("c", tmp_path)
    (tmp_path / "main.c").write_text(source)
    flags = ["-std=c99", *STRICT, "-Wno-error=deprecated-declarations", "-DFIRETEAM_BRIDGE"]
    flags += ["-D__MINGW_MSVC_COMPAT_WARNINGS", "-fsyntax-only"]
    warnings = run(MINGW, *flags, "main.c", cwd=tmp_path).stderr
    # mingw marks these two as well, which Microsoft's headers do only on request.
    assert set(re.findall(r"(\w+)\W is deprecated", warnings)) == {"memcpy", "memmove"}


def test_an_optimised_c_build_keeps_the_names_of_a_learners_roles(tmp_path):
    """gcc 12 drops them as unused if it loses track of the options."""
    require("c")
    write_runtime("c", tmp_path)
    (tmp_path / "main.c").write_text(
        '#include "fireteam.h"\nint main(void) {\n'
        "fireteam_learner_options options = fireteam_learner_defaults();\n"
        'options.roles = FIRETEAM_NAMES("tank", "archer");\n'
        "return !fireteam_learner_new(&options, NULL); }\n"
    )
    assert "archer" in run("gcc", "-O2", "-S", "main.c", "-o", "-", cwd=tmp_path).stdout


CSHARP_GAME = """
using Engine;
using Fireteam;

var bridge = new Bridge(new Language(new[] { "go", "wait" }, numbers: new[] { "gap" }));
for (int idle = 0; !bridge.Ended; System.Threading.Thread.Sleep(1))
{
    if (!bridge.Poll())
    {
        if (++idle == 3) System.Console.WriteLine("three frames passed");
        continue;
    }
    for (int frame = 0; frame < 50; frame++, System.Threading.Thread.Sleep(1))
        if (bridge.Poll()) throw new System.Exception("a game began in the middle of another");
    float[] readings = { bridge.Seed / 4f };
    bridge.Finish(bridge.Team.Decide(1, readings).Action == "go" ? 1 : 0);
}
"""


@pytest.fixture(scope="module")
def csharp_game(tmp_path_factory):
    """A game that has, and imports, a type for each name that is not the runtime's public one."""
    require("csharp")
    folder = tmp_path_factory.mktemp("frames")
    write_runtime("csharp", folder)
    sources = "".join(runtime_files("csharp").values())
    inner = re.findall(r"^    internal (?:\w+ )*?(?:class|struct|enum) (\w+)", sources, re.M)
    assert {"Node", "Json"} <= set(inner)
    imported = "".join(f"public class {name} {{}}\n" for name in inner)
    fields = "".join(f"public {name} My{name} = null;\n" for name in inner)
    own = "".join(f"class {name} {{}}\n" for name in ("Path", "File", "Action", "Task", "Math"))
    (folder / "Game.cs").write_text(
        f"{CSHARP_GAME}{own}class Level {{\n{fields}}}\nnamespace Engine {{\n{imported}}}\n"
    )
    return build_csharp(folder)


@pytest.mark.slow
def test_a_csharp_game_with_clashing_names_polls_the_bridge_and_gives_floats(csharp_game):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["timeout", "120", *csharp_game], text=True, **pipes) as game:
        assert "hello" in game.stdout.readline()
        assert game.stdout.readline() == "three frames passed\n"
        request = {"type": "play", "id": 1, "team_size": 1, "team": TEAM.to_dict()}
        lines = "".join(f"{json.dumps(request | {'seed': seed})}\n" for seed in (1, 2))
        results = game.communicate(lines)[0].replace("@fireteam ", "").splitlines()
    assert ([json.loads(result)["score"] for result in results], game.returncode) == ([1, 0], 0)


GODOT_FILES = {
    "project.godot": """config_version=5
[application]
run/main_scene="res://level.tscn"
[editor_plugins]
enabled=PackedStringArray("res://addons/fireteam/plugin.cfg")
""",
    "level.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="level"]
[ext_resource type="Script" path="res://addons/fireteam/squad.gd" id="squad"]
[node name="Level" type="Node"]
script = ExtResource("level")
[node name="Squad" type="Node" parent="."]
script = ExtResource("squad")
actions = PackedStringArray("go", "wait")
numbers = PackedStringArray("gap")
team_file = "res://Zoë's team.json"
""",
    "level.gd": """extends Node
const OTHERS = ["res://keys.json", "res://paid.json", "res://included.json", "res://missing.json"]
func _ready():
	var learner := FireteamLearner.new()
	learner.setup({"roles": ["tank"], "team_size": 4})
	print("= ", $Squad.decide(1, {"gap": 0}), $Squad.load_team('res://hard.json'), learner.split())
""",
    "keys.json": '{"format": 1}',
    "export_presets.cfg": """[preset.0]
name="game"
platform="Linux"
export_filter="scenes"
export_files=PackedStringArray("res://level.tscn")
include_filter="included.json"
exclude_filter="*.txt, paid*"
[preset.0.options]
""",
}


@pytest.mark.slow
def test_a_godot_export_of_selected_scenes_has_the_add_on_and_the_teams_that_they_name(tmp_path):
    require("godot")
    write_runtime("godot", project := tmp_path / "project")
    teams = ("Zoë's team", "hard", "included", "paid", "unused")
    for name, text in (GODOT_FILES | {f"{n}.json": export(TEAM, "json") for n in teams}).items():
        (project / name).write_text(text, encoding="utf-8")
    pack = tmp_path / "game.zip"
    exported = run("godot", "--headless", "--export-pack", "game", pack, cwd=project)
    assert "SCRIPT ERROR" not in exported.stderr
    with zipfile.ZipFile(pack) as archive:
        names = archive.namelist()
    data = sorted(name for name in names if name.endswith(".json"))
    assert data == ["Zoë's team.json", "hard.json", "included.json"]
    assert len(names) == len(set(names))
    assert [name for name in names if "bridge" in name or "plugin" in name] == []
    done = run("godot", "--headless", "--main-pack", pack, "--quit-after", "2", cwd=tmp_path)
    assert (done.stdout.partition("= ")[2], done.stderr) == ('["go"]0{ "tank": 4 }\n', "")
