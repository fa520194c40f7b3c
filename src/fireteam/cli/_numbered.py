"""The folders runs/1, runs/2 and so on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fireteam._errors import InputError
from fireteam.storage._files import require_folder

_RUNS = Path("runs")


@contextmanager
def numbered_folder(resume: bool) -> Iterator[Path]:
    """The last one, or else a new one, which is removed if nothing is written in it."""
    number = max((int(path.name) for path in _RUNS.glob("*") if path.name.isdecimal()), default=0)
    if resume:
        if not number:
            raise InputError(f"there is no numbered run in {_RUNS} to resume; name one with --out")
        yield _RUNS / str(number)
        return
    require_folder(_RUNS)
    # It is made at once, so that commands which start together get a folder each.
    while not _make(path := _RUNS / str(number + 1)):
        number += 1
    try:
        yield path
    finally:
        with suppress(OSError):
            os.removedirs(path)


def _make(path: Path) -> bool:
    try:
        path.mkdir(parents=True)
    except FileExistsError:
        return False
    return True
