"""Welch's test, Holm's correction, Hedges' effect size and Spearman's correlation."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

SIGNIFICANT = 0.05


class Sample(NamedTuple):
    """`variance` is the unbiased one, and NaN for a single value."""

    mean: float
    variance: float
    size: int

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        variance = statistics.variance(values) if len(values) > 1 else math.nan
        return cls(statistics.fmean(values), float(variance), len(values))

    @classmethod
    def of_wins(cls, wins: int, games: int) -> Self:
        """Each game counts as all or nothing, so that the mean is the number of wins."""
        return cls(wins, wins * (games - wins) * games / (games - 1), games)


class Test(NamedTuple):
    """A difference, the half-width of its 95% interval, and a two-sided t-test against 0."""

    difference: float
    margin: float
    t: float
    freedom: float
    p: float


def was_made(test: Test) -> bool:
    """Single values, or values that are all alike, give no spread to test by."""
    return not math.isnan(test.t)


def p_text(p: float) -> str:
    return "> 0.99" if p > 0.99 else f"{p:.2g}"


def p_clause(p: float) -> str:
    """Return a p-value as it stands in a sentence."""
    return "p < 0.001" if p < 0.001 else "p > 0.99" if p > 0.99 else f"p = {p:.2g}"


def welch(terms: Iterable[tuple[float, Sample]]) -> Test:
    """Test a weighted sum of means. With the weights 1 and -1, this is Welch's t-test."""
    # SciPy is slow to import, and most commands never need it.
    from scipy.special import stdtr, stdtrit

    terms = [(weight, sample) for weight, sample in terms if weight]
    difference = math.fsum(weight * sample.mean for weight, sample in terms)
    parts = [(weight**2 * each.variance / each.size, each.size - 1) for weight, each in terms]
    variance = sum(part for part, _ in parts)
    # With no spread to judge by, nothing is shown either way.
    if not variance > 0:
        return Test(difference, math.nan, math.nan, math.nan, 1)
    t = difference / math.sqrt(variance)
    freedom = variance**2 / sum(part**2 / own for part, own in parts)
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Test(difference, margin, t, freedom, 2 * float(stdtr(freedom, -abs(t))))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values of one family of tests, corrected for their number."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(highest, 1)
    return corrected


def hedges_g(first: Sample, second: Sample) -> float:
    """Return Hedges' g, the difference in pooled deviations. It is NaN if there is no spread."""
    freedom = first.size + second.size - 2
    squares = (first.size - 1) * first.variance + (second.size - 1) * second.variance
    if not squares > 0:
        return math.nan
    return (first.mean - second.mean) / math.sqrt(squares / freedom) * (1 - 3 / (4 * freedom - 1))


def spearman(first: Sequence[float], second: Sequence[float], seed: int) -> tuple[float, float]:
    """Return the rank correlation and its two-sided p-value by permutation. All ties give 0, 1."""
    from scipy import stats

    if len(set(first)) == 1 or len(set(second)) == 1:
        return 0, 1
    method = stats.PermutationMethod(rng=np.random.default_rng(seed))
    result = stats.pearsonr(stats.rankdata(first), stats.rankdata(second), method=method)
    return float(result.statistic), float(result.pvalue)
