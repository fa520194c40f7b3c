"""The default search on many games and budgets, for docs/explanation/search-figures.md.

    python benchmarks/yardstick.py --quick
    python benchmarks/yardstick.py squads lander --seeds 12
    python benchmarks/yardstick.py --without frontiers cuts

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
from chain_games import CHAINS
from more_squad_games import MORE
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
from fireteam.search.race import _edits
from fireteam.statistics._estimates import estimate
from fireteam.trees import Language, Team

SQUADS = {"squads": SEEN | MORE, "unseen": UNSEEN, "chains": CHAINS}
SMALL = TUNED_ON | HELD_OUT
PUBLIC = {"lander": LANDER, "spread": SPREAD}
FEW = (300, 1000, 3000)
CLASSES = Path(__file__).parents[1] / "examples" / "classes.toml"
# Each mechanism of the search, with the games and budget that it is for, and what takes it out:
# new values for constants, or a share of 0 for kinds of edit.
MECHANISMS: dict[str, tuple[str, int, dict[str, float]]] = {
    "model": ("squads", 300, {"_contest._EDITS": 10}),
    "optimism": ("squads", 300, {"_contest._OPTIMISM": 0, "_contest._SPREAD": 0}),
    "untried-cost": ("arena", 3000, {"_contest._UNTRIED_COST": 0}),
    "untried-cost-early": ("squads", 300, {"_contest._UNTRIED_COST": 0}),
    "short-parents": ("arena", 50_000, {"_contest._PARENT_COST": 0}),
    "frontiers": ("chains", 300, {"_frontiers._SHARE": 2}),
    "high-scores": ("chains", 300, {"_archive._UPSIDE": 1}),
    "playing-again": ("arena", 50_000, {"_schedule._SHARE_AGAIN": 0}),
    "fits": ("lander", 3000, {"_race._FIRST_FIT": 10**12}),
    "hazards": ("disaster", 3000, {"_archive._RARE": 0}),
    "scouting": ("disaster", 3000, {"_schedule._SCOUTING": 0}),
    "pairs": ("products", 1000, {"_parts._CHANCE_OF_A_PAIR": 0}),
    "jobs": ("outpost", 300, {"_edits._CHANCE_FOR_ONE": 0}),
    "numbers": ("spacing", 300, {"number": 0}),
    "tests": ("arena", 50_000, {"test": 0}),
    "longer-tests": ("multiplexer", 3000, {"and": 0, "or": 0}),
    "sums": ("sums", 1000, {"sum": 0}),
    "cuts": ("arena", 50_000, {"cut": 0, "trim": 0}),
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
    if games := SQUADS.get(group):
        return [small_task(name, game, FEW, judged // 3) for name, game in games.items()]
    if group == "small":
        return [small_task(name, it, [it.budget], 2 * judged) for name, it in SMALL.items()]
    if group in SEEN:
        return [small_task(group, SEEN[group], FEW, judged // 3)]
    if game := SMALL.get(group):
        return [small_task(group, game, sorted({*FEW, game.budget}), 2 * judged)]
    if group == "multiplexer":
        # That module needs DEAP and Gymnasium, which the quick form does not.
        from classic_tasks import BITS, CASES, cases_right, policy_of

        language = Language(group, actions=["yes", "no"], conditions=BITS)
        own = OwnGame(language, lambda team, _: cases_right(policy_of(team, BITS)), processes=1)
        return [Task(group, own, lambda team: 100 * own.play(team, 0) / len(CASES))]
    if group in PUBLIC:
        return [public_task(group, PUBLIC[group], FEW, judged // 10)]
    if group == "arena":
        # A large budget in the arena takes larger steps, so it does not pass through a small one.
        return [arena_task(group, Scenario(view=200), it, judged) for it in (FEW, [50_000])]
    task = arena_task(group, Scenario.load(CLASSES), [30_000], judged)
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


def table_of(task: Task, most: int, given: argparse.Namespace, without: str = "") -> Any:
    """A row for each seed, and a column for each of the task's budgets up to `most`."""
    budgets = [each for each in task.budgets if each <= most]
    with ExitStack() as stack:
        changes = MECHANISMS[without][2] if without else {}
        kinds = {name: kind for name, kind in _edits.KINDS.items() if name not in changes}
        for constant in changes.keys() - _edits.KINDS.keys():
            stack.enter_context(patch(f"fireteam.search.race.{constant}", changes[constant]))
        stack.enter_context(patch.object(_edits, "KINDS", kinds))
        return [
            kept(
                given.out / f"{task.name} {budgets} {without} {seed}.json",
                partial(results, task, seed, budgets),
            )
            for seed in range(1, given.seeds + 1)
        ]


def chosen_tasks(group: str, most: int, given: argparse.Namespace) -> list[Task]:
    tasks = tasks_of(group, 100 if given.tiny else 1000)
    tasks = [task._replace(budgets=[most]) for task in tasks[:2]] if given.tiny else tasks
    return [task for task in tasks if task.budgets[0] <= most]


def measure(group: str, given: argparse.Namespace) -> None:
    every, budgets = [], list[int]()
    for task in chosen_tasks(group, given.most, given):
        budgets = [each for each in task.budgets if each <= given.most]
        report(task.name, budgets, table := table_of(task, given.most, given))
        every += table
    if group in SQUADS:
        report(f"All {group}", budgets, every)
    if group in PUBLIC and given.cma_es:
        rival = partial(PUBLIC[group].by_cma_es, budgets=budgets, judged=range(100))
        table = [
            kept(given.out / f"{group} {budgets[-1]} CMA {seed}.json", partial(rival, seed))
            for seed in range(1, given.seeds + 1)
        ]
        report(f"{group}, CMA-ES", budgets, table)


def take_out(mechanism: str, given: argparse.Namespace) -> None:
    """Report what is lost without it, over pairs of runs with the same seed."""
    group, most = MECHANISMS[mechanism][0], min(MECHANISMS[mechanism][1], given.most)
    worths = [
        whole[-1] - cut[-1]
        for task in chosen_tasks(group, most, given)
        if task.budgets[-1] >= most
        for whole, cut in zip(
            table_of(task, most, given), table_of(task, most, given, mechanism), strict=True
        )
    ]
    row(mechanism, group, f"{most:,}", len(worths), f"{estimate(worths):z.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*SQUADS, "small", "disaster", "arena", "classes", *PUBLIC]
    parser.add_argument("groups", nargs="*", help=f"some of {', '.join(everything)}")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--most", type=int, default=50_000, help="the largest budget")
    parser.add_argument("--without", nargs="+", choices=MECHANISMS, help="mechanisms to take out")
    parser.add_argument("--cma-es", action="store_true", help="add it in the public games")
    parser.add_argument("--out", type=Path, default=Path("runs/yardstick"))
    parser.add_argument("--quick", action="store_true", help="no unseen games, and up to 1,000")
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(everything):
        parser.error(f"there is no group {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.quick:
            arguments.groups, arguments.most = ["squads", "chains", "arena"], 1000
        if arguments.tiny:
            arguments.groups, arguments.without = [*SQUADS, "arena", *PUBLIC], ["frontiers"]
            arguments.seeds, arguments.most, arguments.out = 1, 60, Path(folder)
        arguments.out.mkdir(parents=True, exist_ok=True)
        if arguments.groups or not arguments.without:
            heading("Game", "Games", "Runs", "Result", "Worst tenth")
            for chosen in arguments.groups or everything:
                measure(chosen, arguments)
        if arguments.without:
            heading("Mechanism", "Games", "Budget", "Runs", "Worth")
            for chosen in arguments.without:
                take_out(chosen, arguments)
