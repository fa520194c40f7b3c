"""How many threads or processes share the work, and waiting for them."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from fireteam._errors import require_within

MAX_THREADS = 1024
_SECONDS_TO_NOTICE_CTRL_C = 0.1

Item = TypeVar("Item")


def check_threads(threads: int | None, name: str = "threads") -> int:
    """Return the number of threads, which by default is one for each core that is available."""
    if threads is None:
        # It counts the cores that affinity masks and a container's quota allow.
        from loky import cpu_count

        return int(cpu_count())
    require_within(name, threads, 1, MAX_THREADS)
    return threads


def next_from(queue: SimpleQueue[Item]) -> Item:
    """Wait for an item in short steps, since Ctrl-C cannot break into a wait on Windows."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=_SECONDS_TO_NOTICE_CTRL_C)
