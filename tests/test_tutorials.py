"""Each tutorial is followed as a reader would follow it, and its result beats its baseline."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.engines import tutorial
from tests.engines.programs import require
from tests.test_docs import ROOT


def follow(name, folder):
    """Save each file, apply each diff and run each command of a page. Return all that was printed.

    A block whose first line is a comment with a file's name is that file.
    """
    page = (ROOT / "docs" / "tutorials" / name).read_text("utf-8")
    printed = ""
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        first, _, rest = text.partition("\n")
        if kind == "sh":
            printed += "".join(run(line, folder) for line in text.splitlines())
        elif kind == "diff":
            tutorial.apply(folder / "yard", first.removeprefix("--- "), rest)
        elif kind != "text":
            (folder / re.fullmatch(r"# (\w+\.\w+)", first)[1]).write_text(text)
    return printed


def run(line, folder):
    command = [sys.executable, "-m", *shlex.split(line, comments=True)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def least_gain(printed, winner):
    """The low end of the interval in the verdict of `compare`."""
    verdict = rf"{winner} has a higher .* a difference of \S+ \((\S+) to"
    return float(re.search(verdict, printed)[1])


def test_your_python_game(tmp_path):
    printed = follow("python.md", tmp_path)
    played = subprocess.check_output([sys.executable, "play_best.py"], cwd=tmp_path, text=True)
    assert "survivors" in played
    assert least_gain(printed, "runs/troll") > 300
    team = (tmp_path / "runs" / "troll" / "best.team").read_text()
    assert all(f"return {action}" in team for action in ("strike", "block", "rest"))


@pytest.mark.slow
def test_your_godot_game(tmp_path):
    require("godot")
    shutil.copytree(ROOT / "examples" / "yard", tmp_path / "yard")
    assert least_gain(follow("godot.md", tmp_path), "runs/yard") > 1


@pytest.mark.slow
def test_the_two_papers(tmp_path):
    printed = follow("papers.md", tmp_path)
    assert least_gain(printed, "runs/paper") > 0
    assert re.search(r"^team learned", printed, re.MULTILINE)
