"""The learners beside their controls in small games. It takes about five minutes of one core.

A score is the share of the gap that is closed, from random orders to the best split in every
round. It is worked out from the rating of each split played, which has less noise than the wins.
"""

import argparse
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from rivals import RIVALS, Learning, Rival, described
from slow_games import SLOW_KINDS, SlowKind, described_slow, play_slow
from small_games import KINDS, SIZES, Counts, Kind, Secret, SmallGame, random_split
from tables import heading, row

from fireteam.adaptation import BayesLearner, Learner, TeamLearner, pool_learners
from fireteam.matches import _commanders as commanders
from fireteam.statistics._estimates import estimate

SEED = 1
# Starts are compared on these kinds, in which a whole split is best.
STARTED = (
    "A mix is best",
    "The roles multiply",
    "There are two peaks",
    "The scarcest role decides",
)
Sizes = Sequence[tuple[int, int]]


class Played(NamedTuple):
    closed: float
    results: list[float]


def play(game: SmallGame, rival: Rival, rounds: int, seed: int) -> Played:
    random, state, gained, gap, results = Random(f"play {seed}"), 0, 0.0, 0.0, []
    for number in range(rounds):
        secret = game.secret(state, number >= rounds / 2)
        rating = game.kind.rate(rival.choose(state), secret)
        by_chance = random_rating(game.kind.rate, tuple(secret.split), secret.role, secret.other)
        gained, gap = gained + rating - by_chance, gap + 1 - by_chance
        results.append(game.result(rating, random))
        if game.kind.has_stages:
            state = int(state == 0 and results[-1] == 1)
        else:
            state = random.randrange(game.kind.states)
        rival.learn(results[-1], state)
    return Played(gained / gap, results)


@cache
def random_rating(
    rate: Callable[[Counts, Secret], float], split: tuple[int, ...], role: int, other: int
) -> float:
    secret = Secret(list(split), role, other)
    return fmean(rate(counts, secret) for counts in sample_of_splits(len(split), sum(split)))


@cache
def sample_of_splits(roles: int, agents: int) -> list[list[int]]:
    random = Random(0)
    return [random_split(random, roles, agents) for _ in range(500)]


def games(kind: Kind, sizes: Sizes, runs: int) -> Iterator[tuple[SmallGame, int]]:
    """So many games of each size, each with a seed for playing it."""
    random = Random(f"{SEED} {list(KINDS.values()).index(kind)}")
    for roles, agents in list(sizes) * runs:
        yield SmallGame.draw(kind, roles, agents, random), random.getrandbits(32)


def percent(values: Sequence[float]) -> str:
    return f"{estimate([100 * value for value in values]):z.0f}"


def gap_closed(kinds: Mapping[str, Kind], sizes: Sizes, rounds: int, runs: int) -> None:
    heading(f"{rounds:,} rounds", *RIVALS)
    scores: dict[str, list[list[float]]] = {}
    for name, kind in kinds.items():
        drawn = list(games(kind, sizes, runs))
        scores[name] = [
            [play(game, make(game, seed), rounds, seed).closed for game, seed in drawn]
            for make in RIVALS.values()
        ]
        row(name + " †" * kind.is_held_out, *map(percent, scores[name]))

    def summary(label: str, names: Sequence[str], part: slice) -> None:
        by_rival = zip(*(scores[name] for name in names), strict=True)
        row(label, *(percent([x for each in rival for x in each[part]]) for rival in by_rival))

    summary("**All kinds**", list(kinds), slice(None))
    if held_out := [name for name, kind in kinds.items() if kind.is_held_out]:
        summary("**The held-out kinds (†)**", held_out, slice(None))
    for number, (roles, agents) in enumerate(sizes):
        summary(f"{roles} roles, {agents} agents", list(kinds), slice(number, None, len(sizes)))


def slow_gap_closed(sizes: Sizes, captures: int, runs: int) -> None:
    heading(f"{captures} captures", "`bayes`", "`team`")
    scores: list[list[float]] = [[], []]
    for name, kind in SLOW_KINDS.items():
        random = Random(f"{SEED} {name}")
        drawn = [SmallGame.draw(Kind(kind.rate), *size, random) for size in list(sizes) * runs]
        closed = [
            [closed_in_slow(kind, game, make, captures, random) for game in drawn]
            for make in (BayesLearner, TeamLearner)
        ]
        scores = [old + new for old, new in zip(scores, closed, strict=True)]
        row(name, *map(percent, closed))
    row("**All kinds**", *map(percent, scores))


def closed_in_slow(
    kind: SlowKind, game: SmallGame, make: type[Learner], captures: int, random: Random
) -> float:
    secret = game.secrets[0]
    by_chance = random_rating(kind.rate, tuple(secret.split), secret.role, secret.other)

    def strength_of(commander: commanders.Commander) -> float:
        rating = kind.rate(list(commander.split(game.agents).values()), secret)
        return (rating - by_chance) / (1 - by_chance)

    told = described_slow(described(game).roles, kind.order_delay)
    learner = make(told, game.agents, seed=random.getrandbits(32))
    commander = commanders.Learning(learner, patience=1e9)
    return play_slow(kind, strength_of, commander, captures, random).strength


def target_shares(kinds: Mapping[str, Kind], sizes: Sizes, runs: int) -> None:
    """A game counts if the target lies between the chances under its worst split and its best."""
    targets = (0.35, 0.5, 0.65)
    heading("Share of rounds 21 to 60", *(f"Aiming for {target:.0%}" for target in targets))
    for name, kind in kinds.items():
        if kind.chances or kind.has_stages:
            continue
        shares: list[list[float]] = [[] for _ in targets]
        for game, seed in games(kind, sizes, runs):
            secret = game.secrets[0]
            lowest = min(kind.rate(c, secret) for c in sample_of_splits(game.roles, game.agents))
            for found, target in zip(shares, targets, strict=True):
                if game.worst + (game.best - game.worst) * lowest <= target <= game.best:
                    learner = BayesLearner(
                        described(game), game.agents, seed=seed, target_share=target
                    )
                    found.append(fmean(play(game, Learning(learner), 60, seed).results[20:]))
        row(name + " †" * kind.is_held_out, *(percent(each) if each else "" for each in shares))


def like(game: SmallGame, random: Random) -> SmallGame:
    """Another player, for whom the best split differs by up to one agent in five."""

    def moved(secret: Secret) -> Secret:
        split = list(secret.split)
        for _ in range(max(game.agents // 5, 1)):
            split[random.choices(range(game.roles), split)[0]] -= 1
            split[random.randrange(game.roles)] += 1
        return secret._replace(split=split)

    return replace(game, secrets=[*map(moved, game.secrets)])


def starts(kinds: Sequence[Kind], sizes: Sizes, runs: int, players: int) -> None:
    """The pool is of so many earlier players, who each played 60 rounds."""
    heading("Learner", "Start", "New player", "20 rounds", "60 rounds", "200 rounds")
    for make in (BayesLearner, TeamLearner):
        scores: dict[tuple[str, str], list[list[float]]] = {}
        for game, seed in (each for kind in kinds for each in games(kind, sizes, runs)):
            random, told = Random(seed), described(game)
            earlier = [make(told, game.agents, seed=seed + 1 + n) for n in range(players)]
            for teacher in earlier:
                play(like(game, random), Learning(teacher), 60, teacher.seed)
            guess = dict(zip(told.roles, game.secrets[0].split, strict=True))
            stranger = replace(game, secrets=game.secrets[1:] + game.secrets[:1])
            for whom, player in {"like them": like(game, random), "different": stranger}.items():
                for column, rounds in enumerate((20, 60, 200)):
                    options: dict[str, Any] = {"seed": seed}
                    learners: dict[str, Learner] = {
                        "cold": make(told, game.agents, **options),
                        "pooled": pool_learners(earlier, **options),
                        "`first_split`": make(told, game.agents, first_split=guess, **options),
                    }
                    for start, learner in learners.items():
                        columns = scores.setdefault((start, whom), [[], [], []])
                        columns[column].append(play(player, Learning(learner), rounds, seed).closed)
        for (start, whom), columns in scores.items():
            row(f"`{make.name}`", start, whom, *map(percent, columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    pooled_kinds = [KINDS[name] for name in STARTED]
    if parser.parse_args().tiny:
        gap_closed(KINDS, SIZES[:2], rounds=5, runs=1)
        slow_gap_closed(SIZES[:2], captures=2, runs=1)
        target_shares(dict(list(KINDS.items())[:1]), SIZES[:2], runs=1)
        starts(pooled_kinds[:1], SIZES[:2], runs=1, players=2)
        return
    gap_closed(KINDS, SIZES, rounds=60, runs=10)
    gap_closed(KINDS, SIZES, rounds=1000, runs=2)
    slow_gap_closed(SIZES[:4], captures=150, runs=5)
    target_shares(KINDS, SIZES, runs=4)
    starts(pooled_kinds, SIZES, runs=2, players=20)


if __name__ == "__main__":
    main()
