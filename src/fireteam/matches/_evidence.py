"""Whether a commander learned: its late share beside its early one, and beside the control's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fireteam._errors import count
from fireteam.matches._commander_names import short_name
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchSettings
from fireteam.statistics._intervals import (
    Count,
    Interval,
    paired_share_difference,
    share_over_runs,
)

# The control plays this commander, which tries all that a learner can, and learns nothing.
CONTROL = "random"
LAST_CAPTURES = 100

# A part counts our captures, and all captures, in some part of a match.
Part = Callable[[Match], Count]


def control_scenario(scenario: MatchSettings) -> MatchSettings:
    """Return the same scenario, with the control in place of our commander."""
    return scenario.model_copy(update={"learner": CONTROL, "target_share": None})


def early_and_late(captures: int) -> tuple[int, int]:
    """Return the lengths of a run's early and late parts. Early is short: learning can be quick."""
    early, late = (min(max(captures // parts, 1), LAST_CAPTURES) for parts in (10, 3))
    return early, late


def counted(scorers: Sequence[int]) -> Count:
    return sum(scorers), len(scorers)


def whole(match: Match) -> Count:
    return counted(match.scorers)


def share_in(part: Part, matches: Sequence[Match]) -> Interval | None:
    """Return our mean share over the matches that reached this part, or None if none did."""
    counts = [each for each in map(part, matches) if each[1]]
    return share_over_runs(counts) if counts else None


def difference(pairs: Sequence[tuple[Count, Count]], comparisons: int = 1) -> Interval | None:
    """Return the second share less the first, over the pairs in which both had a capture."""
    usable = [(first, second) for first, second in pairs if first[1] and second[1]]
    if not usable:
        return None
    firsts, seconds = zip(*usable, strict=True)
    return paired_share_difference(firsts, seconds, comparisons)


@dataclass(frozen=True)
class Evidence:
    """The late share against both the early share and the control, since neither is enough.

    A good fixed table beats the control with no learning, and against an opponent that weakens,
    even the control's share rises.
    """

    scenario: MatchSettings
    runs: Sequence[Match]

    @property
    def controls(self) -> list[Match]:
        return [run.control for run in self.runs if run.control]

    @property
    def early_captures(self) -> int:
        return early_and_late(self.scenario.captures)[0]

    @property
    def late_captures(self) -> int:
        return early_and_late(self.scenario.captures)[1]

    def early(self, match: Match) -> Count:
        return counted(match.scorers[: self.early_captures])

    def late(self, match: Match) -> Count:
        """Count the late captures. In a run that ended too soon, these leave out the early ones."""
        return counted(match.scorers[self.early_captures :][-self.late_captures :])

    @property
    def gain(self) -> Interval | None:
        """The late share less the early one."""
        return difference([(self.early(run), self.late(run)) for run in self.runs])

    @property
    def lead(self) -> Interval | None:
        """The late share less the control's."""
        return difference(
            [(self.late(run.control), self.late(run)) for run in self.runs if run.control]
        )

    def verdict(self) -> str:
        """Say in one sentence whether anything was learned."""
        name, gain, lead = short_name(self.scenario.learner), self.gain, self.lead
        early, late = share_in(self.early, self.runs), share_in(self.late, self.runs)
        if not (early and late and gain):
            return f"There were too few captures to tell whether {name} learned anything."
        if gain.low is None:
            return f"One run is too few to tell whether {name} learned anything."
        change = {
            1: f"rose from {early.mean:.0%} early to {late.mean:.0%} late",
            0: f"showed no clear change, from {early.mean:.0%} early to {late.mean:.0%} late",
            -1: f"fell from {early.mean:.0%} early to {late.mean:.0%} late",
        }[gain.sign]
        control = share_in(self.late, self.controls)
        if (target := self.scenario.target_share) is not None:
            beside = f", where the control took {control.mean:.0%}" if control else ""
            return f"{name} aimed for {target:.0%}, and took {late:.0%} late{beside}."
        if not (control and lead) or lead.low is None:
            return f"With no control, learning is not shown: the share of {name} {change}."
        finding, place = {
            1: ("beat the control", "ended above"),
            0: ("is not shown to differ from the control", "cannot be told from"),
            -1: ("did worse than the control", "ended below"),
        }[lead.sign]
        if name.lower() == CONTROL:
            finding = "learns nothing, and differs from the control only by chance"
        elif not any(run.learner for run in self.runs):
            finding = f"learns nothing, and {finding}"
        elif lead.sign > 0:
            finding = "learned" if gain.sign > 0 else f"{finding}, but is not shown to improve"
        return (
            f"{name} {finding}: its share {change}, and {place} the control's {control.mean:.0%}."
        )

    def shares_table(self) -> list[list[str]]:
        """Tabulate the early, late and whole shares of our commander and of the control."""
        columns = {short_name(self.scenario.learner): self.runs}
        if self.controls:
            columns["The control"] = self.controls
        parts: dict[str, Part] = {
            f"Early: the first {self.early_captures}": self.early,
            f"Late: the last {self.late_captures}": self.late,
            "All": whole,
        }
        rows = [
            [label, *(_text(share_in(part, matches)) for matches in columns.values())]
            for label, part in parts.items()
        ]
        return [["Share of the captures", *columns], *rows]

    def describe_differences(self) -> list[str]:
        """Write a sentence for each difference that could be measured."""
        found = {"Late less early": self.gain, "Late less the control's": self.lead}
        return [
            f"{label}: {each.scaled(100):+z.1f} points." for label, each in found.items() if each
        ]

    def describe_intervals(self) -> str:
        if len(self.runs) < 2:
            return "One run is too few for an interval."
        return f"Means over {count(len(self.runs), 'run')}, with 95% intervals in brackets."

    def summary(self) -> dict[str, Any]:
        figures = {
            "early": share_in(self.early, self.runs),
            "late": share_in(self.late, self.runs),
            "control_early": share_in(self.early, self.controls),
            "control_late": share_in(self.late, self.controls),
            "gain": self.gain,
            "lead": self.lead,
        }
        return {
            "verdict": self.verdict(),
            "early_captures": self.early_captures,
            "late_captures": self.late_captures,
            **{name: each and each._asdict() for name, each in figures.items()},
        }


def _text(share: Interval | None) -> str:
    return f"{share:.1%}" if share else "-"
