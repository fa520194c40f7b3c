"""What a race remembers of its games, and what it concludes from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from fireteam.search._space import Trees
from fireteam.search._trials import Values
from fireteam.search.race._outliers import Hazard, centred, comparable, width_of
from fireteam.search.race._situations import Phenotype, Readings, Situations, differences
from fireteam.search.race._surrogate import Forecast, Observation, Surrogate, similarity_of

# The surrogate's cost grows with the cube of this.
_MOST_ROWS = 500
# The noise is estimated afresh once the rows, or the width of the scores, have changed so much.
_STALE = 1.4


class Record(NamedTuple):
    """The scores of some teams in the same games, which are numbered from `first_game` on."""

    first_game: int
    teams: tuple[Trees, ...]
    scores: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Archive:
    """Recent scores, a sample of sensor readings from play, and the games with rare outliers."""

    records: tuple[Record, ...] = ()
    readings: Readings = field(default_factory=dict)
    hazards: tuple[Hazard, ...] = ()
    # The variance of a game's score, as a multiple of the variance between teams.
    noise: float = 0

    @cached_property
    def is_noisy(self) -> bool:
        """False only if there are records, and no team in them has had two different scores."""
        first: dict[Trees, float] = {}
        return not self.records or any(
            not first.setdefault(trees, row[0]) == min(row) == max(row)
            for record in self.records
            for trees, row in zip(record.teams, record.scores, strict=True)
        )

    @property
    def has_dangers(self) -> bool:
        """Whether any hazard has been confirmed."""
        return any(each.is_confirmed for each in self.hazards)

    def scores_of(self, trees: Trees) -> dict[int, float]:
        """A team's scores, by the numbers of its games."""
        return {
            game: score
            for record in self.records
            if trees in record.teams
            for game, score in enumerate(
                record.scores[record.teams.index(trees)], record.first_game
            )
        }

    def trimmed(self, played: int) -> Self:
        """Without the records that say least, which are old and of few games for each team."""

        def age(record: Record) -> float:
            return (played - record.first_game) / math.sqrt(len(record.scores[0]))

        kept: list[Record] = []
        rows = 0
        for record in sorted(self.records, key=age):
            if not kept or rows + len(record.teams) <= _MOST_ROWS:
                kept.append(record)
                rows += len(record.teams)
        return replace(self, records=tuple(sorted(kept, key=lambda record: record.first_game)))


class Model:
    """A surrogate for an archive's teams and some `others`. `fit` it after each new record."""

    _surrogate: Surrogate

    def __init__(self, situations: Situations, archive: Archive, others: Sequence[Trees]) -> None:
        self._situations = situations
        self._index: dict[Trees, int] = {}
        self._phenotypes: list[Phenotype] = []
        self._similarity: Values = np.empty((0, 0))
        self._tables: dict[int, Observation] = {}
        self._rows_at_estimate, self._is_noisy, self.width = 0, True, 1.0
        self.add([*(each for record in archive.records for each in record.teams), *others])

    def __contains__(self, trees: Trees) -> bool:
        return trees in self._index

    def add(self, teams: Sequence[Trees]) -> None:
        """Make room for teams that are about to play."""
        known = len(self._index)
        for trees in teams:
            if trees not in self._index:
                self._index[trees] = len(self._index)
                self._phenotypes.append(self._situations.phenotype(trees))
        rows = similarity_of(differences(self._phenotypes[known:], self._phenotypes))
        self._similarity = np.block([[self._similarity, rows[:, :known].T], [rows]])

    def fit(self, archive: Archive) -> None:
        records = [each for each in archive.records if each.first_game not in self._tables]
        if not records:
            return
        for first_game, teams, scores in records:
            rows = np.array([self._index[trees] for trees in teams])
            self._tables[first_game] = Observation(rows, centred(np.array(scores)))
        tables = [*self._tables.values()]
        count = sum(len(each.teams) for each in tables)
        width = width_of([each.scores for each in tables])
        change = max(
            count / (self._rows_at_estimate or 0.5), width / self.width, self.width / width
        )
        if change < _STALE and archive.is_noisy == self._is_noisy:
            self._surrogate.observe(self._similarity, self._comparable(tables[-len(records) :]))
            return
        self._rows_at_estimate, self._is_noisy, self.width = count, archive.is_noisy, width
        observations = self._comparable(tables)
        self._surrogate = Surrogate(self._similarity, observations, is_noisy=archive.is_noisy)

    def _comparable(self, tables: Sequence[Observation]) -> list[Observation]:
        return [Observation(rows, comparable(scores, self.width)) for rows, scores in tables]

    @property
    def unit(self) -> float:
        """The unit of forecasts, as a share of `width`."""
        return self._surrogate.unit

    @property
    def noise(self) -> float:
        return round(float(self._surrogate.noise), 3)

    def similarity(self, teams: Sequence[Trees]) -> Values:
        rows = [self._index[trees] for trees in teams]
        return self._similarity[np.ix_(rows, rows)]

    def compare(self, teams: Sequence[Trees]) -> Forecast:
        """Forecast each of the model's own teams against the first of them."""
        rows = np.array([self._index[trees] for trees in teams])
        similarity = self._similarity[rows]
        return self._surrogate.forecast(
            similarity, rows, np.zeros_like(rows), similarity[:, rows[0]]
        )

    def screen(self, teams: Sequence[Trees], parents: Sequence[Trees]) -> Forecast:
        """Forecast teams that have not played, each against its parent. With no scores, all tie."""
        if not self._tables:
            return Forecast(np.zeros(len(teams)), np.zeros(len(teams)))
        distinct = [*dict.fromkeys(parents)]
        known = np.array([self._index[trees] for trees in distinct])
        others = np.array([*range(len(distinct)), *map(distinct.index, parents)])
        phenotypes = [*map(self._situations.phenotype, [*distinct, *teams])]
        similarity = similarity_of(differences(phenotypes, self._phenotypes))
        between = similarity[np.arange(len(others)), known[others]]
        rows = np.concatenate([known, np.full(len(teams), -1)])
        gains, deviations = self._surrogate.forecast(similarity, rows, others, between)
        return Forecast(gains[len(distinct) :], deviations[len(distinct) :])
