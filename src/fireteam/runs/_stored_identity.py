"""The identity of the game in a folder of many runs, which cannot go on with an edited game."""

from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._evidence import Evidence
from fireteam.runs._witness import Witness
from fireteam.search._trials import answered
from fireteam.storage._files import parse_stored, write_text

_FILE = "identity.json"


class _Stored(pydantic.BaseModel):
    format: int = 1
    evidence: Evidence


def read_evidence(folder: Path) -> Evidence | None:
    """A folder of an earlier release has none, and so takes the game as it is."""
    if not (path := folder / _FILE).exists():
        return None
    damaged = InputError(f"{path}: this is damaged or cut off")
    return parse_stored(path.read_bytes(), _Stored, 1, path, damaged).evidence


def require_same_game(folder: Path, witness: Witness, evaluator: Evaluator) -> None:
    if cause := answered(witness.take_up(read_evidence(folder)), evaluator.play):
        raise other_game(folder, cause)


def add_evidence(folder: Path, evidence: Evidence) -> None:
    """Add the probes of another run. The game may have been edited since the last one."""
    if (stored := read_evidence(folder)) and (
        cause := stored.identity.contradiction(evidence.identity)
    ):
        raise other_game(folder, cause)
    identity = stored.identity if stored else evidence.identity
    identity.keep(evidence.identity.probes)
    identity.is_noisy |= evidence.identity.is_noisy
    folder.mkdir(parents=True, exist_ok=True)
    write_text(
        folder / _FILE, _Stored(evidence=Evidence(identity=identity)).model_dump_json() + "\n"
    )


def other_game(folder: Path, cause: str) -> InputError:
    return InputError(
        f"{folder}: the results here are of another game, or of this one before an edit: {cause}. "
        "Scores of two games cannot be mixed, so choose another folder, or undo the edit"
    )
