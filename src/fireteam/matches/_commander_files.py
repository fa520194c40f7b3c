"""Commanders' files, which a folder of matches keeps so that it depends on nothing outside it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from fireteam.adaptation._loading import MAX_LEARNER_BYTES
from fireteam.matches._commander_names import with_files_as
from fireteam.matches._scenario import MatchSettings
from fireteam.storage._files import read_text, write_text

COMMANDERS = "commanders"


def naming_copies(scenario: MatchSettings) -> MatchSettings:
    """Return the scenario with the paths of its files' copies, which depend on their content."""
    return _renamed(scenario, _copy_path)


def save_copies(scenario: MatchSettings, folder: Path) -> None:
    def save(path: Path) -> Path:
        copy = folder / _copy_path(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_text(copy, read_text(path, MAX_LEARNER_BYTES))
        return copy

    _renamed(scenario, save)


def _copy_path(path: Path) -> str:
    digest = hashlib.sha256(
        " ".join(read_text(path, MAX_LEARNER_BYTES).split()).encode()
    ).hexdigest()
    return f"{COMMANDERS}/{digest[:8]}/{path.name}"


def _renamed(scenario: MatchSettings, rename: Callable[[Path], object]) -> MatchSettings:
    return scenario.replace(
        learner=with_files_as(scenario.learner, rename),
        opponent=with_files_as(scenario.opponent, rename),
    )
