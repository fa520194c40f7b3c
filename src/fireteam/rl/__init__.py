"""The arena for reinforcement learning: the trees' sensors in, and their goals out.

Attributes:
    SENSORS: The name of each number in an observation.
    ACTIONS: The name of the goal that each action stands for.
    UNKNOWN: What an observation holds for a distance or a health that the agent does not know.

Example:
    >>> from fireteam.rl import ACTIONS, SENSORS, UNKNOWN
    >>> ACTIONS.index("explore"), SENSORS[7], UNKNOWN
    (4, 'health', -1.0)
"""

from typing import TYPE_CHECKING

from fireteam.battles._scenario import Scenario
from fireteam.rl._batch import ArenaBatch, Step
from fireteam.rl._policy import TeamPolicy
from fireteam.rl._spaces import ACTIONS, SENSORS, UNKNOWN

if TYPE_CHECKING:
    from fireteam.rl._parallel import ArenaEnvironment

__all__ = ["ACTIONS", "SENSORS", "UNKNOWN", "ArenaBatch", "Step", "TeamPolicy", "parallel_env"]


def parallel_env(
    scenario: Scenario | None = None, *, render_mode: str | None = None
) -> "ArenaEnvironment":
    """Make a PettingZoo `ParallelEnv`, which plays one game at a time.

    Args:
        scenario: The game, with no mix. If it sets a seed, that serves until `reset` gets one.
        render_mode: With `"rgb_array"`, `render()` gives an image of the game.

    Returns:
        The environment, with PettingZoo's `observation_space(agent)`, `action_space(agent)` and
        `metadata`. Its `state()` gives the whole game, for a centralised critic.

    Raises:
        InputError: The scenario has a mix or cannot be played, or the mode is unknown.
        ModuleNotFoundError: PettingZoo is not installed.

    Example:
        >>> from fireteam.rl import ACTIONS, parallel_env
        >>> env = parallel_env(render_mode="rgb_array")
        >>> observations, infos = env.reset(seed=1)
        >>> _, rewards, *_ = env.step(dict.fromkeys(env.agents, ACTIONS.index("explore")))
        >>> rewards["agent_1"], env.state().shape, env.render().shape
        (0.0, (57,), (520, 820, 3))
    """
    try:
        from fireteam.rl._parallel import ArenaEnvironment
    except ModuleNotFoundError as error:
        error.add_note("This needs PettingZoo: pip install 'fireteam[rl]'")
        raise
    return ArenaEnvironment(scenario, render_mode)
