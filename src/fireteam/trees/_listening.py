"""Trees that note their decisions, for a game's trace and for what its sensors read in play."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import count
from numbers import Real
from typing import Any, NamedTuple

from fireteam.trees._compiler import decide
from fireteam.trees._deciding import Decision, Sensors, finite
from fireteam.trees._nodes import Operation
from fireteam.trees._team import Team
from fireteam.trees._tree import Tree

# A game gives the time of a decision under this name, beside the sensors.
TIME = "time"
# A squad gives the number of the agent under this name, since several may share a tree.
DECIDER = "Decider"
# For a probe, a tree keeps at most this many decisions, and a team twice as many.
_MOST_READINGS = 24
# For a trace, a team's trees together keep at most this many while the game goes on.
_MOST_KEPT = 50_000
# The test for `Real` is slow, so the usual types come first.
_NUMBERS: tuple[type[Any], ...] = float, int, Real


class Heard(NamedTuple):
    """One decision. `order` counts those of the whole team."""

    order: int
    agent: int
    branch: int
    readings: dict[str, float]
    time: float | None
    tree: int


class ListeningTree(Tree):
    """It is equal to the tree that it stands for, and decides as that one does.

    It keeps at most `most` of its decisions, spread evenly over its game. The trees of one team
    share a `clock`.
    """

    def __init__(self, tree: Tree, most: int, clock: Iterator[int], is_traced: bool) -> None:
        vars(self).update(tree.__getstate__(), _is_traced=is_traced)
        self._most, self._clock = most, clock
        self._numbered, self._actions = _numbered(tree)
        self._calls: dict[object, int] = {}
        self._stride = 1
        self.kept: list[tuple[int, int, dict[str, Any], int]] = []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.nodes == other.nodes

    __hash__ = Tree.__hash__

    def __reduce__(self) -> tuple[type[Tree], tuple[object]]:
        return Tree, (self.nodes,)

    def _function(self, sensors: Sensors) -> Decision:
        number, *arguments = decide(self._numbered, sensors)
        branch = int(number)
        # Another kind of mapping might work its values out, which could change the game.
        if isinstance(sensors, dict):
            self._note(branch, sensors)
        return self._actions[branch], *arguments

    def _note(self, branch: int, sensors: dict[str, Any]) -> None:
        # Each agent has its own count, so that the sample misses none of those who take turns.
        agent = dict.get(sensors, DECIDER)
        call = self._calls.get(agent, len(self._calls))
        self._calls[agent] = call + 1
        if call % self._stride == 0:
            self.kept.append((next(self._clock), branch, dict.copy(sensors), call))
        if len(self.kept) <= self._most:
            return
        if self._is_traced:
            self._stride *= 2
            self.kept = [each for each in self.kept if each[-1] % self._stride == 0]
        else:
            # A probe's stride stays odd, in case agents take turns with no squad to name them.
            self.kept, self._stride = self.kept[::2], 2 * self._stride + 1


@lru_cache(maxsize=256)
def _numbered(tree: Tree) -> tuple[Tree, list[str]]:
    """Return the tree with each action's branch in place of its name, and the names."""
    nodes, names = list(tree.nodes), list[str]()
    for index, node in enumerate(nodes):
        if node.operation is Operation.ACT:
            nodes[index] = replace(node, name=str(len(names)))
            names.append(node.name)
    return Tree(tuple(nodes)), names


def listening(team: Team, trace: int | None = None) -> Team:
    """Copy a team for one game: for a probe, or for a trace of at most `trace` decisions."""
    most = min(trace, _MOST_KEPT // len(team.trees)) if trace else _MOST_READINGS
    clock = count()
    trees = [ListeningTree(tree, most, clock, bool(trace)) for tree in team.trees]
    return replace(team, trees=tuple(trees))


def decisions_of(team: Team, trace: int | None = None) -> list[Heard]:
    """Return an even sample of what `listening(team, trace)` decided, agent by agent."""
    kept = [
        (given.get(DECIDER, place + 1) - 1, order, branch, given, place)
        for place, tree in enumerate(team.trees)
        if isinstance(tree, ListeningTree)
        for order, branch, given, _ in tree.kept
    ]
    kept.sort(key=lambda decision: decision[:2])
    stride = max(len(kept) - 1, 0) // trace + 1 if trace else len(kept) // (2 * _MOST_READINGS) + 1
    names = [node.name for node in team.language.nodes if node.operation is Operation.SENSE]
    return [
        Heard(order, agent, branch, numbers_in(it, names), numbers_in(it, [TIME]).get(TIME), place)
        for agent, order, branch, it, place in kept[::stride]
    ]


def numbers_in(reading: Mapping[str, Any], names: list[str]) -> dict[str, float]:
    """A game may leave out a sensor that no tree asks for, or give it a value such as None."""
    numbers = {}
    for name in names:
        value: Any = reading.get(name)
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, _NUMBERS):
            numbers[name] = float(finite(value))
    return numbers
