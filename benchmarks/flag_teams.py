"""How teams evolved for examples/flags.toml do against each commander, beside two written ones.

Every figure is from games that no search saw. The last two columns are maps that none played on.
"""

import gc
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

from arguments import parser
from tables import heading, row

from fireteam import Evaluation, FlagScenario, evaluate, evolve
from fireteam.arena import _flag_game, _short_matches
from fireteam.arena._teams import parse_team
from fireteam.battles._flag_game import FlagEvaluator
from fireteam.search._trials import Trial
from fireteam.statistics._estimates import wilson_interval
from fireteam.trees import Team

SCENARIO = FlagScenario.load(Path(__file__).parent.parent / "examples" / "flags.toml")
OPPONENTS = ("stock", "rush", "random", "veteran")
COLUMNS: Mapping[str, Mapping[str, str]] = {
    **{name: {"opponent": name} for name in OPPONENTS},
    **{name: {"map": name} for name in ("forts", "yard")},
}
# These are the controls. The second plays the split that `veteran` starts with.
WRITTEN = {
    "All `attack`": parse_team("def every_agent(): return attack"),
    "Three `roam`, one `escort`": parse_team(
        "".join(
            f"def agent_{number}(): return {role}\n"
            for number, role in enumerate(["roam", "roam", "roam", "escort"], 1)
        )
    ),
}


def share_of_decided(result: Evaluation) -> str:
    wins, losses = result.wins or 0, result.losses or 0
    if not (decided := wins + losses):
        return "all drawn"
    low, high = wilson_interval(wins, decided)
    return f"{wins / decided:.0%} ({100 * low:.0f} to {100 * high:.0f})"


def judge(name: str, team: Team, scenario: FlagScenario, games: int) -> None:
    results = [
        evaluate(team, scenario.replace(**changes), games=games, threads=1)
        for changes in COLUMNS.values()
    ]
    draws = sum(each.draws or 0 for each in results[: len(OPPONENTS)]) / (games * len(OPPONENTS))
    row(name, max(map(len, team.trees)), f"{draws:.0%}", *map(share_of_decided, results))


def share_outside_engine(scenario: FlagScenario, games: int) -> float:
    """Measure the share of the processor's time in which a thread holds Python's lock."""
    evaluator, inside = FlagEvaluator(scenario, 1), []
    evaluator.__enter__()
    gc.collect()

    def timed(*arguments: Any) -> None:
        start = time.thread_time()
        _flag_game.advance(*arguments)
        inside.append(time.thread_time() - start)

    start = time.process_time()
    with patch.object(_short_matches, "advance", timed):
        evaluator.play([Trial(WRITTEN["All `attack`"], range(games))])
    return 1 - sum(inside) / (time.process_time() - start)


if __name__ == "__main__":
    flags = parser(__doc__)
    flags.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    flags.add_argument("--out", type=Path, help="a folder to keep the evolved teams in")
    arguments = flags.parse_args()
    base, seeds, each_games = SCENARIO, arguments.seeds, 400
    if arguments.tiny:
        base = base.replace(opponent="stock", max_updates=5, search={"budget": 100})
        seeds, each_games = [1], 1
    heading("Team", "Largest tree", "Drawn", *(f"`{name}`" for name in COLUMNS))
    for label, written in WRITTEN.items():
        judge(label, written, base, each_games)
    for seed in seeds:
        seeded = base.replace(seed=seed)
        run = evolve(seeded, threads=1)
        judge(f"Seed {seed}", run.team, seeded, each_games)
        if arguments.out:
            arguments.out.mkdir(parents=True, exist_ok=True)
            run.team.save(arguments.out / f"seed-{seed}.team")
    heading("Games", "Time outside the engine")
    row(each_games, f"{share_outside_engine(base, each_games):.1%}")
