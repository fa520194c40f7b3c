"""Making a gallery for a scenario of any kind."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from fireteam._errors import require_type
from fireteam.battles._scenario import Scenario
from fireteam.bridge import ExternalGame
from fireteam.experiments.galleries._result import Gallery
from fireteam.experiments.galleries._run import gallery_run, gallery_search
from fireteam.games._kinds import arena_evaluator, open_evaluator, task_for
from fireteam.games._loading import AnyScenario, load_arena_scenario
from fireteam.games._run import played_in_arena
from fireteam.own_game._run import OwnGeneration, told_of_generations
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.runs._task import RunScenario
from fireteam.search._trials import answered
from fireteam.storage._files import PathLike


def gallery(
    scenario: AnyScenario | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    observer: Observer | None = None,
    scheduler: str | None = None,
    on_generation: Callable[[OwnGeneration], object] = lambda _: None,
    **settings: Any,
) -> Gallery:
    """Find strong teams that play differently, by MAP-Elites, and propose a playbook of them.

    Args:
        scenario: A game in the arena or an `ExternalGame`, with its search. By default it is the
            paper's game or, on resuming in the arena, the gallery's own scenario.
        out: A new folder, for the run, the teams, the playbook and a report.
        resume: Go on with the gallery in `out`, to the very result of an unbroken one. Only the
            search's limits, `tiers`, `plays`, `win_score` and `effort` may differ.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.
        scheduler: The address of a Dask scheduler, whose workers then play, to the same result.
        on_generation: For an `ExternalGame`, called with an `OwnGeneration` after each generation.
        **settings: Changes to the scenario's `[gallery]` table, such as `tiers=[0.25, 0.5]`.

    Returns:
        The teams, the tiers and the playbook, with figures from games that chose none of them.

    Raises:
        InputError: The scenario cannot be played, a setting is wrong, or the folder cannot be used.
        PlayError: A game of an `ExternalGame` failed. A gallery with a folder can be resumed.

    Example:
        >>> from fireteam import Scenario, gallery
        >>> scenario = Scenario(view=500, search={"budget": 300})
        >>> found = gallery(scenario, measures=["spread"], plays=1)
        >>> list(found.teams[0].measures), found.playbook.plays[0].name
        (['spread'], 'all-round')
    """
    if resume and out is not None and scenario is None:
        # A folder may come from anyone, so the program that it names is not started unasked.
        scenario = load_arena_scenario(RunFolder(Path(out)).begun_scenario_path())
    scenario = scenario or Scenario()
    require_type(scenario, RunScenario, "Scenario.load")
    scenario = scenario.replace(gallery=settings)
    task, observer = task_for(scenario), observer or Observer()
    begin = partial(gallery_run, task, out=out, resume=resume)
    if not isinstance(scenario, ExternalGame):
        evaluator = arena_evaluator(scenario, threads, observer, measured=True)
        return played_in_arena(begin, evaluator, scheduler)
    # A wrong setting of the search is refused before the game is started.
    gallery_search(task)
    work = begin(observer=observer, on_generation=told_of_generations(on_generation))
    with open_evaluator(scenario, threads, observer, scheduler) as player:
        return answered(work, player.play)
