"""Files that another program holds, names that Windows refuses, and the standard streams."""

import os
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from fireteam import InputError
from fireteam.bridge import ExternalGame
from fireteam.bridge._files import DATA, digests
from fireteam.cli._paths import shown
from fireteam.storage._files import read_text, write_for_viewing, write_text
from fireteam.storage._folder import appearing_whole
from tests.bridge.games import SEARCH
from tests.folders import contents
from tests.own_game.guard import SMALL, small_run
from tests.teams import SQUAD_TEXT
from tests.windows.system import FIRETEAM, SHARE_NOTHING, held

pytestmark = pytest.mark.usefixtures("blank_figures")

THREE = SMALL | {"generations": 3}


def hold_for_a_moment(path):
    holding = ExitStack()
    holding.enter_context(held(path))
    threading.Timer(0.3, holding.close).start()


def test_a_search_goes_on_while_its_history_is_open_and_then_brings_it_up_to_date(tmp_path, caplog):
    run, seen = tmp_path / "run", []

    def watch(summary):
        seen.append([len(path.read_bytes().splitlines()) for path in sorted(run.glob("*.csv"))])
        if summary.generation == 1:
            holding.enter_context(held(run / "history.csv"))
        if summary.generation == 3:
            holding.close()

    with ExitStack() as holding:
        small_run(out=run, search=THREE, on_generation=watch)
    assert seen == [[2], [2, 3], [2, 4]]
    assert caplog.text.count("history.csv is open in another program") == 1
    small_run(out=tmp_path / "unwatched", search=THREE)
    assert contents(run) == contents(tmp_path / "unwatched")


def test_a_stand_in_may_be_open_too(tmp_path):
    table, stand_in = tmp_path / "runs.csv", tmp_path / "runs.while-open.csv"
    for path in (table, stand_in):
        write_text(path, "old")
    with held(table), held(stand_in):
        write_for_viewing(table, "new")
    assert sorted(contents(tmp_path).values()) == [b"new", b"old", b"old"]
    write_for_viewing(table, "newer")
    assert contents(tmp_path) == {"runs.csv": b"newer"}


def test_a_scanner_that_holds_a_file_for_a_moment_is_waited_for(tmp_path):
    write_text(path := tmp_path / "best.team", "old")
    hold_for_a_moment(path)
    write_text(path, "new")
    with appearing_whole(tmp_path / "run-1") as partial:
        write_text(partial / "captures.csv", "whole")
        hold_for_a_moment(partial / "captures.csv")
    assert contents(tmp_path) == {"best.team": b"new", "run-1/captures.csv": b"whole"}


def test_any_other_file_that_stays_open_is_named_and_the_run_resumes(guard, fireteam):
    ExternalGame.load(guard()).evolve(out="run", threads=1)
    longer = f"evolve --resume --out run --threads 1 --generations {SEARCH['generations'] + 1}"
    with held("run/best.team"):
        status, _, errors = fireteam(longer)
    assert status == 1
    assert "best.team: another program has this open; close it there\nTo go on:" in errors
    assert fireteam(longer)[0] == 0


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    with pytest.raises(InputError, match="this is a folder"):
        read_text(tmp_path)
    write_text(log := tmp_path / "log.txt", "")
    write_text(tmp_path / "level.json", "{}")
    with held(log, SHARE_NOTHING):
        with pytest.raises(InputError, match="open in another program"):
            read_text(log)
        assert [*digests(tmp_path, DATA)] == ["level.json"]


@pytest.mark.parametrize("name", ["nul.h", "CON.team", "runs/aux/1", "12:30", "why?", "first."])
@pytest.mark.parametrize("command", ["evolve --out", "export squad.team --to c --name a --out"])
def test_a_name_that_windows_would_misread_is_refused(fireteam, command, name):
    before = contents(Path())
    status, _, errors = fireteam(f"{command} {name}")
    assert (status, "no file can have on Windows" in errors) == (2, True), errors
    assert contents(Path()) == before


def test_a_suggested_path_suits_the_shells():
    paths = map(Path, ["runs\\1", "C:\\My Games\\Zoë & co", "it's $5"])
    assert [*map(shown, paths)] == ["runs/1", '"C:/My Games/Zoë & co"', "'it''s $5'"]


def test_output_is_utf_8_and_its_reader_may_go(tmp_path):
    write_text(tmp_path / "走る.team", SQUAD_TEXT)
    command = [*FIRETEAM, "export", "走る.team", "--to", "dot"]
    done = subprocess.run([*command, "--out", "走る.dot"], cwd=tmp_path, capture_output=True)
    assert (done.stdout.decode(), done.stderr) == ("Wrote 走る.dot\r\n", b"")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
