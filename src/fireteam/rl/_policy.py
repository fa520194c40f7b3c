"""A team of trees in the place of a learned policy."""

from collections.abc import Mapping
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fireteam._errors import InputError, quote, require_type
from fireteam.arena._language import WORD_SETS
from fireteam.arena._outside import tree_choices
from fireteam.arena._program import flatten
from fireteam.arena._teams import check_playable, further_words
from fireteam.rl._spaces import to_readings
from fireteam.trees import Team
from fireteam.trees._printing import agent_names


class TeamPolicy:
    """A team as a function from observations to actions.

    Call it with the dictionary that `parallel_env` gives, for a dictionary of actions, or with the
    array that an `ArenaBatch` gives, for an array.

    Args:
        team: Trees that use only the paper's words.

    Raises:
        InputError: The team uses other words, or does not fit the observations.

    Example:
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.rl import ACTIONS, ArenaBatch, TeamPolicy
        >>> from fireteam.trees import Team
        >>> policy = TeamPolicy(Team.parse("def agent(): return get_rockets", LANGUAGE))
        >>> actions = policy(ArenaBatch(games=2).reset().observations)
        >>> actions.shape, ACTIONS[actions[0, 0]]
        ((2, 5), 'get_rockets')
    """

    def __init__(self, team: Team) -> None:
        require_type(team, Team, "load_team")
        check_playable(team, WORD_SETS)
        if words := further_words(team):
            raise InputError(
                f"{team.source}: it uses '{words[0]}', but a policy has only the paper's words"
            )
        self._team, self._trees = team, team._written
        self._program = flatten(self._trees)

    @overload
    def __call__(self, observations: Mapping[str, ArrayLike]) -> dict[str, int]: ...
    @overload
    def __call__(self, observations: NDArray[np.floating]) -> NDArray[np.int64]: ...
    def __call__(
        self, observations: Mapping[str, ArrayLike] | NDArray[np.floating]
    ) -> dict[str, int] | NDArray[np.int64]:
        if isinstance(observations, Mapping):
            return {name: self._action(name, seen) for name, seen in observations.items()}
        readings = to_readings(observations)
        if readings.ndim < 2:
            raise InputError("observations: should have a row for each agent")
        agents = len(self._team.trees_for(readings.shape[-2]))
        trees = np.broadcast_to(np.arange(agents) % len(self._trees), readings.shape[:-1])
        return tree_choices(self._program, trees, readings)

    def _action(self, name: str, observation: ArrayLike) -> int:
        names, readings = agent_names(len(self._trees)), to_readings(observation)
        if len(names) > 1 and name not in names:
            raise InputError(f"{self._team.source}: the team has no tree for {quote(name)}")
        if readings.ndim != 1:
            raise InputError(f"observations: that of {quote(name)} should be one row of numbers")
        tree = np.array(names.index(name) if name in names else 0)
        return int(tree_choices(self._program, tree, readings))
