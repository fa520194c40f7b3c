"""`evolve`, for any game."""

from typing import Any

from fireteam.runs._finished import Run
from fireteam.runs._kinds import scenario_of
from fireteam.runs._loop import RunLoop
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.storage._files import PathLike
from fireteam.storage._folder import RUN, folder_for


def evolve(
    scenario: Playable | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    observer: Observer | None = None,
    scheduler: str | None = None,
    **changes: Any,
) -> Run:
    """Evolve a team, and judge it on games that the search never saw.

    Args:
        scenario: Any game: a `Scenario`, a `FlagScenario`, an `OwnGame` or an `ExternalGame`. By
            default it is the paper's or, on resuming, the run's own.
        out: A new folder, in which the run is saved after each generation and gets a report.
        resume: Go on with the run in `out`, to the very result of an unbroken one. Only the
            search's limits, such as its budget, may differ from the run's own.
        threads: How many games are played at once; by default, one for each core. It never
            changes the result.
        observer: An `Observer` to tell of progress.
        scheduler: The address of a Dask scheduler, whose workers then play, to the same result.
        **changes: Settings that take the place of the game's own, such as `seed` and `search`.

    Returns:
        The finished run, with its team.

    Raises:
        InputError: The game cannot be played, or the folder cannot be used.
        PlayError: A game of your own failed. A run with a folder can be resumed.

    Example:
        >>> from fireteam import Scenario, evolve
        >>> run = evolve(Scenario(max_updates=10), out="first", search={"generations": 1})
        >>> longer = evolve(out="first", resume=True, search={"generations": 2})
        >>> longer.history[0] == run.history[0]
        True
    """
    folder, observer = folder_for(out, RUN, resume), observer or Observer()
    scenario = scenario_of(scenario, resumed=folder if resume else None)
    game = (scenario.replace(**changes) if changes else scenario)._game()
    return RunLoop(game, folder, resume, observer).played(threads, scheduler)
