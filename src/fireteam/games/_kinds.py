"""From a scenario of any kind to its task and its evaluator. Only this module tells them apart."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from fireteam._errors import require_type
from fireteam.arena._language import sets_of
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.battles._evaluator import BattleEvaluator
from fireteam.battles._flag_evaluator import FlagEvaluator
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._flag_task import FlagTask
from fireteam.battles._mix import MixedScenario, environment_names
from fireteam.battles._scenario import Scenario
from fireteam.battles._task import ArenaTask, BattleTask
from fireteam.bridge._play import game_evaluator, game_task
from fireteam.bridge._settings import GameSettings
from fireteam.matches._games import FLAGS
from fireteam.runs._cluster_evaluator import on_cluster
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._progress import Observer
from fireteam.runs._task import RunScenario, Task
from fireteam.trees import Team

ArenaGame = Scenario | FlagScenario


def task_for(scenario: RunScenario) -> Task:
    """Return what the run loop must know of the scenario's game. This plays and starts nothing."""
    return game_task(scenario) if isinstance(scenario, GameSettings) else arena_task(scenario)


def open_evaluator(
    scenario: RunScenario, threads: int | None, observer: Observer, scheduler: str | None = None
) -> AbstractContextManager[Evaluator]:
    """Entering this compiles the engine, starts the game, or connects to the cluster."""
    if isinstance(scenario, GameSettings):
        return game_evaluator(scenario, threads, observer, scheduler)
    evaluator = arena_evaluator(scenario, threads, observer)
    return on_workers(evaluator, scheduler) if scheduler else _compiled(evaluator)


def environments_of(scenario: RunScenario) -> dict[str, RunScenario]:
    """Return a scenario for each combination of the mix, by name. A lone one's name is empty."""
    if not isinstance(scenario, MixedScenario):
        return {"": scenario}
    return dict(zip(environment_names(scenario), scenario.environments(), strict=True))


def arena_task(scenario: RunScenario) -> ArenaTask:
    if isinstance(scenario, FlagScenario):
        return FlagTask(scenario)
    require_type(scenario, Scenario, "Scenario.load")
    assert isinstance(scenario, Scenario)
    return BattleTask(scenario)


def arena_evaluator(
    scenario: RunScenario,
    threads: int | None,
    observer: Observer | None = None,
    *,
    measured: bool = False,
) -> ArenaEvaluator[Any]:
    """Building it checks that the scenario can be played, but compiles nothing.

    If the games are `measured`, each also gives the task's `styles` and `efforts`.
    """
    if isinstance(scenario, FlagScenario):
        return FlagEvaluator(scenario, threads, observer, measured=measured)
    require_type(scenario, Scenario, "Scenario.load")
    assert isinstance(scenario, Scenario)
    return BattleEvaluator(scenario, threads, observer, measured=measured)


def evaluator_for(
    team: Team, scenario: ArenaGame | None, threads: int | None, observer: Observer
) -> ArenaEvaluator[Any]:
    """Return the scenario's evaluator, compiled, once the team is known to fit it."""
    require_type(team, Team, "load_team")
    evaluator = arena_evaluator(scenario or kind_for_team(team)(), threads)
    evaluator.check(team)
    evaluator.compile(observer)
    return evaluator


def kind_for_team(team: Team) -> type[ArenaGame]:
    """Tell from a team's language which game it plays when no scenario is given."""
    return FlagScenario if FLAGS in (sets_of(team.language) or ()) else Scenario


def on_workers(evaluator: ArenaEvaluator[Any], scheduler: str) -> AbstractContextManager[Evaluator]:
    """Have each of a cluster's threads play the evaluator's scenario."""
    scenario, measured = evaluator.scenario, evaluator.measured
    return on_cluster(
        scheduler,
        lambda: nullcontext(arena_evaluator(scenario, 1, measured=measured)),
        evaluator.observer,
    )


@contextmanager
def _compiled(evaluator: ArenaEvaluator[Any]) -> Iterator[Evaluator]:
    evaluator.compile(evaluator.observer)
    yield evaluator
