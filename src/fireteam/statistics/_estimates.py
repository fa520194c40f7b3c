"""Means and shares, with their 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple


class Estimate(NamedTuple):
    """A mean, and the half-width of its 95% interval. One value gives no interval."""

    mean: float
    margin: float | None

    def __format__(self, form: str) -> str:
        return format(self.mean, form) + ("" if self.margin is None else f" ± {self.margin:{form}}")


def estimate(values: Sequence[float]) -> Estimate:
    """Return the mean, with an interval from Student's t distribution."""
    if len(values) < 2:
        return Estimate(values[0], None)
    # SciPy is slow to import, and most commands never need it.
    from scipy.special import stdtrit

    error = statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(statistics.fmean(values), float(stdtrit(len(values) - 1, 0.975)) * error)


def wilson_interval(successes: float, trials: int) -> tuple[float, float]:
    """Return Wilson's score interval for a share, which stays within 0 and 1."""
    spread = statistics.NormalDist().inv_cdf(0.975) ** 2
    centre, total = successes + spread / 2, trials + spread
    margin = math.sqrt(spread * (successes * (1 - successes / trials) + spread / 4))
    return max((centre - margin) / total, 0), min((centre + margin) / total, 1)
