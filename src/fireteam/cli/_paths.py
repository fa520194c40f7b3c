"""Reading the files and folders that a command line names, and guarding those it writes."""

import shlex
from pathlib import Path
from typing import Any, TypeVar

from fireteam._errors import InputError
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._language import sets_of
from fireteam.battles._named_teams import load_team
from fireteam.battles._scenario import Scenario
from fireteam.bridge._settings import find_game_file
from fireteam.cli._languages import import_language
from fireteam.reports._folders import is_battle, open_folder
from fireteam.runs._folder import RunFolder
from fireteam.storage._files import has_mark, require_folder
from fireteam.storage._scenario import BaseScenario
from fireteam.storage._settings import validate
from fireteam.trees import Team

Kind = TypeVar("Kind", bound=BaseScenario)


def require_new_file(path: Path, unless_marked: str = "") -> None:
    if path.exists() and not (unless_marked and has_mark(path, unless_marked)):
        raise InputError(f"{path}: this already exists; choose another name")
    require_folder(path.parent)


def read_scenario(kind: type[Kind], path: Path | None, changes: dict[str, Any]) -> Kind:
    return kind.load(path, **changes) if path else validate(kind, changes, None)


def read_team(
    path: Path, scenario_file: Path | None, changes: dict[str, Any]
) -> tuple[Team, Scenario]:
    if path.is_dir():
        folder = run_folder(path)
        path, scenario_file = folder.team_path, scenario_file or folder.scenario_path
        if is_battle(folder):
            folder.note_other_rules(RULES_VERSION)
    scenario = read_scenario(Scenario, scenario_file, changes)
    return load_team(path), scenario


def read_any_team(path: Path, language: str | None) -> Team:
    folder = run_folder(path) if path.is_dir() else None
    words = import_language(language) if language else folder.language() if folder else None
    file = folder.team_path if folder else path
    return Team.load(file, words) if words and sets_of(words) is None else load_team(file)


def run_folder(path: Path) -> RunFolder:
    if find_game_file(path):
        raise InputError(
            f"{path}: this is a game's folder; first name a .team file or a run's folder"
        )
    folder = open_folder(path)
    if not isinstance(folder, RunFolder):
        raise InputError(f"{path}: this is a folder of adapt, which holds no team")
    return folder


def shown(path: Path) -> str:
    """The path as it goes into a command that we suggest."""
    return shlex.quote(str(path))
