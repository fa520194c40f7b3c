"""Moving and removing files, which Windows refuses while another program has them open."""

import os
import time
from collections.abc import Callable
from pathlib import Path

# A virus scanner, an indexer or a backup opens each new file, but only for a moment.
PATIENCE_SECONDS = 5.0
_SECONDS_BETWEEN_TRIES = 0.02
_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION = 5, 32, 33


class HeldError(PermissionError):
    """Another program has kept a file open."""


def move(source: Path, target: Path, patience: float = PATIENCE_SECONDS) -> None:
    """Give a file or a folder another name in one step, in place of any file that has it."""
    _when_free(lambda: source.replace(target), target, patience)


def remove(path: Path) -> None:
    """Remove a file, if it is there."""
    _when_free(lambda: path.unlink(missing_ok=True), path, PATIENCE_SECONDS)


def _when_free(change: Callable[[], object], path: Path, patience: float) -> None:
    deadline = time.monotonic() + patience
    while True:
        try:
            change()
            return
        except PermissionError as error:
            if not _is_held(error, path):
                raise
            if time.monotonic() >= deadline:
                cause = "another program has this open; close it there"
                raise HeldError(error.errno, cause, str(path)) from None
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _is_held(error: OSError, path: Path) -> bool:
    code = getattr(error, "winerror", None)
    if code == _ACCESS_DENIED:
        # Windows says the same of a folder in the way, and of a file that is marked read-only.
        return not path.exists() or (path.is_file() and os.access(path, os.W_OK))
    return code in (_SHARING_VIOLATION, _LOCK_VIOLATION)
