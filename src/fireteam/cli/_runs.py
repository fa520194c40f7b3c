"""What the commands that run a search share: its folder, its scenario, and how to go on with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from fireteam._errors import InputError
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._search_flags import SearchFlags
from fireteam.cli._stopping import advice_if_stopped, quieten_dask
from fireteam.runs._kinds import find_scenario, is_game_folder
from fireteam.runs._scenario import RunScenario
from fireteam.storage._files import require_folder
from fireteam.storage._folder import RUN, Folder

_RUNS = Path("runs")


@dataclass(frozen=True)
class RunFlags:
    scenario_file: options.ScenarioFile = None
    out: Annotated[
        Path | None, typer.Option(help="The run's folder. [default: the next number in runs/]")
    ] = None
    resume: Annotated[
        bool,
        typer.Option(
            "--resume",
            help="Go on with the run in --out, or the last in runs/. More games extend it.",
        ),
    ] = False
    threads: options.Threads = None
    scheduler: options.Scheduler = None


@contextmanager
def opened_run(
    command: str, flags: RunFlags, battle_flags: BattleFlags, search_flags: SearchFlags
) -> Iterator[tuple[RunScenario, Folder, dict[str, Any]]]:
    """Give the scenario, the folder, and the keywords that pass these flags to the library."""
    file, out, resume = flags.scenario_file, flags.out, flags.resume
    if resume and not out and file and file.is_dir() and not is_game_folder(file):
        file, out = None, file
    if flags.scheduler:
        quieten_dask()
    with nullcontext(out) if out else numbered_folder(resume) as path:
        folder = Folder(path, RUN)
        advice = f"To go on: fireteam {command} --resume --out {paths.shown(path)}"
        with advice_if_stopped(folder, advice):
            if resume and not file:
                has_flags = bool(battle_flags.changes() or search_flags.changes())
                file = _resumed(folder, has_flags, bool(out), advice)
            how = {"resume": resume, "threads": flags.threads, "scheduler": flags.scheduler}
            yield paths.read_scenario(file, battle_flags, search_flags), folder, how | {"out": path}


def _resumed(folder: Folder, has_flags: bool, is_named: bool, advice: str) -> Path | None:
    """Find the scenario of a run that is to go on. If it never began, flags may start it afresh."""
    if not (folder.was_begun() and folder.scenario_path.is_file()):
        if has_flags and not folder.was_begun():
            return None
        raise folder.nothing_to_resume()
    if not is_named and find_scenario(folder.path).kind._STARTS_A_PROGRAM:
        raise InputError(f"{folder.path}: this run starts a program, so it must be named. {advice}")
    return folder.path


@contextmanager
def numbered_folder(resume: bool) -> Iterator[Path]:
    """Give the last numbered folder to resume, or a new one that is removed if it stays empty."""
    number = max((int(path.name) for path in _RUNS.glob("*") if path.name.isdecimal()), default=0)
    if resume:
        if not number:
            raise InputError(f"there is no numbered run in {_RUNS} to resume; name one with --out")
        yield _RUNS / str(number)
        return
    require_folder(_RUNS)
    # It is made at once, so that commands which start together get a folder each.
    while not _make(path := _RUNS / str(number + 1)):
        number += 1
    try:
        yield path
    finally:
        with suppress(OSError):
            os.removedirs(path)


def _make(path: Path) -> bool:
    try:
        path.mkdir(parents=True)
    except FileExistsError:
        return False
    return True
