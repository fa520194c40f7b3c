"""What an update costs on other maps, in capture the flag, and with more agents, walls or room."""

import time
from functools import partial
from pathlib import Path
from typing import Any

from arguments import parser
from tables import heading, row
from timing import Battles, Timer, ratio, take_turns

import fireteam
from fireteam.arena import Map
from fireteam.arena._flag_game import FlagArena
from fireteam.matches._adapting import play_run

EXAMPLES = Path(__file__).parent.parent / "examples"
SQUAD = [fireteam.load_team(EXAMPLES / "squad.team")]
OPEN = Map.load("open").model_dump()


def matches(name: str, captures: int) -> Timer:
    """Capture the flag between two `stock` commanders, whose time is included."""
    scenario = fireteam.MatchScenario().replace(map=name, learner="stock")
    arena = FlagArena(scenario, scenario.map)

    def rate() -> float:
        start = time.perf_counter()
        match, _ = play_run(arena.start(0, 0), scenario, 0, captures=captures)
        return 60 * match.capture_seconds[-1] / (time.perf_counter() - start)

    return rate


def example(name: str, scenario: fireteam.Scenario | fireteam.FlagScenario, games: int) -> Timer:
    """An example's team in its own scenario."""
    team = fireteam.load_team(EXAMPLES / f"{name}.team")

    def rate() -> float:
        played = fireteam.evaluate(team, scenario, games=games, threads=1)
        return (played.updates or 0) / played.seconds

    return rate


def with_pillars(sides: int) -> dict[str, Any]:
    """The pillars map with each straight side made of so many walls, so that play is alike."""
    layout = Map.load("pillars")
    polygons = [
        [
            (x + (next_x - x) * part / sides, y + (next_y - y) * part / sides)
            for (x, y), (next_x, next_y) in zip(corners, [*corners[1:], corners[0]], strict=True)
            for part in range(sides)
        ]
        for corners in layout.walls.solids()
    ]
    return layout.model_dump() | {"walls": {"polygons": polygons}}


def with_posts(columns: int, rows: int) -> dict[str, Any]:
    """The open map with square posts, spread over the ground between the starts and the items."""
    xs = [820 * (column + 0.5) / columns for column in range(columns)]
    ys = [top + 140 * (row + 0.5) / rows for top in (80, 300) for row in range(rows)]
    return OPEN | {"walls": {"rectangles": [(x - 5, y - 5, 10, 10) for x in xs for y in ys]}}


def enlarged(factor: int) -> dict[str, Any]:
    def moved(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(x * factor, y * factor) for x, y in points]

    sides = {key: OPEN[key] | {"starts": moved(OPEN[key]["starts"])} for key in ("team", "enemy")}
    items = {kind: moved(points) for kind, points in OPEN["items"].items()}
    return OPEN | sides | {"width": 820 * factor, "height": 520 * factor, "items": items}


def print_costs(
    rounds: int, title: str, cases: dict[str, Timer], factors: dict[str, float] | None = None
) -> None:
    rates = take_turns(list(cases.values()), rounds)
    heading(title, f"Cost, beside {next(iter(cases))}")
    for name, own in list(zip(cases, rates, strict=True))[1:]:
        row(name, ratio(rates[0], own, (factors or {}).get(name, 1)))


def main(tiny: bool) -> None:
    games, compare = (2, partial(print_costs, 1)) if tiny else (100, partial(print_costs, 9))
    flags = {
        f"`{name}`, for each agent": matches(name, games) for name in ("canyon", "forts", "yard")
    }
    maps = {
        f"`{name}`": Battles(games=games * 3 // 2, map=name)
        for name in ("open", "pillars", "rooms")
    }
    compare("Map", {**maps, **flags}, dict.fromkeys(flags, 6 / 8))
    squads: dict[str, Timer] = {
        "the paper's game": Battles(games=games * 3 // 2),
        "Classes, for each agent": example(
            "classes", fireteam.Scenario.load(EXAMPLES / "classes.toml"), 5 * games
        ),
        "Trees at flags, for each agent": example(
            "flags", fireteam.FlagScenario.load(EXAMPLES / "flags.toml"), games
        ),
    }
    compare("Game", squads, dict(zip(squads, [1, 6 / 7, 6 / 8], strict=True)))
    sizes = {"6": (5, 1), "2": (1, 1), "8": (7, 1), "9": (8, 1), "16": (14, 2)}
    compare(
        "Agents",
        {
            name: Battles(SQUAD, 5 * games, team={"size": ours}, enemy={"size": theirs})
            for name, (ours, theirs) in sizes.items()
        },
    )
    compare(
        "Walls",
        {f"{36 * n} on the pillars": Battles(games=games, map=with_pillars(n)) for n in (1, 3, 10)},
    )
    grids = [(2, 1), (6, 1), (10, 2)]
    compare(
        "Walls",
        {f"{8 * c * r} on posts": Battles(games=games, map=with_posts(c, r)) for c, r in grids},
    )
    compare(
        "Area", {f"{n * n} times `open`": Battles(games=games, map=enlarged(n)) for n in (1, 2, 3)}
    )


if __name__ == "__main__":
    main(parser(__doc__).parse_args().tiny)
