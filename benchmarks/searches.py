"""The arena's tables in docs/search-figures.md: two searches, two objectives, and controls.

Each team is kept in --out, so a stopped benchmark goes on.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from tables import heading, row

from fireteam import Scenario, evaluate, load_team
from fireteam.runs._evolving import evolve
from fireteam.statistics._estimates import Estimate, estimate
from fireteam.trees import Team

WRITTEN = Path(__file__).with_name("written.team")


class Run(NamedTuple):
    search: str = "race"
    objective: str = "wins"
    games: int = 50_000
    map: str = "open"
    view: int = 200


class Benchmark:
    def __init__(self, folder: Path, *, is_tiny: bool) -> None:
        self._folder, self._is_tiny = folder, is_tiny
        self._seeds = range(1, 3 if is_tiny else 6)

    def crossed(self) -> None:
        """Each search under each objective, so that the part of each can be told."""
        heading("Search", "Objective `paper`", "Objective `wins`", "Gain from the objective")
        wins = {
            search: [self._wins(Run(search, objective)) for objective in ("paper", "wins")]
            for search in ("paper", "race")
        }
        for search, (before, after) in wins.items():
            row(f"`{search}`", _points(before), _points(after), _points(after, before))
        row("Gain from the search", *map(_points, wins["race"], wins["paper"]), "")

    def by_place(self, *, is_long: bool) -> None:
        heading("Map", "View", "Search", "Games", "Wins, %", "Worst", "Best", "Median nodes")
        for run in [
            Run("written", games=0),
            Run(),
            Run("written", games=0, map="pillars"),
            Run(map="pillars"),
            Run(view=350),
            *[Run(games=200_000), Run(games=200_000, map="pillars")] * is_long,
        ]:
            wins, nodes = self._wins(run), [self._team(run, seed).nodes for seed in self._seeds]
            name = f"`{run.search}`" if run.search == "race" else run.search
            figures = _points(wins), f"{100 * min(wins):.1f}", f"{100 * max(wins):.1f}"
            row(f"`{run.map}`", run.view, name, f"{run.games:,}", *figures, f"{median(nodes):g}")

    def _wins(self, run: Run) -> list[float]:
        """For each seed, the share won of 1,000 games that its search never saw."""
        return [
            evaluate(self._team(run, seed), self._scenario(run, seed), threads=1).mean
            for seed in self._seeds
        ]

    def _team(self, run: Run, seed: int) -> Team:
        name = "-".join(map(str, [run.search, run.objective, run.map, run.view, seed]))
        path = WRITTEN if run.search == "written" else self._folder / f"{name}-{run.games}.team"
        if not path.exists():
            # A longer run passes through a shorter one, so each budget extends the last.
            out, scenario = self._folder / name, self._scenario(run, seed)
            evolve(scenario, out=out, resume=out.exists(), threads=1).team.save(path)
        return load_team(path)

    def _scenario(self, run: Run, seed: int) -> Scenario:
        method = "paper" if run.search == "paper" else "race"
        search: dict[str, Any] = {"method": method, "budget": run.games or None}
        game = Scenario(seed=seed).replace(map=run.map, view=run.view, objective=run.objective)
        if self._is_tiny:
            small = {"budget": 100 + run.games // 2000, "paper": {"population": 10, "games": 1}}
            return game.replace(max_updates=5, search=search | small)
        return game.replace(search=search)


def _points(shares: Sequence[float], less: Sequence[float] | None = None) -> str:
    """The mean in percentage points, or that of the differences from `less`, seed by seed."""
    pairs = zip(shares, less or [0] * len(shares), strict=True)
    found: Estimate = estimate([100 * (ours - theirs) for ours, theirs in pairs])
    return f"{found:z.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/searches"))
    parser.add_argument("--long", action="store_true", help="add runs of 200,000 games")
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(
            Path(scratch) if arguments.tiny else arguments.out, is_tiny=arguments.tiny
        )
        benchmark.crossed()
        benchmark.by_place(is_long=arguments.long)
