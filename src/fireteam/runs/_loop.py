"""The run loop: a search to its end, a checkpoint after each generation, and a validation."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from fireteam.runs._checkpoint import Checkpoint
from fireteam.runs._cross_table import cross_table
from fireteam.runs._finished import Conclusion, Run, stored_summary
from fireteam.runs._game import Game
from fireteam.runs._progress import GenerationSummary, Observer, Row
from fireteam.runs._run_folder import RunWriter
from fireteam.runs._stops import Stops, StopSearch
from fireteam.search._search import Generation, Search, Winner
from fireteam.search._trials import Asking, Played, Results, Trial, relayed
from fireteam.search.coevolution._coevolution import Coevolution
from fireteam.storage._folder import Folder
from fireteam.storage._versions import current
from fireteam.trees import Team
from fireteam.trees._team import for_agents

# It is given the run so far and the search's final state, and asks for games by their own seeds.
LastStage = Callable[[Run, Generation], Asking[Conclusion]]


def run_loop(
    game: Game,
    search: Search,
    folder: Folder | None,
    resume: bool,
    observer: Observer,
    last_stage: LastStage | None = None,
) -> Asking[Run]:
    """Ask for every game of a run. Pass this to `answered`, with an evaluator's `play`.

    A folder that cannot be used is refused at once, before the game has to be started. A
    `last_stage` follows the validation and, like that, is played again when a run is resumed.
    """
    if isinstance(search, Coevolution):
        last_stage = partial(cross_table, game, search, observer)
    writer = RunWriter(folder, game, search, resume) if folder else None
    return _run(game, search, writer, observer, last_stage)


def _run(
    game: Game,
    search: Search,
    writer: RunWriter | None,
    observer: Observer,
    last_stage: LastStage | None,
) -> Asking[Run]:
    with writer.claim() if writer else nullcontext() as checkpoint:
        if checkpoint:
            game.resume(checkpoint.history)
        done = checkpoint.generation.games_played if checkpoint else 0
        observer.stage_began("evolving", done, search.planned_games)
        if not checkpoint or checkpoint.games_at_end is None:
            save = writer.save if writer else lambda _: None
            checkpoint = yield from _search(game, search, checkpoint, save, observer)

        observer.stage_began("evaluating", 0, game.validation_games)
        team, began = for_agents(checkpoint.best, game.scenario.team_size), time.perf_counter()
        batch = yield [Trial(team, range(game.validation_games))]
        run = Run(
            game.scenario,
            team,
            replace(game.evaluation(team, batch), seconds=time.perf_counter() - began),
            checkpoint.games_played,
            tuple(_summary(game, row) for row in checkpoint.history),
            checkpoint.stopped_by or "limit",
        )
        if last_stage:
            conclusion = yield from last_stage(run, checkpoint.final or checkpoint.generation)
            run = replace(run, _conclusion=conclusion)
        if writer:
            writer.save_files(checkpoint, run._conclusion.files)
            writer.folder.save_result(current(game.rules).model_dump() | stored_summary(run))
    return run


def _search(
    game: Game,
    search: Search,
    checkpoint: Checkpoint | None,
    save: Callable[[Checkpoint], None],
    observer: Observer,
) -> Asking[Checkpoint]:
    """Go on until there is a reason to stop, and then choose the final team."""
    stops = Stops(game, search)
    stop = checkpoint and (checkpoint.stopped_by or stops.reason(checkpoint.generation))
    while not (checkpoint and stop):
        step = search.step(checkpoint.generation if checkpoint else None)
        generation, played = yield from relayed(step, game.seeds, game.note)
        row = _row(game, generation, played)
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
            leader = for_agents(checkpoint.best, game.scenario.team_size)
            observer.generation_ended(_summary(game, checkpoint.history[-1], leader))
            stop = checkpoint.stopped_by or stops.reason(generation)
        except StopSearch:
            stop = checkpoint.stopped_by or "callback"
    winner = Winner(checkpoint.best, checkpoint.generation.games_played)
    if stop != "score" or search.always_finishes:
        winner, _ = yield from relayed(search.finish(checkpoint.generation), game.seeds, game.note)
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


def _row(game: Game, generation: Generation, played: Played) -> Row:
    figures = {key: game.figures(team, Results.joined(its)) for key, (team, its) in played.items()}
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
    return row | game.state()


def _summary(game: Game, row: Row, leader: Team | None = None) -> GenerationSummary:
    fields: dict[str, Any] = {"best_measures": {}, "mean_measures": {}, "team": leader}
    for column, value in row.items():
        which, _, name = column.partition("_")
        if which in ("best", "mean") and name not in game.figure_names:
            fields[f"{which}_measures"][name] = value
        else:
            fields[column] = value
    fields |= {f"{which}_score": row[f"{which}_{game.headline}"] for which in ("best", "mean")}
    return GenerationSummary(**fields)
