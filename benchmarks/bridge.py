"""What the bridge costs, what a second copy of a game gains, and how well a cluster is used.

Run it on a quiet machine with two cores or more. The cluster's part takes a few minutes.
"""

import argparse
import logging
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import dask
from distributed import Client, LocalCluster

from fireteam.bridge import ExternalGame
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer, Stage
from fireteam.search._trials import Trial
from fireteam.trees import Language, Team

LANGUAGE = Language(
    "paced", actions=["fight", "hide"], conditions=["armed"], numbers=["health", "gap"]
)
TREE = """
    if armed and health > 10:
        return fight if gap < 200 or health > gap / 5 else hide
    return hide if gap < 100 else fight
"""
TEAM = Team.parse("".join(f"def agent_{number}():{TREE}" for number in range(1, 6)), LANGUAGE)
WORK_SECONDS, SLEEP_SECONDS = 0.02, 0.1
TINY = {"search": {"generations": 1, "race": {"population": 4}}, "validation_games": 2}
# Each idle worker otherwise spends a few percent of a core on watching itself. That is nothing on
# a real cluster, but here 32 of them share two cores.
LESS_MONITORING = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
}


class Stopwatch(Observer):
    """It times a run from the start of its search to its last game, and counts the games."""

    def __init__(self) -> None:
        self.began = self.ended = 0.0
        self.games = 0

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        if stage == "evolving":
            self.began = time.perf_counter()

    def steps_ended(self, steps: int) -> None:
        self.games += steps
        self.ended = time.perf_counter()


def paced_game(how: str, seconds: float) -> ExternalGame:
    command = [sys.executable, "-S", "paced_game.py", how, str(seconds)]
    settings: dict[str, Any] = {"command": command, "folder": Path(__file__).parent}
    return ExternalGame(language=LANGUAGE, **settings).replace(team={"size": 5})


def local_rounds(games: int, rounds: int) -> tuple[list[float], list[float]]:
    """For each round, the bridge's share of a game's own time, and the gain from a second copy."""
    game, trials = paced_game("work", WORK_SECONDS), [Trial(TEAM, range(games))]
    costs, gains = [], []
    with playing(game._game(), 1, Observer()) as one, playing(game._game(), 2, Observer()) as two:
        # This starts the second copy, and plays most of the games that are ever played twice.
        for evaluator in (one, two):
            evaluator.play([Trial(TEAM, range(2 * games))])
        for _ in range(rounds):
            began = time.perf_counter()
            (results,) = one.play(trials)
            middle = time.perf_counter()
            two.play(trials)
            gains.append((middle - began) / (time.perf_counter() - middle))
            costs.append((middle - began) / results.measures["seconds"].sum() - 1)
    return costs, gains


def cluster_efficiency(workers: int, **settings: Any) -> float:
    """The time that one whole run's games sleep, as a share of all the workers' time."""
    game = paced_game("sleep", SLEEP_SECONDS).replace(**settings)
    with (
        dask.config.set(LESS_MONITORING),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        # Workers on one machine would otherwise queue for its cores to import fireteam.
        client.run(paced_game, "sleep", 0)
        watch = Stopwatch()
        game.evolve(scheduler=cluster.scheduler_address, observer=watch)
    return watch.games * SLEEP_SECONDS / workers / (watch.ended - watch.began)


def spread(values: list[float], form: str) -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that the script runs")
    parser.add_argument("--only", choices=["local", "cluster"])
    parser.add_argument("--budget", type=int, default=50_000, help="of the run on the cluster")
    parser.add_argument("--workers", type=int, default=32, help="in the cluster")
    options = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    if options.only != "cluster":
        costs, gains = local_rounds(*((4, 1) if options.tiny else (50, 7)))
        print(f"| What the bridge adds to a game of 20 ms | {spread(costs, '.1%')} |")
        print(f"| Speed of two copies, beside one | {spread(gains, '.2f')} |", flush=True)
    if options.only != "local":
        workers = 1 if options.tiny else options.workers
        settings = TINY if options.tiny else {"search": {"budget": options.budget}}
        share = cluster_efficiency(workers, **settings)
        print(f"| Efficiency of {workers} workers in a run, with games of 100 ms | {share:.0%} |")


if __name__ == "__main__":
    main()
