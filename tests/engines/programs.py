"""Running the real gcc, .NET and Godot 4, whichever are on the PATH."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from fireteam.engines import _projects

# tests/conftest.py knows this reason.
NO_GODOT = "needs Godot 4"
MINGW = "x86_64-w64-mingw32-gcc"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


def run(*command, timeout=300, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=timeout, **options
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def windows(*command, cwd):
    """Run a program under the Wine that .ci/install-wine sets up. It may be a whole test module."""
    return run("windows", *command, cwd=cwd, timeout=540)


def require(engine):
    """Skip the test unless the engine's programs are here."""
    if engine == "godot":
        if not shutil.which("godot") or not run("godot", "--version").stdout.startswith("4."):
            pytest.skip(NO_GODOT)
        return
    programs = {"c": ["gcc", "make"], "c++": ["g++"], "csharp": ["dotnet", "make"]}
    for program in (programs | {"windows": ["windows", MINGW]})[engine]:
        if not shutil.which(program):
            pytest.skip(f"needs {program}")


def write_runtime(engine, folder):
    for name, text in _projects.runtime_files(engine).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def build_csharp(folder, *flags):
    """Compile the folder's sources as C# 9 for .NET Standard 2.0, and give the game's command."""
    version, place = run("dotnet", "--list-sdks").stdout.splitlines()[-1].split(" ", 1)
    sdk = Path(place.strip("[]"), version)
    flags += ("-langversion:9", "-warnaserror", "-define:FIRETEAM_BRIDGE", "-out:Game.dll")
    flags += (f"-reference:{sdk / 'ref' / 'netstandard.dll'}", "-recurse:*.cs")
    run("dotnet", sdk / "Roslyn" / "bincore" / "csc.dll", *flags, cwd=folder)
    framework = {"name": "Microsoft.NETCore.App", "version": "6.0.0"}
    options = {"framework": framework, "rollForward": "Major"}
    options["configProperties"] = {"System.Globalization.Invariant": True}
    (folder / "Game.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": options}))
    return ["dotnet", folder / "Game.dll"]
