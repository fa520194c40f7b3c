"""What a default gallery finds, judged on games that neither it nor `evolve` has played.

`evolve` gets as many games as the gallery's search took. Each team is then measured again, to see
whether it lands in the same cell or the next. Beside that is how often a team picked at random
would.
"""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from arguments import parser
from tables import heading, row
from tree_games import HELD_OUT, measured_duel

import fireteam
from fireteam import Gallery, GalleryTeam, Observer, Scenario
from fireteam.battles._game import BattleEvaluator
from fireteam.own_game import OwnGame
from fireteam.runs._evaluation import means_of
from fireteam.runs._outcomes import Outcomes
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team

TIERS = (0.25, 0.5, 0.75)
# A gallery measures on the first seeds and searches on those from a million, so these are unused.
FIRST_SEED = 500_000

Settings = Mapping[str, Any]


class Game(NamedTuple):
    """`search` has the settings of a search, and `games` those that judge a best team or a tier."""

    gallery: Callable[[int, Settings], Gallery]
    evolve: Callable[[int, Settings], Team]
    play: Callable[[Team, range], Results]
    search: Settings
    games: int
    effort: str
    win_score: float | None = None


def arena(tiny: bool) -> Game:
    scenario = Scenario(view=350, max_updates=300) if tiny else Scenario(view=350)
    evaluator = BattleEvaluator(scenario, 1, measured=True)
    return Game(
        lambda seed, search: fireteam.gallery(
            scenario.replace(seed=seed, search=search), threads=1, tiers=() if tiny else TIERS
        ),
        lambda seed, search: (
            fireteam.evolve(scenario.replace(seed=seed, search=search), threads=1).team
        ),
        lambda team, seeds: evaluator.play([Trial(team, seeds)])[0],
        {},
        2000,
        "fought",
    )


def own(game: OwnGame, budget: int, games: int, **settings: Any) -> Game:
    def play(team: Team, seeds: range) -> Results:
        with game._scenario()._game().open(1, Observer()) as evaluator:
            return evaluator.play([Trial(team, seeds)])[0]

    return Game(
        lambda seed, search: game.gallery(
            seed=seed, search=search, validation_games=games // 2, **settings
        ),
        lambda seed, search: game.evolve(seed=seed, search=search, validation_games=1).team,
        play,
        {"budget": budget},
        games,
        settings.get("effort", ""),
        settings.get("win_score"),
    )


def duel(tiny: bool) -> Game:
    game = OwnGame(HELD_OUT["duel"].language, measured_duel, processes=1)
    return own(game, 10_000, 20 if tiny else 1000, tiers=TIERS, effort="shots")


def tag(_: bool) -> Game:
    """A game is won if the prey is touched three times. Games are slow, so there are no tiers."""
    sys.path.append(str(Path(__file__).parent.parent / "examples"))
    from tag import LANGUAGE, play

    return own(OwnGame(LANGUAGE, play, 3, processes=1), 2000, 200, win_score=3)


def cell_of(found: Gallery, means: Mapping[str, float]) -> list[int]:
    return [
        int(np.searchsorted(axis["edges"][1:-1], means.get(axis["measure"], np.nan), "right"))
        for axis in found.summary()["axes"]
    ]


def steps(team: GalleryTeam, cell: Sequence[int]) -> int:
    """Count the cells, diagonals included, to another from the one that names the team's file."""
    own_cell = [int(place) - 1 for place in Path(team.file).stem.split("-")]
    return max(abs(a - b) for a, b in zip(own_cell, cell, strict=True))


def measure(name: str, game: Game, seed: int, tiny: bool) -> None:
    began = time.process_time()
    found = game.gallery(seed, {"budget": 300} if tiny else game.search)
    seconds, searched = time.process_time() - began, found.summary()["games_played"]
    evolved = game.evolve(seed, {"budget": searched})
    seeds = range(FIRST_SEED, FIRST_SEED + (20 if tiny else game.games))

    def wins(results: Results) -> float:
        return float(Outcomes.of(results, game.win_score).shares(results).mean())

    def tier(team: GalleryTeam | None) -> str:
        if not team:
            return "none"
        results = game.play(team.team, seeds)
        return f"{wins(results):.1%} ({means_of(results)[game.effort]:.3g})"

    again = [game.play(each.team, seeds[: len(seeds) // 8]) for each in found.teams]
    cells = [cell_of(found, means_of(results)) for results in again]
    moves = [*map(steps, found.teams, cells)]
    row(
        name,
        seed,
        f"{searched:,}",
        f"{seconds:.0f}",
        len(found.teams),
        sum(wins(results) > 0.5 for results in again),
        f"{wins(game.play(found.playbook.plays[0].team, seeds)):.1%}",
        f"{wins(game.play(evolved, seeds)):.1%}",
        f"{fmean(move == 0 for move in moves):.0%}",
        f"{fmean(move <= 1 for move in moves):.0%}",
        f"{fmean(steps(*pair) <= 1 for pair in product(found.teams, cells)):.0%}",
        ", ".join(map(tier, found.tiers.values())) or "not asked",
    )


GAMES = {"arena": arena, "duel": duel, "tag": tag}


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--games", nargs="+", choices=GAMES)
    flags.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    given = flags.parse_args()
    heading(
        *["Game", "Seed", "Games", "CPU seconds", "Teams", "Over half", "Best", "`evolve`"],
        *["Same cell", "Or next", "By chance", "Tiers (and effort)"],
    )
    for name in given.games or (["arena", "duel"] if given.tiny else GAMES):
        game = GAMES[name](given.tiny)
        for seed in given.seeds[:1] if given.tiny else given.seeds:
            measure(name, game, seed, given.tiny)


if __name__ == "__main__":
    main()
