"""How long a user waits for the engine and for a good team, beside an earlier commit (Linux).

The two sources take turns. A default run has all the cores, and the wait for a good team has one.
"""

import json
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from statistics import fmean

from arguments import parser
from commands import EVALUATE, FIRETEAM, ROOT, Cost, measure, source_of
from tables import heading, row
from timing import ratio

# The first release's default run wins about this share, on average.
GOOD = 0.55


def beside(costs: Sequence[Cost], before: Sequence[Cost]) -> list[str]:
    """The mean seconds, and the time and the peak memory as multiples of those `before`."""
    columns = zip(zip(*costs, strict=True), zip(*before, strict=True), strict=True)
    return [f"{fmean(each.seconds for each in costs):.1f}", *(ratio(*pair) for pair in columns)]


def main(commit: str, tiny: bool) -> None:
    # Another source would have to be compiled, which a tiny run has no time for.
    earlier = nullcontext(ROOT / "src") if tiny else source_of(commit)
    with earlier as old, tempfile.TemporaryDirectory() as folder:
        sources = {commit: old, "now": ROOT / "src"}
        firsts: dict[str, list[Cost]] = {name: [] for name in sources}
        for turn in range(1 if tiny else 2):
            cache = None if tiny else f"{folder}/cache-{turn}"
            for name, source in sources.items():
                firsts[name].append(measure([*EVALUATE, "--games", "1"], cache, source))
        heading("One game, compiling first", "Seconds", f"Time, beside {commit}", "Peak memory")
        for name, costs in firsts.items():
            row(name, *beside(costs, firsts[commit]))

        for flags in ([], ["--stop-at", str(GOOD), "--threads", "1"]):
            runs: dict[str, list[Cost]] = {name: [] for name in sources}
            wins: dict[str, list[float]] = {name: [] for name in sources}
            for seed, (name, source) in product(range(1, 2 if tiny else 9), sources.items()):
                out = Path(tempfile.mkdtemp(dir=folder))
                command = [*FIRETEAM, "evolve", "--seed", str(seed), "--out", str(out), *flags]
                runs[name].append(measure(command + ["--budget", "500"] * tiny, cache, source))
                result = json.loads((out / "result.json").read_text())
                wins[name].append(100 * result["validation"]["win_rate"])
            title = f"`{' '.join(['evolve', *flags])}`"
            heading(title, "Seconds", f"Time, beside {commit}", "Peak memory", "Wins, %", "By seed")
            for name, costs in runs.items():
                pairs = zip(wins[name], costs, strict=True)
                each = ", ".join(f"{won:.0f} in {cost.seconds:.0f} s" for won, cost in pairs)
                row(name, *beside(costs, runs[commit]), f"{fmean(wins[name]):.1f}", each)


if __name__ == "__main__":
    flags = parser(__doc__)
    flags.add_argument("commit", nargs="?", default="5a7d387", help="the earlier commit")
    given = flags.parse_args()
    main(given.commit, given.tiny)
