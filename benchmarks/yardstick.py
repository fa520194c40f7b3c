"""The default search on many games and budgets, for docs/explanation/search-figures.md.

    python benchmarks/yardstick.py --quick
    python benchmarks/yardstick.py squads lander --seeds 12
    python benchmarks/yardstick.py squads --without "parents of several sizes"

Each result is kept in --out, so a stopped benchmark goes on. Empty it when the search changes.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from public_games import LANDER, SPREAD, PublicGame
from squad_games import SEEN
from tables import heading, row
from tree_games import HELD_OUT, TUNED_ON, SmallGame
from unseen_games import UNSEEN

from fireteam import Observer, Scenario, evaluate
from fireteam.own_game import OwnGame
from fireteam.runs._kinds import scenario_of
from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import Answer, Asking, answered, relayed
from fireteam.statistics._estimates import estimate
from fireteam.trees import Team

FEW = (300, 1000, 3000)
CLASSES = Path(__file__).parents[1] / "examples" / "classes.toml"
# Each mechanism of the search, with the constants that take it out.
MECHANISMS: dict[str, dict[str, Any]] = {
    "the model's choice of edits": {"_contest._EDITS": 10, "_contest._RULE_PLACES": 0},
    "rating every new rule": {"_contest._RULE_PLACES": 0},
    "choices by kind and parent": {"_contest._NARROWED": 0},
    "playing teams again": {"_schedule._SHARE_AGAIN": 0},
    "parents of several sizes": {"_contest._PARENTS_COST": 0},
    "niches": {"_contest._NICHE": 0.9999},
    "fits": {"_schedule._FIRST_FIT": 10**12},
    "the weight of rare actions": {"_phenotypes._ROOT": 0},
    "hazards": {"_archive._RARE": 0},
}


class Task(NamedTuple):
    """`judge` rates a team on games that no search plays."""

    name: str
    game: Any
    judge: Callable[[Team], float]
    budgets: Sequence[int] = FEW
    one_tree: bool = False


def small_task(name: str, game: SmallGame, budgets: Sequence[int], judged: int) -> Task:
    """Its figure is the gap closed from the best one action to the good team, up to 100%."""
    size, play = len(game.good), game.without_luck or game.play

    @cache
    def mean(team: Team) -> float:
        whole = Team(team.language, team.trees_for(size))
        return fmean(play(whole, seed) for seed in range(judged))

    def closed(team: Team) -> float:
        space = Space(game.language, size, SearchSettings(), None)
        low = max(mean(space.team(trees)) for trees in space.one_action_teams)
        return min(100 * (mean(team) - low) / (mean(game.team(game.good)) - low), 100)

    return Task(name, OwnGame(game.language, game.play, size, processes=1), closed, budgets)


def public_task(name: str, game: PublicGame, budgets: Sequence[int], judged: int) -> Task:
    own = OwnGame(game.language, game.play, game.agents, processes=1)
    return Task(name, own, lambda team: own.evaluate(team, games=judged).mean, budgets)


def arena_task(name: str, scenario: Scenario, budgets: Sequence[int], judged: int) -> Task:
    def wins(team: Team) -> float:
        return 100 * evaluate(team, scenario, games=judged, threads=1).mean

    return Task(name, scenario, wins, budgets)


def tasks_of(group: str, judged: int) -> list[Task]:
    if group in ("squads", "unseen"):
        games = SEEN if group == "squads" else UNSEEN
        return [small_task(name, game, FEW, judged // 2) for name, game in games.items()]
    if group == "small":
        games = TUNED_ON | HELD_OUT
        return [small_task(name, it, [it.budget], 2 * judged) for name, it in games.items()]
    if group in ("lander", "spread"):
        return [public_task(group, LANDER if group == "lander" else SPREAD, FEW, judged // 10)]
    if group == "arena":
        return [arena_task(group, Scenario(view=200), [*FEW, 50_000], judged)]
    task = arena_task(group, Scenario.load(CLASSES), [3000, 30_000], judged)
    return [task, task._replace(name="classes, one tree", one_tree=True)]


def results(task: Task, seed: int, budgets: Sequence[int]) -> Iterator[float]:
    """A longer search passes through a shorter one, so each budget goes on from the last."""
    scenario, generation = scenario_of(task.game).replace(seed=seed), None
    game = scenario._game()
    with game.open(1, Observer()) as evaluator:

        def played(work: Asking[Answer]) -> Answer:
            return answered(relayed(work, game.seeds), evaluator.play)[0]

        for budget in budgets:
            search = game.search(settings=SearchSettings(budget=budget, one_tree=task.one_tree))
            while not generation or search.goes_on(generation):
                generation = played(search.step(generation))
            yield task.judge(played(search.finish(generation)).team)


def kept(path: Path, work: Callable[[], Any]) -> list[float]:
    if not path.exists():
        path.write_text(json.dumps([*work()]))
    return list(json.loads(path.read_text()))


def report(name: str, budgets: Sequence[int], table: Any) -> None:
    """`table` has a row for each run, and a column for each budget."""
    for budget, values in zip(budgets, np.transpose(table), strict=True):
        worst = np.sort(values)[: max(len(values) // 10, 1)].mean()
        row(name, f"{budget:,}", len(values), f"{estimate(values.tolist()):z.0f}", f"{worst:z.0f}")


def measure(group: str, given: argparse.Namespace) -> None:
    seeds, judged, every = range(1, given.seeds + 1), 100 if given.tiny else 1000, []
    for task in tasks_of(group, judged):
        budgets = [each for each in task.budgets if each <= given.most] or [given.most]
        name = f"{task.name} {budgets[-1]} {given.without or ''}"
        table = [
            kept(given.out / f"{name} {seed}.json", partial(results, task, seed, budgets))
            for seed in seeds
        ]
        report(task.name, budgets, table)
        every += table
    if group in ("squads", "unseen"):
        report(f"All {group}", budgets, every)
    if group in ("lander", "spread") and given.cma_es:
        rival = partial((LANDER if group == "lander" else SPREAD).by_cma_es, budgets=budgets)
        table = [
            kept(given.out / f"{name} CMA {seed}.json", partial(rival, seed, judged=range(100)))
            for seed in seeds
        ]
        report(f"{group}, CMA-ES", budgets, table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    everything = ["squads", "unseen", "small", "arena", "classes", "lander", "spread"]
    parser.add_argument("groups", nargs="*", help=f"some of {', '.join(everything)}")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--most", type=int, default=50_000, help="the largest budget")
    parser.add_argument("--without", choices=MECHANISMS, help="take a mechanism out")
    parser.add_argument("--cma-es", action="store_true", help="add it in the public games")
    parser.add_argument("--out", type=Path, default=Path("runs/yardstick"))
    parser.add_argument("--quick", action="store_true", help="squads and arena, to 1,000 games")
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(everything):
        parser.error(f"there is no group {unknown.pop()}")
    with ExitStack() as stack:
        if arguments.quick or arguments.tiny:
            arguments.groups, arguments.most = ["squads", "unseen", "arena"], 1000
        if arguments.tiny:
            arguments.seeds, arguments.most = 1, 60
            arguments.out = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arguments.out.mkdir(parents=True, exist_ok=True)
        for constant, value in MECHANISMS.get(arguments.without, {}).items():
            stack.enter_context(patch(f"fireteam.search.race.{constant}", value))
        heading("Game", "Games", "Runs", "Result", "Worst tenth")
        for chosen in arguments.groups or everything:
            measure(chosen, arguments)
