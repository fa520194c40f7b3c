"""Who does a study's jobs, and doing them on this machine's cores or on a cluster."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from functools import partial
from typing import Any, Protocol

from fireteam.runs._cluster import Cluster
from fireteam.runs._progress import Observer

Work = Callable[..., Any]
Results = Generator[tuple[int, Any], None, None]


class Workers(Protocol):
    def do(self, work: Work, jobs: Sequence[tuple[Any, ...]]) -> Results:
        """Each job's index and result, as it ends. Closing the generator drops the rest.

        `work` takes a job's arguments, and the keywords `threads` and `observer`.
        """


class Cores:
    """It does up to `side_by_side` jobs at once, and shares the threads among them."""

    def __init__(self, threads: int, side_by_side: int) -> None:
        self._threads, self._side_by_side = threads, side_by_side

    def do(self, work: Work, jobs: Sequence[tuple[Any, ...]]) -> Results:
        pool, brake = ThreadPoolExecutor(self._side_by_side), _Brake()
        each = max(self._threads // max(min(len(jobs), self._side_by_side), 1), 1)
        try:
            futures = {
                pool.submit(work, *job, threads=each, observer=brake): index
                for index, job in enumerate(jobs)
            }
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            brake.pulled.set()
            pool.shutdown(cancel_futures=True)


class OnCluster:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def do(self, work: Work, jobs: Sequence[tuple[Any, ...]]) -> Results:
        return self._cluster.do(
            [partial(work, *job, threads=1, observer=Observer()) for job in jobs]
        )


class _Brake(Observer):
    """Ends a job after its batch of games in hand, so that Ctrl-C need not wait for a whole run."""

    def __init__(self) -> None:
        self.pulled = threading.Event()

    def steps_ended(self, steps: int) -> None:
        if self.pulled.is_set():
            raise CancelledError
