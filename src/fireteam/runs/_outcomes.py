"""Which of a game's results are wins, and what stands in for wins in a game that has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fireteam.search._trials import Results, Values

WIN_MEASURES = ("wins", "win", "won")
HOW_TO_TELL_WINS = (
    "this game does not say which games are won; give a measure 'wins' that is 1 or 0, "
    "or the least winning score as --win-score (win_score in a file or in Python)"
)
# A game whose scores are all among these is taken to give a loss, a draw and a win.
_PLAIN_RESULTS = (-1, 0, 0.5, 1)
# This percentage of the scores lies below a sure loss, and as much above a sure win.
_OUTSIDE_THE_RANGE = 5


@dataclass(frozen=True)
class Outcomes:
    """Just one of the fields is set."""

    win_score: float | None = None
    win_measure: str | None = None
    score_range: tuple[float, float] | None = None

    @classmethod
    def of(cls, results: Results, win_score: float | None) -> Self:
        """Find out from some of its games how a game tells a win."""
        if win_score is not None:
            return cls(win_score=win_score)
        for name, values in results.measures.items():
            if name.lower() in WIN_MEASURES and not np.any(values > 1):
                return cls(win_measure=name)
        if np.isin(results.scores, _PLAIN_RESULTS).all():
            return cls(win_score=1)
        return cls(score_range=_range_of(results.scores))

    @property
    def has_wins(self) -> bool:
        return self.score_range is None

    def figures(self, results: Results) -> Values:
        """Return 1 for each win and else 0 or, without wins, each score."""
        return self.shares(results) if self.has_wins else results.scores

    def shares(self, results: Results) -> Values:
        """Return 1 for each win and else 0 or, without wins, each score's place in the range."""
        if self.score_range:
            low, high = self.score_range
            return np.clip((results.scores - low) / (high - low), 0, 1)
        if self.win_score is not None:
            return (results.scores >= self.win_score).astype(float)
        wins = results.measures.get(str(self.win_measure), np.zeros(len(results)))
        return (wins > 0.5).astype(float)


def _range_of(scores: Values) -> tuple[float, float]:
    usual: Sequence[float] = np.percentile(
        scores, [_OUTSIDE_THE_RANGE, 100 - _OUTSIDE_THE_RANGE]
    ).tolist()
    low, high = usual if usual[0] < usual[1] else (float(scores.min()), float(scores.max()))
    if low == high:
        return low - max(abs(low), 1), high
    digits = 2 - int(np.floor(np.log10(high - low)))
    return round(low, digits), round(high, digits)
