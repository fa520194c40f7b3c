"""`fireteam init --engine`, in new folders and in projects that are already there."""

import json
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fireteam import InputError, export
from fireteam.cli._app import app
from fireteam.engines._engines import ENGINES
from fireteam.trees import Language, Team


def init(*arguments):
    return CliRunner().invoke(app, ["init", *map(str, arguments)], catch_exceptions=False).output


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_starter_has_what_its_readme_lists_and_a_team_in_its_language(engine, tmp_path):
    folder = tmp_path / "my game"
    (folder / ".git").mkdir(parents=True)
    printed = init("--engine", engine, folder)
    assert f"fireteam evolve '{folder / 'game.toml'}'" in printed
    assert ("make -C" in printed) == (folder / "Makefile").exists()
    rows = [line for line in (folder / "README.md").read_text().splitlines() if line[:3] == "| `"]
    listed = [name for row in rows for name in row.split("|")[1].split("`")[1::2]]
    assert [name for name in listed if not (folder / name).exists()] == []
    language = Language.from_dict(tomllib.loads((folder / "game.toml").read_text())["language"])
    text = "def all(): return attack(nearest) if raider_distance < 150 else mine"
    # Being an export, it is a file that `export --out` may replace.
    assert (folder / "team.json").read_text() == export(Team.parse(text, language), "json")


def test_the_godot_starters_playbook_is_exported_as_its_file_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    init("--engine", "godot", ".")
    shipped = (tmp_path / "playbook.json").read_text()
    command = (tmp_path / "playbook.toml").read_text().splitlines()[1].split()[2:]
    assert CliRunner().invoke(app, command).output == "Wrote playbook.json\n"
    assert (tmp_path / "playbook.json").read_text() == shipped


@pytest.mark.parametrize("engine", ENGINES)
def test_a_project_gains_only_the_runtime_and_a_game_file(engine, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    init("--engine", engine, tmp_path)
    others = {name for name in contents(tmp_path) if not name.startswith(ENGINES[engine].runtime)}
    assert others == {"README.md", "game.toml"}
    assert (tmp_path / "README.md").read_text() == "Mine."


@pytest.fixture
def unity(tmp_path):
    (tmp_path / "Assets").mkdir()
    (tmp_path / "ProjectSettings").mkdir()
    (tmp_path / "ProjectSettings" / "ProjectVersion.txt").write_text("m_EditorVersion: 6000.0.1f1")
    return tmp_path


def test_a_unity_project_gains_an_embedded_package(unity):
    printed = init("--engine", "csharp", unity)
    (package,) = (unity / "Packages").iterdir()
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    manifest = json.loads((package / "package.json").read_text())
    assert (manifest["name"], manifest["version"]) == (package.name, project["version"])
    assert json.loads((package / "Fireteam.asmdef").read_text())["autoReferenced"]
    assert f"Added {package} " in printed
    assert (package / "Team.cs").exists()


def test_a_unity_project_with_the_runtime_in_its_assets_does_not_gain_a_second(unity):
    (scripts := unity / "Assets" / "Scripts").mkdir()
    (scripts / "Player.cs").touch()
    init("--engine", "csharp", scripts)
    before = contents(unity)
    with pytest.raises(InputError, match=r"Scripts.Fireteam: this already exists"):
        init("--engine", "csharp", unity)
    assert contents(unity) == before


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "game.toml").write_text("# Mine.")
    init("--engine", "c", tmp_path)
    (tmp_path / "fireteam.h").write_text("/* Changed. */")
    with pytest.raises(InputError, match=r"fireteam\.h: this already exists"):
        init("--engine", "c", tmp_path)
    assert contents(tmp_path) == {"game.toml": b"# Mine.", "fireteam.h": b"/* Changed. */"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--engine", "godto", "new"], "there is no engine 'godto'.*godot"),
        (["--engine", "c"], "needs a folder"),
        (["--engine", "c", "--study", "new"], "takes no --study"),
        (["--engine", "c", "addons"], "this is a file"),
        (["--engine", "godot", "."], "addons: this is a file"),
    ],
)
def test_a_refusal_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "addons").touch()
    with pytest.raises(InputError, match=message):
        init(*arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["addons"]
