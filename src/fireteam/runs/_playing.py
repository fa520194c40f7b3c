"""Opening any game's evaluator, on this machine or on a cluster."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Self

from fireteam._threads import check_threads
from fireteam.runs._cluster_evaluator import on_cluster
from fireteam.runs._game import Evaluator, Game
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.runs._scenario import RunScenario
from fireteam.runs._witness import Witness
from fireteam.search._trials import Results, Trial, Waiting, answered


def playing(
    game: Game,
    threads: int | None,
    observer: Observer,
    scheduler: str | None = None,
    *,
    measured: bool = False,
    witness: Witness | None = None,
) -> AbstractContextManager[Evaluator]:
    """Entering this compiles the engine, starts the game, or connects to the cluster."""
    check_threads(threads)
    progress = _Progress(observer)
    told = progress if game.needs_checks else observer
    # Making the evaluator refuses a scenario that cannot be played, wherever it is to play.
    opened = game.open(threads, told, measured=measured)
    if scheduler is not None:
        opened = on_cluster(scheduler, partial(_on_worker, game.scenario, measured), told)
    return _Witnessed(opened, witness or Witness(game), progress) if game.needs_checks else opened


def _on_worker(scenario: RunScenario, measured: bool) -> AbstractContextManager[Evaluator]:
    return scenario._game().open(1, Observer(), measured=measured)


class _Progress(StagesOnly):
    """It tells an observer of the games that were asked for, and not of the repeats."""

    games_left = 0

    def steps_ended(self, steps: int) -> None:
        if steps := min(steps, self.games_left):
            self.games_left -= steps
            self._observer.steps_ended(steps)


class _Witnessed(Evaluator):
    """An evaluator whose every batch passes before a witness."""

    def __init__(
        self, opened: AbstractContextManager[Evaluator], witness: Witness, progress: _Progress
    ) -> None:
        self._opened, self._witness, self._progress = opened, witness, progress

    def __enter__(self) -> Self:
        self._evaluator = self._opened.__enter__()
        return self

    def __exit__(self, *error: Any) -> bool | None:
        return self._opened.__exit__(*error)

    def start(self, trials: Sequence[Trial]) -> Waiting:
        asked, see = self._witness.with_repeats(trials)
        wait = self._evaluator.start(asked)

        def witnessed() -> Sequence[Results]:
            self._progress.games_left = sum(len(trial.seeds) for trial in trials)
            batch = answered(see(wait()), self._evaluator.play)
            # An evaluator need not tell of its games as they end.
            self._progress.steps_ended(self._progress.games_left)
            return batch

        return witnessed
