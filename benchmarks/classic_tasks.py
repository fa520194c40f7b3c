"""CartPole and the 6-multiplexer, for fireteam's default search and for textbook DEAP."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, product
from statistics import fmean
from typing import Any

import gymnasium
from deap import algorithms, base, gp, tools

from fireteam import GenerationSummary, StopSearch
from fireteam.own_game import OwnGame
from fireteam.trees import Language, Team, decide

CART = ["position", "velocity", "angle", "angular_velocity"]
BITS = ["a0", "a1", "d0", "d1", "d2", "d3"]
CASES = [(bits, bits[2 + bits[0] + 2 * bits[1]]) for bits in product((0, 1), repeat=6)]

Policy = Callable[[Sequence[float]], object]


@cache
def _cart_pole() -> Any:
    return gymnasium.make("CartPole-v1")


def balance(pushes_right: Policy, seed: int) -> float:
    seen, steps, is_over = _cart_pole().reset(seed=seed)[0], 0, False
    while not is_over:
        seen, _, fell, timed_out, _ = _cart_pole().step(int(bool(pushes_right(seen.tolist()))))
        steps, is_over = steps + 1, fell or timed_out
    return steps


def balances(policy: Policy) -> bool:
    """Whether it averages 475 steps over 100 episodes that no search sees."""
    lost = accumulate(500 - balance(policy, seed) for seed in range(100))
    return all(steps <= 25 * 100 for steps in lost)


def cases_right(policy: Policy, seed: int = 0) -> float:
    return sum(bool(policy(bits)) == bool(answer) for bits, answer in CASES)


def is_multiplexer(policy: Policy) -> bool:
    return cases_right(policy) == len(CASES)


def policy_of(team: Team, names: Sequence[str]) -> Policy:
    return lambda seen: decide(team.trees[0], dict(zip(names, seen, strict=True))) == ("yes",)


def ours(task: str, seed: int, cap: int) -> tuple[int, int] | None:
    """The games until the leader solves the task, and its nodes. None if it never does."""
    play: Callable[[Policy, int], float]
    if task == "cart_pole":
        names, play, solves = CART, balance, balances
        language = Language(task, actions=["yes", "no"], numbers=CART)
    else:
        names, play, solves = BITS, cases_right, is_multiplexer
        language = Language(task, actions=["yes", "no"], conditions=BITS)
    found: list[tuple[int, int]] = []
    is_solution = cache(lambda team: solves(policy_of(team, names)))

    def check(row: GenerationSummary) -> None:
        if row.team and is_solution(row.team):
            found.append((row.games_played, row.team.nodes))
            raise StopSearch

    game = OwnGame(language, lambda team, seed: play(policy_of(team, names), seed), processes=1)
    game.evolve(seed=seed, search={"budget": cap}, on_generation=check, validation_games=1)
    return found[0] if found else None


def deaps(task: str, seed: int, cap: int) -> tuple[int, int] | None:
    """The same for DEAP, which has 100 formulas of 2 episodes each, or 300 programs."""
    random.seed(seed)
    if task == "cart_pole":
        words = gp.PrimitiveSet(task, len(CART))
        for function in (operator.add, operator.sub, operator.mul):
            words.addPrimitive(function, 2)
        words.addPrimitive(operator.neg, 1)
        words.addEphemeralConstant("constant", partial(random.uniform, -1, 1))
        population, games, solves = 100, 2, balances

        def score(policy: Policy) -> float:
            return fmean(balance(policy, random.randrange(10**6, 2**31)) for _ in range(games))

    else:
        words = gp.PrimitiveSet(task, len(BITS))
        words.addPrimitive(operator.and_, 2)
        words.addPrimitive(operator.or_, 2)
        words.addPrimitive(operator.not_, 1)
        words.addPrimitive(lambda test, then, otherwise: then if test else otherwise, 3, "if_")
        population, games, score = 300, 1, cases_right
        solves = is_multiplexer

    def policy_of(program: Any) -> Policy:
        formula = gp.compile(program, words)
        return lambda seen: formula(*seen) > 0

    for evaluations, leader in _generations(words, population, lambda it: score(policy_of(it))):
        if evaluations * games > cap:
            break
        if solves(policy_of(leader)):
            return evaluations * games, len(leader)
    return None


class _Fitness(base.Fitness):
    weights = (1.0,)


class _Program(gp.PrimitiveTree):
    def __init__(self, nodes: Any) -> None:
        super().__init__(nodes)
        self.fitness = _Fitness()


def _generations(words: Any, size: int, score: Callable[[Any], float]) -> Iterator[tuple[int, Any]]:
    """Ramped half-and-half, one-point crossover, subtree mutation and tournaments of 7."""
    toolbox, shallow = base.Toolbox(), gp.staticLimit(operator.attrgetter("height"), 17)
    toolbox.register("mate", shallow(gp.cxOnePoint))
    grow = partial(gp.genGrow, min_=0, max_=2)
    toolbox.register("mutate", shallow(lambda program: gp.mutUniform(program, grow, words)))
    population, evaluations = [_Program(gp.genHalfAndHalf(words, 1, 4)) for _ in range(size)], 0
    while True:
        for program in (each for each in population if not each.fitness.valid):
            program.fitness.values, evaluations = (score(program),), evaluations + 1
        yield evaluations, tools.selBest(population, 1)[0]
        population = algorithms.varAnd(tools.selTournament(population, size, 7), toolbox, 0.8, 0.1)
