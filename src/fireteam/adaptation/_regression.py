"""Bayesian linear regression, kept up to date by a Kalman filter (Kalman, 1960).

The weights are taken to drift back toward their prior, so old evidence fades. Terms are scaled so
that the prior covariance is the identity, and no step needs more than a matrix times a vector.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
import pydantic
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# This is far beyond what play can reach, and short of what overflows.
Bounded = Annotated[float, pydantic.Field(ge=-1e6, le=1e6)]


class StoredRegression(pydantic.BaseModel):
    results: list[Bounded]
    stalls: list[Bounded]
    covariance: list[list[Bounded]]


class Regression:
    """Relates the terms of a split to its result, and to its chance of being given up.

    `results` and `stalls` are the posterior means under a prior mean of zero. Under any other, the
    covariance times that prior mean is added, so it may change from one decision to the next.
    """

    def __init__(self, size: int) -> None:
        # The two means lie under the covariance, since one formula updates all the rows.
        self._rows = np.eye(size + 2, size)

    @property
    def covariance(self) -> Floats:
        return self._rows[:-2]

    @property
    def results(self) -> Floats:
        results: Floats = self._rows[-2]
        return results

    @property
    def stalls(self) -> Floats:
        stalls: Floats = self._rows[-1]
        return stalls

    def estimate(self, prior: Floats) -> Floats:
        """Return the posterior mean of the weights of results, under this prior mean."""
        weights: Floats = self._rows[:-2].dot(prior) + self._rows[-2]
        return weights

    def believe(self, weights: Floats, prior: Floats) -> None:
        """Make these weights the posterior mean under this prior mean, with the same certainty."""
        self._rows[-2] = weights - self.covariance.dot(prior)

    def predict(self, terms: Floats, prior: Floats) -> float:
        """Return the result to expect, under this prior mean."""
        products = self._rows.dot(terms)
        return float(products[-2] + products[:-2].dot(prior))

    def learn(self, terms: Floats, result: float, stalled: float, noise: float) -> None:
        """Take in one observation, whose error has the variance `noise`."""
        changes = self._rows.dot(terms)
        changes[-2] -= result
        changes[-1] -= stalled
        changes /= math.sqrt(noise + changes[:-2].dot(terms))
        self._rows -= changes[:, None].dot(changes[None, :-2])

    def fade(self, kept: float) -> None:
        """Keep this share of what is known, and fill the rest with the prior."""
        self._rows *= kept
        self._rows += _prior_rows(self._rows.shape[1], 1 - kept)

    def stored(self) -> StoredRegression:
        *covariance, results, stalls = self._rows.tolist()
        return StoredRegression(results=results, stalls=stalls, covariance=covariance)

    def restore(self, stored: StoredRegression) -> None:
        """Take the stored numbers, or raise `ValueError` if they do not fit this regression."""
        rows = np.array([*stored.covariance, stored.results, stored.stalls])
        if rows.shape != self._rows.shape or not np.allclose(rows[:-2], rows[:-2].T):
            raise ValueError("the numbers do not fit the roles")
        np.linalg.cholesky(rows[:-2])  # This fails unless it is a covariance.
        self._rows = rows

    def combine(self, parts: Sequence["Regression"]) -> None:
        """Become the regression that has seen the evidence of all the parts."""
        precisions = np.linalg.inv([part.covariance for part in parts])
        # Each part has counted the prior, which the whole must count only once.
        surplus = (len(parts) - 1) * np.eye(len(self.results))
        covariance = np.linalg.inv(precisions.sum(axis=0) - surplus)
        evidence = (np.array([part._rows[-2:] for part in parts]) @ precisions).sum(axis=0)
        self._rows = np.vstack([(covariance + covariance.T) / 2, evidence @ covariance])


@lru_cache(maxsize=32)
def _prior_rows(size: int, share: float) -> Floats:
    return share * np.eye(size + 2, size)
