"""Finding the game that a playbook on the command line is for."""

from pathlib import Path

from fireteam.adaptation import Playbook
from fireteam.arena._language import sets_of
from fireteam.arena._playbooks import load_playbook
from fireteam.cli._languages import import_language
from fireteam.runs._kinds import find_scenario, is_game_folder, stored_language
from fireteam.storage._folder import RUN, Folder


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
