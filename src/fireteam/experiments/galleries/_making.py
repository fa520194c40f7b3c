"""`gallery`, for any game."""

from functools import partial
from typing import Any

from fireteam.experiments.galleries._last_stage import last_stage
from fireteam.experiments.galleries._measures import choose_measures
from fireteam.experiments.galleries._play_off import play_off
from fireteam.experiments.galleries._result import Gallery, gallery_of
from fireteam.runs._kinds import scenario_of
from fireteam.runs._loop import RunLoop
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.search.map_elites._search import GallerySearch
from fireteam.search.map_elites._settings import GallerySettings
from fireteam.storage._files import PathLike
from fireteam.storage._folder import RUN, folder_for
from fireteam.storage._settings import merge


def gallery(
    scenario: Playable | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    observer: Observer | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Gallery:
    """Find strong teams that play differently, by MAP-Elites, and propose a playbook of them.

    Args:
        scenario: Any game, with the same default as in `evolve`.
        out: A new folder, for the run, the teams, the playbook and a report.
        resume: Go on with the gallery in `out`, to the very result of an unbroken one. Only the
            search's limits, `tiers`, `plays`, `win_score` and `effort` may differ.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.
        scheduler: The address of a Dask scheduler, whose workers then play, to the same result.
        **settings: Changes to the scenario's `[gallery]` table, such as `tiers=[0.25, 0.5]`, or
            to its other settings, such as `seed`.

    Returns:
        The teams, the tiers and the playbook, with figures from games that chose none of them.

    Raises:
        InputError: The scenario cannot be played, a setting is wrong, or the folder cannot be used.
        PlayError: A game of your own failed. A gallery with a folder can be resumed.

    Example:
        >>> from fireteam import Scenario, gallery
        >>> scenario = Scenario(view=500, search={"budget": 300})
        >>> found = gallery(scenario, measures=["spread"], plays=1)
        >>> list(found.teams[0].measures), found.playbook.plays[0].name
        (['spread'], 'all-round')
    """
    folder, observer = folder_for(out, RUN, resume), observer or Observer()
    own = {name: settings.pop(name) for name in GallerySettings.model_fields.keys() & {*settings}}
    scenario = scenario_of(scenario, resumed=folder if resume else None)
    game = scenario.replace(**merge(settings, {"gallery": own}))._game()

    cells, choose = game.scenario.gallery.cells, partial(choose_measures, game)
    search = partial(GallerySearch, choose_measures=choose, most_cells=cells)
    stages = partial(last_stage, game, observer), partial(play_off, game, observer)
    loop = RunLoop(game, folder, resume, observer, search, *stages)
    return gallery_of(loop.played(threads, scheduler, measured=True), game)
