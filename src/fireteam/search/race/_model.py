"""A Gaussian process that predicts a team's mean score from its phenotype.

Teams that decide alike score alike, so a game also tells of teams that did not play it. The
method is that of Rasmussen and Williams, *Gaussian Processes for Machine Learning* (2006).
SciPy is slow to load, so it is imported where it is used.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from fireteam.search._space import Trees
from fireteam.search._trials import Values
from fireteam.search.race._archive import Record, drawn_in, with_medians
from fireteam.search.race._phenotypes import Phenotypes
from fireteam.search.race._situations import Candidate, Situations

# A score is the team's worth plus three kinds of luck in that game: luck for all teams, luck that
# is shared by teams that decide alike, and noise. Part of the worth is the team's own, since the
# sample of situations lacks the rare ones. Their variances start here, and are then fitted.
_FIRST_VARIANCES = {"team": 0.4, "own": 0.03, "luck": 0.2, "shared luck": 0.15, "noise": 0.2}
# The first variances count as this many observations.
_TRUST, _LEAST_VARIANCE = 2.0, 1e-5
# The rest of a team's worth is partly linear in its features, and partly shared with teams within
# about this distance.
_LINEAR, _LENGTH = 0.3, 0.6
# The variance of the mean of all scores.
_LEVEL = 4.0
# The limit on threads is the whole process's, so two searches must not restore each other's.
_LIMITING = threading.RLock()


class Forecast(NamedTuple):
    """How much better than a rival each of some teams is, whether or not it has played."""

    gains: Values
    deviations: Values


@contextmanager
def on_one_thread() -> Iterator[None]:
    """BLAS's other threads would gain nothing, and then spin on the cores that games need."""
    with _LIMITING, _libraries().limit(limits=1, user_api="blas"):
        yield


class Model:
    """Its unit is the standard deviation of the mean scores in the records.

    `known` has the teams that have played, with their places in `means`, `words` and `likeness`.
    """

    @on_one_thread()
    def __init__(self, situations: Situations, variances: Mapping[str, float]) -> None:
        self._situations, self._phenotypes = situations, Phenotypes(situations)
        self.variances = {name: variances.get(name, it) for name, it in _FIRST_VARIANCES.items()}
        self.known: dict[Trees, int] = {}
        self._features: Values = np.empty((0, self._phenotypes.length))
        self.likeness, self._kernel, self._whitener = np.empty((3, 0, 0))
        # A row is one team's mean score in one record. These have its team's place, and its games.
        self._rows, self._games, self.words = np.empty((3, 0), int)
        self._scores: Values = np.empty((2, 0))

    @on_one_thread()
    def add(self, records: Sequence[Record], steps: int = 0) -> None:
        """Take in more scores. With the first, take some steps toward the likeliest variances."""
        played = [trees for record in records for trees in record.teams]
        if new := [trees for trees in dict.fromkeys(played) if trees not in self.known]:
            self._meet([*map(self._situations.candidate, new)])
        fresh, old = np.array([self.known[trees] for trees in played]), self._whitener
        self._rows = rows = np.append(self._rows, fresh)
        teams, games = np.array([(len(each.teams), len(each.scores[0])) for each in records]).T
        batches, games = np.arange(len(teams)).repeat(teams), games.repeat(teams)
        self._games = np.append(self._games, games)
        self._scores = np.hstack([self._scores, with_medians(each.scores for each in records)])
        totals = np.add.reduceat(drawn_in(*self._scores), self._games.cumsum() - self._games)
        scores = totals / self._games
        scores = (scores - scores.mean()) / (scores.std() or 1)

        # Luck links only the rows of one record.
        luck = np.equal.outer(batches, np.append(np.full(len(old), -1), batches)) / games[:, None]
        parts = {
            "team": self._kernel.take(fresh, 0).take(rows, 1),
            "own": np.equal.outer(fresh, rows).astype(float),
            "luck": luck,
            "shared luck": luck * self.likeness.take(fresh, 0).take(rows, 1) ** 2,
            "noise": luck * np.eye(len(fresh), len(rows), len(old)),
        }
        for step in range(steps + 1):
            covariance = sum((self.variances[it] * parts[it] for it in parts), np.array(_LEVEL))
            self._whitener = _extended(old, covariance)
            self._weights = weights = self._whitener.T @ (self._whitener @ scores)
            if step < steps:
                inverse = self._whitener.T @ self._whitener
                for name, part in parts.items():
                    self._refit(name, weights @ part @ weights, float(np.vdot(inverse, part)))
        pulls = np.bincount(rows, weights)
        means = self.variances["team"] * (self._kernel @ pulls) + self.variances["own"] * pulls
        # Rounding keeps the last bits of the linear algebra from changing a ranking.
        self.means: Values = means.round(6)

    @on_one_thread()
    def forecast(self, rival: Trees, teams: Sequence[Candidate]) -> Forecast:
        size, own = self.variances["team"], self.variances["own"]
        features = self._phenotypes.features([self._situations.candidate(rival), *teams])
        places = [self.known.get(rival, -2), *(self.known.get(it.trees, -1) for it in teams)]
        cross = size * _kernel(features, self._features)[0].take(self._rows, 1)
        cross += own * np.equal.outer(places, self._rows)
        cross = cross[1:] - cross[0]
        distances = _squares(features[1:] - features[0])
        prior = size * (_LINEAR * distances + 2 - 2 * _likeness(distances))
        prior += 2 * own * np.not_equal(places[1:], places[0])
        variances = np.maximum(prior - _squares(cross @ self._whitener.T), 0)
        return Forecast((cross @ self._weights).round(6), np.sqrt(variances).round(6))

    def _meet(self, teams: Sequence[Candidate]) -> None:
        new, old = self._phenotypes.features(teams), len(self.known)
        self._features = np.vstack([self._features, new])
        kernel, likeness = _kernel(new, self._features)
        self._kernel = np.block([[self._kernel, kernel[:, :old].T], [kernel]])
        self.likeness = np.block([[self.likeness, likeness[:, :old].T], [likeness]])
        self.words = np.append(self.words, [team.words for team in teams])
        self.known |= {team.trees: place for place, team in enumerate(teams, old)}

    def _refit(self, name: str, seen: float, expected: float) -> None:
        """Scale a variance by how much of it the scores show, against how much they should."""
        old = self.variances[name]
        prior = _TRUST * min(_FIRST_VARIANCES[name] / old, 2)
        new = old * (old * seen + prior) / (old * expected + _TRUST)
        self.variances[name] = max(float(f"{new:.3g}"), _LEAST_VARIANCE)


@cache
def _libraries() -> ThreadpoolController:
    # SciPy brings a BLAS of its own, which is found only once it is loaded.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController()


def _extended(whitener: Values, rows: Values) -> Values:
    """The inverse of a covariance's Cholesky factor, given that without the last `rows`."""
    from scipy.linalg import lapack

    known, old = rows[:, : len(whitener)] @ whitener.T, len(whitener)
    factor, _ = lapack.dpotrf((rows[:, old:] - known @ known.T).T, lower=1, overwrite_a=1)
    corner, _ = lapack.dtrtri(factor, lower=1, overwrite_c=1)
    below = -corner @ (known @ whitener)
    return np.block([[whitener, np.zeros((old, len(rows)))], [below, corner]])


def _squares(table: Values) -> Values:
    return np.asarray(np.einsum("ij,ij->i", table, table))


def _kernel(rows: Values, columns: Values) -> tuple[Values, Values]:
    """The covariances of teams by their features, and their likeness."""
    dots = rows @ columns.T
    likeness = _likeness(np.abs(_squares(rows)[:, None] + _squares(columns) - 2 * dots))
    return _LINEAR * dots + likeness, likeness


def _likeness(squared_distances: Values) -> Values:
    """This is Matérn's kernel of order 3/2."""
    distances = np.sqrt(squared_distances) / _LENGTH
    return np.asarray((1 + distances) * np.exp(-distances))
