"""The default search beside DEAP, for docs/explanation/search-figures.md."""

import argparse
import math
from statistics import median

import classic_tasks
from tables import heading, row


def classics(seeds: range, *, is_tiny: bool) -> None:
    heading("Task", "Search", "Solved", "Median games", "Least", "Most", "Median nodes")
    for task, name, cap in [("cart_pole", "CartPole-v1", 6000), ("mux", "6-multiplexer", 20_000)]:
        for search, solve in [("`race`", classic_tasks.ours), ("DEAP", classic_tasks.deaps)]:
            found = [solve(task, seed, 100 if is_tiny else cap) for seed in seeds]
            games = [each[0] if each else math.inf for each in found]
            nodes = [each[1] for each in found if each]
            figures = (
                f"{each:,.0f}" if each < math.inf else "never"
                for each in (median(games), min(games), max(games))
            )
            row(
                name,
                search,
                f"{len(nodes)} of {len(seeds)}",
                *figures,
                f"{median(nodes):g}" if nodes else "",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    is_tiny = parser.parse_args().tiny
    chosen = range(1, 2 if is_tiny else 6)
    classics(chosen, is_tiny=is_tiny)
