"""Evolve three predators for mpe2's simple_tag. It needs `pip install mpe2`.

The run and its report go into runs/tag. If it is stopped, running it again goes on from there.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from mpe2 import simple_tag_v4

from fireteam import Evaluation
from fireteam.own_game import OwnGame
from fireteam.trees import Language, Team, decide

LANGUAGE = Language(
    "tag",
    actions=["chase", "lead", "flank(side)", "spread", "go_to_centre", "wait"],
    choices={"side": ["left", "right"]},
    conditions=["am_nearest", "prey_approaches"],
    # In hundredths of the field's half-width.
    numbers=["prey_distance", "prey_speed", "ally_distance", "prey_from_centre"],
    constants=[10, 20, 30, 50, 80, 120],
)
# The game's moves, in its own order. Points are complex numbers.
MOVES = [0, -1, 1, -1j, 1j]
# Gives the move of a predator, counted from 0, from the points in its observation.
Policy = Callable[[int, list[complex]], int]
# A game's score, and the measures that the report plots beside it.
Result = tuple[float, dict[str, float | None]]


def toward(direction: complex) -> int:
    return max(range(len(MOVES)), key=lambda move: (direction * MOVES[move].conjugate()).real)


def follow(team: Team, predator: int, seen: list[complex]) -> int:
    _, place, _, _, *allies, prey, prey_velocity = seen
    nearest_ally = min(allies, key=abs)
    sensors = {
        "am_nearest": all(abs(prey) <= abs(prey - ally) for ally in allies),
        "prey_approaches": (prey_velocity * prey.conjugate()).real < 0,
        "prey_distance": 100 * abs(prey),
        "prey_speed": 100 * abs(prey_velocity),
        "ally_distance": 100 * abs(nearest_ally),
        "prey_from_centre": 100 * abs(place + prey),
    }
    directions: dict[tuple[str, ...], complex] = {
        ("chase",): prey,
        ("lead",): prey + prey_velocity * abs(prey),
        ("flank", "left"): prey * (1 + 1j),
        ("flank", "right"): prey * (1 - 1j),
        ("spread",): -nearest_ally,
        ("go_to_centre",): -place,
        ("wait",): 0,
    }
    return toward(directions[decide(team.trees[predator], sensors)])


def flee(seen: list[complex]) -> int:
    """The prey runs from the predators, and turns back at the edge, where the game fines it."""
    velocity, place, _, _, *predators = seen
    soon = place + velocity / 3
    homeward = complex(*(-30 * x if abs(x) > 0.9 else 0 for x in (soon.real, soon.imag)))
    return toward(homeward - sum(predator / abs(predator) ** 2 for predator in predators))


def catches(policy: Policy, seed: int) -> Result:
    """How often a predator touches the prey in one game of 25 steps."""
    game = simple_tag_v4.parallel_env()
    observations, _ = game.reset(seed=seed)
    *predators, prey = game.agents
    touches, gaps = [], []
    while game.agents:
        seen = {name: points(numbers.tolist()) for name, numbers in observations.items()}
        moves = {name: policy(number, seen[name]) for number, name in enumerate(predators)}
        observations, rewards, *_ = game.step(moves | {prey: flee(seen[prey])})
        touches.append(rewards[predators[0]] / 10)
        gaps.append(100 * min(map(abs, seen[prey][-len(predators) :])))
    # A game without a touch has no such step, and is left out of that measure's mean.
    first = next((step for step, touched in enumerate(touches, 1) if touched), None)
    return sum(touches), {"step of first touch": first, "gap to the prey": fmean(gaps)}


def points(numbers: Sequence[float]) -> list[complex]:
    return [*map(complex, numbers[::2], numbers[1::2])]


def play(team: Team, seed: int) -> Result:
    return catches(lambda predator, seen: follow(team, predator, seen), seed)


def play_at_random(seed: int) -> float:
    random = Random(seed)
    return catches(lambda *_: random.randrange(len(MOVES)), seed)[0]


def main(budget: int = 2000, games: int = 400, out: Path = Path("runs/tag")) -> None:
    game = OwnGame(LANGUAGE, play, team_size=3)
    run = game.evolve(
        search={"budget": budget}, validation_games=games, out=out, resume=out.exists()
    )
    chasing = game.evaluate(Team.parse("def every_agent(): return chase", LANGUAGE), games=games)
    print(run.team)
    print("Random play:", Evaluation(tuple(map(play_at_random, range(games)))))
    print("Plain chasing:", chasing)
    print("Evolved:", run.validation)
    print("Evolved, less chasing:", run.validation - chasing)
    print("Report:", out / "report.html")


if __name__ == "__main__":
    main()
