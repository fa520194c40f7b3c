"""The package as users get it: in a clean environment, far from the checkout."""

import json
import os
import stat
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

from tests.cli.conftest import SMALL

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NOBODY = 65534
EXTRAS_AND_THE_REST = """
import distributed, fireteam
from fireteam import own_game, rl, trees
from pettingzoo.test import parallel_api_test

scenario = fireteam.Scenario.load("small.toml", enemy={"health": 20})
parallel_api_test(rl.parallel_env(scenario))
fireteam.landscape(scenario, samples=20, mutants=1)
with distributed.LocalCluster(
    n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
) as cluster:
    plan = fireteam.Study(scenario, vary={"view": [200, 500]}, runs=2)
    fireteam.study(plan, out="study", scheduler=cluster.scheduler_address)
language = trees.Language("dice", actions=["roll", "hold"], conditions=["ahead"])
game = own_game.OwnGame(language, lambda team, seed: seed % 6, processes=2)
game.evolve(search={"generations": 1})
"""


class Machine:
    """A new environment, and a folder to work in."""

    def __init__(self, folder):
        self.environment, self.work = folder / "environment", folder / "my work"
        self.account = {}
        subprocess.run(
            [python_for_anyone(), "-m", "venv", "--without-pip", self.environment], check=True
        )
        self.work.mkdir()
        (self.work / "small.toml").write_text(SMALL)

    def install(self, *arguments):
        pip("--python", self.environment, "install", "--no-compile", *arguments)

    def lock_down(self):
        """From now on, nothing but the working folder can be written, and there is no home."""
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.environment], check=True)
        self.work.chmod(0o777)
        self.account = {"env": {"HOME": "/dev/null/home", "LC_ALL": "C", "PATH": os.defpath}}
        if os.geteuid() == 0:
            self.account |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def run(self, program, *arguments, status=0):
        command = [self.environment / "bin" / program, *arguments]
        done = subprocess.run(
            command, cwd=self.work, capture_output=True, text=True, **self.account
        )
        assert done.returncode == status, done.stderr[-2000:]
        return done

    def fireteam(self, line):
        done = self.run("fireteam", *line.split())
        assert "Warning" not in done.stderr
        return done.stdout

    def evolves_watches_and_adapts(self):
        assert json.loads(self.fireteam("evolve small.toml --json"))["validation"]["games"] == 1000
        self.fireteam("watch runs/1 --map rooms")
        runs = json.loads(self.fireteam("adapt --captures 5 --runs 2 --out match --json"))["runs"]
        assert [len(run["scorers"]) for run in runs] == [5, 5]
        for page in ("runs/1/report.html", "replay.html", "match/report.html"):
            assert "fireteam/viewer.js" in (self.work / page).read_text("utf-8")


def python_for_anyone():
    """Ours may lie in a home that is closed to other users."""
    ours = Path(sys.executable).resolve()
    is_open = all(folder.stat().st_mode & stat.S_IXOTH for folder in ours.parents)
    return ours if is_open or os.geteuid() else "/usr/bin/python3"


def pip(*arguments):
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


def lowest(requirements):
    return [each.replace(">=", "==") for each in requirements]


@pytest.fixture
def machine():
    # Pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Machine(Path(folder))


def test_from_git_for_a_user_who_can_write_nowhere_else(machine):
    machine.install(f"git+{ROOT.as_uri()}", "--constraint", ROOT / "constraints.txt")
    machine.lock_down()
    machine.evolves_watches_and_adapts()
    study = machine.run("fireteam", "study", "--scheduler", "tcp://127.0.0.1:1", status=2)
    assert "pip install 'fireteam[cluster]'" in study.stderr
    environment = machine.run(
        "python", "-c", "from fireteam import rl; rl.parallel_env()", status=1
    )
    assert "pip install 'fireteam[rl]'" in environment.stderr


def test_a_wheel_with_the_lowest_versions_that_it_allows(machine, tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    machine.install(*tmp_path.glob("*.whl"), *lowest(PROJECT["dependencies"]))
    machine.evolves_watches_and_adapts()
    machine.run("fireteam", "draw", ROOT / "examples" / "courtyard.tmx")
    machine.fireteam("init --study")
    assert "Example:" in machine.fireteam("evolve --help")

    extras = PROJECT["optional-dependencies"]
    machine.install(*lowest(PROJECT["dependencies"] + extras["cluster"] + extras["rl"]))
    machine.run("python", "-c", EXTRAS_AND_THE_REST)
