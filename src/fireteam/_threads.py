"""How many threads or processes share the work."""

import os

from fireteam._errors import InputError

MAX_THREADS = 1024


def check_threads(threads: int | None, name: str = "threads") -> int:
    """The number of threads to use; by default, one for each core."""
    if threads is None:
        return os.cpu_count() or 1
    if not 1 <= threads <= MAX_THREADS:
        raise InputError(f"{name}: should be from 1 to {MAX_THREADS:,}, not {threads}")
    return threads
