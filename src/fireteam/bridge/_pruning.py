"""Pruning a team in a game file's game, and finding out what that cost."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from fireteam._errors import InputError, count
from fireteam.bridge._game import ExternalGame, evaluation
from fireteam.bridge._play import game_evaluator
from fireteam.runs._progress import Observer
from fireteam.runs._task import results_summary, unseen_seeds
from fireteam.search._pruning import pruned
from fireteam.search._trials import Results, Trial
from fireteam.statistics._estimates import estimate
from fireteam.trees import Team


@dataclass(frozen=True)
class GamePruning:
    """The pruned team, and how it and the first team did on games that the pruning never saw."""

    team: Team
    before: Results
    after: Results

    def summary(self) -> dict[str, Any]:
        return {"before": results_summary(self.before), "after": results_summary(self.after)}

    def __str__(self) -> str:
        before, after = self.before.scores, self.after.scores
        played = f"On {count(len(before), 'fresh game')}"
        if (before == after).all():
            return f"{played}, it scored just as before, with a mean of {after.mean():.4g}."
        return (
            f"{played}, the mean score went from {before.mean():.4g} to {after.mean():.4g}: "
            f"a change of {estimate((after - before).tolist()):.3g}."
        )


def prune_in_game(
    game: ExternalGame, team: Team, tolerance: float, threads: int | None, observer: Observer
) -> GamePruning:
    if not tolerance >= 0:
        raise InputError(f"tolerance: should be at least 0, not {tolerance}")
    fresh = evaluation(game, team, None).seeds
    with game_evaluator(game, threads, observer) as evaluator:
        observer.stage_began("pruning", 0, None)
        seeds = partial(unseen_seeds, f"pruning {game.seed}")
        short = pruned(team, evaluator.play, seeds, tolerance, game.validation_games)
        observer.stage_began("evaluating", 0, 2 * len(fresh))
        return GamePruning(short, *evaluator.play([Trial(team, fresh), Trial(short, fresh)]))
