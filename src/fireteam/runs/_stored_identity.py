"""What a folder keeps of its game: its last fault and, if it holds many runs, its identity."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pydantic

from fireteam._errors import GameFailedError, InputError
from fireteam.runs._evidence import Evidence
from fireteam.runs._game import Evaluator
from fireteam.runs._identity import Identity
from fireteam.runs._witness import Witness
from fireteam.search._trials import answered
from fireteam.storage._files import read_json, write_text
from fireteam.storage._folder import Folder
from fireteam.storage._held import remove

_FILE, _FAULT_FILE = "identity.json", "fault.txt"


class _Stored(pydantic.BaseModel):
    format: int = 1
    evidence: Evidence


def read_evidence(folder: Path) -> Evidence | None:
    """A folder of an earlier release has none, and so takes the game as it is."""
    path = folder / _FILE
    return read_json(path, _Stored, 1).evidence if path.exists() else None


def require_same_game(folder: Path, witness: Witness, evaluator: Evaluator, failed: bool) -> None:
    """Refuse to go on with an edited game, whose scores would be mixed with the earlier ones."""
    if stored := read_evidence(folder):
        if cause := answered(witness.take_up(stored, failed), evaluator.play):
            raise other_game(folder, cause)
        _save(folder, witness.evidence.identity)


def had_failed(folder: Folder | None) -> bool:
    return bool(folder and (folder.path / _FAULT_FILE).exists())


def forget_fault(folder: Folder) -> None:
    remove(folder.path / _FAULT_FILE)


@contextmanager
def keeping_faults(folder: Folder | None) -> Iterator[None]:
    """If the game fails, keep the message. The next command then expects the code to differ."""
    try:
        yield
    except GameFailedError as error:
        if folder and folder.has_record():
            write_text(folder.path / _FAULT_FILE, f"{error}\n")
            error.add_note(f"Nothing in {folder.path} is lost: mend the game, and resume.")
        raise


def add_evidence(folder: Path, evidence: Evidence) -> None:
    """Add the probes of another run. The game may have been edited since the last one."""
    if (stored := read_evidence(folder)) and (
        cause := stored.identity.contradiction(evidence.identity)
    ):
        raise other_game(folder, cause)
    identity = stored.identity if stored else evidence.identity
    identity.keep(evidence.identity.probes)
    identity.is_noisy |= evidence.identity.is_noisy
    _save(folder, identity)


def _save(folder: Path, identity: Identity) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    text = _Stored(evidence=Evidence(identity=identity)).model_dump_json()
    write_text(folder / _FILE, text + "\n")


def other_game(folder: Path, cause: str) -> InputError:
    return InputError(
        f"{folder}: the results here are of another game, or of this one before an edit: {cause}. "
        "Scores of two games cannot be mixed, so choose another folder, or undo the edit"
    )
