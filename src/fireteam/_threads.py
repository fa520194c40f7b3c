"""How many threads or processes share the work."""

from fireteam._errors import require_within

MAX_THREADS = 1024


def check_threads(threads: int | None, name: str = "threads") -> int:
    """Return the number of threads, which by default is one for each core that is available."""
    if threads is None:
        # It counts the cores that affinity masks and a container's quota allow.
        from loky import cpu_count

        return int(cpu_count())
    require_within(name, threads, 1, MAX_THREADS)
    return threads
