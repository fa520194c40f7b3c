"""The learners beside their controls in OpenArena. It takes about two hours of one core.

The server takes no seed, so each row's captures are kept in benchmarks/openarena, and a row that
is there is not played again. A stopped row goes on from its last whole run, in runs/openarena.
"""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

from tables import heading, row, turning

import fireteam
from fireteam import Adaptation, Match, OpenArenaScenario
from fireteam._files import write_text
from fireteam.experiments._statistics import estimate

SCENARIO = OpenArenaScenario(seed=1, runs=10, captures=200)
KEPT, PLAYING = Path(__file__).with_name("openarena"), Path("runs", "openarena")
WEAK = str(Path(__file__).with_name("policies") / "weak.toml")
LEARNERS = ("team", "bayes", "random")


def play(name: str, **changes: Any) -> Adaptation:
    scenario, path = SCENARIO.replace(**changes), KEPT / f"{name}.json"
    if not path.exists():
        (PLAYING / name).mkdir(parents=True, exist_ok=True)
        result = fireteam.adapt(scenario, out=PLAYING / name, resume=True)
        KEPT.mkdir(exist_ok=True)
        write_text(path, json.dumps(result.summary()) + "\n")
    matches = (
        Match(run["side"], run["scorers"], stalled=run["stalled"], fault=run["fault"])
        for run in json.loads(path.read_text())["runs"]
    )
    return Adaptation(scenario, tuple(matches))


def label(result: Adaptation) -> str:
    early = sum(bool(run.stalled or run.fault) for run in result.runs)
    return f"`{result.scenario.learner}`" + (f" ({early} ended early)" if early else "")


def against_stock() -> None:
    heading("Commander", "Captures", "Share", "Second half", "As red", "Absolute", "Relative")
    for learner in (*LEARNERS, "stock"):
        result = play(f"{learner}-stock", learner=learner)
        ours, total = (sum(count(run.scorers) for run in result.runs) for count in (sum, len))
        as_red = [each for run in result.runs if run.side == "red" for each in run.scorers]
        row(
            label(result),
            f"{ours:,} of {total:,}",
            f"{result.share():.1%}",
            f"{result.share(result.scenario.captures // 2):.1%}",
            f"{fmean(as_red):.1%}",
            turning(result.absolute_turning_points),
            turning(result.relative_turning_points),
        )


def against_weak_then_rush() -> None:
    """Nothing foretells the change at capture 60, so until then the opponent is a fixed one."""
    spans = [(0, 60), (0, 30), (30, 60), (60, 90), (90, 120)]
    heading("Commander", *(f"Captures {first + 1} to {last}" for first, last in spans))
    for learner in LEARNERS:
        changes = {"learner": learner, "opponent": f"{WEAK}-then-rush", "runs": 6, "captures": 120}
        result = play(f"{learner}-changing", **changes)
        whole = [run.scorers for run in result.runs if len(run.scorers) == 120]
        shares = (estimate([fmean(scorers[a:b]) for scorers in whole]) for a, b in spans)
        row(label(result), *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    against_stock()
    against_weak_then_rush()
