"""Calling a user's function for many games, in several processes."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from numbers import Real

import numpy as np

from fireteam._errors import quote
from fireteam.trees import Team

Play = Callable[[Team, int], float]
Games = Sequence[tuple[Team, int]]
# Gives each team's score for each of its seeds.
Players = Callable[[Sequence[tuple[Team, Sequence[int]]]], list[list[float]]]

# Enough to even out slow games, and few enough that sending them costs little.
_BATCHES_FOR_A_PROCESS = 4
# Then a process ends, so none outlives a parent that was killed.
_IDLE_SECONDS = 10
# Squares and sums of such scores stay finite.
_LARGEST_SCORE = 1e100


class PlayError(RuntimeError):
    """The user's function failed. `play(error.team, error.seed)` repeats it."""

    team: Team
    seed: int

    def __init__(self, cause: str, team: Team, seed: int) -> None:
        super().__init__(cause, team, seed)
        self.team, self.seed = team, seed

    def __str__(self) -> str:
        return f"play {self.args[0]}, with the seed {self.seed} and this team:\n\n{self.team}"


@contextmanager
def players(play: Play, agents: int, processes: int) -> Iterator[Players]:
    batch = partial(_play_batch, play, agents)
    if processes == 1:
        yield partial(_play_trials, lambda batches: map(batch, batches), 1)
        return
    # Unlike the standard pool, it takes functions from notebooks and needs no `__main__` guard.
    import loky

    pool = loky.ProcessPoolExecutor(processes, timeout=_IDLE_SECONDS)
    try:
        yield partial(_play_trials, partial(pool.map, batch), processes * _BATCHES_FOR_A_PROCESS)
    except BrokenExecutor as error:
        error.add_note("A process that ran play has died. To debug it, pass processes=1.")
        raise
    finally:
        pool.shutdown(kill_workers=True)


def _play_trials(
    play_batches: Callable[[list[Games]], Iterator[list[float]]],
    batches: int,
    trials: Sequence[tuple[Team, Sequence[int]]],
) -> list[list[float]]:
    games = [(team, seed) for team, seeds in trials for seed in seeds]
    size = math.ceil(len(games) / batches) or 1
    parts = [games[first : first + size] for first in range(0, len(games), size)]
    scores = chain.from_iterable(play_batches([*parts]))
    return [list(islice(scores, len(seeds))) for _, seeds in trials]


def _play_batch(play: Play, agents: int, games: Games) -> list[float]:
    return [
        _play(play, Team(team.language, team.trees_for(agents), team.source), seed)
        for team, seed in games
    ]


def _play(play: Play, team: Team, seed: int) -> float:
    try:
        score: object = play(team, seed)
    except Exception as error:
        raise PlayError(f"raised {type(error).__name__}: {error}", team, seed) from error
    if not isinstance(score, Real | np.bool_) or not abs(float(score)) <= _LARGEST_SCORE:
        cause = f"returned {quote(score)}, not a number within ±{_LARGEST_SCORE:g}"
        raise PlayError(cause, team, seed)
    return float(score)
