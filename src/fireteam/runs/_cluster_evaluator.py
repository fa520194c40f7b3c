"""The evaluator that spreads any other evaluator's games over the workers of a Dask cluster."""

import math
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from itertools import groupby, islice

import numpy as np

from fireteam.runs._cluster import Cluster, connect
from fireteam.runs._game import Evaluator
from fireteam.runs._progress import Observer
from fireteam.search._trials import Results, Trial, Waiting

# It is sent to each worker, and there opens an evaluator that plays one game at a time.
Opener = Callable[[], AbstractContextManager[Evaluator]]

# More jobs even out slow games, but each costs Dask some milliseconds, so it should not be short.
_MOST_JOBS_FOR_A_THREAD, _SECONDS_FOR_A_JOB = 4, 1
# A worker closes an evaluator that is idle for this long, in case its command was killed.
_IDLE_SECONDS = 10


@contextmanager
def on_cluster(address: str, opener: Opener, observer: Observer) -> Iterator[Evaluator]:
    """Give an evaluator that plays on the cluster, to the same results as on this machine."""
    key = uuid.uuid4().hex
    with connect(address, observer) as cluster:
        cluster.wait_for_a_worker()
        try:
            yield _ClusterEvaluator(cluster, partial(_play_on_worker, key, opener), observer)
        finally:
            cluster.on_every_worker(partial(_close_on_worker, key))


class _ClusterEvaluator(Evaluator):
    def __init__(
        self, cluster: Cluster, play: Callable[[list[Trial]], list[Results]], observer: Observer
    ) -> None:
        self._cluster, self._play, self._observer = cluster, play, observer
        self._seconds_for_a_game = self._last_end = 0.0

    def start(self, trials: Sequence[Trial]) -> Waiting:
        began, threads = time.perf_counter(), max(self._cluster.threads(), 1)
        games = sum(len(trial.seeds) for trial in trials)
        each = int(games / threads * self._seconds_for_a_game / _SECONDS_FOR_A_JOB)
        shares = divided(trials, threads * min(max(each, 1), _MOST_JOBS_FOR_A_THREAD))
        jobs = self._cluster.do([partial(self._play, [*share.values()]) for share in shares])

        def wait() -> list[Results]:
            answers = {}
            with closing(jobs):
                for index, answer in jobs:
                    answers[index] = answer
                    self._observer.steps_ended(sum(map(len, answer)))
            since, self._last_end = max(began, self._last_end), time.perf_counter()
            self._seconds_for_a_game = (self._last_end - since) / (math.ceil(games / threads) or 1)
            parts: list[list[Results]] = [[] for _ in trials]
            for index, share in enumerate(shares):
                for place, results in zip(share, answers[index], strict=True):
                    parts[place].append(results)
            return [Results.joined(own) if own else Results(np.empty(0)) for own in parts]

        return wait


def divided(trials: Sequence[Trial], most: int) -> list[dict[int, Trial]]:
    """Divide the games nearly equally. A share maps each trial's index to its part of that.

    The larger shares come first, so that the workers end at about the same time.
    """
    total = sum(len(trial.seeds) for trial in trials)
    games = ((place, seed) for place, trial in enumerate(trials) for seed in trial.seeds)
    size, larger = divmod(total, most)
    return [
        {
            place: trials[place]._replace(seeds=[seed for _, seed in own])
            for place, own in groupby(islice(games, size + (share < larger)), lambda game: game[0])
        }
        for share in range(min(total, most))
    ]


class _Kept:
    """The evaluator of one of a worker's threads. It lasts between jobs, since starting is slow."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._evaluator: Evaluator | None = None
        self._timer: threading.Timer | None = None

    def play(self, opener: Opener, trials: list[Trial]) -> list[Results]:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        evaluator = self._evaluator = self._evaluator or self._stack.enter_context(opener())
        try:
            return evaluator.play(trials)
        finally:
            self._timer = threading.Timer(_IDLE_SECONDS, self.close)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        self._evaluator = None
        self._stack.pop_all().close()


# On a worker, these are the evaluators of each command, by their threads.
_kept: dict[str, dict[int, _Kept]] = {}


def _play_on_worker(key: str, opener: Opener, trials: list[Trial]) -> list[Results]:
    return _kept.setdefault(key, {}).setdefault(threading.get_ident(), _Kept()).play(opener, trials)


def _close_on_worker(key: str) -> None:
    for kept in [*_kept.pop(key, {}).values()]:
        kept.close()
