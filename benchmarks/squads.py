"""What classes, the words for teamwork, healing and cover are worth, and what they cost.

The game is examples/classes.toml. The searches take about 12 minutes on one core, and the
written teams half a minute.
"""

import time
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from arguments import parser
from tables import heading, row
from timing import ratio, take_turns

import fireteam
from fireteam.arena._teams import fitted, parse_team
from fireteam.battles._game import BattleEvaluator
from fireteam.search._trials import Trial
from fireteam.statistics._intervals import paired_difference
from fireteam.trees import Team
from fireteam.trees._team import named_trees

SCENARIO = fireteam.Scenario.load(Path(__file__).parent.parent / "examples" / "classes.toml")
SEARCHES: dict[str, dict[str, Any]] = {
    "A tree for each class": {},
    "One tree": {"search": {"one_tree": True}},
    "No words for teamwork": {"words": []},
}
# These outrange the whole squad but for its scout, and are heard from as far as they see.
RIFLEMEN = SCENARIO.replace(
    enemy={"classes": [{"name": "rifleman", "count": 3, "health": 80, "sight": 400}]},
    weapons={"railgun": {"sound_range": 400}},
)


def squad(gunner: str, scout: str = "keep_distance(350)", medic: str = "guard_ally") -> Team:
    roles = {"scout": scout, "gunner": gunner, "medic": medic}
    return parse_team("".join(f"def {name}(): return {tree}\n" for name, tree in roles.items()))


def wins(team: Team, scenario: fireteam.Scenario, games: int) -> str:
    result = fireteam.evaluate(team, scenario.replace(seed=1), games=games, threads=1)
    return "{:.0%} ({:.0%} to {:.0%})".format(result.mean, *result.interval or ())


def compare_searches(seeds: range, limits: dict[str, Any], folder: Path | None) -> None:
    heading("Search", "Wins, by seed", "Mean", "Points behind the first", "Largest tree", "Seconds")
    first: list[float] = []
    for name, changes in SEARCHES.items():
        start, scenario = time.process_time(), SCENARIO.replace(**changes).replace(**limits)
        runs = []
        for seed in seeds:
            runs.append(fireteam.evolve(scenario.replace(seed=seed), threads=1))
            if folder:
                runs[-1].team.save(folder / f"{name.lower().replace(' ', '-')}-{seed}.team")
        points = [100 * run.validation.mean for run in runs]
        row(
            name,
            ", ".join(f"{each:.1f}" for each in points),
            f"{fmean(points):.1f}%",
            f"{paired_difference(points, first):.1f}" if first else "",
            ", ".join(str(max(map(len, named_trees(run.team).values()))) for run in runs),
            f"{(time.process_time() - start) / len(seeds):.0f}",
        )
        first = first or points


def compare_cover(games: int) -> None:
    heading("Until an enemy is within 200, gunners", "Wins with walls", "Without")
    bare = RIFLEMEN.replace(map=RIFLEMEN.map.model_dump(exclude={"walls"}))
    for action in ("take_cover", "wait_cautiously", "flee", "attack_team_target"):
        team = squad(f"keep_distance(80) if distance_enemy < 200 else {action}", "take_cover")
        row(f"`{action}`", wins(team, RIFLEMEN, games), wins(team, bare, games))


def compare_healing(games: int) -> None:
    heading("The medic", "Wins")
    classes = [each.model_dump(exclude={"heals"}) for each in SCENARIO.team.classes]
    for name, medic, scenario in [
        ("Guards, and heals", "guard_ally", SCENARIO),
        ("Guards, but cannot heal", "guard_ally", SCENARIO.replace(team={"classes": classes})),
        ("Explores, and heals whom it passes", "explore", SCENARIO),
    ]:
        row(name, wins(squad("attack_team_target", medic=medic), scenario, games))


def compare_costs(games: int, rounds: int) -> None:
    """Nobody dies in these games, so every update has all seven agents."""
    sides = {"team": SCENARIO.team, "enemy": SCENARIO.enemy}
    tough = SCENARIO.replace(
        **{
            name: {"classes": [each.model_dump() | {"health": 10**6} for each in side.classes]}
            for name, side in sides.items()
        }
    )
    plain = tough.replace(**{name: {"classes": [], "health": 10**6} for name in sides})
    paper = squad("attack_target if health > 9 else flee", "explore", "move_to(position_ally)")
    signalling = "signal(contact) if can_see_enemy and not heard_contact else keep_distance(350)"
    cases = {
        "None": (plain, fitted(paper, tough.team), False),
        "Classes and healing": (tough, paper, False),
        "Those, and measures for a gallery": (tough, paper, True),
        "Those two, and words for teamwork": (
            tough,
            squad("attack_team_target", signalling),
            False,
        ),
        "The same, with all taking cover": (tough, squad(*["take_cover"] * 3), False),
    }

    def rate(evaluator: BattleEvaluator, team: Team) -> float:
        start = time.process_time()
        (results,) = evaluator.play([Trial(team, range(games))])
        return float(results.measures["updates"].sum()) / (time.process_time() - start)

    timers = [
        partial(rate, BattleEvaluator(scenario, 1, measured=measured), team)
        for scenario, team, measured in cases.values()
    ]
    rates = take_turns(timers, rounds)
    heading("New rules in use", "Time for an update, as a multiple")
    for name, its in [*zip(cases, rates, strict=True)][1:]:
        row(name, ratio(rates[0], its))


if __name__ == "__main__":
    flags = parser(__doc__)
    flags.add_argument("--only", choices=["searches", "written"], help="just those tables")
    flags.add_argument("--teams", type=Path, help="a folder in which to save the evolved teams")
    given = flags.parse_args()
    if given.only != "searches":
        compare_cover(5 if given.tiny else 1000)
        compare_healing(5 if given.tiny else 1000)
        compare_costs(*(1, 1) if given.tiny else (50, 15))
    if given.only != "written":
        tiny = {"max_updates": 30, "search": {"generations": 1}}
        compare_searches(range(1, 3 if given.tiny else 6), tiny if given.tiny else {}, given.teams)
