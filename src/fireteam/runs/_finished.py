"""What the run loop hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fireteam.runs._evaluation import Evaluation
from fireteam.runs._evidence import Evidence
from fireteam.runs._progress import GenerationSummary
from fireteam.runs._scenario import RunScenario
from fireteam.trees import Team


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
    findings: tuple[str, ...] = field(default=(), compare=False)
    _conclusion: Conclusion = field(default=Conclusion(), repr=False, compare=False)
    _evidence: Evidence = field(default_factory=Evidence, repr=False, compare=False)

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam evolve --json` prints it."""
        objective = self.scenario._game().objective
        return {
            "seed": self.scenario.seed,
            "generations": len(self.history),
            "games_played": self.games_played,
            "stopped_by": self.stopped_by,
            "nodes": self.team.nodes,
            "validation": self.validation.summary(),
            "findings": [*self.findings],
            **({"objective": objective} if objective else {}),
            **self._conclusion.summary,
        }


def stored_summary(run: Run) -> dict[str, Any]:
    """Leave out the time taken, so that one seed gives one folder, byte for byte."""
    summary = run.summary()
    summary["validation"].pop("seconds", None)
    return summary
