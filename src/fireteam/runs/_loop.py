"""The run loop: a search to its end, a checkpoint after each generation, and a validation."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from fireteam._errors import InputError
from fireteam.runs._checkpoint import Checkpoint
from fireteam.runs._cross_table import cross_table
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.runs._stops import Stops, StopSearch
from fireteam.runs._task import Conclusion, Finished, Row, Task
from fireteam.search._search import Generation, Search, Winner
from fireteam.search._trials import Asking, Played, Results, Trial, relayed
from fireteam.search.coevolution._coevolution import Coevolution
from fireteam.storage._files import PathLike
from fireteam.storage._versions import current
from fireteam.trees import Team

# It is given the run so far and the search's final state, and asks for games by their own seeds.
LastStage = Callable[[Finished, Generation], Asking[Conclusion]]


def run(
    task: Task,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    observer: Observer | None = None,
    prepare: Callable[[], object] = lambda: None,
    on_generation: Callable[[Row, Team], object] = lambda *_: None,
    search: Search | None = None,
    last_stage: LastStage | None = None,
) -> Asking[Finished]:
    """Ask for every game of a run. Pass this to `answered`, with an evaluator's `play`.

    `prepare` is for slow work, such as compiling, that should wait until the input is accepted.
    `on_generation` is given each row of the history with its leader, once they are saved.
    A `search` takes the place of the task's own. A `last_stage` follows the validation and, like
    that, is played again when a run is resumed.
    """
    if resume and out is None:
        raise InputError("resume needs out, the folder of the run")
    folder = None if out is None else RunFolder(Path(out))
    save = folder.save if folder else lambda _: None
    search, observer = search or task.search(), observer or Observer()
    if isinstance(search, Coevolution):
        last_stage = partial(cross_table, task, search, observer)
    with folder.claim(task, search, resume) if folder else nullcontext() as checkpoint:
        prepare()
        if checkpoint:
            task.resume(checkpoint.history)
        done = checkpoint.generation.games_played if checkpoint else 0
        observer.stage_began("evolving", done, search.planned_games)
        if not checkpoint or checkpoint.games_at_end is None:
            checkpoint = yield from _search(task, search, checkpoint, save, on_generation)
        observer.stage_began("evaluating", 0, task.validation_games)
        began = time.perf_counter()
        (validation,) = yield [Trial(checkpoint.best, range(task.validation_games))]
        seconds = time.perf_counter() - began
        finished = Finished(
            checkpoint.best,
            validation,
            seconds,
            checkpoint.games_played,
            checkpoint.history,
            checkpoint.stopped_by or "limit",
        )
        if last_stage:
            conclusion = yield from last_stage(finished, checkpoint.final or checkpoint.generation)
            finished = replace(finished, conclusion=conclusion)
        if folder:
            folder.save_files(checkpoint, finished.conclusion.files)
            summary = {**task.summary(finished), **finished.conclusion.summary}
            folder.save_result(current(task.rules).model_dump() | summary)
    return finished


def _search(
    task: Task,
    search: Search,
    checkpoint: Checkpoint | None,
    save: Callable[[Checkpoint], None],
    on_generation: Callable[[Row, Team], object],
) -> Asking[Checkpoint]:
    """Go on until there is a reason to stop, and then choose the final team."""
    stops = Stops(task, search)
    stop = checkpoint and (checkpoint.stopped_by or stops.reason(checkpoint.generation))
    while not (checkpoint and stop):
        step = search.step(checkpoint.generation if checkpoint else None)
        generation, played = yield from relayed(step, task.seeds, task.note)
        row = _row(task, generation, played)
        generation, has_reached = yield from stops.confirm(generation, row)
        checkpoint = Checkpoint(
            generation,
            (
                *(checkpoint.history if checkpoint else ()),
                {**row, "games_played": generation.games_played},
            ),
            best=search.leader(generation),
            previous_best=str(checkpoint.best) if checkpoint else "",
            stopped_by="score" if has_reached else None,
        )
        save(checkpoint)
        try:
            on_generation(checkpoint.history[-1], checkpoint.best)
            stop = checkpoint.stopped_by or stops.reason(generation)
        except StopSearch:
            stop = checkpoint.stopped_by or "callback"
    winner = Winner(checkpoint.best, checkpoint.generation.games_played)
    if stop != "score" or search.always_finishes:
        winner, _ = yield from relayed(search.finish(checkpoint.generation), task.seeds, task.note)
    checkpoint = replace(
        checkpoint,
        best=checkpoint.best if stop == "score" else winner.team,
        previous_best=str(checkpoint.best),
        games_at_end=winner.games_played,
        stopped_by=stop,
        final=winner.generation,
    )
    save(checkpoint)
    return checkpoint


def _row(task: Task, generation: Generation, played: Played) -> Row:
    figures = {key: task.figures(team, Results.joined(its)) for key, (team, its) in played.items()}
    columns: dict[str, list[float]] = defaultdict(list)
    for of_team in figures.values():
        for name, value in of_team.items():
            columns[name].append(value)
    row: dict[str, float] = {
        "generation": generation.number,
        "games_played": generation.games_played,
    }
    for name, values in columns.items():
        if name in (best := figures[id(generation.best)]):
            row[f"best_{name}"] = best[name]
        row[f"mean_{name}"] = fmean(values)
    return row | task.state()
