"""Reading the files and folders that a command line names, and guarding those it writes."""

import shlex
from pathlib import Path

from fireteam._errors import InputError
from fireteam.arena._language import sets_of
from fireteam.battles._named_teams import load_team
from fireteam.cli._languages import import_language
from fireteam.runs._kinds import is_game_folder, open_results, stored_language
from fireteam.storage._files import has_mark, require_folder
from fireteam.storage._folder import RUN, Folder
from fireteam.trees import Team


def require_new_file(path: Path, unless_marked: str = "") -> None:
    if path.exists() and not (unless_marked and has_mark(path, unless_marked)):
        raise InputError(f"{path}: this already exists; choose another name")
    require_folder(path.parent)


def read_any_team(path: Path, language: str | None) -> Team:
    folder = run_folder(path) if path.is_dir() else None
    words = import_language(language) if language else stored_language(folder) if folder else None
    file = folder.team_path if folder else path
    return Team.load(file, words) if words and sets_of(words) is None else load_team(file)


def run_folder(path: Path) -> Folder:
    if is_game_folder(path):
        raise InputError(
            f"{path}: this is a game's folder; first name a .team file or a run's folder"
        )
    folder = open_results(path)
    if folder.layout is not RUN:
        raise InputError(f"{path}: this is a folder of adapt, which holds no team")
    return folder


def shown(path: Path) -> str:
    """The path as it goes into a command that we suggest."""
    return shlex.quote(str(path))
