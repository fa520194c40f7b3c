"""The learners beside their controls in the arena. It takes about five minutes of one core.

Each row's runs are kept in runs/adaptation, so a stopped script goes on from its last whole row.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from tables import heading, row, turning

import fireteam
from fireteam import Adaptation, Match
from fireteam.statistics._estimates import estimate
from fireteam.storage._files import write_text

SEED = 1
MAPS = ("canyon", "forts", "yard")
POLICIES = Path(__file__).with_name("policies")
WEAK = POLICIES / "weak.toml"


class Matches:
    """Plays each row once. A tiny row is two runs, of a fiftieth of the captures."""

    def __init__(self, folder: Path, *, is_tiny: bool) -> None:
        self._folder, self._is_tiny = folder, is_tiny
        self.maps = MAPS[:1] if is_tiny else MAPS

    def play(self, runs: int, captures: int, **changes: Any) -> Adaptation:
        runs, captures = (2, captures // 50) if self._is_tiny else (runs, captures)
        scenario = fireteam.MatchScenario(seed=SEED, runs=runs, captures=captures, **changes)
        name = re.sub(r"\W+", "-", f"{runs} {captures} {changes}".replace(str(POLICIES), ""))
        if not (path := self._folder / f"{name.strip('-')}.json").exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps(fireteam.adapt(scenario, control=False).summary()))
        stored = json.loads(path.read_text())["runs"]
        matches = (Match(run["side"], run["scorers"], stalled=run["stalled"]) for run in stored)
        return Adaptation(scenario, tuple(matches))


def label(result: Adaptation) -> str:
    stalled = sum(run.stalled for run in result.runs)
    name = result.scenario.learner
    return ("The best table" if name.endswith(".toml") else f"`{name}`") + (
        f" ({stalled} stalled)" if stalled else ""
    )


def regret(result: Adaptation, ceiling: Adaptation) -> Sequence[str]:
    """The late share, and the regret. Captures that a stalled run never reached count as lost."""
    possible = fmean(sum(run.scorers) for run in ceiling.runs)
    lost = estimate([possible - sum(run.scorers) for run in result.runs])
    return f"{result.share(100):.1%}", f"{lost:z.1f}"


def share(result: Adaptation, first: float, last: float) -> str:
    """Our share between these two fractions of the way through a run."""
    start, stop = (round(part * result.scenario.captures) for part in (first, last))
    shares = [fmean(run.scorers[start:stop]) for run in result.runs if not run.stalled]
    return f"{estimate(shares):.1%}"


def against_veteran(matches: Matches) -> None:
    heading(
        "Map", "Commander", "Runs", "Share", "Last 100", "Worst deficit", "Absolute", "Relative"
    )
    for name in matches.maps:
        best = str(POLICIES / f"{name}.toml")
        # On forts a lead feeds itself, so runs differ far more.
        many = 36 if name == "forts" else 12
        for learner, runs in {best: many, "bayes": many, "team": 12, "random": 4}.items():
            result = matches.play(runs, 300, map=name, learner=learner, opponent="veteran")
            row(
                f"`{name}`",
                label(result),
                len(result.runs),
                f"{result.share():.1%}",
                f"{result.share(100):.1%}",
                f"{result.worst_deficit:.1f}",
                turning(result.absolute_turning_points),
                turning(result.relative_turning_points),
            )


def against_stock(matches: Matches) -> None:
    heading("Map", "Commander", "Runs", "Last 100", "Regret")
    for name in matches.maps:
        ceiling = matches.play(4, 300, map=name, learner="veteran")
        for learner, runs in {"bayes": 12, "team": 12, "random": 4, "veteran": 4}.items():
            result = matches.play(runs, 300, map=name, learner=learner)
            row(f"`{name}`", label(result), len(result.runs), *regret(result, ceiling))


def change_of_opponent(matches: Matches) -> None:
    heading("Commander", "Captures 101 to 200", "201 to 250", "251 to 400")
    for learner, runs in {"bayes": 8, "team": 8, "random": 4}.items():
        result = matches.play(runs, 400, learner=learner, opponent="stock-then-veteran")
        spans = (0.25, 0.5), (0.5, 0.625), (0.625, 1)
        row(label(result), *(share(result, *span) for span in spans))


def target_shares(matches: Matches) -> None:
    heading("Opponent", "Target", "Captures 21 to 60", "All 100")
    for name, opponent in [("`veteran`", "veteran"), ("`stock`", "stock"), ("weak", str(WEAK))]:
        for target in (0.5, 0.35):
            result = matches.play(8, 100, learner="bayes", opponent=opponent, target_share=target)
            row(name, f"{target:.0%}", share(result, 0.2, 0.6), f"{result.share():.1%}")


TABLES = (against_veteran, against_stock, change_of_opponent, target_shares)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    is_tiny = parser.parse_args().tiny
    with TemporaryDirectory() as scratch:
        for table in TABLES:
            table(Matches(Path(scratch if is_tiny else "runs/adaptation"), is_tiny=is_tiny))
