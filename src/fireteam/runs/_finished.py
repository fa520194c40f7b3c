"""What the run loop hands back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pydantic

from fireteam.runs._evaluation import Evaluation
from fireteam.runs._evidence import Evidence
from fireteam.runs._progress import GenerationSummary
from fireteam.runs._scenario import RunScenario
from fireteam.trees import Team
from fireteam.trees._simplifying import folded, simplify

_ADVICE = (
    "Try a larger budget, a score that also pays for progress toward a win, or sensors that tell "
    "when another action is better."
)


class Conclusion(NamedTuple):
    """What a run's last stage adds to `result.json`, and its files, by their paths."""

    summary: Mapping[str, Any] = {}
    files: Mapping[str, str] = {}


@dataclass(frozen=True)
class Run:
    """A finished run of `evolve`, in any game.

    Attributes:
        scenario: The game and the settings of the run, which any verb takes.
        team: The search's final choice, simplified.
        validation: How that team did in games that the search never saw.
        games_played: How many games the search played.
        history: A summary of each generation.
        stopped_by: Why the search ended: "limit" (its budget or generations), "score",
            "patience", "time" or "callback".
        baseline: The obvious team that this one had to beat: the start, or the best team of one
            action. The paper's search has only a start, if that.
        gain: How far ahead of the baseline the team was, game by game, in the validation.
        findings: What was found to be amiss in a game of your own, though its scores are true.

    Example:
        >>> from fireteam import Scenario, evolve
        >>> run = evolve(Scenario(max_updates=10, search={"generations": 2}))
        >>> len(run.history), run.summary()["validation"]["games"]
        (2, 1000)
    """

    scenario: RunScenario = field(repr=False, compare=False)
    team: Team
    validation: Evaluation
    games_played: int
    history: tuple[GenerationSummary, ...] = field(repr=False)
    stopped_by: str
    baseline: Team | None = field(default=None, repr=False)
    gain: Evaluation | None = field(default=None, repr=False)
    findings: tuple[str, ...] = field(default=(), compare=False)
    _conclusion: Conclusion = field(default=Conclusion(), repr=False, compare=False)
    _evidence: Evidence = field(default_factory=Evidence, repr=False, compare=False)

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam evolve --json` prints it."""
        objective, baseline = self.scenario._game().objective, baseline_record(self)
        return {
            "seed": self.scenario.seed,
            "generations": len(self.history),
            "games_played": self.games_played,
            "stopped_by": self.stopped_by,
            "nodes": self.team.nodes,
            "validation": self.validation.summary(),
            "baseline": baseline and baseline.model_dump(),
            "findings": [*self.findings],
            **({"objective": objective} if objective else {}),
            **self._conclusion.summary,
        }


class BaselineRecord(pydantic.BaseModel):
    """The `baseline` of `result.json`. The margin is that of the gain's 95% interval."""

    team: str
    gain: float
    margin: float | None
    is_start: bool
    is_kept: bool

    def describe(self, *, in_wins: bool) -> str:
        """Say what the search has gained and, if that is not sure, what to try."""
        # Where a class lacks the action, it has another.
        action = ", ".join(dict.fromkeys(re.findall(r"\breturn (.+)", self.team)))
        name = "the starting team" if self.is_start else f"the best team of one action ({action})"
        if self.is_kept:
            return f"No gain: the search found nothing surely better than {name}. {_ADVICE}"
        scale, form, unit = (100, "z.1f", " points of wins") if in_wins else (1, "z.3g", "")
        margin = "" if self.margin is None else f" ± {scale * self.margin:{form}}"
        gain = f"Gain over {name}: {scale * self.gain:{form}}{margin}{unit}."
        is_sure = self.margin is not None and self.gain > self.margin
        return gain if is_sure else f"{gain} That may be luck. {_ADVICE}"


def baseline_record(run: Run) -> BaselineRecord | None:
    if not (run.baseline and run.gain):
        return None
    start = run.scenario._game().start
    return BaselineRecord(
        team=str(folded(run.baseline)),
        gain=run.gain.mean,
        margin=run.gain.margin,
        is_start=start is not None and _is_alike(run.baseline, start),
        is_kept=run.baseline == run.team,
    )


def _is_alike(team: Team, other: Team) -> bool:
    return {*simplify(team).trees} == {*simplify(other).trees}


def stored_summary(run: Run) -> dict[str, Any]:
    """Leave out the time taken, so that one seed gives one folder, byte for byte."""
    summary = run.summary()
    summary["validation"].pop("seconds", None)
    return summary
