"""The engine's speed in this source, beside that in an earlier commit.

Two processes play the same games in turns, timed by the processor. For a processor without
AVX-512, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt.
"""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from arguments import parser
from commands import ROOT, source_of
from tables import heading, row
from timing import take_turns

from fireteam.statistics._intervals import mean_interval

# For each game that it is sent, it answers with the updates played and the seconds that they took.
# It uses only public names, which every release since 0.2 has.
PLAYER = """
import pathlib, sys, time, fireteam
time.perf_counter = time.process_time
for name in map(str.strip, sys.stdin):
    games, teams = int(sys.argv[1]), sorted(pathlib.Path("benchmarks/teams").glob("*.team"))
    if name == "flags":
        scenario, teams = fireteam.FlagScenario.load("examples/flags.toml"), ["examples/flags.team"]
    else:
        scenario = fireteam.Scenario(map=name)
    teams = map(fireteam.load_team, teams)
    played = [fireteam.evaluate(team, scenario, games=games, threads=1) for team in teams]
    print(sum(each.updates for each in played), sum(each.seconds for each in played), flush=True)
"""


def start_player(source: Path, games: int) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-c", PLAYER, str(games)],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(source)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def rate(player: "subprocess.Popen[str]", name: str, totals: set[str]) -> float:
    assert player.stdin
    assert player.stdout
    print(name, file=player.stdin, flush=True)
    updates, seconds = player.stdout.readline().split()
    totals.add(updates)
    return float(updates) / float(seconds)


def main(commit: str, tiny: bool) -> None:
    games, rounds = (2, 2) if tiny else (200, 15)
    with ExitStack() as stack:
        # Another source would have to be compiled, which a tiny run has no time for.
        sources = ROOT / "src", ROOT / "src" if tiny else stack.enter_context(source_of(commit))
        players = [stack.enter_context(start_player(source, games)) for source in sources]
        heading("Game", "Updates a second", f"Speed, beside {commit}", "The same games")
        for name in ("open", "pillars", "flags"):
            totals: set[str] = set()
            now, before = take_turns([partial(rate, it, name, totals) for it in players], rounds)
            speed = mean_interval([new / old for new, old in zip(now, before, strict=True)])
            row(name, f"{median(now):,.0f}", f"{speed:.3f}", "yes" if len(totals) == 1 else "no")


if __name__ == "__main__":
    flags = parser(__doc__)
    flags.add_argument("commit", nargs="?", default="HEAD", help="the earlier commit")
    given = flags.parse_args()
    main(given.commit, given.tiny)
