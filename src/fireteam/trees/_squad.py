"""A team in play: it finds each agent's tree, and remembers what each agent last decided."""

from collections import ChainMap, Counter
from typing import Any

from fireteam._errors import InputError, quote, require_type, suggest
from fireteam.trees._compiler import decide
from fireteam.trees._deciding import Decision, Sensors
from fireteam.trees._listening import DECIDER, ListeningTree
from fireteam.trees._memory import DOING, DOING_FOR, memory_in, parts_of
from fireteam.trees._team import Team
from fireteam.trees._tracing import note_leaving

# An agent that has yet to decide has no action, and has kept that for no decisions.
_UNDECIDED = "", 0


class Squad:
    """A team in one game. It supplies `doing`, `doing_for` and `allies_doing` to the trees.

    Make a new one for each game. An agent joins with its first decision.

    Args:
        team: The team to play.

    Raises:
        TypeError: `team` is not a `Team`.

    Example:
        >>> from fireteam.trees import Language
        >>> language = Language("fort", actions=["guard", "raid"], memory=True)
        >>> text = "def every_agent(): return guard if allies_doing(guard) < 1 else raid"
        >>> squad = Squad(Team.parse(text, language))
        >>> squad.decide(1, {}), squad.decide(2, {})
        (('guard',), ('raid',))
        >>> squad.remove(1)
        >>> squad.decide(2, {})
        ('guard',)
    """

    def __init__(self, team: Team) -> None:
        require_type(team, Team, "Team.load")
        self._trees = trees = tuple(team.trees)
        self._of_class = {name: trees[team.classes.index(name)] for name in team.classes}
        self._is_one_tree = len(set(trees)) == 1
        self._is_heard = isinstance(trees[0], ListeningTree)
        # A trace has every reading, and otherwise only those that the trees use are worked out.
        every = [node.name for node in team.language.nodes if node.is_memory]
        words = every if self._is_heard else memory_in(trees)
        self._words = [(word, *parts_of(word)) for word in words]
        self._last: dict[int, tuple[str, int]] = {}
        self._doing = Counter[str]()

    def decide(self, agent: int, sensors: Sensors, class_name: str | None = None) -> Decision:
        """Run an agent's tree, and remember its action.

        Args:
            agent: Its number, from 1. Any number will do if it is given with a class, or if the
                team's size is 1.
            sensors: The reading of each of the game's own sensors, by name.
            class_name: Its class, whose tree it then follows.

        Returns:
            The action's name, then its arguments, as from `decide`.

        Raises:
            InputError: The team has no such agent or class.
            KeyError: The tree needs a reading that `sensors` lacks.
        """
        trees = self._trees
        is_numbered = class_name is None and len(trees) > 1
        if agent < 1 or (is_numbered and agent > len(trees)):
            last = f" to {len(trees)}" * is_numbered
            raise InputError(f"there is no agent {quote(agent)}; agents count from 1{last}")
        if class_name is None or (self._is_one_tree and not self._of_class):
            tree = trees[agent - 1 if is_numbered else 0]
        elif class_name in self._of_class:
            tree = self._of_class[class_name]
        else:
            hint = suggest(class_name, self._of_class)
            raise InputError(f"the team has no class {quote(class_name)}{hint}")
        if not (self._words or self._is_heard):
            return decide(tree, sensors)

        action, times = self._last.get(agent, _UNDECIDED)
        decision = decide(tree, self._with_memory(agent, sensors, action, times))
        self._doing[action] -= 1
        self._doing[decision[0]] += 1
        self._last[agent] = decision[0], times + 1 if decision[0] == action else 1
        return decision

    def remove(self, agent: int) -> None:
        """Forget an agent that has died or left, so that `allies_doing` no longer counts it.

        Args:
            agent: Its number. If it decides again, it starts with no memory.
        """
        self._doing[self._last.pop(agent, _UNDECIDED)[0]] -= 1
        note_leaving(self._trees[0], agent)

    def _with_memory(self, agent: int, sensors: Any, action: str, times: int) -> Sensors:
        added: dict[str, float] = {DECIDER: agent}
        for word, family, subject in self._words:
            if family == DOING_FOR:
                added[word] = times
            elif family == DOING:
                added[word] = subject == action
            else:
                added[word] = self._doing[subject] - (subject == action)
        # Another kind of mapping might work its values out, and so must not be copied.
        return sensors | added if type(sensors) is dict else ChainMap(added, sensors)
