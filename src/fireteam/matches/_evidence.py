"""Whether a commander learned: its late share beside those of its controls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fireteam._errors import count
from fireteam.matches._commander_names import short_name
from fireteam.matches._matches import FROZEN, RANDOM, Match, controls_of
from fireteam.matches._scenario import MatchSettings
from fireteam.statistics._intervals import (
    Count,
    Interval,
    paired_share_difference,
    share_over_runs,
)
from fireteam.statistics._targets import target_verdict

# One control plays this commander, which tries all that a learner can, and learns nothing.
CONTROL = "random"
LAST_CAPTURES = 100
# These are the controls' names in a sentence, and at the head of a column.
IN_WORDS = {FROZEN: "its frozen start", RANDOM: "random orders"}
CONTROL_TITLES = {FROZEN: "Its start, frozen", RANDOM: "Random orders"}

# A part counts our captures, and all captures, in some part of a match.
Part = Callable[[Match], Count]


def control_scenario(scenario: MatchSettings) -> MatchSettings:
    """Return the same scenario, with random orders in place of our commander."""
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
    """The late share against two controls, since neither is enough.

    A good start beats random orders with no learning. Against a poor start, or an opponent who
    exploits a habit, mere experiments gain. The early share is a poor control: a quick learner
    has already learned by then, and against an opponent that weakens any share rises.
    """

    scenario: MatchSettings
    runs: Sequence[Match]

    @property
    def controls(self) -> dict[str, list[Match]]:
        """The matches of each control that was played, by its name in `CONTROLS`."""
        played = [*map(controls_of, self.runs)]
        found = {name: [it[name] for it in played if name in it] for name in CONTROL_TITLES}
        return {name: matches for name, matches in found.items() if matches}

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

    def lead(self, control: str) -> Interval | None:
        """Return the late share less a control's."""
        pairs = [(controls_of(run).get(control), run) for run in self.runs]
        return difference([(self.late(other), self.late(run)) for other, run in pairs if other])

    def late_share(self, control: str) -> Interval | None:
        return share_in(self.late, self.controls.get(control, []))

    def verdict(self) -> str:
        """Say in one sentence whether anything was learned."""
        name, gain = short_name(self.scenario.learner), self.gain
        early, late = share_in(self.early, self.runs), share_in(self.late, self.runs)
        if not (early and late and gain):
            return f"There were too few captures to tell whether {name} learned anything."
        if gain.low is None:
            return f"One run is too few to tell whether {name} learned anything."
        if (target := self.scenario.target_share) is not None:
            return target_verdict(name, late, target, self.late_share(RANDOM))
        leads = {it: lead for it in self.controls if (lead := self.lead(it)) and lead.ends}
        if not leads:
            verb = {1: "rose", 0: "showed no clear change,", -1: "fell"}[gain.sign]
            change = f"{verb} from {early.mean:.0%} early to {late.mean:.0%} late"
            return f"With no control, learning is not shown: the share of {name} {change}."
        shares = {it: share.mean for it in leads if (share := self.late_share(it))}
        others = " and ".join(f"{share:.0%} for {IN_WORDS[it]}" for it, share in shares.items())
        finding = self._finding({it: lead.sign for it, lead in leads.items()}, gain.sign)
        return f"{name} {finding}: late in a match it took {late.mean:.0%}, against {others}."

    def _finding(self, leads: dict[str, int], gain: int) -> str:
        """`leads` and `gain` are the signs of those differences."""
        if self.scenario.learner.lower() == CONTROL:
            return "learns nothing, and differs from the control only by chance"
        verb = {1: "beat", 0: "is not shown to beat", -1: "did worse than"}[leads.get(RANDOM, 0)]
        of_random, beats_random = f"{verb} random orders", leads.get(RANDOM) == 1
        if FROZEN in leads:
            return {
                1: "learned" if beats_random else f"improved on its start, but {of_random}",
                0: "is not shown to have learned" + f", though it {of_random}" * beats_random,
                -1: "did worse than if it had not learned",
            }[leads[FROZEN]]
        if not any(run.learner for run in self.runs):
            return f"learns nothing, and {of_random}"
        if beats_random and gain > 0:
            return "learned"
        return of_random + ", and may have done so from the start" * beats_random

    def shares_table(self) -> list[list[str]]:
        """Tabulate the early, late and whole shares of our commander and of its controls."""
        columns = {short_name(self.scenario.learner): self.runs}
        columns |= {CONTROL_TITLES[name]: matches for name, matches in self.controls.items()}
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
        found = {f"Late lead over {IN_WORDS[name]}": self.lead(name) for name in self.controls}
        found["Late less early"] = self.gain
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
            "control_early": share_in(self.early, self.controls.get(RANDOM, [])),
            "control_late": self.late_share(RANDOM),
            "frozen_late": self.late_share(FROZEN),
            "gain": self.gain,
            "lead": self.lead(RANDOM),
            "lead_over_frozen": self.lead(FROZEN),
        }
        return {
            "verdict": self.verdict(),
            "early_captures": self.early_captures,
            "late_captures": self.late_captures,
            **{name: each and each._asdict() for name, each in figures.items()},
        }


def _text(share: Interval | None) -> str:
    return f"{share:.1%}" if share else "-"
