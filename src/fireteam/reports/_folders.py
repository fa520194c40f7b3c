"""Telling which command wrote a folder."""

from pathlib import Path

from fireteam._errors import InputError
from fireteam.experiments.studies._folder import StudyFolder
from fireteam.matches._folder import MatchFolder
from fireteam.runs._folder import RunFolder


def open_folder(path: Path) -> RunFolder | MatchFolder:
    if not path.is_dir():
        cause = "this is a file, not a folder" if path.exists() else "there is no such folder"
        raise InputError(f"{path}: {cause}")
    run = RunFolder(path)
    if run.has_checkpoint():
        return run
    if (matches := MatchFolder(path)).was_begun():
        return matches
    if is_study(path):
        raise InputError(f"{path}: this is a study; name one of the files in {path / 'teams'}")
    if run.was_begun():
        raise InputError(f"{path}: this run has not finished its first generation")
    raise InputError(f"{path}: this is not a folder that evolve, study or adapt wrote")


def is_study(path: Path) -> bool:
    return StudyFolder(path).was_begun()


def is_battle(folder: RunFolder) -> bool:
    """Whether the run is in the arena. Only other games' settings name a language."""
    return "language" not in folder.settings()
