"""Opening any game's evaluator, on this machine or on a cluster."""

from contextlib import AbstractContextManager
from functools import partial

from fireteam._threads import check_threads
from fireteam.runs._cluster_evaluator import on_cluster
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._game import Game
from fireteam.runs._progress import Observer
from fireteam.runs._repeats import checking_repeats
from fireteam.runs._scenario import RunScenario


def playing(
    game: Game,
    threads: int | None,
    observer: Observer,
    scheduler: str | None = None,
    *,
    measured: bool = False,
) -> AbstractContextManager[Evaluator]:
    """Entering this compiles the engine, starts the game, or connects to the cluster."""
    check_threads(threads)

    def opened(observer: Observer) -> AbstractContextManager[Evaluator]:
        # Making the evaluator refuses a scenario that cannot be played, wherever it is to play.
        here = game.open(threads, observer, measured=measured)
        if scheduler is None:
            return here
        return on_cluster(scheduler, partial(_on_worker, game.scenario, measured), observer)

    return checking_repeats(opened, observer) if game.needs_checks else opened(observer)


def _on_worker(scenario: RunScenario, measured: bool) -> AbstractContextManager[Evaluator]:
    return scenario._game().open(1, Observer(), measured=measured)
