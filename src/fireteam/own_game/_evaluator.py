"""The evaluator of a user's function, which it calls in this process or in several."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain

from fireteam.own_game._answers import Answer, BatchError, Games, PlayError, games_of, results_of
from fireteam.own_game._calls import Play, answers_to
from fireteam.runs._game import Evaluator
from fireteam.search._trials import Results, Trial, Waiting
from fireteam.trees import Team

# It starts some parts, and gives a function that waits for their answers.
StartParts = Callable[[Sequence[Games]], Callable[[], list[list[Answer]]]]

# This is enough to even out slow games, and few enough that sending them costs little.
_PARTS_FOR_A_PROCESS = 4


class FunctionEvaluator(Evaluator):
    """It divides the games into at most `parts` parts."""

    def __init__(
        self, start_parts: StartParts, parts: int, agents: int, opponent: Team | None
    ) -> None:
        self._start_parts, self._parts = start_parts, parts
        self._agents, self._opponent = agents, opponent

    def start(self, trials: Sequence[Trial]) -> Waiting:
        games = games_of(trials, self._agents, self._opponent)
        size = math.ceil(len(games) / self._parts) or 1
        answers = self._start_parts([games[at : at + size] for at in range(0, len(games), size)])

        def wait() -> list[Results]:
            try:
                return results_of(trials, [*chain.from_iterable(answers())])
            except BatchError as error:
                failure = error
            # This is outside the handler, so that the traceback shows just one failure.
            raise self._narrowed(failure)

        return wait

    def _narrowed(self, failure: PlayError) -> PlayError:
        """Find the game that made a whole batch fail, by playing halves of it (bisection)."""
        logging.getLogger("fireteam").warning("a batch failed; looking for the game that caused it")
        while isinstance(failure, BatchError):
            games, middle = failure.games, len(failure.games) // 2
            try:
                self._start_parts([games[:middle]])()
                self._start_parts([games[middle:]])()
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

        def when_awaited(parts: Sequence[Games]) -> Callable[[], list[list[Answer]]]:
            return lambda: [answers_to(play, part, batched) for part in parts]

        yield FunctionEvaluator(when_awaited, 1, agents, opponent)
        return
    from fireteam.own_game._worker import Job, Pool

    with closing(Pool(Job(play, batched, time_limit), processes)) as pool:
        pool.open()
        parts = processes if batched else processes * _PARTS_FOR_A_PROCESS
        yield FunctionEvaluator(pool.start, parts, agents, opponent)
