"""How long work reports on itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fireteam.trees import Team

Stage = Literal[
    "compiling",
    "starting",
    "checking",
    "evolving",
    "evaluating",
    "pruning",
    "tiering",
    "covering",
    "adapting",
    "waiting",
    "studying",
    "touring",
    "sampling",
    "reporting",
]


# One generation of a run's history, by the names of the columns of `history.csv`.
Row = Mapping[str, float]


@dataclass(frozen=True)
class GenerationSummary:
    """One generation of a run in any game: a row of its `history.csv`.

    Each `best_` figure is from the leading team's own few games, so it flatters that team. The
    twins `mean_score`, `mean_nodes`, `mean_measures`, `mean_fitness` and `mean_win_rate` are over
    all the teams that played.

    Attributes:
        generation: Its number, from 1.
        games_played: The games of the search so far.
        best_score: The leader's mean score or, in the arena, its win rate.
        best_nodes: The leader's size.
        best_measures: The leader's mean for each of the game's own measures.
        best_fitness: In the arena, the leader's fitness, where 0 is the best.
        best_win_rate: In the arena, the share of its games that the leader won.
        scale: Outside the arena, the standard deviation of the run's first scores that differed.
        team: The leading team. An `Observer` is given it, and a run's history does not keep it.

    Example:
        >>> from fireteam import Scenario, evolve
        >>> run = evolve(Scenario(max_updates=10, search={"generations": 2}))
        >>> [(row.generation, row.best_win_rate) for row in run.history]
        [(1, 0.0), (2, 0.0)]
    """

    generation: int
    games_played: int
    best_score: float
    mean_score: float
    best_nodes: int
    mean_nodes: float
    best_measures: Mapping[str, float] = field(default_factory=dict, hash=False)
    mean_measures: Mapping[str, float] = field(default_factory=dict, hash=False)
    best_fitness: float | None = None
    mean_fitness: float | None = None
    best_win_rate: float | None = None
    mean_win_rate: float | None = None
    scale: float | None = None
    team: Team | None = field(default=None, repr=False, compare=False)


class Observer:
    """Is told of progress, and ignores it. Override the methods that you want to hear from.

    Example:
        >>> from fireteam import Observer, Scenario, evolve
        >>> class Printer(Observer):
        ...     def generation_ended(self, summary):
        ...         print(summary.generation, summary.team.language.name)
        >>> run = evolve(Scenario(max_updates=10, search={"generations": 2}), observer=Printer())
        1 arena
        2 arena
    """

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        """Hear that a stage of the work has begun.

        Args:
            stage: Its name, such as "evolving".
            done: The steps that a resumed stage has done already.
            total: All of its steps, if that is known.
        """

    def steps_ended(self, steps: int) -> None:
        """Hear that more of the stage is done.

        Args:
            steps: How many more games, captures, runs or samples have ended.
        """

    def generation_ended(self, summary: GenerationSummary) -> None:
        """Hear that a generation has been judged and, if the run has a folder, saved.

        Args:
            summary: Its figures, and its leading team.
        """


class StagesOnly(Observer):
    """Passes on that a game is starting, but not its games, for work that counts other steps."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        self._observer.stage_began(stage, done, total)


OnGeneration = Callable[[GenerationSummary], object]


class _Caller(Observer):
    def __init__(self, function: OnGeneration) -> None:
        self._function = function

    def generation_ended(self, summary: GenerationSummary) -> None:
        self._function(summary)


def told(function: OnGeneration | None) -> dict[str, Any]:
    """Return the option by which a verb calls a function after each generation, if there is one."""
    return {"observer": _Caller(function)} if function else {}
