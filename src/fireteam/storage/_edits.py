"""Noticing that a user has edited a folder's file. Comments and layout do not count."""

from pathlib import Path

from fireteam._errors import InputError
from fireteam.storage._files import read_text
from fireteam.storage._toml import parse_table
from fireteam.trees import Team


def holds_team(path: Path, team: Team) -> bool:
    try:
        return Team.load(path, team.language) == team
    except InputError:
        return False


def note_edited_settings(copy: Path, recorded: str) -> str | None:
    """Give a report's notice if the copy has other settings than those that were recorded."""
    if not copy.exists() or _holds_settings(copy, recorded):
        return None
    return f"{copy.name} has been edited. This report is of the settings that were played."


def _holds_settings(path: Path, text: str) -> bool:
    try:
        return parse_table(read_text(path), path) == parse_table(text, path)
    except InputError:
        return False
