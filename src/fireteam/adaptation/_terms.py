"""The terms by which `bayes` describes a split.

Each role has three: its share, a curve that peaks where it has half the team, and whether it is
filled at all. Three more serve the whole split: a constant, the sum of the curves (how mixed it
is), and the share of the roles that are filled. These let a lesson about some roles apply to all.
Every term but the constant is zero at the even split.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fireteam.adaptation._regression import Floats

LEVEL, MIXING, FILLING, FIRST_OF_ROLES = range(4)


class Terms:
    """Each term is multiplied by the prior deviation of its weight, so the prior is standard."""

    def __init__(self, roles: int) -> None:
        self.roles, self.size = roles, FIRST_OF_ROLES + 3 * roles
        self._level = 0.32
        # This takes the roles' three measures, one role after another, to the terms.
        self._scales = np.zeros((self.size, 3 * roles))
        self._scales[MIXING, 1::3] = 1.0
        self._scales[FILLING, 2::3] = 0.25 / roles
        self._own = 2.24 / roles, 0.25, 0.28 / roles
        self._scales[FIRST_OF_ROLES:] = np.diag(self._own * roles)

    def of(self, shares: Sequence[float]) -> Floats:
        """Return the terms of a split."""
        terms: Floats = self._scales.dot(_measures(shares, self.roles))
        terms[LEVEL] = self._level
        return terms

    def worths(self, weights: Floats, units: int) -> Floats:
        """Return what each role adds to the weighted sum of terms, with 0 to `units` units."""
        worths: Floats = weights.dot(self._scales).reshape(-1, 3).dot(_ladder(self.roles, units))
        return worths

    def weights(self, level: float, slopes: Floats, curves: Floats) -> Floats:
        """Return weights that give the even split this level, and each role a slope and curve."""
        weights = np.zeros(self.size)
        weights[LEVEL] = level / self._level
        weights[FIRST_OF_ROLES::3] = slopes / self._own[0]
        weights[FIRST_OF_ROLES + 1 :: 3] = curves / self._own[1]
        return weights

    def prior(self, first: Sequence[float], curvature: float) -> Floats:
        """Return weights under which `first` is the best split, and wins half its rounds.

        A split loses worth with its squared distance from `first`, and for each of the roles of
        `first` that it leaves empty.
        """
        pull, weights = 1.75 * curvature * self.roles**0.5, np.zeros(self.size)
        weights[MIXING], weights[FILLING] = pull, 0.8
        for role, share in enumerate(first):
            own = FIRST_OF_ROLES + 3 * role
            weights[own] = 2 * pull * (share - 1 / self.roles) / self._own[0]
            weights[own + 2] = 0 if share else -0.2 / 0.28
        weights[LEVEL] = -weights.dot(self.of(first)) / self._level
        return weights


def _measures(shares: Sequence[float], roles: int) -> list[float]:
    even = 1 / roles
    measures: list[float] = []
    for share in shares:
        measures += share - even, share * (1 - share) - even * (1 - even), 0.0 if share else -1.0
    return measures


@cache
def _ladder(roles: int, units: int) -> Floats:
    """Return the three measures, as rows, of a role with 0 to `units` units."""
    shares = [count / units for count in range(units + 1)]
    return np.reshape(_measures(shares, roles), (-1, 3)).T.copy()
