"""One figure for each of the compared, and the paired differences between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from fireteam.search._trials import Values
from fireteam.statistics._intervals import (
    Count,
    Interval,
    difference_of_games,
    mean_of_games,
    paired_share_difference,
    share_over_runs,
)

Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Contrast:
    """`differences` has the second's figure less the first's, for each pair of names."""

    title: str
    is_share: bool
    means: Mapping[str, Interval]
    differences: Mapping[tuple[str, str], Interval]

    @property
    def unit(self) -> str:
        """What follows a difference in a sentence. Shares differ by percentage points."""
        return " points" if self.is_share else ""

    @property
    def form(self) -> str:
        """The format of the means, which all get the digits of the most exact."""
        if self.is_share:
            return ".1%"
        return "z" + min(self.means.values(), key=lambda mean: mean.resolution).precision

    def shown_difference(self, pair: tuple[str, str]) -> Interval:
        return self.differences[pair].scaled(100 if self.is_share else 1)

    def difference_text(self, pair: tuple[str, str]) -> str:
        return format(self.shown_difference(pair), "+z.1f" if self.is_share else "+")

    def summary(self) -> dict[str, Any]:
        return {
            "entries": [{"name": name, **mean._asdict()} for name, mean in self.means.items()],
            "differences": [
                {"first": first, "second": second, **difference._asdict()}
                for (first, second), difference in self.differences.items()
            ],
        }


def of_games(title: str, values: Mapping[str, Values], *, is_share: bool) -> Contrast | None:
    """Contrast a figure over the games in which every team gave it. None if there are none."""
    table = np.array([*values.values()])
    table = table[:, ~np.isnan(table).any(axis=0)]
    if not table.size:
        return None
    samples = dict(zip(values, table.tolist(), strict=True))
    return _contrast(title, is_share, samples, mean_of_games, difference_of_games)


def of_runs(title: str, counts: Mapping[str, Sequence[Count]]) -> Contrast:
    """Contrast a share over runs."""
    return _contrast(title, True, counts, share_over_runs, paired_share_difference)


def _contrast(
    title: str,
    is_share: bool,
    samples: Mapping[str, Sample],
    mean: Callable[[Sample], Interval],
    difference: Callable[[Sample, Sample, int], Interval],
) -> Contrast:
    pairs = [*combinations(samples, 2)]
    return Contrast(
        title,
        is_share,
        {name: mean(sample) for name, sample in samples.items()},
        {(a, b): difference(samples[a], samples[b], len(pairs)) for a, b in pairs},
    )
