"""Finding a game's program, saying how it ended, and leaving nothing of it running."""

import faulthandler
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fireteam import InputError
from fireteam.bridge import ExternalGame, GameError
from fireteam.bridge._finding import resolved
from fireteam.own_game import OwnGame, PlayError
from fireteam.runs._sources import is_users, user_modules
from tests.bridge.games import HIDER, logged, wait_for
from tests.own_game.guard import HIDE, LANGUAGE, play, small_run
from tests.windows.system import FIRETEAM, in_a_console, survivors

SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("./game", "game.exe"),
        (".\\game", "game.exe"),
        ("./GAME.EXE", "game.exe"),
        ("bin/Godot_v4.6-stable_win64", "bin/Godot_v4.6-stable_win64.exe"),
        ("start", "bin/start.cmd"),
    ],
)
def test_a_program_is_found_with_or_without_its_suffix(name, file, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    # The first is a build for Linux, in a folder that both systems use.
    for each in ("game", file):
        (tmp_path / each).touch()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    program, argument = resolved([name, "--fast"], tmp_path)
    assert (Path(program), argument) == (tmp_path / file, "--fast")


def test_a_bare_name_is_sought_only_on_the_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.exe").touch()
    with pytest.raises(InputError, match=r"not on the PATH; for the file here, write \./game"):
        resolved(["game"], tmp_path)


def test_a_batch_file_starts_a_game(guard):
    folder = guard(command="./start")
    (folder / "start.bat").write_text(f'@"{sys.executable}" -S guard.py')
    assert ExternalGame.load(folder).evaluate(HIDER, threads=1).games == 20


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (-1, "exited with status -1."),
        (139, "exited with status 139."),
        (0xC0000135 - 2**32, "crashed (status 0xC0000135, a DLL was not found)."),
    ],
)
def test_an_exit_status_is_told_as_the_game_gave_it(guard, status, cause):
    folder = guard(command=[sys.executable, "-S", "-c", f"import os; os._exit({status})"])
    with pytest.raises(InputError) as caught:
        ExternalGame.load(folder).evaluate(HIDER, threads=1)
    assert cause in str(caught.value)
    assert "It printed nothing" in str(caught.value)


def test_a_crash_is_named(guard):
    with pytest.raises(GameError, match=r"crashed \(status 0xC0000005, an access violation\)"):
        ExternalGame.load(guard("segfault", "seed=0")).evaluate(HIDER, threads=1)


def test_what_a_game_started_ends_with_it(guard):
    folder = guard("children")
    ExternalGame.load(folder).evaluate(HIDER, threads=1)
    assert len(logged(folder, "pids")) == 2 * 3
    wait_for(lambda: not survivors(folder), 20)


def test_ctrl_c_ends_a_command_whose_game_hangs(guard):
    folder = guard("children", "hang", "seed=-1", time_limit=1000)
    with in_a_console(*FIRETEAM, "evolve", folder, "--out", folder / "run") as command:
        wait_for(lambda: logged(folder, "hung"), 300)
        errors = command.communicate(timeout=120)[1]
    assert (command.returncode, "Traceback" in errors) == (130, False)
    wait_for(lambda: not survivors(folder), 20)
    # It was stopped before its first generation, when only the lock file marks its folder.
    (folder / "mended").touch()
    assert ExternalGame.load(folder).evolve(out=folder / "run", resume=True, threads=1).history


def test_no_hung_copy_or_grandchild_outlives_a_killed_command(guard):
    folder = guard("children", "hang", "seed=-1")
    with subprocess.Popen([*FIRETEAM, "evolve", folder, "--threads", "2"], cwd=folder) as command:
        try:
            wait_for(lambda: len(logged(folder, "hung")) == 2, 300)
            assert len(survivors(folder)) == 6
        finally:
            command.kill()
    wait_for(lambda: not survivors(folder), 20)


def test_several_processes_evolve_what_one_does(blank_figures):
    assert small_run(OwnGame(LANGUAGE, play, processes=2)) == small_run()


def test_a_function_that_crashes_is_named_and_its_children_end(tmp_path):
    def crashing(team, seed):
        (tmp_path / "pids.log").write_text(str(subprocess.Popen(SLEEPER).pid))
        faulthandler._read_null()

    with pytest.raises(PlayError, match=r"ended its process \(status 0xC0000005, an access"):
        OwnGame(LANGUAGE, crashing, processes=1, time_limit=300).evaluate(HIDE, games=1)
    assert logged(tmp_path, "pids")
    wait_for(lambda: not survivors(tmp_path), 20)


def test_a_function_that_hangs_is_stopped_at_its_limit(tmp_path):
    def hanging(team, seed):
        (tmp_path / "pids.log").write_text(str(os.getpid()))
        time.sleep(300)

    with pytest.raises(PlayError, match="ran past the time limit of 3 s"):
        OwnGame(LANGUAGE, hanging, processes=1, time_limit=3).evaluate(HIDE, games=1)
    assert logged(tmp_path, "pids")
    assert not survivors(tmp_path)


def test_no_module_of_pythons_own_is_taken_for_the_users():
    tests = os.path.normcase(Path(__file__).parents[1])
    assert [it for it in user_modules().values() if tests not in os.path.normcase(it)] == []
    assert not is_users("_ctypes", sys.modules["_ctypes"].__file__)
