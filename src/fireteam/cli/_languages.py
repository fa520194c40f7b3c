"""Finding a user's own language."""

import importlib
import sys
from pathlib import Path

from fireteam._errors import InputError, quote, suggest
from fireteam.bridge import ExternalGame
from fireteam.runs._kinds import is_game_folder
from fireteam.trees import Language


def names_a_game(reference: str) -> bool:
    return reference.lower().endswith(".toml") or is_game_folder(Path(reference))


def import_language(reference: str) -> Language:
    """From a game file, which runs nothing, or from `module:NAME` or `folder/file.py:NAME`."""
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
