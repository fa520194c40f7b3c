"""A real Dask scheduler and real workers, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import fireteam
from fireteam import InputError, study
from tests.folders import contents
from tests.studies.small import finished_runs, start, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self._folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **variables):
        worker = self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **variables)
        wait_until(lambda: "Registered to" in worker.log.read_text(), worker)
        return worker

    def _start(self, *arguments, **variables):
        """Each in a folder of its own, as if it shared no disk."""
        home = self._folder / str(len(self.processes))
        home.mkdir()
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
                cwd=home,
                stderr=log,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)} | variables,
            )
        process.log = home / "log"
        self.processes.append(process)
        return process


@pytest.fixture
def dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("dask"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_lost_worker_loses_nothing(dask, unbroken, study_file, tmp_path):
    doomed, _ = dask.add_worker(), dask.add_worker()
    with start(study_file, "--out", tmp_path, "--scheduler", dask.address) as process:
        wait_until(lambda: finished_runs(tmp_path), process)
        doomed.kill()
        assert finished_runs(tmp_path) < 6
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert "Remove worker" in dask.scheduler.log.read_text()
    assert contents(tmp_path) == contents(unbroken[0])


def test_it_waits_for_a_worker_and_tells_of_a_lost_scheduler(dask, study_file, tmp_path):
    with start(study_file, "--out", tmp_path, "--runs", 50, "--scheduler", dask.address) as process:
        assert any("Waiting for a worker" in line for line in process.stderr)
        dask.add_worker()
        wait_until(lambda: finished_runs(tmp_path), process)
        dask.scheduler.kill()
        errors = process.stderr.read()
    assert process.returncode == 1
    assert "the connection to the scheduler was lost\nFinished runs are kept" in errors
    assert "Traceback" not in errors


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused_at_once_or_when_it_joins(dask, study_file, tmp_path):
    other = tmp_path / "other" / "fireteam"
    shutil.copytree(Path(fireteam.__file__).parent, other)
    (other / "_later.py").write_text("# From another release.\n")
    dask.add_worker()
    arguments = study_file, "--runs", 500, "--scheduler", dask.address, "--out"
    with start(*arguments, tmp_path / "first") as process:
        wait_until(lambda: finished_runs(tmp_path / "first"), process)
        dask.add_worker(PYTHONPATH=str(other.parent))
        refusals = [process.communicate()[1]]
    with start(*arguments, tmp_path / "second") as again:
        refusals.append(again.communicate()[1])
    assert (process.returncode, again.returncode) == (2, 2)
    for errors in refusals:
        assert "Error: scheduler: the worker tcp://127.0.0.1" in errors
        assert "install the same as here" in errors
    assert not (tmp_path / "second").exists()


def test_an_unreachable_scheduler_is_named(study_file, tmp_path):
    # A port that is ours, and on which nothing listens.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with start(study_file, "--out", tmp_path / "new", "--scheduler", address) as process:
            errors = process.communicate()[1]
    assert process.returncode == 2
    assert errors.startswith(f"Error: scheduler: no Dask scheduler answers at '{address}'")
    assert not (tmp_path / "new").exists()


def test_without_dask_the_install_command_is_given(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install 'fireteam\[cluster\]'"):
        study(out=tmp_path, scheduler="127.0.0.1:1")
