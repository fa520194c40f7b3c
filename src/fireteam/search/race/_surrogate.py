"""A Gaussian process that predicts a team's mean score from its phenotype.

Teams that decide alike score alike, so a game also tells of teams that did not play it. The
method is that of Rasmussen and Williams, *Gaussian Processes for Machine Learning* (2006).
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.search._trials import Values
from fireteam.search.race._linear_algebra import divided, factor_of, on_one_thread
from fireteam.search.race._situations import SIZE

Indices = NDArray[np.intp]

# Scores are all but unrelated once teams differ in a few times this share of the situations.
_LENGTH_SCALE = 0.5
_SIMILARITY = np.exp(-np.arange(SIZE + 1) / (SIZE * _LENGTH_SCALE))
# The variances below are in units of the variance between unrelated teams.
# This much comes from situations that the sample lacks.
_UNSEEN = 0.004
# A rung's games may be easy or hard for all who play them, by any amount.
_GAMES = 100.0
_ROUNDING = 1e-7
_LEAST_NOISE, _MOST_NOISE = 0.01, 300
# Results are rounded, so that the last bits of the linear algebra cannot change a ranking.
_DECIMALS = 4


class Observation(NamedTuple):
    """Scores in the same games, with a row for each team and a column for each game."""

    teams: Indices
    scores: Values


class Forecast(NamedTuple):
    """How much better each team is than another, and the standard deviation of that."""

    gains: Values
    deviations: Values


def similarity_of(differences: NDArray[np.uint16]) -> Values:
    return _SIMILARITY[differences]


class Surrogate:
    """`similarity` relates all the teams that the observations refer to.

    Forecasts are in `unit`s, each of which is the deviation of mean scores between unrelated teams.
    """

    def __init__(
        self, similarity: Values, observations: Sequence[Observation], *, is_noisy: bool
    ) -> None:
        blocks = [similarity.take(teams, 0).take(teams, 1) for teams, _ in observations]
        own, shared = _noise(blocks, observations)
        variance = _variance(blocks, observations, own, shared) or 1.0
        self._own, self._shared = max(own / variance, _LEAST_NOISE * is_noisy), shared / variance
        self.unit: float = math.sqrt(variance)
        # The variance of one game's score, between teams that differ in a fifth of their decisions.
        self.noise = self._own + self._shared / 3
        self._teams: Indices = np.empty(0, np.intp)
        self._weights: Values = np.empty(0)
        # The covariance's Cholesky factor. Each band of rows is its left part and its triangle.
        self._bands: list[tuple[Values, Values]] = []
        self.observe(similarity, observations)

    @on_one_thread()
    def observe(self, similarity: Values, observations: Sequence[Observation]) -> None:
        """Take in more scores. The estimates of noise stand, so the factor only gains rows."""
        teams = np.concatenate([each.teams for each in observations])
        rows = similarity.take(teams, 0)
        covariance = rows.take(teams, 1)
        ends = accumulate((len(each.teams) for each in observations), initial=0)
        for (start, end), (_, scores) in zip(pairwise(ends), observations, strict=True):
            block, games = covariance[start:end, start:end], scores.shape[1]
            block += self._shared / games * block + _GAMES
            block.flat[:: len(block) + 1] += self._own / games + _ROUNDING
        np.add(covariance, _UNSEEN, out=covariance, where=teams[:, None] == teams)
        left = self._solved(self._prior(rows, teams).T).T
        if self._bands:
            covariance -= left @ left.T
        triangle = factor_of(covariance)
        means = np.concatenate([each.scores.mean(axis=1) for each in observations]) / self.unit
        surprises = divided(means - left @ self._weights, triangle)
        self._teams, self._weights = (
            np.append(self._teams, teams),
            np.append(self._weights, surprises),
        )
        self._bands.append((left, triangle))

    @on_one_thread()
    def forecast(
        self, similarity: Values, teams: Indices, others: Indices, between: Values
    ) -> Forecast:
        """Compare each of some teams with the one of them that `others` names.

        `similarity` has a row for each, against the model's teams, and `teams` has its index among
        those, or -1. `between` is its similarity to the team that it is compared with.
        """
        prior = self._prior(similarity, teams)
        solved = self._solved((prior - prior[others]).T)
        variances = 2 * (1 + _UNSEEN - between) * (others != np.arange(len(others)))
        deviations = np.sqrt(np.maximum(variances - np.sum(solved**2, axis=0), 0))
        return Forecast((self._weights @ solved).round(_DECIMALS), deviations.round(_DECIMALS))

    def _prior(self, similarity: Values, teams: Indices) -> Values:
        """The covariance of some teams' scores with each that has been observed."""
        prior: Values = similarity.take(self._teams, 1)
        return np.add(prior, _UNSEEN, out=prior, where=teams[:, None] == self._teams)

    def _solved(self, values: Values) -> Values:
        """Divide by the factor, in place, by substitution from its first band to its last."""
        for left, triangle in self._bands:
            start = left.shape[1]
            band = values[start : start + len(triangle)]
            band[:] = divided(band - left @ values[:start] if start else band, triangle)
        return values


@on_one_thread()
def _noise(blocks: Sequence[Values], observations: Sequence[Observation]) -> tuple[float, float]:
    """The variance of a game's score, in two parts.

    One is a team's own. The other is shared by teams as far as they are similar, since all play
    the same games. A line through the variances of pairs' differences tells the two apart.
    """
    sums = np.zeros(5)
    for block, (teams, scores) in zip(blocks, observations, strict=True):
        if scores.shape[1] > 1 and len(teams) > 1:
            deviations = scores - scores.mean(axis=1, keepdims=True)
            covariance, x = deviations @ deviations.T / (scores.shape[1] - 1), 1 - block
            y = (covariance.diagonal() + covariance.diagonal()[:, None]) / 2 - covariance
            weight, pairs = (scores.shape[1] - 1) / len(teams), len(teams) * (len(teams) - 1)
            sums += weight * np.array([pairs, x.sum(), y.sum(), np.vdot(x, x), np.vdot(x, y)])
    if not sums[2] > 0:
        return 0, 0
    _, x, y, xx, xy = sums / sums[0]
    slope = (xy - x * y) / (xx - x * x) if xx - x * x > 1e-9 else 0
    shared = float(np.clip(slope, 0, 0.9 * y / max(x, 1e-9)))
    return float(y - shared * x), shared


def _variance(
    blocks: Sequence[Values], observations: Sequence[Observation], own: float, shared: float
) -> float:
    """The variance of mean scores between unrelated teams: what the noise does not explain."""
    excess = apart = 0.0
    for block, (teams, scores) in zip(blocks, observations, strict=True):
        games, distance = scores.shape[1], float(np.sum(1 - block)) / len(teams)
        means = scores.mean(axis=1)
        noise = (own * (len(teams) - 1) + shared * distance) / games
        excess += games * (float(np.sum((means - means.mean()) ** 2)) - noise)
        apart += games * (distance + _UNSEEN * (len(teams) - 1))
    return max(excess / apart if apart else 0, (own + shared) / _MOST_NOISE)
