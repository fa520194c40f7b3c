"""A digest of a Python game's code, by which a run knows whether the game has been edited."""

import hashlib
import sys

from fireteam.own_game._calls import FileFunction, Play
from fireteam.runs._reach import Reach


def code_digest(play: Play) -> str:
    """A digest of the functions, classes and constants that `play` reaches in the user's modules.

    It does not depend on the process, the project's folder, comments, docstrings, layout, or state
    that playing changes. A function that is named by its file counts with that whole file and
    those that it imports, and none of them is run.

    Returns:
        Python's version and the digest, as in `cpython-311 3fa9...`. Digests from different
        versions cannot be compared.
    """
    if isinstance(play, FileFunction):
        facts = {play.name, *Reach(play.existing_path()).facts}
    else:
        facts = Reach(play, Reach(play)).facts
    digest = hashlib.sha256("\n".join(sorted(facts)).encode(errors="backslashreplace"))
    return f"{sys.implementation.cache_tag} {digest.hexdigest()[:16]}"


def code_of(play: Play, name: str) -> dict[str, str]:
    """Name the digest with Python's version, so that only those of one version are compared."""
    version, digest = code_digest(play).split()
    return {f"{name} (as {version} reads it)": digest}
