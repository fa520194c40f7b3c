"""The default search on six scenarios of SMAX, beside the best team that has only one action.

    pip install -r benchmarks/requirements.txt
    python benchmarks/smax_tactics.py

Each result is added to runs/smax.json as it comes, and is not played again. Delete that file to
start afresh, or name some scenarios to play only those.
"""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from tables import heading, row

from fireteam.own_game import OwnGame
from fireteam.trees import Team

sys.path.append(str(Path(__file__).parents[1] / "examples"))
from smax_battles import Battles
from smax_units import LANGUAGE, TARGETS

RESULTS = Path("runs/smax.json")
# The search's budget in games, which keeps it under a third of the steps that deep learning had.
BUDGETS = {
    "2s3z": 4_000,
    "3s5z": 15_000,
    "3s_vs_5z": 15_000,
    "6h_vs_8z": 15_000,
    "5m_vs_6m": 15_000,
    "10m_vs_11m": 30_000,
}
# The better of IPPO and MAPPO, read off the plots of docs/smax_benchmark.md in instadeepai/Mava.
DEEP_LEARNING = {
    "2s3z": "95 to 100%",
    "3s5z": "100%",
    "3s_vs_5z": "98%",
    "6h_vs_8z": "100%",
    "5m_vs_6m": "12%",
    "10m_vs_11m": "67%",
}
ONE_ACTION = [
    *(f"attack({target})" for target in TARGETS),
    *(f"keep_distance({gap})" for gap in (2, 3, 4, 5, 6)),
    *("retreat", "circle", "hold", "regroup", "advance"),
]
Record = dict[str, Any]


class Scenario:
    """A scenario, which counts the steps of all its games but those that judge a team."""

    def __init__(self, name: str, games: int) -> None:
        self._battles, self._games, self._steps = Battles(name), games, 0.0
        self._game = OwnGame(LANGUAGE, self._play, self._battles.team_size, batched=True)

    def best_single_action(self) -> Record:
        """It is chosen on other games than those that judge it."""
        seeds = range(self._games, self._games + max(self._games // 4, 1))
        teams = {text: Team.parse(f"def a(): return {text}", LANGUAGE) for text in ONE_ACTION}

        def merit(text: str) -> tuple[float, float]:
            scores, measures = self._battles.play([teams[text]] * len(seeds), seeds)
            return fmean(measures["won"]), fmean(scores)

        best = max(teams, key=merit)
        won = self._game.evaluate(teams[best], games=self._games).measures["won"]
        return {"action": best, "won": won}

    def evolved(self, seed: int, budget: int) -> Record:
        self._steps, start = 0, time.process_time()
        run = self._game.evolve(seed=seed, search={"budget": budget}, validation_games=self._games)
        return {
            "won": run.validation.measures["won"],
            "nodes": run.team.nodes,
            "games": run.games_played,
            "steps": int(self._steps),
            "seconds": round(time.process_time() - start),
            "team": str(run.team),
        }

    def _play(self, teams: Sequence[Team], seeds: Sequence[int]) -> Any:
        scores, measures = self._battles.play(teams, seeds)
        played = zip(measures["steps"], seeds, strict=True)
        self._steps += sum(steps for steps, seed in played if seed >= self._games)
        return scores, measures


def print_table(results: dict[str, Record]) -> None:
    heading(
        "Scenario", "Best one action", "Evolved", "Each seed", "Nodes", "Steps", "Deep learning"
    )
    for name, record in results.items():
        single, runs = record["one action"], record["runs"]
        if runs:
            row(
                f"`{name}`",
                f"{single['won']:.1%}, `{single['action']}`",
                f"**{fmean(run['won'] for run in runs):.1%}**",
                ", ".join(f"{run['won']:.1%}" for run in runs),
                ", ".join(str(run["nodes"]) for run in runs),
                f"{max(run['steps'] for run in runs) / 1e6:.2f}M",
                DEEP_LEARNING[name],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="The default search on SMAX.")
    parser.add_argument("scenarios", nargs="*", default=list(BUDGETS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tiny", action="store_true", help="a few games, and nothing is saved")
    given = parser.parse_args()
    names, seeds, games = (
        (["3s_vs_5z"], 1, 16) if given.tiny else (given.scenarios, given.seeds, 1024)
    )
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() and not given.tiny else {}

    def save() -> None:
        if not given.tiny:
            RESULTS.parent.mkdir(exist_ok=True)
            RESULTS.write_text(json.dumps(results, indent=1) + "\n")

    for name in names:
        budget, scenario = 1100 if given.tiny else BUDGETS[name], Scenario(name, games)
        if name not in results:
            results[name] = {"one action": scenario.best_single_action(), "runs": []}
            save()
        for seed in range(len(results[name]["runs"]), seeds):
            results[name]["runs"].append(scenario.evolved(seed, budget))
            save()
    print_table(results)


if __name__ == "__main__":
    main()
