"""A gallery's way through the run loop, for any game."""

from collections.abc import Callable
from functools import partial

from fireteam.experiments.galleries._last_stage import last_stage
from fireteam.experiments.galleries._measures import choose_measures
from fireteam.experiments.galleries._record import RECORD_FILE, GalleryRecord
from fireteam.experiments.galleries._result import Gallery, gallery_of
from fireteam.runs._loop import run
from fireteam.runs._progress import Observer
from fireteam.runs._task import Row, Task
from fireteam.search._trials import Asking
from fireteam.search.map_elites._search import GallerySearch
from fireteam.storage._files import PathLike
from fireteam.trees import Team


def gallery_search(task: Task) -> GallerySearch:
    """Making it checks the settings of the search."""
    cells, choose = task.scenario.gallery.cells, partial(choose_measures, task)
    search = task.search(partial(GallerySearch, choose_measures=choose, most_cells=cells))
    assert isinstance(search, GallerySearch)
    return search


def gallery_run(
    task: Task,
    *,
    out: PathLike | None,
    resume: bool,
    observer: Observer,
    prepare: Callable[[], object] = lambda: None,
    on_generation: Callable[[Row, Team], object],
) -> Asking[Gallery]:
    search = gallery_search(task)
    end = yield from run(
        task,
        out=out,
        resume=resume,
        observer=observer,
        prepare=prepare,
        on_generation=on_generation,
        search=search,
        last_stage=partial(last_stage, task, search, observer),
    )
    record = GalleryRecord.model_validate_json(end.conclusion.files[RECORD_FILE])
    return gallery_of(record, task.language, task.summary(end))
