"""The evaluator of a user's function, which it calls in this process or in several."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain

from fireteam.own_game._answers import Answer, BatchError, Games, PlayError, games_of, results_of
from fireteam.own_game._calls import Play, answers_to
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team

PlayParts = Callable[[Sequence[Games]], list[list[Answer]]]

# This is enough to even out slow games, and few enough that sending them costs little.
_PARTS_FOR_A_PROCESS = 4


class FunctionEvaluator:
    """It divides the games into at most `parts` parts, which `play_parts` plays."""

    def __init__(
        self, play_parts: PlayParts, parts: int, agents: int, opponent: Team | None
    ) -> None:
        self._play_parts, self._parts = play_parts, parts
        self._agents, self._opponent = agents, opponent

    def play(self, trials: Sequence[Trial]) -> list[Results]:
        games = games_of(trials, self._agents, self._opponent)
        size = math.ceil(len(games) / self._parts) or 1
        parts = [games[first : first + size] for first in range(0, len(games), size)]
        try:
            return results_of(trials, [*chain.from_iterable(self._play_parts(parts))])
        except BatchError as error:
            failure = error
        # This is outside the handler, so that the traceback shows just one failure.
        raise self._narrowed(failure)

    def _narrowed(self, failure: PlayError) -> PlayError:
        """Find the game that made a whole batch fail, by playing halves of it (bisection)."""
        logging.getLogger("fireteam").warning("a batch failed; looking for the game that caused it")
        while isinstance(failure, BatchError):
            games, middle = failure.games, len(failure.games) // 2
            try:
                self._play_parts([games[:middle]])
                self._play_parts([games[middle:]])
            except PlayError as error:
                failure = error
            else:
                break
        return failure


@contextmanager
def open_evaluator(
    play: Play,
    agents: int,
    processes: int,
    *,
    opponent: Team | None = None,
    batched: bool = False,
    time_limit: float | None = None,
) -> Iterator[FunctionEvaluator]:
    # Only a call in another process can be stopped, whatever it is stuck in.
    if processes == 1 and time_limit is None:
        yield FunctionEvaluator(
            lambda parts: [answers_to(play, part, batched) for part in parts], 1, agents, opponent
        )
        return
    from fireteam.own_game._worker import Job, Pool

    with closing(Pool(Job(play, batched, time_limit), processes)) as pool:
        pool.open()
        parts = processes if batched else processes * _PARTS_FOR_A_PROCESS
        yield FunctionEvaluator(pool.play, parts, agents, opponent)
