"""Co-evolution beside evolution against one opponent, on opponents that neither saw.

Each result is kept in --out, so a stopped benchmark goes on.
"""

import argparse
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tables import heading, row

from fireteam import FlagScenario, Scenario, evaluate, evolve
from fireteam.arena._teams import parse_team
from fireteam.statistics._estimates import estimate
from fireteam.trees import Team


class Game(NamedTuple):
    scenario: Scenario | FlagScenario
    budget: int
    panel: Mapping[str, Team | str]


def _written(**returns: str) -> dict[str, Team | str]:
    return {name: parse_team(f"def every_agent(): return {it}") for name, it in returns.items()}


GAMES = {
    "battle": Game(
        Scenario(view=350),
        20_000,
        _written(
            hunter="attack_target if can_see_enemy else hunt_target",
            ambusher="attack_target if can_see_enemy else wait_cautiously",
            looter="get_rockets if rocket_ammo < 1 else hunt_target",
            sniper="get_railgun if distance_enemy > 150 else flee",
            kiter="get_health if distance_enemy < 150 else hunt_target",
        ),
    ),
    "flags": Game(
        FlagScenario(opponent="stock"),
        10_000,
        {name: name for name in ("rush", "random", "veteran")},
    ),
}


def wins_on_panel(
    game: Game, seed: int, path: Path, *, coevolve: bool, is_tiny: bool
) -> list[float]:
    """The percentage of unseen games won against each of the panel."""
    if not path.exists():
        search: dict[str, Any] = {"coevolve": coevolve, "budget": 120 if is_tiny else game.budget}
        scenario = game.scenario.replace(seed=seed, search=search)
        scenario = scenario.replace(max_updates=5) if is_tiny else scenario
        team = evolve(scenario, threads=1).team
        results = [
            evaluate(team, scenario.replace(opponent=each), games=300, threads=1)
            for each in game.panel.values()
        ]
        path.write_text(json.dumps([100 * each.mean for each in results]))
    return [*json.loads(path.read_text())]


def compare(name: str, seeds: Sequence[int], folder: Path, *, is_tiny: bool) -> None:
    game, worst = GAMES[name], []
    heading(name.capitalize(), *game.panel, "Mean", "Worst")
    for label, coevolve in [("One opponent", False), ("`--coevolve`", True)]:
        runs = [
            wins_on_panel(
                game,
                seed,
                folder / f"{name}-{coevolve}-{seed}.json",
                coevolve=coevolve,
                is_tiny=is_tiny,
            )
            for seed in seeds
        ]
        worst.append([*map(min, runs)])
        means = (f"{fmean(column):.0f}" for column in zip(*runs, strict=True))
        row(label, *means, f"{estimate([*map(fmean, runs)]):.0f}", f"{estimate(worst[-1]):.0f}")
    gains = [after - before for before, after in zip(*worst, strict=True)]
    row("Gain, seed by seed", *[""] * (len(game.panel) + 1), f"{estimate(gains):z.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*GAMES], help=" or ".join(GAMES))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 6))
    parser.add_argument("--out", type=Path, default=Path("runs/coevolution"))
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) if arguments.tiny else arguments.out
        out.mkdir(parents=True, exist_ok=True)
        for chosen in arguments.games:
            compare(chosen, [1] if arguments.tiny else arguments.seeds, out, is_tiny=arguments.tiny)
