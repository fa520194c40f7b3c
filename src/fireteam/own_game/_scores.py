"""How a team did, game by game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean

from fireteam._errors import InputError, count
from fireteam.runs._task import given_measures
from fireteam.search._trials import Results
from fireteam.statistics._estimates import estimate


@dataclass(frozen=True)
class Scores:
    """How a team did on the seeds 0, 1, 2 and so on. `ours - theirs` compares seed by seed.

    Args:
        values: Each game's score.
        measures: The mean of each measure, over the games that gave it.

    Example:
        >>> from fireteam.own_game import Scores
        >>> print(Scores((3, 5, 10)) - Scores((2, 3, 7)))
        2 ± 2.484 in 3 games
    """

    values: tuple[float, ...] = field(repr=False)
    measures: Mapping[str, float] = field(default_factory=dict, hash=False)

    @property
    def mean(self) -> float:
        """The mean score."""
        return fmean(self.values)

    @property
    def margin(self) -> float | None:
        """Half the width of the mean's 95% interval. One game gives none."""
        return estimate(self.values).margin

    def __sub__(self, other: "Scores") -> "Scores":
        if len(self.values) != len(other.values):
            raise InputError("only scores from the same number of games can be compared")
        return Scores(tuple(a - b for a, b in zip(self.values, other.values, strict=True)))

    def __str__(self) -> str:
        return f"{estimate(self.values):.4g} in {count(len(self.values), 'game')}"


def scores_of(results: Results) -> Scores:
    means = {name: fmean(values) for name, values in given_measures(results).items()}
    return Scores(tuple(results.scores.tolist()), means)
