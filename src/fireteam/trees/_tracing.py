"""The trace for a replay of a Python game: each change of branch, and any places and marks."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from fireteam._errors import InputError, quote
from fireteam.trees._compiler import decide
from fireteam.trees._deciding import Decision, Sensors, finite
from fireteam.trees._listening import DECIDER, TIME, ListeningTree
from fireteam.trees._team import Team
from fireteam.trees._tree import Tree

_GOLDEN_STEP = (5**0.5 - 1) / 2


# These are a rank, the key of a list in the protocol's result, the number of decisions so far, the
# time and the content.
Entry = tuple[float, str, int, Any, tuple[Any, ...]]


class Tracer:
    """It keeps every change of branch and every mark, and an even sample of all else.

    The trace is cut once those fill half of it. Each other entry has a rank, and is kept if that
    is under the ceiling. Ranks step by the golden ratio, so none of the agents is missed.
    """

    def __init__(self, most: int) -> None:
        self.kept: list[Entry] = []
        self.decisions, self.is_cut = 0, False
        self.time: Any = None
        self._most, self._room, self._ceiling, self._rank = most, most // 2, 1.0, 0.0
        self._branches: dict[int, tuple[int, int]] = {}

    def decided(self, tree: int, branch: int, sensors: Sensors) -> None:
        # Another kind of mapping might work its values out, which could change the game.
        given = sensors.maps[0] if type(sensors) is ChainMap else sensors
        readings = dict.copy(given) if isinstance(given, dict) else {}
        self.time = readings.get(TIME, self.time)
        agent = int(readings.get(DECIDER, tree + 1))
        is_change = self._branches.get(agent) != (tree, branch)
        self._branches[agent] = tree, branch
        self.add("trace", (agent - 1, branch, readings, tree), is_needed=is_change)
        self.decisions += 1

    def left(self, agent: int) -> None:
        if self._branches.pop(agent, None):
            self.add("marks", ("", int(agent)), is_needed=True)

    def add(
        self, section: str, content: tuple[Any, ...], time: Any = None, *, is_needed: bool = False
    ) -> None:
        self._room -= is_needed
        self.is_cut = self._room < 0
        self._rank = (self._rank + _GOLDEN_STEP) % 1
        if self.is_cut or (rank := 0 if is_needed else self._rank) > self._ceiling:
            return
        self.kept.append(
            (rank, section, self.decisions, self.time if time is None else time, content)
        )
        while len(self.kept) > self._most:
            self._ceiling /= 2
            self.kept = [entry for entry in self.kept if entry[0] <= self._ceiling]


class _TracedTree(ListeningTree):
    def __init__(self, tree: Tree, index: int, tracer: Tracer, kind: str) -> None:
        super().__init__(tree, 0, count(), is_traced=True)
        self._index, self.tracer, self.kind = index, tracer, kind

    def _function(self, sensors: Sensors) -> Decision:
        number, *arguments = decide(self._numbered, sensors)
        if not self.kind:
            self.tracer.decided(self._index, int(number), sensors)
        return self._actions[int(number)], *arguments


def traced(team: Team, tracer: Tracer, kind: str = "") -> Team:
    """Copy a team for one game. Of a team with a `kind`, the tracer hears no decisions."""
    trees = (_TracedTree(tree, index, tracer, kind) for index, tree in enumerate(team.trees))
    return replace(team, trees=tuple(trees))


def note_leaving(tree: Tree, agent: int) -> None:
    if isinstance(tree, _TracedTree) and not tree.kind:
        tree.tracer.left(agent)


def place(
    team: Team, number: int, position: Sequence[float], kind: str = "", *, time: float | None = None
) -> None:
    """Say where an agent or anything else is, for a replay's map. Otherwise this does nothing.

    Args:
        team: The team that `play` was given.
        number: The agent's number, from 1, or that of another thing among its kind.
        position: Its x, to the right, and its y, downwards, in any unit.
        kind: What it is, such as "enemy" or "ball", if it is not one of the team.
        time: The game's time. By default it is the `"time"` beside the latest sensors.

    Example:
        >>> from fireteam import watch
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, Squad, Team
        >>> language = Language("guard", actions=["hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     Squad(team).decide(1, {"armed": False})
        ...     place(team, 1, (3, 4.5))
        ...     place(team, 1, (9, 2), "enemy")
        ...     return 1
        >>> team = Team.parse("def a(): return hide", language)
        >>> watch(team, OwnGame(language, play, processes=1)).outcome
        'Score 1'
    """
    if isinstance(tree := team.trees[0], _TracedTree):
        if len(position) != 2:
            raise InputError(f"position: should be an x and a y, not {quote(position)}")
        at = tuple(finite(float(part)) for part in position)
        tree.tracer.add("places", (int(number), str(kind or tree.kind), at), time)


def mark(team: Team, text: str, *, time: float | None = None) -> None:
    """Note an event, for a replay's timeline. Otherwise this does nothing.

    Args:
        team: The team that `play` was given.
        text: What happened.
        time: As for `place`.

    Example:
        >>> from fireteam import watch
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, Squad, Team
        >>> language = Language("guard", actions=["hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     Squad(team).decide(1, {"armed": False})
        ...     mark(team, "The gate falls")
        ...     return 1
        >>> team = Team.parse("def a(): return hide", language)
        >>> watch(team, OwnGame(language, play, processes=1)).outcome
        'Score 1'
    """
    if isinstance(tree := team.trees[0], _TracedTree):
        tree.tracer.add("marks", (str(text), None), time, is_needed=True)
