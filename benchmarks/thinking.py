"""What the default search itself costs, beside its games. Run it on a quiet machine (Linux)."""

import tempfile
import time
from typing import Any
from unittest.mock import patch

from arguments import parser
from commands import FIRETEAM, measure
from squad_games import SEEN
from tables import heading, row

from fireteam import Scenario, evolve
from fireteam.arena._arena import Arena
from fireteam.own_game import OwnGame
from fireteam.trees import Team

SLOW_GAME_SECONDS = 0.5


def share_without_games(budget: int, out: str) -> float:
    """The share of a run in the arena, on two threads, in which neither of them plays."""
    spans, play = [], Arena._take_fixtures

    def timed(*arguments: Any) -> None:
        began = time.perf_counter()
        play(*arguments)
        spans.append((began, time.perf_counter()))

    evolve(Scenario().replace(search={"generations": 2}))  # This loads the engine and SciPy.
    with patch.object(Arena, "_take_fixtures", timed):
        start = covered = time.perf_counter()
        evolve(Scenario(seed=1).replace(search={"budget": budget}), threads=2, out=out)
        end, playing = time.perf_counter(), 0.0
    for began, ended in sorted(spans):
        playing += max(ended - max(began, covered), 0)
        covered = max(covered, ended)
    return 1 - playing / (end - start)


def own_seconds(budget: int, out: str) -> float:
    """The processor time of a whole run of a squad game, apart from the game's own."""
    game, inside = SEEN["clinic"], []

    def play(team: Team, seed: int) -> float:
        began = time.process_time()
        score = game.play(team, seed)
        inside.append(time.process_time() - began)
        return score

    began = time.process_time()
    OwnGame(game.language, play, 5, processes=1).evolve(search={"budget": budget}, out=out)
    return time.process_time() - began - sum(inside)


def main(tiny: bool) -> None:
    large, small = (100, 100) if tiny else (50_000, 1000)
    heading("Measure", "Result")
    with tempfile.TemporaryDirectory() as folder:
        share = share_without_games(large, f"{folder}/arena")
        row("Share of a default run in which no game plays, on two threads", f"{share:.0%}")
        share = own_seconds(small, f"{folder}/own") / (small * SLOW_GAME_SECONDS)
        row(f"The run's own time, beside {small:,} games of half a second", f"{share:.2%}")
        usual, tenfold = (
            measure([*FIRETEAM, "evolve", "--budget", str(it), "--out", f"{folder}/{it}"], None)
            for it in (large, 10 * large)
        )
    row("Time at ten times the default budget", f"{tenfold.seconds / usual.seconds:.1f}")
    row("Peak memory at ten times the budget", f"{tenfold.megabytes / usual.megabytes:.2f}")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().tiny)
