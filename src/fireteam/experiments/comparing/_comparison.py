"""The result of `compare`: each figure's means and paired differences, and their wording."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fireteam._tables import table_text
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
_FINDINGS = {1: "higher", 0: "not shown", -1: "lower"}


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
        # A count that is always 0 has the narrow interval of a share, which says nothing of digits.
        exact = min(self.means.values(), key=lambda it: (it.is_of_equal_values, it.resolution))
        return f"z{exact.precision}"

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


class Bounded(NamedTuple):
    """A mean, and the ends of its 95% interval. With too little to tell, the ends are None."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    """The result of `compare`. `print` shows its verdict and its tables.

    Attributes:
        measure: What is compared: "win_rate" in the arena, "score" in a game of your own,
            "late_share" for the runs of `adapt`, and "share" for those of a playbook.
        setting: What was played, in a line.
        notes: What a reader should know before trusting the figures.

    Example:
        >>> from fireteam import compare
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, Team, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     return seed % 5 + 2 * (decide(team.trees[0], {}) == ("hide",))
        >>> teams = {
        ...     name: Team.parse(f"def every_agent(): return {name}", language)
        ...     for name in ("fight", "hide")
        ... }
        >>> result = compare(teams, OwnGame(language, play, processes=1), games=10)
        >>> result.means["fight"].mean, result.differences["fight", "hide"].low
        (2.0, 2.0)
    """

    measure: str
    setting: str
    notes: tuple[str, ...]
    _main: Contrast = field(repr=False)
    _details: tuple[Contrast, ...] = field(repr=False)

    @property
    def means(self) -> Mapping[str, Bounded]:
        """By each name, its `mean`, and the `low` and `high` of its 95% interval."""
        return {name: Bounded(*mean) for name, mean in self._main.means.items()}

    @property
    def differences(self) -> Mapping[tuple[str, str], Bounded]:
        """By each pair of names, in the order given, the second's figure less the first's.

        Each has a `mean`, a `low` and a `high`. All the intervals hold together 95% of the time.
        With too few games or runs for an interval, its ends are None.
        """
        return {pair: Bounded(*each) for pair, each in self._main.differences.items()}

    @property
    def verdict(self) -> str:
        """A sentence on who is ahead, if anyone is shown to be."""
        if any(each.low is None for each in self.differences.values()):
            return "There is too little here to tell a difference from luck."
        return _of_two(self._main) if len(self.means) == 2 else _of_many(self._main)

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam compare --json` prints it."""
        return {
            "verdict": self.verdict,
            "measure": self.measure,
            "setting": self.setting,
            **self._main.summary(),
            "details": [{"name": each.title, **each.summary()} for each in self._details],
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        tables = [means_table(self), differences_table(self), details_table(self)]
        notes = "\n".join([f"{self.setting}.", describe_intervals(self), *self.notes])
        return "\n\n".join([self.verdict, *(table_text(rows) for rows in tables if rows), notes])


def _of_two(main: Contrast) -> str:
    ((first, second),) = main.differences
    figure, sign = main.title.lower(), main.differences[first, second].sign
    before, after = (format(main.means[name].mean, main.form) for name in (first, second))
    finding = {1: "has a higher", 0: "is not shown to have a higher or lower", -1: "has a lower"}
    return (
        f"{second} {finding[sign]} {figure} than {first}: {after} against {before}, "
        f"a difference of {main.difference_text((first, second))}{main.unit}."
    )


def _of_many(main: Contrast) -> str:
    figure = main.title.lower()
    if not any(each.sign for each in main.differences.values()):
        return f"No two of the {len(main.means)} are shown to differ in {figure}."
    best = max(main.means, key=lambda name: main.means[name].mean)
    rivals = [
        first if second == best else second
        for (first, second), difference in main.differences.items()
        if best in (first, second) and not difference.sign
    ]
    lead = f"{best} has the highest {figure}, {main.means[best].mean:{main.form}}"
    if rivals:
        return f"{lead}, but is not shown to be ahead of {' or '.join(rivals)}."
    return f"{lead}, and is shown to be ahead of every other."


def means_table(result: Comparison) -> list[list[str]]:
    main = result._main
    rows = [[name, format(mean, main.form)] for name, mean in main.means.items()]
    return [["Name", main.title], *rows]


def differences_table(result: Comparison) -> list[list[str]]:
    main = result._main
    rows = [
        [pair_name(pair), main.difference_text(pair), _FINDINGS[difference.sign]]
        for pair, difference in main.differences.items()
    ]
    return [["Pair", "Difference, in points" if main.is_share else "Difference", "Finding"], *rows]


def details_table(result: Comparison) -> list[list[str]]:
    """Tabulate the further figures, if there are any, each against the first entry's."""
    first, *others = result.means
    rows = [
        [
            f"{detail.title}: {name}" if len(others) > 1 else detail.title,
            *(format(detail.means[each].mean, detail.form) for each in (first, name)),
            detail.difference_text((first, name)) + detail.unit,
        ]
        for detail in result._details
        for name in others
    ]
    other = others[0] if len(others) == 1 else "The other"
    return [["In detail", first, other, "Difference"], *rows] if rows else []


def pair_name(pair: tuple[str, str]) -> str:
    return f"{pair[1]} less {pair[0]}"


def describe_intervals(result: Comparison) -> str:
    note = "95% intervals are in brackets."
    if (pairs := len(result.differences)) > 1:
        note += f" Those of the {pairs} differences are widened, so that they all hold together."
    return note
