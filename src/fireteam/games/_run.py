"""Evolving a team in the arena."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.battles._scenario import Scenario
from fireteam.games._kinds import ArenaGame, arena_evaluator, arena_task, on_workers
from fireteam.games._loading import load_arena_scenario
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._folder import RunFolder
from fireteam.runs._loop import run
from fireteam.runs._progress import GenerationSummary, Observer
from fireteam.runs._task import Row
from fireteam.search._trials import Answer, Asking, answered
from fireteam.storage._files import PathLike
from fireteam.trees import Team


@dataclass(frozen=True)
class Run:
    """A finished run of `evolve`.

    Attributes:
        scenario: The settings of the run.
        team: The search's final choice, simplified.
        validation: How that team did in 1,000 games that the search never saw.
        games_played: How many games the search played.
        history: A summary of each generation.
        stopped_by: Why the search ended: "limit" (its budget or generations), "score",
            "patience", "time" or "callback".

    Example:
        >>> from fireteam import Scenario, evolve
        >>> run = evolve(Scenario(max_updates=10, search={"generations": 2}))
        >>> len(run.history), run.summary()["validation"]["games"]
        (2, 1000)
    """

    scenario: ArenaGame = field(repr=False)
    team: Team
    validation: Evaluation
    games_played: int
    history: tuple[GenerationSummary, ...] = field(repr=False)
    stopped_by: str = "limit"

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam evolve --json` prints it."""
        return {
            "seed": self.scenario.seed,
            "objective": arena_task(self.scenario).objective,
            "generations": len(self.history),
            "games_played": self.games_played,
            "stopped_by": self.stopped_by,
            "nodes": self.team.nodes,
            "validation": self.validation.summary(),
        }


def evolve(
    scenario: ArenaGame | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    observer: Observer | None = None,
    scheduler: str | None = None,
) -> Run:
    """Evolve a team in the arena, and judge it on games that the search never saw.

    Args:
        scenario: A `Scenario` or a `FlagScenario`, with its search. By default it is the paper's
            game or, on resuming, the run's own scenario.
        out: A new folder, in which the run is saved after each generation and gets a report.
        resume: Go on with the run in `out`, to the very result of an unbroken one. Only the
            search's limits, such as its budget, may differ from the run's own.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.
        scheduler: The address of a Dask scheduler, whose workers then play, to the same result.

    Returns:
        The finished run, with its team.

    Raises:
        InputError: The scenario cannot be played, or the folder cannot be used.

    Example:
        >>> from fireteam import Scenario, evolve
        >>> scenario = Scenario(max_updates=10, search={"generations": 1})
        >>> run = evolve(scenario, out="first")
        >>> longer = evolve(scenario.replace(search={"generations": 2}), out="first", resume=True)
        >>> longer.history[0] == run.history[0]
        True
    """
    if resume and out is not None and scenario is None:
        scenario = load_arena_scenario(RunFolder(Path(out)).begun_scenario_path())
    scenario = scenario or Scenario()
    task, evaluator = arena_task(scenario), arena_evaluator(scenario, threads, observer)
    end = played_in_arena(partial(run, task, out=out, resume=resume), evaluator, scheduler)
    validation = replace(task.evaluation(end.team, [end.validation]), seconds=end.seconds)
    history = tuple(map(_summary, end.history))
    return Run(scenario, end.team, validation, end.games_played, history, end.stopped_by)


def played_in_arena(
    begin: Callable[..., Asking[Answer]], evaluator: ArenaEvaluator[Any], scheduler: str | None
) -> Answer:
    """Play a run to its end. `begin` takes the keywords by which the loop tells of progress."""
    observer = evaluator.observer
    work = begin(
        observer=observer,
        prepare=lambda: None if scheduler else evaluator.compile(observer),
        on_generation=lambda row, leader: observer.generation_ended(_summary(row, leader)),
    )
    with (
        nullcontext(evaluator) if scheduler is None else on_workers(evaluator, scheduler) as player
    ):
        return answered(work, player.play)


def _summary(row: Row, leader: Team | None = None) -> GenerationSummary:
    columns: dict[str, Any] = dict(row)
    return GenerationSummary(**columns, team=leader)
