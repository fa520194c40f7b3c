"""How a team did in games that no search has seen."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

from pydantic import NonNegativeInt, PositiveInt

from fireteam._errors import InputError, count
from fireteam._tables import table_text
from fireteam.search._trials import Results
from fireteam.statistics._intervals import (
    Interval,
    difference_of_games,
    mean_of_games,
    rate_interval,
)

_COUNTED = ("games", "wins", "losses", "draws", "fitness", "updates", "seconds")


@dataclass(frozen=True)
class Tally:
    name: str
    games: int
    wins: int


@dataclass(frozen=True)
class Counts:
    """What the `summary` of an evaluation in the arena holds, as far as a report shows it."""

    games: PositiveInt
    wins: NonNegativeInt
    losses: NonNegativeInt
    draws: NonNegativeInt
    fitness: float
    environments: tuple[Tally, ...]

    def __post_init__(self) -> None:
        parts_fit = all(0 <= it.wins <= it.games > 0 for it in self.environments)
        if self.wins + self.losses + self.draws != self.games or not parts_fit:
            raise ValueError("the counts do not add up")


@dataclass(frozen=True)
class Evaluation:
    """How a team did in any game. `print` says it, and `ours - theirs` compares game by game.

    Attributes:
        values: Each game's score or, in the arena, 1 for a win and else 0.
        measures: The mean of each of the game's own measures, over the games that gave it.
        wins: How many games were won. Only the arena counts this and the attributes below.
        losses: How many were lost.
        draws: How many were drawn.
        fitness: Where 0 is the best. In a battle, it is the paper's standardised fitness.
        updates: The length of all the games together.
        environments: The `name`, `games` and `wins` of each environment, if there is a mix.
        seconds: The time spent playing. It alone differs between two runs of one seed.

    Example:
        >>> from fireteam import Evaluation
        >>> print(Evaluation((3, 5, 10)) - Evaluation((2, 3, 7)))
        2 ± 2.484 in 3 games
        >>> print(Evaluation((1, 1, 1, 0) * 5))
        0.75 (95% interval 0.53 to 0.89) in 20 games
    """

    values: tuple[float, ...] = field(repr=False)
    measures: Mapping[str, float] = field(default_factory=dict, hash=False)
    wins: int | None = None
    losses: int | None = None
    draws: int | None = None
    fitness: float | None = None
    updates: int | None = None
    environments: tuple[Tally, ...] = ()
    seconds: float = field(default=0, compare=False)
    # The games themselves, for the intervals of the measures and the counts of the branches.
    _results: Results | None = field(default=None, repr=False, compare=False)
    # A difference has its own interval, which rests on both teams' games.
    _difference: Interval | None = field(default=None, repr=False, compare=False)

    @property
    def games(self) -> int:
        """How many were played."""
        return len(self.values)

    @property
    def mean(self) -> float:
        """The mean score or, in the arena, the win rate."""
        return fmean(self.values)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The ends of the mean's 95% interval. One score gives none."""
        return self._interval.ends

    @property
    def margin(self) -> float | None:
        """How far the further end of that interval is from the mean."""
        return self._interval.margin

    @property
    def win_rate(self) -> float | None:
        """The share of the games that were won, in a game that counts its wins."""
        return None if self.wins is None else self.wins / self.games

    @property
    def _interval(self) -> Interval:
        if self.wins is not None:
            return rate_interval(self.wins, self.games)
        return self._difference or mean_of_games(self.values)

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam evaluate --json` prints it."""
        if self.wins is not None:
            counts = {name: getattr(self, name) for name in _COUNTED}
            places = [*map(asdict, self.environments)]
            ends = [*(self.interval or ())]
            return counts | {"environments": places, "win_rate": self.win_rate, "interval": ends}
        measures = {name: mean_of_games(its).summary() for name, its in _measures_of(self).items()}
        summary = {"games": self.games, **self._interval.summary(), "measures": measures}
        if self._results and self._results.branches is not None:
            summary["branches"] = [int(total) for total in self._results.branches.sum(axis=0)]
        return summary

    def __sub__(self, other: "Evaluation") -> "Evaluation":
        if self.games != other.games:
            raise InputError("only scores from the same number of games can be compared")
        changes = tuple(a - b for a, b in zip(self.values, other.values, strict=True))
        return Evaluation(changes, _difference=difference_of_games(other.values, self.values))

    def __str__(self) -> str:
        if self.wins is None:
            games = count(self.games, "game")
            if _are_alike(self.values):
                return f"{self.mean:.4g}, the same in all {games}"
            return f"{self._interval.describe()} in {games}"
        return (
            f"Won {self.win_rate:.1%} ({self._interval.describe_ends('.1%')}): "
            f"{self.wins:,} won, {self.losses:,} lost, {self.draws:,} drawn. "
            f"Fitness {self.fitness:.3f} (0 is best)."
        ) + "".join(
            f"\n  {each.name}: {each.wins:,} of {each.games:,}" for each in self.environments
        )


def scored(results: Results) -> Evaluation:
    """Sum up games that gave only scores and measures."""
    return Evaluation(tuple(results.scores.tolist()), means_of(results), _results=results)


def in_full(evaluation: Evaluation) -> str:
    """Word an evaluation for the terminal, with a row for each of its measures."""
    if evaluation.wins is not None:
        return str(evaluation)

    def cell(values: Any, interval: Interval) -> str:
        return f"{values[0]:.4g}, the same in all" if _are_alike(values) else interval.describe()

    rows = [["Score", cell(evaluation.values, evaluation._interval)]]
    measures = _measures_of(evaluation).items()
    rows += [[f"  {name}", cell(values, mean_of_games(values))] for name, values in measures]
    heading = [["", "Mean, with its 95% interval"]] if evaluation.games > 1 else []
    return table_text([*heading, *rows])


def given_measures(results: Results) -> dict[str, list[float]]:
    """Return each measure's values, in the games that gave one."""
    given = {
        name: [value for value in values.tolist() if not math.isnan(value)]
        for name, values in results.measures.items()
    }
    return {name: values for name, values in given.items() if values}


def means_of(results: Results) -> dict[str, float]:
    return {name: fmean(values) for name, values in given_measures(results).items()}


def _measures_of(evaluation: Evaluation) -> dict[str, list[float]]:
    return given_measures(evaluation._results) if evaluation._results else {}


def _are_alike(values: Any) -> bool:
    return len(values) > 1 and min(values) == max(values)
