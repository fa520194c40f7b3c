"""Stable-Baselines3's PPO beside evolution, for equal CPU time on one core.

It prints the table of docs/how-to/reinforcement-learning.md, and trains by the recipe on that page.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import supersuit
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import ConvertCallback
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from tables import heading, row

import fireteam
from fireteam.arena import LANGUAGE
from fireteam.rl import ACTIONS, ArenaBatch, TeamPolicy, parallel_env
from fireteam.statistics._estimates import wilson_interval
from fireteam.trees import Team

Policy = Callable[[NDArray[np.float32]], NDArray[np.int64]]

SCENARIO = fireteam.Scenario()
# No training run has this seed.
UNSEEN = 1_000_000
# PPO holds each action for this many steps, since a goal takes seconds to have an effect.
REPEAT = 8


def by_recipe(scenario: fireteam.Scenario, seed: int) -> VecEnv:
    env = supersuit.frame_skip_v0(parallel_env(scenario), REPEAT)
    env = supersuit.black_death_v3(env)
    env = supersuit.pettingzoo_env_to_vec_env_v1(env)
    env = supersuit.concat_vec_envs_v1(env, 8, base_class="stable_baselines3")
    env.venv.reset(seed=100 * seed)
    return env


class Batched(VecEnv):
    """An `ArenaBatch` with each agent as one environment. The dead still get the team's reward."""

    def __init__(self, scenario: fireteam.Scenario, seed: int) -> None:
        self._batch = ArenaBatch(scenario.replace(seed=seed), games=32)
        env, agents = parallel_env(scenario), self._batch.games * self._batch.team_size
        self.render_mode = None
        super().__init__(agents, env.observation_space("agent_1"), env.action_space("agent_1"))

    def reset(self) -> NDArray[np.float32]:
        return self._batch.reset().observations.reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions.reshape(self._batch.games, -1)

    def step_wait(self) -> tuple[Any, ...]:
        size, games = self._batch.team_size, self._batch.games
        rewards, ended = np.zeros(games), np.zeros(games, bool)
        for _ in range(REPEAT):
            step = self._batch.step(self._actions)
            rewards += step.rewards * ~ended
            ended |= step.terminated | step.truncated
        observations = step.observations.reshape(self.num_envs, -1)
        return observations, rewards.repeat(size), ended.repeat(size), [{}] * self.num_envs

    def get_attr(self, attr_name: str, *_: Any, **__: Any) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def _unused(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    close = set_attr = env_method = env_is_wrapped = _unused


def ppo(
    make: Callable[[fireteam.Scenario, int], VecEnv], seed: int, seconds: float
) -> dict[str, Policy]:
    set_random_seed(seed)
    env = VecNormalize(make(SCENARIO, seed))
    model = PPO("MlpPolicy", env, n_steps=32, batch_size=640, n_epochs=4, learning_rate=1e-3)
    end = time.process_time() + seconds
    model.learn(10**12, ConvertCallback(lambda *_: time.process_time() < end))

    def act(deterministic: bool, observations: NDArray[np.float32]) -> Any:
        inputs = env.normalize_obs(observations.reshape(-1, observations.shape[-1]))
        actions, _ = model.predict(inputs, deterministic=deterministic)
        return actions.reshape(observations.shape[:-1])

    steps = f"{model.num_timesteps // SCENARIO.team.size:,} decisions"
    return {f"{steps}, sampled": partial(act, False), f"{steps}, likeliest": partial(act, True)}


def evolved(seed: int, seconds: float) -> tuple[dict[str, Policy], float]:
    """Run the default search. Its own time limit goes by the clock, so an observer stops it."""
    start = time.process_time()

    class Limit(fireteam.Observer):
        def generation_ended(self, summary: fireteam.GenerationSummary) -> None:
            # The rest of the time is for the play-off that chooses the team.
            if time.process_time() - start > 0.92 * seconds:
                raise fireteam.StopSearch

    scenario = SCENARIO.replace(seed=seed, search={"budget": 10**7})
    run = fireteam.evolve(scenario, threads=1, observer=Limit())
    return {f"{len(run.history)} generations": TeamPolicy(run.team)}, time.process_time() - start


def wins(policy: Policy, repeat: int, games: int) -> str:
    """Count each row's first game only, so that short games weigh no more than long ones."""
    batch = ArenaBatch(SCENARIO, games=games)
    step, playing, won = batch.reset(seed=UNSEEN), np.ones(games, bool), 0
    while playing.any():
        actions = policy(step.observations)
        for _ in range(repeat):
            step = batch.step(actions)
            won += int((playing & step.won).sum())
            playing &= ~(step.terminated | step.truncated)
    low, high = wilson_interval(won, games)
    return f"{won / games:.1%} ({low:.1%} to {high:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="Only check that it runs.")
    parser.add_argument("--only", choices=["recipe", "batch", "evolve"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60, help="Of CPU, for each method.")
    flags = parser.parse_args()
    seconds, games = (0.5, 10) if flags.tiny else (flags.seconds, 1000)
    torch.set_num_threads(1)
    fireteam.evaluate(Team.parse("def agent(): return wait", LANGUAGE), games=1)  # This compiles.
    random = np.random.default_rng(0)

    def show(method: str, policies: dict[str, Policy], spent: float, repeat: int = 1) -> None:
        for name, policy in policies.items():
            row(method, f"{spent:.0f}", name, wins(policy, repeat, games))

    heading("Method", "CPU seconds", "Training and actions", "Wins")
    show("Random actions", {"": lambda seen: random.integers(len(ACTIONS), size=seen.shape[:2])}, 0)
    rockets = ACTIONS.index("get_rockets")
    show("Always `get_rockets`", {"": lambda seen: np.full(seen.shape[:2], rockets)}, 0)
    if flags.only in (None, "recipe"):
        show("PPO by the recipe", ppo(by_recipe, flags.seed, seconds), seconds, REPEAT)
    if flags.only in (None, "batch"):
        show("PPO on an `ArenaBatch`", ppo(Batched, flags.seed, seconds), seconds, REPEAT)
    if flags.only in (None, "evolve"):
        show("`evolve`", *evolved(flags.seed, seconds))


if __name__ == "__main__":
    main()
