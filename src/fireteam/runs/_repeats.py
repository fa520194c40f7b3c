"""Playing a few games twice, to find out whether a seed fixes a game's score."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from fireteam.runs._evaluator import Evaluator
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.search._trials import Results, Trial

_WARNING = (
    "One team scored both %r and %r on the seed %d. Results will differ from run to run, and a "
    "search needs more games. Let the game take all that is random from the seed, keep nothing "
    "from its last game, and never read the clock."
)


@contextmanager
def checking_repeats(
    open_evaluator: Callable[[Observer], AbstractContextManager[Evaluator]], observer: Observer
) -> Iterator[Evaluator]:
    """The evaluator, which now warns once if it scores a team and a seed in two ways."""
    progress = _Progress(observer)
    with open_evaluator(progress) as evaluator:
        yield _RepeatCheck(evaluator, progress)


class _Progress(StagesOnly):
    """It tells an observer of the games that were asked for, and not of the repeats."""

    def __init__(self, observer: Observer) -> None:
        super().__init__(observer)
        self.games_left = 0

    def steps_ended(self, steps: int) -> None:
        if steps := min(steps, self.games_left):
            self.games_left -= steps
            self._observer.steps_ended(steps)


class _RepeatCheck:
    """Games 1, 2, 4, 8 and so on are repeated, which costs little and reaches late teams too.

    A repeat comes at the end of its batch, so another copy, or one that has played other games
    since, plays it. Its result is never passed on.
    """

    def __init__(self, evaluator: Evaluator, progress: _Progress) -> None:
        self._evaluator, self._progress = evaluator, progress
        self._games, self._next_repeat = 0, 1
        self._has_warned = False

    def play(self, trials: Sequence[Trial]) -> list[Results]:
        chosen = [] if self._has_warned else [*self._choose(trials)]
        repeats = [trials[at]._replace(seeds=[trials[at].seeds[game]]) for at, game in chosen]
        self._progress.games_left = sum(len(trial.seeds) for trial in trials)
        batch = self._evaluator.play([*trials, *repeats])
        # An evaluator need not tell of its games as they end.
        self._progress.steps_ended(self._progress.games_left)
        for (place, game), again in zip(chosen, batch[len(trials) :], strict=True):
            first, second = float(batch[place].scores[game]), float(again.scores[0])
            if first != second and not self._has_warned:
                self._has_warned = True
                seed = trials[place].seeds[game]
                logging.getLogger("fireteam").warning(_WARNING, first, second, seed)
        return batch[: len(trials)]

    def _choose(self, trials: Sequence[Trial]) -> Iterator[tuple[int, int]]:
        """The index of a trial, and of a game in it, for each game to repeat."""
        for place, (_, seeds, _) in enumerate(trials):
            while self._next_repeat <= self._games + len(seeds):
                yield place, self._next_repeat - self._games - 1
                self._next_repeat *= 2
            self._games += len(seeds)
