"""Real processes, real signals and a real terminal."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
import sys
import time

import pytest

from fireteam import Scenario, evolve
from fireteam.cli._app import app
from tests.folders import contents

SETTINGS = "max_updates = 500\n[search]\nbudget = 3000\nrace = { population = 20, games = 1 }\n"
FIRETEAM = [sys.executable, "-m", "fireteam"]


@pytest.fixture(scope="module")
def scenario_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken") / "scenario.toml"
    path.write_text(SETTINGS)
    evolve(Scenario.load(path), out=path.with_name("run"))
    return path


def assert_resumes_to_the_unbroken_result(folder, scenario_file):
    assert not (folder / "result.json").exists()
    app(["evolve", "--resume", "--out", str(folder)], standalone_mode=False)
    assert contents(folder) == contents(scenario_file.with_name("run"))


def hear_interrupts():
    """A shell starts background jobs deaf to Ctrl-C, and the tests may be one."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("stop", "after", "status"),
    [
        (signal.SIGINT, "history.csv", 130),
        pytest.param(signal.SIGINT, "scenario.toml", 130, marks=pytest.mark.slow),
        pytest.param(signal.SIGKILL, "checkpoint.json", -9, marks=pytest.mark.slow),
        (signal.SIGTERM, "scenario.toml", -15),
    ],
)
def test_a_stopped_run_resumes(tmp_path, scenario_file, stop, after, status):
    command = [*FIRETEAM, "evolve", scenario_file, "--out", tmp_path]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_interrupts
    ) as process:
        while not (tmp_path / after).exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(stop)
        errors = process.communicate()[1]
    assert process.returncode == status
    assert "Traceback" not in errors
    assert ("--resume" in errors) == (stop == signal.SIGINT)
    assert_resumes_to_the_unbroken_result(tmp_path, scenario_file)


def test_a_write_that_the_system_cuts_short_is_reported_and_resumes(tmp_path, scenario_file):
    def allow_small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))

    command = [*FIRETEAM, "evolve", scenario_file, "--out", tmp_path]
    failed = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=allow_small_files_only
    )
    assert failed.returncode == 1
    assert "checkpoint.json: File too large\nTo go on: fireteam evolve --resume" in failed.stderr
    assert_resumes_to_the_unbroken_result(tmp_path, scenario_file)


def test_a_terminal_gets_a_live_bar_and_coloured_trees(tmp_path, scenario_file):
    ours, theirs = pty.openpty()
    command = [*FIRETEAM, "evolve", scenario_file, "--out", tmp_path]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {"TERM": "xterm", "COLUMNS": "100"}
    screen = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # How Linux tells that the other end has closed.
            while chunk := os.read(ours, 65536):
                screen += chunk
    os.close(ours)
    assert process.returncode == 0
    assert all(part in screen for part in (b": fitness", b" left", b"\x1b[35mreturn"))
