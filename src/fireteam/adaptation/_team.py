"""TEAM, by Bakkes, Spronck and Postma (2004). The genome and the operators are our own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from statistics import fmean
from typing import Any, Self

import pydantic

from fireteam.adaptation._learner import Learner, Visit
from fireteam.adaptation._shares import Shares
from fireteam.storage._settings import Integer, Number, Settings, setting

# An untried genome is expected to have this fitness, on a scale from 0 to 1.
_NEUTRAL = 0.5


class TeamSettings(Settings):
    population: Integer = setting(11, "the genomes kept for each state", 2, 1000)
    mutation: Number = setting(
        0.22, "the noise on each of a child's shares, when its parent's fitness is 0", 0, 100
    )
    revision: Number = setting(0.38, "the weight of a child's result in its parent's fitness", 0, 1)
    trust: Number = setting(
        0.88, "the weight of a child's result in its own fitness; the rest is inherited", 0, 1
    )
    depth: Integer = setting(2, "how many later visits count toward a fitness", 0, 100)
    per_state: bool = setting(True, "whether each state has its own evolutionary algorithm")
    delayed_evaluation: bool = setting(
        True, "whether the paper's equations score a visit, and not just the sign of the next event"
    )
    fall_back: bool = setting(True, "whether a child's result revises its parent's fitness")


@dataclass
class _Genome:
    number: int
    shares: Shares
    fitness: float = _NEUTRAL


@dataclass
class _Trial:
    """A child that has been played, and waits for enough transitions to be judged."""

    pool: int
    child: _Genome
    parent: int
    scaled: list[float] = field(default_factory=list)


class _Learned(pydantic.BaseModel, allow_inf_nan=False):
    pools: list[list[_Genome]]
    trials: list[_Trial]


class TeamLearner(Learner):
    """The paper's learner: a small evolutionary algorithm for each state.

    This is TEAM, the team-oriented evolutionary adaptability mechanism of Bakkes, Spronck and
    Postma (2004). `BayesLearner` learns faster. See `Learner` for the methods.

    Args:
        game: The states, events and roles.
        team_size: How many agents there are to split.
        seed: Fixes all of its choices.
        first_split: The agents, or any weights, for each role in the first round.
        least: The fewest agents that some roles may have.
        most: The most agents that some roles may have.
        **settings: Those of `[learners.team]`.

    Raises:
        InputError: A setting or role is unknown or out of range, or the limits cannot be met.

    Example:
        >>> from fireteam.adaptation import Game
        >>> game = Game.of_rounds(["tank", "healer", "archer"])
        >>> learner = TeamLearner(game, 5, first_split={"tank": 1, "archer": 4})
        >>> learner.split()
        {'tank': 1, 'healer': 0, 'archer': 4}
    """

    name = "team"
    settings: TeamSettings
    _SETTINGS = TeamSettings

    def _set_up(self) -> None:
        pools = len(self.game.states) if self.settings.per_state else 1
        self._pools = [[_Genome(0, self._first_shares)] for _ in range(pools)]
        self._trials: list[_Trial] = []

    def _choose(self, state: str) -> Shares:
        # Each decision has its own stream of the seed, so there is no generator to save.
        random, parent = Random(self.seed << 64 | self._decisions), self._fittest(state)
        is_designers = self._first_split and len(self._pools[self._pool_of(state)]) == 1
        size = 0 if is_designers else self.settings.mutation * (1 - parent.fitness)
        genes = [max(share + random.gauss(0, size), 0) for share in parent.shares]
        shares = tuple(gene / sum(genes) for gene in genes) if any(genes) else parent.shares
        child = _Genome(self._decisions, shares, parent.fitness)
        self._trials.append(_Trial(self._pool_of(state), child, parent.number))
        return shares

    def _learn(self, visit: Visit) -> None:
        settings = self.settings
        if visit.is_graded or visit.result is None:
            # A round has no later transitions to wait for, and a visit that was given up is worst.
            self._judge(self._trials.pop(), visit.result or 0.0)
            return
        if not visit.took_effect:
            self._trials.pop()
        sign = 1 if visit.result else -1
        depth = settings.depth if settings.delayed_evaluation else 0
        scaled = scaled_fitness(visit.seconds, sign) if settings.delayed_evaluation else sign > 0
        for trial in self._trials:
            trial.scaled.append(float(scaled))
        while self._trials and len(self._trials[0].scaled) > depth:
            trial = self._trials.pop(0)
            self._judge(trial, delayed_fitness(trial.scaled) / delayed_fitness([1] * (depth + 1)))

    def _judge(self, trial: _Trial, result: float) -> None:
        pool, child = self._pools[trial.pool], trial.child
        if self.settings.fall_back:
            # A child is much like its parent, so it is evidence about the parent too.
            for genome in pool:
                if genome.number == trial.parent:
                    genome.fitness += self.settings.revision * (result - genome.fitness)
        child.fitness += self.settings.trust * (result - child.fitness)
        if len(pool) >= self.settings.population:
            pool.remove(min(pool, key=lambda genome: genome.fitness))
        pool.append(child)

    def _pool_of(self, state: str) -> int:
        return self.game.states.index(state) if self.settings.per_state else 0

    def _fittest(self, state: str) -> _Genome:
        return max(self._pools[self._pool_of(state)], key=lambda genome: genome.fitness)

    def _best(self, state: str) -> Shares:
        return self._fittest(state).shares

    def _begin_match(self) -> None:
        self._trials.clear()

    def _pool(self, others: Sequence[Self]) -> None:
        """Each state begins with one genome: the mean of the others' fittest."""
        for state in self.game.states:
            fittest = [other._fittest(state) for other in others]
            shares = tuple(map(fmean, zip(*(genome.shares for genome in fittest), strict=True)))
            self._pools[self._pool_of(state)] = [
                _Genome(0, shares, fmean(genome.fitness for genome in fittest))
            ]

    def _learned(self) -> dict[str, Any]:
        return _Learned(pools=self._pools, trials=self._trials).model_dump()

    def _relearn(self, learned: dict[str, Any]) -> None:
        stored = _Learned.model_validate(learned)
        fits = len(stored.pools) == len(self._pools) and all(stored.pools) and stored.trials
        if not fits or any(trial.pool not in range(len(self._pools)) for trial in stored.trials):
            raise ValueError("the populations do not fit the states")
        for genome in [trial.child for trial in stored.trials] + list(chain(*stored.pools)):
            self._checked(genome.shares)
        self._pools, self._trials = stored.pools, stored.trials


def scaled_fitness(seconds: float, sign: int) -> float:
    """Apply the TEAM paper's Equation 1: a good event is best soon, and a bad one late."""
    lateness = min((math.sqrt(seconds) - math.sqrt(seconds / 3)) / 10, 1.0)
    return 1.0 - lateness if sign > 0 else lateness


def delayed_fitness(scaled: Sequence[float]) -> float:
    """Apply the TEAM paper's Equation 2: the nth transition from a genome's own counts 1/n."""
    return sum(value / (depth + 1) for depth, value in enumerate(scaled))
