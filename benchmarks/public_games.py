"""LunarLander and mpe2's simple_spread from raw observations, for trees and for CMA-ES."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.trees import Language, Team, decide

# It is given the agent's index and its observation, and returns the index of an action.
Policy = Callable[[int, NDArray[np.float32]], int]


@cache
def _lander() -> Any:
    import gymnasium

    return gymnasium.make("LunarLander-v3").unwrapped


@cache
def _spread() -> Any:
    from mpe2 import simple_spread_v4

    return simple_spread_v4.parallel_env()


def land(policy: Policy, seed: int) -> float:
    seen, total = _lander().reset(seed=seed)[0], 0.0
    for _ in range(1000):
        seen, reward, is_over, *_ = _lander().step(policy(0, seen))
        total += float(reward)
        if is_over:
            break
    return total


def spread(policy: Policy, seed: int) -> float:
    environment, total = _spread(), 0.0
    seen = environment.reset(seed=seed)[0]
    while agents := environment.agents:
        actions = {agent: policy(n, seen[agent]) for n, agent in enumerate(agents)}
        seen, rewards, *_ = environment.step(actions)
        total += fmean(rewards.values())
    return total


class PublicGame(NamedTuple):
    """`sensors` names the first observations in order. The last `conditions` are true or false."""

    episode: Callable[[Policy, int], float]
    agents: int
    actions: Sequence[str]
    sensors: Sequence[str]
    conditions: int = 0

    @property
    def language(self) -> Language:
        split = len(self.sensors) - self.conditions
        numbers, conditions = self.sensors[:split], self.sensors[split:]
        name = self.episode.__name__
        return Language(name, actions=self.actions, conditions=conditions, numbers=numbers)

    def play(self, team: Team, seed: int) -> float:
        def policy(agent: int, seen: NDArray[np.float32]) -> int:
            readings = dict(zip(self.sensors, seen.tolist(), strict=False))
            return self.actions.index(decide(team.trees[agent], readings)[0])

        return self.episode(policy, seed)

    def by_cma_es(self, seed: int, budgets: Sequence[int], judged: range) -> list[float]:
        """The score after each budget of pycma's defaults, on an affine policy.

        Its readings are standardised from random play, which is not counted. Each candidate plays
        the same two episodes, and the distribution's mean is judged.
        """
        import cma

        generator, size, heard = np.random.default_rng(seed), len(self.sensors), []

        def at_random(_: int, seen: NDArray[np.float32]) -> int:
            heard.append(seen[:size])
            return int(generator.integers(len(self.actions)))

        def fresh() -> int:
            return int(generator.integers(10**6, 2**31))

        def mean_score(weights: Any, seeds: Sequence[int]) -> float:
            table = np.reshape(weights, (len(self.actions), size + 1))
            slopes = table[:, 1:] / deviation
            offsets = table[:, 0] - slopes @ centre

            def policy(_: int, seen: NDArray[np.float32]) -> int:
                return int((slopes @ seen[:size] + offsets).argmax())

            return fmean(self.episode(policy, each) for each in seeds)

        for _ in range(10):
            self.episode(at_random, fresh())
        centre, deviation = np.mean(heard, axis=0), np.maximum(np.std(heard, axis=0), 0.01)
        start = np.zeros(len(self.actions) * (size + 1))
        search = cma.CMAEvolutionStrategy(start, 1, {"seed": seed, "verbose": -9})
        scores, played = [], 0
        for budget in budgets:
            while played + 2 * search.popsize <= budget:
                candidates, seeds = search.ask(), [fresh(), fresh()]
                search.tell(candidates, [-mean_score(each, seeds) for each in candidates])
                played += 2 * len(candidates)
            scores.append(mean_score(search.mean, judged))
        return scores


def _pairs(*names: str) -> list[str]:
    return [f"{name}_{axis}" for name in names for axis in "xy"]


LANDER = PublicGame(
    land,
    1,
    ["idle", "left", "main", "right"],
    ["x", "y", "vx", "vy", "angle", "spin", "left_leg", "right_leg"],
    conditions=2,
)
SPREAD = PublicGame(
    spread,
    3,
    ["stay", "left", "right", "down", "up"],
    _pairs("speed", "place", "mark_1", "mark_2", "mark_3", "mate_1", "mate_2"),
)
