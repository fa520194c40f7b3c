"""What a race remembers of its games."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from fireteam.search._space import Trees
from fireteam.search._trials import Values
from fireteam.search.race._situations import Readings

# The model's cost grows with the cube of this.
_MOST_ROWS = 280
# A score counts in full until it is this many typical differences under its game's median. That
# distance is a width. A high score counts for this many widths, since it may show a new tactic.
_WIDTH, _UPSIDE = 3.0, 5.0
# A score this many widths under the median is a disaster. It is rare in under this share of games.
_FAR, _RARE = 24, 0.06
_MOST_HAZARDS = 12


class Record(NamedTuple):
    """The scores of some teams in the same games, which are numbered from `first_game` on."""

    first_game: int
    teams: tuple[Trees, ...]
    scores: tuple[tuple[float, ...], ...]


class Hazard(NamedTuple):
    """A game with a rare disaster. A team that scores under `bar` there loses `cost` in all."""

    game: int
    bar: float
    cost: float


@dataclass(frozen=True)
class Archive:
    """Scores, a sample of sensor readings from play, and the model's latest variances."""

    records: tuple[Record, ...] = ()
    readings: Readings = field(default_factory=dict)
    hazards: tuple[Hazard, ...] = ()
    variances: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def teams(self) -> dict[Trees, list[float]]:
        """Each team's scores."""
        teams: dict[Trees, list[float]] = {}
        for record in self.records:
            for trees, scores in zip(record.teams, record.scores, strict=True):
                teams.setdefault(trees, []).extend(scores)
        return teams

    @cached_property
    def is_noisy(self) -> bool:
        """False only if teams have played again, and none has had two different scores."""
        # This mostly settles it, and spares each round the gathering of every team's scores.
        if any(min(scores) != max(scores) for it in self.records for scores in it.scores):
            return True
        repeated = [scores for scores in self.teams.values() if len(scores) > 1]
        return not repeated or any(min(scores) != max(scores) for scores in repeated)

    @property
    def noise(self) -> float:
        """The variance of a team's luck in a game, as a multiple of the variance between teams."""
        known = self.variances
        return (known["noise"] + known["shared luck"]) / known["team"] if known else 0

    @property
    def worst(self) -> Trees:
        """The team with the lowest mean score, which is the likeliest to be struck by a hazard."""
        return min(self.teams, key=lambda trees: fmean(self.teams[trees]))

    def still_holds(self, record: Record, played: int) -> bool:
        """In a game that does not change, every score does."""
        return True

    def trimmed(self, played: int, kept: Collection[Trees]) -> Self:
        """Drop the records that are oldest for their length, but leave one of each `kept` team."""

        def age(record: Record) -> float:
            return (played - record.first_game) / math.sqrt(len(record.scores[0]))

        records, rows, missing = [], 0, set(kept)
        for record in sorted(self.records, key=age):
            rows += len(record.teams)
            is_of_use = rows <= _MOST_ROWS and self.still_holds(record, played)
            if is_of_use or not missing.isdisjoint(record.teams):
                records.append(record)
                missing -= set(record.teams)
        return replace(self, records=tuple(sorted(records, key=lambda record: record.first_game)))

    def with_hazards(self) -> Self:
        """Keep the games with rare disasters, which the model would pass over as outliers.

        An accident strikes a team here and there. A hazard strikes most teams, since they all run
        the same risk. Scores from before the first hazard ignore that risk, so they are dropped.
        """
        tables = [np.array(record.scores) for record in self.records]
        usual = float(np.median(np.concatenate([table.ravel() for table in tables])))
        # Where each seed gives all teams much luck, that luck is no disaster.
        spread = np.median(np.abs(np.concatenate([table[0] for table in tables]) - usual))
        bar = usual - _FAR * max(width_of(*with_medians(tables)), _WIDTH * spread)
        bar = max((hazard.bar for hazard in self.hazards), default=bar)
        games = sum(table.shape[1] for table in tables)
        disasters = {
            record.first_game + column: table[:, column]
            for record, table in zip(self.records, tables, strict=True)
            for column in np.flatnonzero(table.min(axis=0) < bar).tolist()
        }
        if not self.hazards:
            struck = [(scores < bar).mean() for scores in disasters.values()]
            if not (0 < len(struck) < _RARE * games and np.mean(struck) >= 0.5):
                return self
        hazards = {hazard.game: hazard for hazard in self.hazards}
        # In a few games a disaster may seem common, and so high a cost would itself look like one.
        rate = min(len(disasters) / games, _RARE)
        for game, scores in disasters.items():
            loss = usual - float(scores.min())
            hazards.setdefault(game, Hazard(game, usual - loss / 2, loss * rate))
        latest = tuple(sorted(hazards.values())[-_MOST_HAZARDS:])
        return replace(self, hazards=latest, records=self.records if self.hazards else ())


def width_of(scores: Values, medians: Values) -> float:
    """How far from its game's median a score may be, and still count in full."""
    sizes = np.abs(scores - medians).ravel()
    # Smaller differences than this come only from rounding.
    sizes = np.sort(sizes[sizes > 1e-13 * sizes.max()])
    return _WIDTH * float(sizes[(len(sizes) - 1) // 2]) if len(sizes) else 1


def drawn_in(scores: Values, medians: Values) -> Values:
    """The scores, with outliers drawn in so that they cannot drown the others."""
    width, usual = width_of(scores, medians), np.median(medians)
    # To escape a blow that struck the others in its game is no high score.
    high = (scores - np.maximum(medians, usual)).clip(0) / width
    luck, extra = np.tanh((medians - usual) / width), _UPSIDE * np.tanh(high / _UPSIDE)
    return np.asarray(np.tanh((scores - medians) / width) + luck + extra - np.tanh(high))


def with_medians(tables: Iterable[ArrayLike]) -> Values:
    """A row of all the scores, and a row with the median of each one's game."""
    pairs = [(it, 0 * it + np.sort(it, axis=0)[len(it) // 2]) for it in map(np.asarray, tables)]
    return np.hstack([np.reshape(pair, (2, -1)) for pair in pairs])
