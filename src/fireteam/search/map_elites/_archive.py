"""The archive of MAP-Elites (Mouret and Clune, 2015), for scores and measures that are noisy.

Nobody knows beforehand how far strong teams can differ, so the grid is fitted to those found so
far. Each team's cell and rank are worked out afresh from all its games, and so can change.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fireteam.search._space import Trees, size_of
from fireteam.search._trials import Values

Cell = tuple[int, ...]

# A team is ranked by its mean score less so many standard errors, so luck needs many games.
_CAUTION = 1.5
# A node costs this share of the distance from random teams to the best.
_NODE_COST = 0.0005
# A strong team has come this far along that distance.
_STRONG = 0.55
# A cell is at least so many standard errors wide, or its neighbours would differ only by chance.
_RESOLUTION = 2
# A cell keeps so many teams, in case its elite was lucky, or the grid moves and divides them.
_DEPTH = 4


class Entry(NamedTuple):
    """A team, and what its games say of its score and then of each of the map's measures.

    `squares` has the sums of squared deviations. A measure that no game gave has a count of 0.
    """

    trees: Trees
    counts: Values
    means: Values
    squares: Values

    @classmethod
    def unplayed(cls, trees: Trees, measures: int) -> Self:
        return cls(trees, *np.zeros((3, 1 + measures)))

    @property
    def games(self) -> int:
        return int(self.counts[0])

    @property
    def score(self) -> float:
        return float(self.means[0])

    def after(self, table: Values) -> Self:
        """Add games, which are the table's columns, by the update of Chan, Golub and LeVeque."""
        counts = np.sum(~np.isnan(table), axis=1)
        means = np.nansum(table, axis=1) / np.maximum(counts, 1)
        squares = np.nansum((table - means[:, None]) ** 2, axis=1)
        share, shift = counts / np.maximum(self.counts + counts, 1), means - self.means
        return self._replace(
            counts=self.counts + counts,
            means=self.means + share * shift,
            squares=self.squares + squares + self.counts * share * shift**2,
        )


class Axis(NamedTuple):
    """Equal cells along one measure. The first and the last also take all that lies beyond."""

    low: float
    step: float
    cells: int

    @classmethod
    def spanning(cls, values: Sequence[float], most_cells: int, least_step: float) -> Self:
        """Fit an axis to the values, with edges that are short to write."""
        low, high = min(values, default=0), max(values, default=0)
        # Means of equal values may differ in their last bits.
        step = max((high - low) / most_cells, least_step, abs(high) * 1e-9, 1e-100)
        if high - low < step:
            step = max(step, abs(high) / 10) if high or least_step else 1
        digits = 1 - math.floor(math.log10(step))
        step = math.ceil(step * 10.0**digits) / 10.0**digits
        cells = min(max(math.ceil((high - low) / step), 1), most_cells)
        return cls(round((low + high - cells * step) / 2, digits), step, cells)

    @property
    def edges(self) -> list[float]:
        digits = 2 - math.floor(math.log10(self.step))
        return [round(self.low + n * self.step, digits) for n in range(self.cells + 1)]

    def places(self, values: Values) -> NDArray[np.intp]:
        return np.clip((values - self.low) / self.step, 0, self.cells - 1).astype(np.intp)

    def is_beyond(self, values: Values) -> NDArray[np.bool_]:
        return (values < self.low) | (values > self.low + self.cells * self.step)


class EliteArchive:
    """Teams that have played, sorted into cells. `baseline` is the score of a poor random team."""

    def __init__(self, entries: Iterable[Entry], baseline: float, most_cells: int) -> None:
        entries = [*entries]
        self._baseline, self._most_cells = baseline, most_cells
        freedom = sum(np.maximum(entry.counts - 1, 0) for entry in entries)
        # One team's few games say little of its noise, so all share one estimate.
        self.deviations: Values = np.sqrt(sum(e.squares for e in entries) / np.maximum(freedom, 1))
        top = max(map(self._lower_bound, entries))
        self.span = float(max(top - baseline, self.deviations[0] / 2)) or 1.0
        self.floor = top - self.span
        self.strong = self.floor + _STRONG * self.span
        self.entries = sorted(entries, key=self.merit, reverse=True)

        placed = [entry for entry in self.entries if entry.counts.all()]
        strong = placed[: max(sum(e.score >= self.strong for e in placed), most_cells)]
        columns = range(1, len(self.deviations))
        self.axes = [self._axis(strong, column) for column in columns]
        # These hold the grid open. The elite of an outer cell may lie anywhere in it.
        self.outposts = [
            strong[pick([entry.means[column] for entry in strong])]
            for column in columns
            for pick in (np.argmin, np.argmax)
            if strong
        ]
        self.cells: dict[Cell, list[Entry]] = {}
        for entry in placed:
            cell = (int(axis.places(entry.means[n])) for n, axis in enumerate(self.axes, 1))
            self.cells.setdefault(tuple(cell), []).append(entry)

    @property
    def best(self) -> Entry:
        return self.entries[0]

    @property
    def elites(self) -> dict[Cell, Entry]:
        """Each cell's best team, with the best of all first."""
        return {cell: entries[0] for cell, entries in self.cells.items()}

    @property
    def is_noisy(self) -> bool:
        return bool(np.any(self.deviations > 1e-9 * np.abs(self.best.means)))

    def merit(self, entry: Entry) -> float:
        return self._lower_bound(entry) - _NODE_COST * self.span * size_of(entry.trees)

    def quality(self, entry: Entry) -> float:
        """How far a team has come, from 0 for a random team to about 1 for the best."""
        return max((self.merit(entry) - self.floor) / self.span, 0)

    def could_beat(self, entry: Entry, rival: Entry) -> bool:
        return entry.score + self._error(entry) > rival.score

    def updated(self, entries: Iterable[Entry]) -> Self:
        """Add teams, or put them in the place of their own earlier entries."""
        every = {entry.trees: entry for entry in (*self.entries, *entries)}
        return type(self)(every.values(), self._baseline, self._most_cells)

    def worth_keeping(self, leader: Trees) -> list[Entry]:
        contenders = (entry for entries in self.cells.values() for entry in entries[:_DEPTH])
        kept = {leader, *(entry.trees for entry in (self.best, *self.outposts, *contenders))}
        return [entry for entry in self.entries if entry.trees in kept]

    def _error(self, entry: Entry) -> float:
        return float(self.deviations[0]) / math.sqrt(entry.games)

    def _lower_bound(self, entry: Entry) -> float:
        return entry.score - _CAUTION * self._error(entry)

    def _axis(self, entries: Sequence[Entry], column: int) -> Axis:
        games = median([entry.counts[column] for entry in entries] or [1])
        least_step = _RESOLUTION * float(self.deviations[column]) / math.sqrt(games)
        values = [float(entry.means[column]) for entry in entries]
        return Axis.spanning(values, self._most_cells, least_step)
