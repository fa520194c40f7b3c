"""Judging one team in the arena, on games that no search has seen."""

import time
from dataclasses import replace
from typing import Any

from fireteam._errors import InputError
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.games._kinds import ArenaGame, arena_task, evaluator_for
from fireteam.runs._evaluation import MAX_GAMES, Evaluation
from fireteam.runs._progress import Observer
from fireteam.search._trials import Trial
from fireteam.trees import Team

# Games are summed after so many in each environment, so memory does not grow with their number.
_ROUNDS_AT_ONCE = 5000


def evaluate(
    team: Team,
    scenario: ArenaGame | None = None,
    *,
    games: int = 1000,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Evaluation:
    """Play a team in the games 0, 1, 2 and so on of the scenario's seed, which no search sees.

    Args:
        team: A team in the arena's language.
        scenario: A `Scenario` or a `FlagScenario`. By default it is the paper's game or, for a
            team in the language of the flags, `FlagScenario()`.
        games: How many to play.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        The wins, losses and draws, with the game's fitness.

    Raises:
        InputError: The team does not fit the scenario, or the scenario cannot be played.

    Example:
        >>> from fireteam import Scenario, evaluate
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return get_rockets", LANGUAGE)
        >>> evaluate(team, Scenario(view=500), games=100).win_rate > 0.5
        True
    """
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"games: should be from 1 to {MAX_GAMES:,}, not {games}")
    observer = observer or Observer()
    evaluator = evaluator_for(team, scenario, threads, observer)
    evaluator.observer = observer
    return evaluate_with(evaluator, team, games)


def evaluate_with(evaluator: ArenaEvaluator[Any], team: Team, games: int) -> Evaluation:
    evaluator.observer.stage_began("evaluating", 0, games)
    task, step = arena_task(evaluator.scenario), _ROUNDS_AT_ONCE * len(evaluator.environments)
    trials = (Trial(team, range(games)[first : first + step]) for first in range(0, games, step))
    start = time.perf_counter()
    evaluation = task.evaluation(team, (evaluator.play([trial])[0] for trial in trials))
    return replace(evaluation, seconds=time.perf_counter() - start)
