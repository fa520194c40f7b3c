"""A kill or a full disk at any moment, and a rival command, lose nothing that was finished."""

import errno
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest

from fireteam import InputError, MatchScenario, Observer, Scenario, Study
from fireteam.adaptation import Play, Playbook
from fireteam.cli._runs import numbered_folder
from fireteam.experiments.galleries._making import gallery
from fireteam.experiments.playbooks._adapting import adapt_playbook
from fireteam.experiments.studies._studying import study
from fireteam.matches._adapting import adapt
from fireteam.own_game import OwnGame
from fireteam.runs._evolving import evolve
from fireteam.storage._files import PARTIAL_SUFFIX, write_text
from tests.folders import contents
from tests.galleries import skirmish
from tests.teams import SQUAD

TABLE = Path(__file__).parents[1] / "benchmarks" / "policies" / "weak.toml"
SIZES = {"race": {"population": 4, "games": 1}, "paper": {"population": 6, "games": 1}}
BATTLE = Scenario(max_updates=20, search={"generations": 1, **SIZES})


def evolving(length, out, **options):
    evolve(BATTLE.replace(search={"generations": length}), out=out, resume=True, **options)


def studying(length, out, **options):
    scenario = BATTLE.replace(search={"method": "paper"})
    study(Study(scenario, vary={"view": [500]}, runs=length), out=out, **options)


def adapting(length, out, **options):
    adapt(
        MatchScenario(opponent=str(TABLE), captures=2, runs=length), out=out, resume=True, **options
    )


def calling_plays(length, out, **options):
    playbook = Playbook([Play("squad", SQUAD)])
    adapt_playbook(playbook, BATTLE, out=out, resume=True, runs=length, rounds=2, **options)


def exhibiting(length, out, **_):
    game = OwnGame(skirmish.LANGUAGE, skirmish.play, processes=1)
    search = {"generations": length, **SIZES}
    gallery(game, out=out, resume=True, search=search, validation_games=2, cells=2, plays=1)


each_command = pytest.mark.parametrize("work", [evolving, studying, adapting, calling_plays])


def before_each_change(monkeypatch, action):
    """These calls are all the ways in which a folder changes, but for filling a partial file."""

    def watched(call):
        def with_action(*arguments, **keywords):
            action(call.__name__)
            return call(*arguments, **keywords)

        return with_action

    for name in ("fsync", "replace", "rename", "unlink", "mkdir", "rmdir"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))


def restore(files, folder):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / ".lock").touch()


def finished_work(files):
    """The runs that have ended, or the generations."""
    if "checkpoint.json" in files:
        return {str(row) for row in json.loads(files["checkpoint.json"])["history"]}
    ended = (name for name in files if name.startswith("run") and "/" in name)
    return {
        (name, files[name]) for name in ended if "tour" not in name and PARTIAL_SUFFIX not in name
    }


@pytest.mark.parametrize(
    "work", [evolving, studying, adapting, pytest.param(exhibiting, marks=pytest.mark.slow)]
)
def test_a_kill_at_any_moment(tmp_path, monkeypatch, work):
    """A kill leaves the disk as it is, so each state that the folder passes through is tried."""
    whole, copies = tmp_path / "whole", itertools.count()
    whole.mkdir()
    for length in (1, 2):
        start, states = contents(whole), []
        with monkeypatch.context() as patch:
            before_each_change(patch, lambda _, states=states: states.append(contents(whole)))
            work(length, whole, threads=1)
        end, states = contents(whole), [state for state, _ in itertools.groupby(states)]
        assert len(states) > 10
        for earlier, state in itertools.pairwise([start, *states, end]):
            assert finished_work(earlier) <= finished_work(state)
            if "result.json" in state:
                assert {n: c for n, c in state.items() if PARTIAL_SUFFIX not in n} in (start, end)
            torn = {name: state[name][:9] for name in state if name.endswith(PARTIAL_SUFFIX)}
            restore(state | torn, copy := tmp_path / str(next(copies)))
            work(length, copy)
            assert contents(copy) == end


@pytest.mark.parametrize(
    "work",
    [evolving, *(pytest.param(each, marks=pytest.mark.slow) for each in (studying, adapting))],
)
def test_a_disk_that_fills_at_any_moment(tmp_path, monkeypatch, work):
    whole, folder = tmp_path / "whole", tmp_path / "filling"
    whole.mkdir()
    work(2, whole)
    for room in itertools.count():
        folder.mkdir()
        writes = itertools.count()

        def fill(call, room=room, writes=writes):
            if call == "fsync" and next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            before_each_change(patch, fill)
            try:
                work(2, folder, threads=1)
                break
            except OSError as error:
                fault = error
        assert (fault.errno, fault.filename.startswith(str(folder))) == (errno.ENOSPC, True)
        assert "result.json" not in contents(folder)
        work(2, folder)
        assert contents(folder) == contents(whole)
        shutil.rmtree(folder)
    assert room > 8


@each_command
def test_a_second_command_is_kept_out(tmp_path, work):
    alone, shared, refusals = tmp_path / "alone", tmp_path / "shared", []

    class Rival(Observer):
        def stage_began(self, stage, done, total):
            # The engine is compiled before the folder is claimed.
            if stage == "compiling":
                return
            with pytest.raises(InputError, match="another run is writing") as refusal:
                work(3, shared)
            refusals.append(refusal)

    for folder, observer in [(alone, None), (shared, Rival())]:
        folder.mkdir()
        work(2, folder, observer=observer)
    assert refusals
    assert contents(shared) == contents(alone)


def test_two_writers_of_one_file_do_not_mix(tmp_path, monkeypatch):
    path, sync = tmp_path / "report.html", os.fsync

    def let_a_rival_in(descriptor):
        monkeypatch.setattr(os, "fsync", sync)
        write_text(path, "short")

    monkeypatch.setattr(os, "fsync", let_a_rival_in)
    write_text(path, "much longer")
    assert contents(tmp_path) == {"report.html": b"much longer"}


def test_runs_that_start_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with numbered_folder(resume=False) as first, numbered_folder(resume=False) as second:
        assert (first.name, second.name) == ("1", "2")
    assert not list(tmp_path.iterdir())
