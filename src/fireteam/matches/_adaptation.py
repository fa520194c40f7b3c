"""The result of `adapt`: its matches, and what they show together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from fireteam._errors import count
from fireteam.matches._evidence import CONTROL_TITLES, LAST_CAPTURES, Evidence
from fireteam.matches._matches import Match, controls_of
from fireteam.matches._scenario import MatchSettings
from fireteam.matches._turning_points import TurningPoints, summarise_turning_points
from fireteam.statistics._estimates import Estimate, estimate
from fireteam.statistics._intervals import Interval

# These are from Table 1 of Bakkes, Spronck and Postma (2004), who measured them on Quake III.
_PAPERS_ABSOLUTE = TurningPoints(0, 99, 108, 62, 19, 38, 263)
_PAPERS_RELATIVE = TurningPoints(0, 50, 71, 45, 14, 20, 158)


@dataclass(frozen=True)
class Adaptation:
    """The result of `adapt`.

    Attributes:
        scenario: The settings that were played.
        runs: Each run's `Match`, in order, with its `control` and `frozen` if they were played.

    Example:
        >>> from fireteam import MatchScenario
        >>> runs = Match("red", [0, 1, 1, 1]), Match("blue", [0, 0, 1, 1])
        >>> result = Adaptation(MatchScenario(), runs)
        >>> result.share().mean, result.share(last=2).mean, result.worst_deficit.mean
        (0.625, 1.0, 1.5)
        >>> result.verdict
        'There were too few captures to tell whether team learned anything.'
    """

    scenario: MatchSettings = field(repr=False)
    runs: tuple[Match, ...]

    @property
    def verdict(self) -> str:
        """A sentence on whether the late share is above the frozen start's and random orders'."""
        return Evidence(self.scenario, self.runs).verdict()

    def share(self, last: int = 0) -> Estimate | None:
        """Our share of a run's captures.

        Args:
            last: Count only this many captures at the end of each run. With 0, all count.

        Returns:
            The mean over runs and its 95% interval, or None if nobody ever scored.
        """
        shares = [fmean(run.scorers[-last:]) for run in self.runs if run.scorers]
        return estimate(shares) if shares else None

    @property
    def worst_deficit(self) -> Estimate:
        """The `mean` over runs of each run's worst deficit, with its 95% `margin`."""
        return estimate([run.worst_deficit for run in self.runs])

    @property
    def absolute_turning_points(self) -> TurningPoints:
        """The runs' absolute turning points.

        It has their `median`, `mean`, `deviation`, standard `error`, `minimum` and `maximum`, and
        the number of runs that `never` turned.
        """
        return summarise_turning_points([run.absolute_turning_point for run in self.runs])

    @property
    def relative_turning_points(self) -> TurningPoints:
        """The same figures for the runs' relative turning points."""
        return summarise_turning_points([run.relative_turning_point for run in self.runs])

    @property
    def learned_splits(self) -> dict[str, dict[str, float]]:
        """For each state, the agents in each role, averaged over the runs in which it arose.

        A state that never arose has the splits that the learners began with.
        """
        tables = [(run.learner.best_splits(), run.visits) for run in self.runs if run.learner]
        means = {}
        for state, first in tables[0][0].items() if tables else ():
            splits = [table[state] for table, visits in tables if visits[state]]
            splits = splits or [table[state] for table, _ in tables]
            means[state] = {role: fmean(split[role] for split in splits) for role in first}
        return means

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam adapt --json` prints it."""
        share, late_share = self.share(), self.share(LAST_CAPTURES)
        return {
            "seed": self.scenario.seed,
            "share": share and share._asdict(),
            "late_share": late_share and late_share._asdict(),
            "worst_deficit": self.worst_deficit._asdict(),
            "absolute_turning_points": self.absolute_turning_points._asdict(),
            "relative_turning_points": self.relative_turning_points._asdict(),
            "learned_splits": self.learned_splits,
            "learning": Evidence(self.scenario, self.runs).summary(),
            "runs": [
                {
                    "side": run.side,
                    "scorers": run.scorers,
                    "absolute_turning_point": run.absolute_turning_point,
                    "relative_turning_point": run.relative_turning_point,
                    "stalled": run.stalled,
                    "fault": run.fault,
                    "control_scorers": run.control and run.control.scorers,
                    "frozen_scorers": run.frozen and run.frozen.scorers,
                }
                for run in self.runs
            ],
        }


def learned_table(result: Adaptation) -> list[list[str]]:
    """Tabulate the learned split of each state that arose, with its runs and visits."""
    rows = []
    for state, split in result.learned_splits.items():
        if visits := [run.visits[state] for run in result.runs if run.visits[state]]:
            agents = (f"{number:.1f}" for number in split.values())
            rows.append([state, *agents, f"{len(visits):,}", f"{fmean(visits):,.0f}"])
    roles = next(iter(result.learned_splits.values()), {})
    return [["State", *roles, "Runs", "Visits in a run"], *rows] if rows else []


def describe_learned_table(result: Adaptation) -> str:
    seen = {state for run in result.runs for state in run.visits}
    unseen = ", ".join(state for state in result.learned_splits if state not in seen)
    note = "Each row is a mean over the runs in which its state arose. A visit is one choice there."
    return f"{note} These never arose: {unseen}." if unseen else note


def turning_point_table(result: Adaptation) -> list[list[str]]:
    """Tabulate turning points, beside the controls', and the paper's for its own learner."""
    scenario, controls = result.scenario, Evidence(result.scenario, result.runs).controls
    absolute = {"absolute": result.absolute_turning_points}
    relative = {"relative": result.relative_turning_points}
    for name, matches in controls.items():
        control, label = Adaptation(scenario, tuple(matches)), f"  {CONTROL_TITLES[name].lower()}"
        absolute[label] = control.absolute_turning_points
        relative[label] = control.relative_turning_points
    if scenario.learner.lower() == "team":
        absolute["  in the paper"] = _PAPERS_ABSOLUTE
        relative["  in the paper"] = _PAPERS_RELATIVE
    return [
        ["Turning point", "never", "median", "mean", "st. dev.", "st. error", "min", "max"],
        *(
            [name, *("-" if value is None else f"{value:.0f}" for value in points)]
            for name, points in [*absolute.items(), *relative.items()]
        ),
    ]


def describe_deficits(result: Adaptation) -> str:
    worst = count(max(run.worst_deficit for run in result.runs), "capture")
    if len(result.runs) == 1:
        return f"At worst it trailed by {worst}."
    mean = Interval.around(result.worst_deficit, least=0)
    return f"At worst it trailed by {worst}. The mean of each run's worst is {mean:.1f}."


def describe_early_ends(result: Adaptation) -> list[str]:
    scenario = result.scenario
    controls = [control for run in result.runs for control in controls_of(run).values()]
    return [
        *_early_ends(result.runs, "run", scenario),
        *_early_ends(controls, "control run", scenario),
    ]


def _early_ends(matches: Sequence[Match], noun: str, scenario: MatchSettings) -> list[str]:
    def ended(number: int) -> str:
        return f"{number} of {count(len(matches), noun)} ended"

    faults = Counter(match.fault for match in matches if match.fault)
    notes = [f"{ended(number)} early: {fault}." for fault, number in faults.items()]
    if stalled := sum(match.stalled for match in matches):
        notes.append(
            f"{ended(stalled)} at the time limit: nobody scored "
            f"in {scenario.time_limit:,g} seconds of play."
        )
    return notes
