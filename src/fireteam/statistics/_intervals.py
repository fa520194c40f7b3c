"""95% intervals that keep to the values a figure can take, and intervals of paired differences."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean
from typing import Any, NamedTuple, Self

import numpy as np

from fireteam.statistics._estimates import Estimate, estimate, wilson_interval

# The successes and the trials of one run, such as its captures and all captures.
Count = tuple[float, int]

# A margin that is a smaller part of its mean than this is taken for an error of rounding.
_FINEST = 1e-5
# Fewer games than this may give only two values by chance.
_FEWEST_TO_SHOW_TWO_VALUES = 8
# A number with more whole digits than the first gets an exponent. None gets more than the second.
_MOST_WHOLE_DIGITS, _MOST_DIGITS = 9, 12


class Interval(NamedTuple):
    """A mean and the ends of its interval. With too few values to tell, the ends are None."""

    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def around(cls, found: Estimate, least: float = -math.inf, most: float = math.inf) -> Self:
        """Turn a mean and its margin into an interval that is cut off at the possible values."""
        mean, margin = found
        if margin is None:
            return cls(mean)
        return cls(mean, max(mean - margin, least), min(mean + margin, most))

    @property
    def ends(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    @property
    def margin(self) -> float | None:
        """The distance from the mean to the further end."""
        return self.ends and max(self.mean - self.ends[0], self.ends[1] - self.mean)

    @property
    def is_of_equal_values(self) -> bool:
        """Only values that are all the same put their mean at an end of its interval."""
        return self.mean in (self.ends or ())

    def summary(self) -> dict[str, Any]:
        return {"mean": self.mean, "margin": self.margin, "interval": self.ends and [*self.ends]}

    def describe(self) -> str:
        """Give the mean with its margin or, if the interval is lopsided, with both its ends."""
        mean = format(self.mean, telling_form([self.mean, *(self.ends or ())], 4, 1))
        if not self.ends:
            return mean
        if math.isclose(sum(self.ends), 2 * self.mean, abs_tol=1e-12):
            return f"{mean} ± {self.margin:.4g}"
        return f"{mean} ({self.describe_ends()})"

    @property
    def sign(self) -> int:
        """1 if the whole interval is above 0, -1 if it is below, and otherwise 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    @property
    def resolution(self) -> float:
        """The size of what is worth showing: the margin or, without one, a tenth of the mean."""
        margin = 0 if self.low is None or self.high is None else (self.high - self.low) / 2
        if not margin and float(self.mean).is_integer():
            margin = 10
        return max(margin or abs(self.mean) / 10, abs(self.mean) * _FINEST)

    @property
    def precision(self) -> str:
        """A format that shows two digits of the resolution."""
        size = self.resolution
        return f",.{max(1 - math.floor(math.log10(size)), 0)}f" if 1e-7 < size < 1e9 else ".3g"

    def describe_ends(self, form: str = "") -> str:
        """Give the interval in words, to stand under its mean."""
        if self.low is None:
            return "too few for an interval"
        form = form or f"z{self.precision}"
        return f"95% interval {self.low:{form}} to {self.high:{form}}"

    def scaled(self, factor: float) -> "Interval":
        """Change the unit, as from a share to percentage points."""
        return Interval(self.mean * factor, *(end and end * factor for end in self[1:]))

    def __format__(self, form: str) -> str:
        """A form with no precision, such as "" or "+", is rounded to suit the interval."""
        if "." not in form:
            form += f"z{self.precision}"
        ends = "" if self.low is None else f" ({self.low:{form}} to {self.high:{form}})"
        return f"{self.mean:{form}}{ends}"


def telling_form(values: Iterable[float], least: int = 3, of_range: int = 2) -> str:
    """Return a format in which these values differ, even if they are large and close together.

    It has `least` significant digits, or as many as show `of_range` digits of the values' range.
    """
    finite = [value for value in values if math.isfinite(value)] or [0]
    size, width = max(map(abs, finite)), max(finite) - min(finite)
    whole = math.floor(math.log10(size or 1)) + 1
    is_rounding = width <= size * 10.0**-_MOST_DIGITS
    needed = 0 if is_rounding else whole - math.floor(math.log10(width)) - 1 + of_range
    return f"z.{min(max(least, needed, whole * (whole <= _MOST_WHOLE_DIGITS)), _MOST_DIGITS)}g"


def mean_interval(
    values: Sequence[float], least: float = -math.inf, most: float = math.inf
) -> Interval:
    """Return the mean, with Student's interval cut off at the possible values."""
    return Interval.around(estimate(values), least, most)


def mean_of_games(values: Sequence[float]) -> Interval:
    """Return the mean of a figure that each game gave.

    Student's interval is far too narrow for results that are nearly all wins or all losses, so
    those get Wilson's, which also keeps within their bounds.
    """
    if not (bounds := _bounds_of_outcomes(values)):
        return mean_interval(values)
    loss, win = bounds
    mean, width = fmean(values), win - loss
    low, high = wilson_interval(len(values) * min((mean - loss) / width, 1), len(values))
    return Interval(mean, min(loss + low * width, mean), max(loss + high * width, mean))


def difference_of_games(
    first: Sequence[float], second: Sequence[float], comparisons: int = 1
) -> Interval:
    """Return the mean of second less first, where both played the same games."""
    if len(first) < 2 or not (bounds := _bounds_of_outcomes([*first, *second])):
        return paired_difference(first, second, comparisons)
    width = bounds[1] - bounds[0]
    shares = ([value / width for value in values] for values in (first, second))
    return paired_win_difference(next(shares), next(shares), comparisons).scaled(width)


def _bounds_of_outcomes(values: Sequence[float]) -> tuple[float, float] | None:
    """If the values tell only who won, return those of a loss and of a win."""
    distinct = set(values)
    if len(values) < 2:
        return None
    for outcomes in [(0, 0.5, 1), (-1, 0, 1)]:
        if distinct <= set(outcomes):
            return outcomes[0], outcomes[-1]
    is_two_valued = len(distinct) == 2 and len(values) >= _FEWEST_TO_SHOW_TWO_VALUES
    return (min(distinct), max(distinct)) if is_two_valued else None


def rate_interval(wins: float, games: int) -> Interval:
    """Return the share of the games that were won, with Wilson's interval."""
    return Interval(wins / games, *wilson_interval(wins, games))


def share_over_runs(counts: Sequence[Count]) -> Interval:
    """Return the mean of the runs' shares, with Student's interval cut off at 0 and 1.

    A few runs can agree by luck, so the interval is never narrower than Wilson's for all their
    trials together.
    """
    mean, low, high = mean_interval([won / total for won, total in counts], 0, 1)
    if low is None or high is None:
        return Interval(mean)
    trials = sum(total for _, total in counts)
    least, most = wilson_interval(mean * trials, trials)
    return Interval(mean, min(low, least), max(high, most))


def paired_difference(
    first: Sequence[float], second: Sequence[float], comparisons: int = 1
) -> Interval:
    """Return the mean of second less first, with the interval of the paired t-test.

    With several `comparisons`, Bonferroni's correction widens each interval so that all of them
    hold together 95% of the time. So it does in the two functions below.
    """
    return Interval.around(_paired(first, second, comparisons))


def paired_win_difference(
    first: Sequence[float], second: Sequence[float], comparisons: int = 1
) -> Interval:
    """Do the same for games that give 0 or 1, with the interval of Bonett and Price.

    It adds one game to each of the two ways in which a pair can differ. The interval then has a
    width even if the two never differ.
    """
    changes = [after - before for before, after in zip(first, second, strict=True)]
    games = len(changes) + 2
    centre, differing = sum(changes) / games, (sum(change**2 for change in changes) + 2) / games
    margin = NormalDist().inv_cdf(_level(comparisons)) * math.sqrt((differing - centre**2) / games)
    mean = fmean(changes)
    return Interval(mean, min(max(centre - margin, -1), mean), max(min(centre + margin, 1), mean))


def paired_share_difference(
    first: Sequence[Count], second: Sequence[Count], comparisons: int = 1
) -> Interval:
    """Do the same for the shares of runs.

    The interval is never narrower than Agresti and Caffo's for all their trials together.
    """
    before, after = ([won / total for won, total in counts] for counts in (first, second))
    mean, margin = _paired(before, after, comparisons)
    if margin is None:
        return Interval(mean)
    variance = 0.0
    for counts in (first, second):
        trials = sum(total for _, total in counts) + 2
        share = (sum(won for won, _ in counts) + 1) / trials
        variance += share * (1 - share) / trials
    least = NormalDist().inv_cdf(_level(comparisons)) * math.sqrt(variance)
    return Interval.around(Estimate(mean, max(margin, least)), -1, 1)


def _paired(first: Sequence[float], second: Sequence[float], comparisons: int) -> Estimate:
    changes = np.subtract(second, first)
    if len(changes) < 2:
        return Estimate(float(changes[0]), None)
    # SciPy is slow to import, and most commands never need it.
    from scipy.special import stdtrit

    margin = stdtrit(len(changes) - 1, _level(comparisons)) * changes.std(ddof=1)
    return Estimate(float(changes.mean()), float(margin) / math.sqrt(len(changes)))


def _level(comparisons: int) -> float:
    """Return the quantile at the upper end of each interval."""
    return 1 - 0.025 / comparisons
