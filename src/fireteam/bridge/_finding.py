"""Finding the program that a game's command names, by the same rule on every system."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from fireteam._errors import InputError, quote

# Windows can start only these, and a command may leave the suffix out.
_WINDOWS_SUFFIXES = (".com", ".exe", ".bat", ".cmd")


def resolved(command: Sequence[str], folder: Path) -> list[str]:
    """Return the command with its program's full path, which is in the folder or on the PATH."""
    name, *arguments = command
    if not folder.is_dir():
        raise InputError(f"{folder}: the game's folder is not there")
    has_folder = Path(name).name != name
    # On Windows, `shutil.which` also looks in the current folder, and misses `./game.exe`.
    for place in [folder] if has_folder else map(Path, os.get_exec_path()):
        if found := program_at(place / name):
            return [str(found.absolute()), *arguments]
    is_here = program_at(folder / name) or os.path.isfile(folder / name)  # noqa: PTH113
    if has_folder:
        cause = "is not executable" if is_here else "is not there; build it"
    else:
        cause = "is not on the PATH" + (f"; for the file here, write ./{name}" if is_here else "")
    raise InputError(f"{folder}: the game's program {quote(name)} {cause}")


def program_at(path: Path) -> Path | None:
    """Return the executable file that this path names, if there is one."""
    files = [path]
    if sys.platform == "win32" and path.suffix.lower() not in _WINDOWS_SUFFIXES:
        files = [Path(f"{path}{suffix}") for suffix in _WINDOWS_SUFFIXES]
    # Unlike `Path.is_file`, this never raises.
    return next((it for it in files if os.path.isfile(it) and os.access(it, os.X_OK)), None)  # noqa: PTH113
