"""Where the time of the paper's search goes, and whether a larger run pays more for each part.

It counts CPU time, so other work on the machine hardly changes its figures.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from arguments import parser
from tables import heading, row

from fireteam import Scenario
from fireteam.arena import _batches
from fireteam.arena._arena import Arena
from fireteam.runs._evolving import evolve
from fireteam.runs._run_folder import RunWriter
from fireteam.search.paper._paper import PaperSearch

PARTS = [
    ("breeding", PaperSearch, "_first_population"),
    ("breeding", PaperSearch, "_breed"),
    ("playing", Arena, "_play_batch"),
    ("encoding", _batches, "flatten"),
    ("saving", RunWriter, "save"),
]
PAPER = {"population": 100, "generations": 100, "games": 20}
SMALL = {"population": 30, "generations": 20, "games": 10}
TINY = {"population": 10, "generations": 2, "games": 1}


def measure(generations: int, **paper: int) -> Counter[str]:
    """The seconds of each part of a run on one thread, and the updates and nodes that it made."""
    sums: Any = Counter()

    def timed(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            start = time.thread_time()
            result = method(*arguments, **keywords)
            sums[name] += time.thread_time() - start
            if name == "playing":
                sums["updates"] += int(arguments[1].fixtures["updates"].sum())
            elif name == "breeding":
                sums["teams"] += len(result)
                sums["nodes"] += sum(len(tree) for trees in result for tree in trees)
            return result

        return call

    search = {"method": "paper", "generations": generations, "paper": paper}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as patches:
        for name, owner, method in PARTS:
            patches.enter_context(patch.object(owner, method, timed(name, getattr(owner, method))))
        start = time.process_time()
        evolve(Scenario().replace(seed=1, search=search), out=folder, threads=1)
        sums["whole"] = time.process_time() - start
    return Counter(sums)


def main(tiny: bool) -> None:
    sizes, repeats = (TINY, 1) if tiny else (SMALL, 5)
    measure(**TINY)  # This loads the engine.
    run = measure(**(TINY if tiny else PAPER))
    heading("Part of a paper-size run", "Share of its time")
    for part in ("playing", "breeding", "encoding", "saving"):
        row(part.capitalize(), f"{run[part] / run['whole']:.1%}")
    heading("Ten times the", "Time for an update", "Time for a bred node", "Nodes in a team")
    for name, size in sizes.items():
        # Small runs come before and after the large one, so that the machine's drift cancels.
        small = sum((measure(**sizes) for _ in range(repeats)), Counter[str]())
        large = measure(**sizes | {name: 10 * size})
        small += sum((measure(**sizes) for _ in range(repeats)), Counter[str]())
        ratios = (
            f"{(large[part] / large[unit]) / (small[part] / small[unit]):.2f}"
            for part, unit in [("playing", "updates"), ("breeding", "nodes"), ("nodes", "teams")]
        )
        row(name.capitalize(), *ratios)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().tiny)
