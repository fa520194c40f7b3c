"""Many games that take each step together, in one call."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fireteam._errors import InputError, quote, require_type
from fireteam.arena._outside import OutsideGames
from fireteam.battles._scenario import Scenario, opposing_team
from fireteam.rl._spaces import check_actions, to_observations

_MAX_GAMES = 10_000


@dataclass(frozen=True)
class Step:
    """What a step of an `ArenaBatch` gives. Each array has a row for each game.

    Attributes:
        observations: Each agent's sensors, in the order of `SENSORS`. The dead see zeros.
        alive: Whether each agent lives.
        rewards: The share of the enemy's health that it lost in the step, and 1 more for a win.
        terminated: Whether a side is dead.
        truncated: Whether time is up, with both sides alive.
        won: Whether the team has just won.

    Example:
        >>> from fireteam.rl import ArenaBatch
        >>> step = ArenaBatch(games=2).reset(seed=1)
        >>> step.observations.shape, step.alive.shape, step.rewards.tolist()
        ((2, 5, 13), (2, 5), [0.0, 0.0])
    """

    observations: NDArray[np.float32]
    alive: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    won: NDArray[np.bool_]


class ArenaBatch:
    """Many games of one scenario. When one ends, the next step starts another in its row.

    Args:
        scenario: The game, with no mix. Its seed serves until `reset` gets one.
        games: How many are played at once.

    Raises:
        InputError: The scenario has a mix or cannot be played, or `games` is out of range.

    Example:
        >>> import numpy as np
        >>> from fireteam.rl import ACTIONS, ArenaBatch
        >>> batch = ArenaBatch(games=3)
        >>> step = batch.reset(seed=1)
        >>> step = batch.step(np.full((3, batch.team_size), ACTIONS.index("explore")))
        >>> step.terminated.tolist()
        [False, False, False]
    """

    scenario: Scenario
    games: int
    team_size: int

    def __init__(self, scenario: Scenario | None = None, *, games: int = 256) -> None:
        scenario = scenario or Scenario()
        require_type(scenario, Scenario, "Scenario.load")
        if not isinstance(games, int) or not 1 <= games <= _MAX_GAMES:
            raise InputError(f"games: should be from 1 to {_MAX_GAMES:,}, not {quote(games)}")
        only, *others = scenario.environments()
        if others:
            raise InputError("mix: make an environment for each of scenario.environments()")
        self.scenario, self.games, self.team_size = only, games, only.team.size
        self._engine = OutsideGames(only, only.map, opposing_team(only), games)
        self._full_health = only.enemy.full_health
        self._enemy_health = np.full(games, self._full_health)
        self._over = np.zeros(games, bool)
        self._numbers: list[int] = []

    def __reduce__(self) -> tuple[Callable[[], "ArenaBatch"], tuple[()]]:
        """Rebuild a copy from its arguments, since copied views would not show its games."""
        return partial(ArenaBatch, self.scenario, games=self.games), ()

    def reset(self, seed: int | None = None) -> Step:
        """Start a new game in every row.

        Args:
            seed: With one, the batch starts from that seed's first games. Without, it takes
                the next ones.

        Returns:
            The first observations.

        Raises:
            InputError: The seed is not a whole number from 0 up.
        """
        if seed is not None:
            seed = seed.item() if isinstance(seed, np.integer) else seed
            self.scenario, self._numbers = self.scenario.replace(seed=seed), []
        self._numbers = self._numbers or [*range(-self.games, 0)]
        self._over[:] = True
        return self._advance()

    def step(self, actions: ArrayLike) -> Step:
        """Play every game until its team must decide again.

        Args:
            actions: An index into `ACTIONS` for each game and agent. Those of the dead, and
                those in a game that has ended, have no effect.

        Returns:
            What the agents now observe, and the rewards since the last step.

        Raises:
            InputError: The actions have the wrong shape, type or range.
            RuntimeError: `reset` has not been called.
        """
        if not self._numbers:
            raise RuntimeError("call reset before step")
        self._engine.choices[:] = check_actions(actions, (self.games, self.team_size))
        return self._advance()

    def _advance(self) -> Step:
        for row in np.flatnonzero(self._over).tolist():
            # Each row has numbers of its own, so its games do not depend on when others end.
            self._numbers[row] += self.games
            self._engine.renew(row, self.scenario.seed, self._numbers[row])
            self._enemy_health[row] = self._full_health
        self._over = self._engine.advance()
        before, self._enemy_health = self._enemy_health, self._engine.enemy_health.sum(axis=1)
        alive = self._engine.team_health > 0
        survives, beaten = alive.any(axis=1), self._enemy_health == 0
        won, terminated = survives & beaten, ~survives | beaten
        return Step(
            observations=to_observations(self._engine.sensors, alive),
            alive=alive,
            rewards=((before - self._enemy_health) / self._full_health + won).astype(np.float32),
            terminated=terminated,
            truncated=self._over & ~terminated,
            won=won,
        )
