"""The arena as a PettingZoo `ParallelEnv`."""

import secrets
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from gymnasium import logger
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from fireteam._errors import InputError, quote
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._outside import Snapshot
from fireteam.battles._scenario import Scenario
from fireteam.rl._batch import ArenaBatch, Step
from fireteam.rl._frames import Painter
from fireteam.rl._spaces import ACTIONS, observation_bounds, state_bounds, state_of
from fireteam.trees._printing import agent_names

Observation = NDArray[np.float32]
Value = TypeVar("Value")
Each = dict[str, Value]


class ArenaEnvironment(ParallelEnv):
    """A PettingZoo `ParallelEnv`, as `parallel_env` describes it."""

    metadata = {  # noqa: RUF012
        # The version rises whenever the rules, the spaces or the reward change.
        "name": "fireteam_arena_v1",
        "rules_version": RULES_VERSION,
        "is_parallelizable": True,
        "render_modes": ["rgb_array"],
    }

    render_mode: str | None

    def __init__(self, scenario: Scenario | None, render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(
                f"render_mode: should be 'rgb_array' or None, not {quote(render_mode)}"
            )
        self._batch, self.render_mode = ArenaBatch(scenario, games=1), render_mode
        self._takes_scenarios_seed = scenario is not None and "seed" in scenario.model_fields_set
        self._was_given_seed = self._has_begun = False
        played = self._batch.scenario
        self._painter = Painter(played) if render_mode else None
        self.metadata = self.metadata | {"render_fps": UPDATES_A_SECOND / played.periods.appraisal}
        self.possible_agents = agent_names(self._batch.team_size)
        self.agents: list[str] = []
        self.action_spaces = {name: Discrete(len(ACTIONS)) for name in self.possible_agents}
        self.observation_spaces = {
            name: Box(*observation_bounds(played)) for name in self.possible_agents
        }
        self.state_space = Box(*state_bounds(played))

    def __getstate__(self) -> dict[str, Any]:
        # Vector wrappers copy one environment many times, and each copy must play its own games.
        return vars(self) | {"_takes_scenarios_seed": False, "_has_begun": False, "agents": []}

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Each[Observation], Each[dict[str, Any]]]:
        is_settled = self._has_begun or self._was_given_seed or self._takes_scenarios_seed
        # As in Gymnasium, an environment that nobody has seeded takes a seed from the system.
        step = self._batch.reset(secrets.randbits(63) if seed is None and not is_settled else seed)
        if seed is not None or not self._has_begun:
            # The games do not use this, but wrappers such as SuperSuit's frame skip draw from it.
            self.np_random = np.random.default_rng(self._batch.scenario.seed)
        self._was_given_seed |= seed is not None
        self._has_begun, self.agents = True, [*self.possible_agents]
        observations, *_, infos = self._by_agent(step)
        return observations, infos

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[Each[Observation], Each[float], Each[bool], Each[bool], Each[dict[str, Any]]]:
        if self._has_begun and not self.agents and not actions:
            return {}, {}, {}, {}, {}
        if not self.agents:
            raise RuntimeError("no game is being played: call reset")
        if missing := [name for name in self.agents if name not in actions]:
            raise InputError(f"actions: there is none for {quote(missing[0])}")
        row = [actions[name] if name in self.agents else 0 for name in self.possible_agents]
        return self._by_agent(self._batch.step([row]))

    def state(self) -> NDArray[np.float32]:
        return state_of(self._snapshot())

    def render(self) -> NDArray[np.uint8] | None:
        if self._painter is None:
            logger.warn("To draw the game, make the environment with render_mode='rgb_array'.")
            return None
        return self._painter.frame(self._snapshot())

    def _snapshot(self) -> Snapshot:
        if not self._has_begun:
            raise RuntimeError("no game is being played: call reset")
        return self._batch._engine.snapshot(0)

    def _by_agent(
        self, step: Step
    ) -> tuple[Each[Observation], Each[float], Each[bool], Each[bool], Each[dict[str, Any]]]:
        """Return the results of all who began the step, and drop those whose game has ended."""
        columns = {name: self.possible_agents.index(name) for name in self.agents}
        ended = {
            name: bool(step.terminated[0] or not step.alive[0, column])
            for name, column in columns.items()
        }
        cut_off = {name: bool(step.truncated[0]) and not ended[name] for name in columns}
        self.agents = [name for name in columns if not ended[name] and not cut_off[name]]
        return (
            {name: step.observations[0, column] for name, column in columns.items()},
            dict.fromkeys(columns, float(step.rewards[0])),
            ended,
            cut_off,
            {name: {"won": bool(step.won[0])} for name in columns},
        )
