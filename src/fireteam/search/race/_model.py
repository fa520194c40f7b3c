"""A Gaussian process that predicts a team's mean score from its phenotype.

Teams that decide alike score alike, so a game also tells of teams that did not play it. The
method is that of Rasmussen and Williams, *Gaussian Processes for Machine Learning* (2006).
SciPy is slow to load, so it is imported where it is used.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from fireteam.search._trials import Values
from fireteam.search.race._archive import Record, drawn_in, with_medians
from fireteam.search.race._phenotypes import Phenotypes
from fireteam.search.race._situations import Plan, Situations

# A score is the team's worth plus three kinds of luck in that game: luck for all teams, luck that
# is shared by teams that decide alike, and noise. Part of the worth is the team's own, since the
# sample of situations lacks the rare ones. Their variances start here, and are then fitted.
_FIRST_VARIANCES = {"team": 0.4, "own": 0.03, "luck": 0.2, "shared luck": 0.15, "noise": 0.2}
# The first variances count as this many observations.
_TRUST, _LEAST_VARIANCE = 2.0, 1e-5
# The rest of a team's worth is partly linear in its features, and partly shared with teams within
# about this distance.
_LINEAR, _LENGTH = 0.25, 0.7
# The variance of the mean of all scores.
_LEVEL = 4.0
# The limit on threads is the whole process's, so two searches must not restore each other's.
_LIMITING = threading.RLock()


class Model:
    """Its unit is the standard deviation of the mean scores in the records.

    `known` has the teams that have played, with their places in `means` and in `likeness`.
    """

    def __init__(self, situations: Situations, variances: Mapping[str, float]) -> None:
        self._situations, self.phenotypes = situations, Phenotypes(situations)
        self.variances = {name: variances.get(name, it) for name, it in _FIRST_VARIANCES.items()}
        self.known: dict[Plan, int] = {}
        self.features: Values = np.empty((0, self.phenotypes.length))
        self.likeness: Values = np.empty((0, 0))
        self._kernel: Values = np.empty((0, 0))
        # A row is one team's mean score in one record. These have its team's place, and its games.
        self._rows, self._games = np.empty((2, 0), int)
        self._whitener: Values = np.empty((0, 0))
        self._scores: Values = np.empty((2, 0))

    def add(self, records: Sequence[Record], steps: int = 0) -> None:
        """Take in more scores. With the first, take some steps toward the likeliest variances."""
        plans = [self._situations.plan(trees) for record in records for trees in record.teams]
        if new := [plan for plan in dict.fromkeys(plans) if plan not in self.known]:
            self._meet(new)
        fresh, old = np.array([self.known[plan] for plan in plans]), self._whitener
        self._rows = rows = np.append(self._rows, fresh)
        teams, games = np.array([(len(each.teams), len(each.scores[0])) for each in records]).T
        batches, games = np.arange(len(teams)).repeat(teams), games.repeat(teams)
        self._games = np.append(self._games, games)
        self._scores = np.hstack([self._scores, with_medians(each.scores for each in records)])
        totals = np.add.reduceat(drawn_in(*self._scores), self._games.cumsum() - self._games)
        scores = totals / self._games
        scores = (scores - scores.mean()) / (scores.std() or 1)

        worths = {
            "team": self._kernel.take(fresh, 0).take(rows, 1),
            "own": np.equal.outer(fresh, rows),
        }
        # Luck links only the rows of one record, so it is given only for those pairs.
        first, second = np.equal.outer(batches, batches).nonzero()
        lucks = {
            "luck": 1 / games[first],
            "shared luck": self.likeness[fresh[first], fresh[second]] ** 2 / games[first],
            "noise": (first == second) / games[first],
        }
        for step in range(steps + 1):
            covariance = np.asarray(sum(self.variances[it] * worths[it] for it in worths) + _LEVEL)
            luck = sum(self.variances[name] * lucks[name] for name in lucks)
            covariance[first, len(old) + second] += luck
            self._whitener = _extended(old, covariance)
            self._weights = weights = self._whitener.T @ (self._whitener @ scores)
            if step < steps:
                inverse = self._whitener.T @ self._whitener
                for name, worth in worths.items():
                    self._refit(name, weights @ worth @ weights, float(np.vdot(inverse, worth)))
                seen, expected = weights[first] * weights[second], inverse[first, second]
                for name, luck in lucks.items():
                    self._refit(name, luck @ seen, luck @ expected)
        pulls = np.bincount(rows, weights)
        means = self.variances["team"] * (self._kernel @ pulls) + self.variances["own"] * pulls
        # Rounding keeps the last bits of the linear algebra from changing a ranking.
        self.means: Values = means.round(6)

    def _meet(self, plans: Sequence[Plan]) -> None:
        new, old = self.phenotypes.features(plans), len(self.known)
        self.features = np.vstack([self.features, new])
        kernel, likeness = _kernel(new, self.features)
        self._kernel = np.block([[self._kernel, kernel[:, :old].T], [kernel]])
        self.likeness = np.block([[self.likeness, likeness[:, :old].T], [likeness]])
        self.known |= {plan: place for place, plan in enumerate(plans, old)}

    def _refit(self, name: str, seen: float, expected: float) -> None:
        """Scale a variance by how much of it the scores show, against how much they should."""
        old = self.variances[name]
        prior = _TRUST * min(_FIRST_VARIANCES[name] / old, 2)
        new = old * (old * seen + prior) / (old * expected + _TRUST)
        self.variances[name] = max(float(f"{new:.3g}"), _LEAST_VARIANCE)


class Forecast:
    """How much better than a `rival` each of the `plans` is, whether or not it has played."""

    def __init__(self, model: Model, rival: Plan, plans: Sequence[Plan]) -> None:
        size, own = model.variances["team"], model.variances["own"]
        features = model.phenotypes.features([rival, *plans])
        places = [model.known.get(plan, -1) for plan in (rival, *plans)]
        cross = size * _kernel(features, model.features)[0].take(model._rows, 1)
        cross += own * np.equal.outer(places, model._rows)
        cross = cross[1:] - cross[0]
        distances = _squares(features[1:] - features[0])
        prior = size * (_LINEAR * distances + 2 - 2 * _likeness(distances))
        prior += 2 * own * np.array([plan != rival for plan in plans])
        variances = np.maximum(prior - _squares(cross @ model._whitener.T), 0)
        self.gains: Values = (cross @ model._weights).round(6)
        self.deviations: Values = np.sqrt(variances).round(6)


@contextmanager
def on_one_thread() -> Iterator[None]:
    """BLAS's other threads would gain nothing, and then spin on the cores that games need."""
    with _LIMITING, _libraries().limit(limits=1, user_api="blas"):
        yield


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
    return np.block(
        [[whitener, np.zeros((old, len(rows)))], [-corner @ (known @ whitener), corner]]
    )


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
