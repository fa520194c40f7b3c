"""Reading the scenarios, teams and folders that a command line names, and guarding its output."""

import importlib
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, quote, suggest
from fireteam.adaptation import Playbook
from fireteam.arena._language import sets_of
from fireteam.arena._teams import load_playbook
from fireteam.battles._named_teams import load_team
from fireteam.bridge import ExternalGame
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._search_flags import SearchFlags
from fireteam.runs._kinds import (
    find_scenario,
    is_game_folder,
    open_results,
    read_lone_team,
    stored_language,
)
from fireteam.runs._scenario import RunScenario
from fireteam.storage._files import creatable, has_mark, require_folder
from fireteam.storage._folder import RUN, Folder
from fireteam.trees import Language, Team


def read_scenario(
    path: Path | None,
    battle_flags: BattleFlags,
    search_flags: SearchFlags | None = None,
    teams: Iterable[Team] = (),
) -> RunScenario:
    """Read a scenario of any kind, and apply the flags to it. With no path, the teams choose."""
    source, changes = find_scenario(path, teams), battle_flags.changes()
    refuse_foreign_flags(source.kind, changes)
    return source.load(**changes, **(search_flags.changes() if search_flags else {}))


def read_team_and_scenario(
    team_file: Path, scenario_file: Path | None, battle_flags: BattleFlags
) -> tuple[Team, RunScenario]:
    """A run's folder stands for its team and, unless another is named, for its scenario."""
    run = run_folder(team_file) if team_file.is_dir() else None
    if not (source := scenario_file or (run and run.path)):
        team = read_lone_team(team_file)
        game = read_scenario(None, battle_flags, teams=[team])._game()
        return game.fitted(team), game.scenario
    game = read_scenario(source, battle_flags)._game()
    if run:
        run.note_other_rules(game.rules)
    return game.read_team(run.team_path if run else team_file), game.scenario


def refuse_foreign_flags(kind: type[RunScenario], changes: Mapping[str, Any]) -> None:
    """Refuse the flags for the arena's settings in a game that has no map."""
    for key, value in changes.items():
        if key not in kind.model_fields and "map" not in kind.model_fields:
            name = next(iter(value)) if key in ("mix", "vary") else key
            raise InputError(
                f"--{name.replace('_', '-')} is for the arena, and not for a game of your own"
            )


def require_new_file(path: Path, unless_marked: str = "") -> None:
    if creatable(path).exists() and not (unless_marked and has_mark(path, unless_marked)):
        raise InputError(f"{path}: this already exists; choose another name")
    require_folder(path.parent)


def read_any_team(path: Path, language: str | None) -> Team:
    folder = run_folder(path) if path.is_dir() else None
    if not (folder or language):
        return _read_lone_team(path)
    words = import_language(language) if language else stored_language(folder) if folder else None
    file = folder.team_path if folder else path
    if (
        language
        and names_a_game(language)
        and (game := ExternalGame.load(language)._game()).classes
    ):
        return game.read_team(file)
    return Team.load(file, words) if words and sets_of(words) is None else load_team(file)


def _read_lone_team(path: Path) -> Team:
    """Read a file in the language of the results or the game that it lies in, or the arena's."""
    # A gallery and a study keep their teams one folder down.
    homes = filter(None, map(Folder.find, (path.parent, path.parent / "..")))
    try:
        words = next((stored_language(home) for home in homes if home.has_record()), None)
        if words and sets_of(words) is None:
            return Team.load(path, words)
        if is_game_folder(path.parent) and not words:
            return read_any_team(path, str(path.parent))
    except InputError:
        # A team of the arena may lie anywhere.
        with suppress(InputError):
            return load_team(path)
        raise
    return load_team(path)


def run_folder(path: Path) -> Folder:
    if is_game_folder(path):
        raise InputError(
            f"{path}: this is a game's folder; first name a .team file or a run's folder"
        )
    folder = open_results(path)
    if folder.layout is not RUN:
        raise InputError(f"{path}: this is a folder of adapt, which holds no team")
    return folder


def shown(path: Path | None) -> str:
    """Quote a path for a command that we suggest."""
    if sys.platform != "win32":
        return shlex.quote(str(path))
    text = str(path).replace("\\", "/")
    # The command prompt knows only double quotes, inside which PowerShell would expand these.
    if re.search("[$`]", text):
        return "'{}'".format(text.replace("'", "''"))
    return text if re.fullmatch(r"[\w./:-]+", text) else f'"{text}"'


def names_a_game(reference: str) -> bool:
    return reference.lower().endswith(".toml") or is_game_folder(Path(reference))


def import_language(reference: str) -> Language:
    """Read the language of a game file, or import it from `module:NAME` or `file.py:NAME`."""
    if names_a_game(reference):
        return ExternalGame.load(reference).language
    place, _, name = reference.rpartition(":")
    if not place or not name.isidentifier():
        raise InputError(
            "--language: should be MODULE:NAME or FILE.py:NAME, or a game file, "
            f"not {quote(reference)}"
        )
    is_file = place.endswith(".py")
    # As Python does for a script, so that the module finds its neighbours.
    sys.path.insert(0, str(Path(place).parent.absolute() if is_file else Path.cwd()))
    try:
        module = importlib.import_module(Path(place).stem if is_file else place)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"--language: {place}: {type(error).__name__}: {error}") from None
    languages = {key: value for key, value in vars(module).items() if isinstance(value, Language)}
    if name not in languages:
        raise InputError(
            f"--language: {place} has no Language {quote(name)}{suggest(name, languages)}"
        )
    return languages[name]


def home_of(playbook_file: Path) -> Path | None:
    """Return the folder that holds the playbook, if that is a gallery's or a game's."""
    folder = playbook_file.parent
    return folder if Folder(folder, RUN).was_begun() or is_game_folder(folder) else None


def read_playbook(path: Path, language: str | None) -> Playbook:
    """Read it in the language that is named, or else in that of its folder or of the arena."""
    words = import_language(language) if language else None
    if not words and (run := Folder(path.parent, RUN)).has_record():
        words = stored_language(run)
    if not words and (Folder.find(path.parent) or is_game_folder(path.parent)):
        return find_scenario(path.parent).load()._game().read_playbook(path)
    return Playbook.load(path, words) if words and sets_of(words) is None else load_playbook(path)
