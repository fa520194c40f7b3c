"""How long work reports on itself."""

from dataclasses import dataclass
from typing import Literal

import pydantic

Stage = Literal[
    "compiling",
    "evolving",
    "evaluating",
    "pruning",
    "adapting",
    "waiting",
    "studying",
    "touring",
    "sampling",
    "reporting",
]


@dataclass(frozen=True)
class HistoryRow:
    __pydantic_config__ = pydantic.ConfigDict(allow_inf_nan=False)

    generation: int
    games_played: int


@dataclass(frozen=True)
class GenerationSummary(HistoryRow):
    """One row of a run's history. The `best_` figures are of the leading team's own few games."""

    best_fitness: float
    mean_fitness: float
    best_win_rate: float
    mean_win_rate: float
    best_nodes: int
    mean_nodes: float


class Observer:
    """Is told of progress, and ignores it. Override what you want to hear."""

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        """`total` counts the stage's steps, if that is known. A resumed stage has `done` some."""

    def steps_ended(self, steps: int) -> None:
        """So many more steps are done: games, captures, runs or samples, as the stage has it."""

    def generation_ended(self, summary: GenerationSummary) -> None:
        """A generation has been judged and, if the run has a folder, saved."""
