"""Digests of the files that make up a game's program."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fireteam.runs._reach import Reach


def program_digests(folder: Path, command: Sequence[str], play: str | None) -> dict[str, str]:
    """Those that the command or `play` names within the folder, and those that Python imports."""
    digests = {}
    named = [folder / word for word in (*command, (play or "").rpartition(":")[0])]
    for file in named:
        # Most words of a command name no file.
        with suppress(OSError):
            if file.is_relative_to(folder):
                digests[str(file)] = hashlib.sha256(file.read_bytes()).hexdigest()
                if file.suffix == ".py":
                    named += Reach(file).files - {*named}
    return digests
