"""`adapt` in the real game: whole matches, faults, signals and hosting."""

import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from fireteam import OpenArenaScenario, adapt, report
from fireteam.adaptation import load_learner
from fireteam.matches._adaptation import describe_early_ends
from fireteam.openarena import _server
from fireteam.runs._progress import Observer
from tests.cli.test_interruptions import FIRETEAM, hear_interrupts
from tests.openarena.real import eventually, needs_server, servers_in

pytestmark = needs_server

ADAPT = [*FIRETEAM, "adapt", "--game", "openarena"]
RUSH = OpenArenaScenario(learner="bayes", opponent="rush", runs=1, captures=1000)


@pytest.mark.slow
def test_a_short_match_on_each_side_and_one_more_later(tmp_path, scratch):
    out = tmp_path / "out"
    command = [*ADAPT, "--captures", "4", "--runs", "2", "--opponent", "stock-then-team"]
    text = subprocess.run([*command, "--out", out], check=True, capture_output=True, text=True)
    assert "Turning point" in text.stdout
    before = json.loads((out / "result.json").read_text())["runs"]
    more = [*FIRETEAM, "adapt", "--resume", "--out", out, "--runs", "3", "--json"]
    runs = json.loads(subprocess.run(more, check=True, capture_output=True).stdout)["runs"]
    assert runs[:2] == before
    assert [(run["side"], len(run["scorers"])) for run in runs] == [
        ("red", 4),
        ("blue", 4),
        ("red", 4),
    ]
    assert "OpenArena&#39;s ctf_gate1" in (out / "report.html").read_text()
    assert load_learner(out / "run-1" / "learner.json").name == "team"
    assert not list(scratch.iterdir())


def test_a_match_in_which_nobody_scores_ends_and_says_so(scratch):
    result = adapt(RUSH.replace(learner="turtle", opponent="turtle", time_limit=5))
    assert "nobody scored in 5 seconds" in describe_early_ends(result)[0]


@pytest.mark.parametrize(
    ("blow", "fault"),
    [
        (signal.SIGKILL, r"crashed \(Killed\)"),
        pytest.param(signal.SIGSEGV, "crashed", marks=pytest.mark.slow),
        pytest.param(signal.SIGSTOP, "has not answered for 3 seconds", marks=pytest.mark.slow),
    ],
)
def test_a_crash_or_a_hang_keeps_the_captures_so_far(
    tmp_path, scratch, monkeypatch, blank_figures, blow, fault
):
    class Saboteur(Observer):
        def steps_ended(self, steps):
            monkeypatch.setattr(_server, "HANG_SECONDS", 3)
            time.sleep(0.5)  # The answer being read now still has the old limit.
            for server in servers_in(scratch):
                os.kill(server, blow)

    (run,) = adapt(RUSH, out=tmp_path / "out", observer=Saboteur()).runs
    assert run.scorers
    assert re.search(fault, run.fault)
    assert not run.stalled
    assert re.search(f"ended early: the server {fault}", report(tmp_path / "out").read_text())
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("live", [[], ["--live", "--listen", ":0"]])
@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (signal.SIGINT, 130),
        pytest.param(signal.SIGTERM, 143, marks=pytest.mark.slow),
        (signal.SIGKILL, -9),
    ],
)
def test_no_server_outlives_the_command(tmp_path, scratch, stop, status, live):
    with subprocess.Popen(
        [*ADAPT, *live, "--out", tmp_path / "out"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=hear_interrupts,
    ) as process:
        server, *_ = eventually(lambda: (tmp_path / "out").exists() and servers_in(scratch))
        os.kill(server, signal.SIGSTOP)  # Now it cannot leave by itself.
        process.send_signal(stop)
        errors = process.stderr.read()
    assert process.returncode == status
    assert "Traceback" not in errors
    eventually(lambda: not servers_in(scratch), 10)
    assert stop == signal.SIGKILL or not list(scratch.iterdir())


def test_a_missing_server_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(_server, "_GAMES_FOLDER", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OSError, match="apt-get install openarena-server"):
        adapt(RUSH, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


class Host:
    def __init__(self, process):
        self.process, self.screen = process, ""
        self.reader = threading.Thread(target=self._read)
        self.reader.start()
        self.port = int(self.sees(r"\+connect 127\.0\.0\.1:(\d+)")[1])

    def _read(self):
        for line in self.process.stdout:
            self.screen += line

    def sees(self, pattern):
        return eventually(lambda: re.search(pattern, self.screen))

    def types(self, line):
        print(line, file=self.process.stdin, flush=True)

    def status(self):
        """As a game's server browser asks for it."""
        with socket.socket(type=socket.SOCK_DGRAM) as browser:
            browser.settimeout(0.5)
            browser.sendto(b"\xff\xff\xff\xffgetstatus", ("127.0.0.1", self.port))
            try:
                return browser.recv(9000).decode("latin-1")
            except TimeoutError:
                return ""

    def has(self, present, absent="\0"):
        def is_so():
            threading.Event().wait(0.2)  # The server ignores a flood.
            return present in (status := self.status()) and absent not in status

        return eventually(is_so)


@contextmanager
def hosting(*arguments):
    command = [*ADAPT, "--live", "--listen", ":0", *arguments]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:
        try:
            host = Host(process)
            yield host
            host.types("quit")
            assert process.wait(60) == 0
            host.reader.join()
        finally:
            process.terminate()


@pytest.mark.slow
def test_hosting(tmp_path, scratch):
    out, scenario = tmp_path / "live", tmp_path / "host.toml"
    scenario.write_text('[live]\nmaps = ["oasago2"]\ncommands = ["set sv_hostname Our Place"]')
    with hosting(scenario, "--out", out, "--target-share", "0.5") as host:
        host.has('"B4"')
        host.has("\\sv_hostname\\Our Place")
        for name in ["sv_cheats", "dedicated", "net_ip", *(f"sv_master{n}" for n in range(1, 6))]:
            host.types(f"print {name}")
        host.sees(r'(?s)cheats" is:"0".*cated" is:"1".*ip" is:"127.0.0.1"(.*master\d" is:""){5}')
        host.types("addbot Sarge 4 blue 0 Guest")
        host.has('"Guest"', absent='"B4"')
        host.types("kick Guest")
        host.has('"B4"', absent='"Guest"')
        host.types("vstr nextmap")
        host.has("\\mapname\\oasago2")
        host.types("map delta")
        host.has("\\mapname\\delta")
        host.types("vstr nextmap")
        host.has("\\mapname\\ctf_gate1")
        host.types("vstr nextmap")
        host.has("\\mapname\\oasago2")
        host.types("map oa_dm1")
        host.sees("That map has no flags to capture. Going back to ctf_gate1.")
        host.has("\\mapname\\ctf_gate1")
        # The host's own cheats, so as not to wait minutes for a capture.
        for line in ["devmap ctf_gate1", "set timescale 40"]:
            host.types(line)
        host.sees(r"(Red|Blue) captures\.")
    first = json.loads((out / "learner.json").read_text())
    assert (first["learner"], first["settings"]["target_share"]) == ("bayes", 0.5)
    with hosting("--out", out) as host:
        host.sees("Hosting bayes against stock.*going on from")
    second = json.loads((out / "learner.json").read_text())
    assert second["learned"]["regressions"] == first["learned"]["regressions"]
    assert second["decisions"] > first["decisions"] > 2
    assert second["settings"]["target_share"] is None
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("maps", ['map = "open_field"', 'live.maps = ["oasago2", "Open_Field"]'])
def test_the_open_field_is_not_hosted(tmp_path, maps):
    (path := tmp_path / "host.toml").write_text(f'game = "openarena"\n{maps}')
    command = [*ADAPT, "--live", path, "--out", tmp_path / "out"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert "open_field has nothing to draw, so only bots can play it" in done.stderr
    assert "Hosting" not in done.stdout
    assert not (tmp_path / "out").exists()


def test_a_port_in_use_is_refused(tmp_path, scratch):
    with socket.socket(type=socket.SOCK_DGRAM) as squatter:
        squatter.bind(("127.0.0.1", 0))
        listen = f":{squatter.getsockname()[1]}"
        command = [*ADAPT, "--live", "--listen", listen, "--out", tmp_path / "live"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert f"listen: 127.0.0.1{listen}: Address already in use" in done.stderr


def test_the_hosts_example_plays_from_its_pooled_start(scratch):
    path = Path(__file__).parents[2] / "examples" / "openarena" / "host.toml"
    (run,) = adapt(OpenArenaScenario.load(path, runs=1, captures=1)).runs
    assert len(run.scorers) == 1
    # A real match differs each time, and a long one can change the learner's mind.
    start = load_learner(path.with_name("start.json"))
    assert start.best_splits()["ours_away"]["attack"] >= 2
    # A cold learner would know each state only from the few visits of one capture.
    assert min(run.learner._visits) >= min(start._visits) == 10
