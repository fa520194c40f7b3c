"""A sample of what agents sense, on which a search can try out a tree without playing a game."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.search._space import Space, Trees
from fireteam.search._trials import AGENT, Values
from fireteam.trees import Language, Tree
from fireteam.trees._deciding import LARGEST
from fireteam.trees._memory import ALLIES_DOING, DOING_FOR, parts_of
from fireteam.trees._nodes import CONDITION, NUMBER, Node, Operation
from fireteam.trees._simplifying import simplify_tree

# Each sensor's readings, by its name. All are of one length.
Readings = Mapping[str, Sequence[float]]
Mask = NDArray[np.bool_]

SIZE = 256
# This many readings give way to newer ones in a generation.
_RENEWED = SIZE // 2
_USUAL_AGENTS, _LONGEST_SPELL = 4, 16

CALCULATIONS: Mapping[Operation, Callable[..., NDArray[Any]]] = {
    Operation.IF: np.where,
    Operation.NOT: np.logical_not,
    Operation.AND: np.logical_and,
    Operation.OR: np.logical_or,
    Operation.GREATER: np.greater,
    Operation.SMALLER: np.less,
    Operation.ADD: np.add,
    Operation.SUBTRACT: np.subtract,
    Operation.MULTIPLY: np.multiply,
    Operation.DIVIDE: lambda left, right: np.where(right == 0, 1, left / right),
    Operation.MODULUS: lambda left, right: np.where(right == 0, 1, np.fmod(left, right)),
    Operation.POWER: lambda left, right: np.abs(left) ** right,
    Operation.ABS: np.abs,
    Operation.MIN: np.minimum,
    Operation.MAX: np.maximum,
}


@dataclass(eq=False, slots=True)
class Piece:
    """A subtree, with its value in each situation. A branch's value is the number of its action.

    `Situations` makes each piece once, so equal pieces are the same object.
    """

    node: Node
    arguments: tuple["Piece", ...]
    values: NDArray[Any]
    # The sensors and actions in it. Constants are not counted, or conditions would be favoured.
    words: int

    def nodes(self) -> Iterator[Node]:
        yield self.node
        for argument in self.arguments:
            yield from argument.nodes()


# The trees that a search varies, as pieces. It is far cheaper to edit and compare than a team.
Plan = tuple[Piece, ...]


class Candidate(NamedTuple):
    """What a team decides, and its size. An edit of a `parent` has no `trees` as yet."""

    decisions: NDArray[np.int32]
    words: float
    plan: Callable[[], Plan]
    trees: Trees = ()
    parent: Trees = ()


class Situations:
    """Readings from play, where the game gives them, and made-up ones where it does not.

    `turns` has the place of the tree that decides in each situation. The trees take turns, unless
    they belong to classes and the readings say whose they are.
    """

    def __init__(self, space: Space, readings: Readings, random: Random) -> None:
        self.space = space
        generator = np.random.default_rng(random.getrandbits(64))
        order = generator.permutation(SIZE) % max(count_of(readings), 1)
        self._readings = {name: np.array(values)[order] for name, values in readings.items()}
        if 4 * len(set(zip(*readings.values(), strict=False))) < count_of(readings):
            # A game without chance shows the same few decisions each time, and an edit that matters
            # only in its others would seem to change nothing. New mixtures stand in for those.
            for name in sorted(readings.keys() - {AGENT}):
                generator.shuffle(self._readings[name][SIZE // 4 :])
        # The most agents that were in play at once, as far as the words for memory tell.
        counts = [values for name, values in readings.items() if parts_of(name)[0] == ALLIES_DOING]
        self.agents = int(np.sum(counts, axis=0).max()) + 1 if counts else _USUAL_AGENTS
        for node in (language := space.whole_language).nodes:
            if node.is_memory or (node.operation is Operation.SENSE and node.name not in readings):
                self._readings[node.name] = _made_up(language, node, self.agents, generator)
        self.turns = np.arange(SIZE) % space.size
        if space.owners and AGENT in readings:
            owners = np.take(space.owners, self._readings[AGENT].astype(int), mode="clip")
            self.turns = np.where(owners < 0, self.turns, owners)
        self._pieces: dict[tuple[object, ...], Piece] = {}
        self._roots: dict[Tree, Piece] = {}
        self._candidates: dict[Trees, Candidate] = {}
        # These are the actions that have been met, by their numbers.
        self.actions: list[Piece] = []
        sensors = [node for node in space.language.nodes if node.operation is Operation.SENSE]
        # Memory has edits of its own, so it is tested as a sensor only if the game has no other.
        self.sensors = [*map(self.piece, [it for it in sensors if not it.is_memory] or sensors)]

    def piece(self, node: Node, *arguments: Piece) -> Piece:
        if (piece := self._pieces.get(key := (node.name, arguments))) is not None:
            return piece
        words = int(node.operation is Operation.SENSE or node.operation is Operation.ACT)
        for argument in arguments:
            words += argument.words
        piece = self._pieces[key] = Piece(node, arguments, self._values(node, arguments), words)
        if node.operation is Operation.ACT:
            self.actions.append(piece)
        return piece

    def plan(self, trees: Trees) -> Plan:
        for tree in trees:
            if tree not in self._roots:
                self._roots[tree] = self._piece_of(iter(tree.nodes))
        return tuple([self._roots[tree] for tree in trees])

    def trees(self, plan: Plan) -> Trees:
        """The plan's trees, simplified, so that no later edit is spent on dead code."""
        language = self.space.language
        trees = {root: simplify_tree(Tree(tuple(root.nodes())), language) for root in set(plan)}
        return tuple(trees[root] for root in plan)

    def fitted(self, plan: Plan) -> Plan:
        """The plan, with each tree cut down to the words that its class has."""
        if not self.space.lacks:
            return plan
        return self.plan(self.space.fitted(tuple(Tree(tuple(root.nodes())) for root in plan)))

    def candidate(self, trees: Trees) -> Candidate:
        """A team's size is its words, and one more for each further role."""
        if (known := self._candidates.get(trees)) is None:
            plan = self.plan(trees)
            decisions = np.array([root.values for root in plan])[self.turns, np.arange(SIZE)]
            words = sum(root.words + 1 for root in set(plan)) - 1
            known = self._candidates[trees] = Candidate(decisions, words, lambda: plan, trees)
        return known

    def _piece_of(self, nodes: Iterator[Node]) -> Piece:
        return self.piece(node := next(nodes), *[self._piece_of(nodes) for _ in node.arguments])

    def _values(self, node: Node, arguments: Sequence[Piece]) -> NDArray[Any]:
        if calculate := CALCULATIONS.get(node.operation):
            values = [argument.values for argument in arguments]
            if node.type != NUMBER:
                return calculate(*values)
            with np.errstate(all="ignore"):
                return np.asarray(np.maximum(np.minimum(calculate(*values), LARGEST), -LARGEST))
        if node.operation is Operation.SENSE:
            return self._readings[node.name].astype(bool if node.type == CONDITION else float)
        if node.operation is Operation.ACT:
            return np.full(SIZE, len(self.actions), np.int32)
        return np.full(SIZE, node.operand)


def count_of(readings: Readings) -> int:
    return min(map(len, readings.values()), default=0)


def renewed(old: Readings, fresh: Sequence[Mapping[str, float]], random: Random) -> Readings:
    """The sample, with some fresh readings in place of its oldest. A missing value counts as 0."""
    seen = count_of(old)
    chosen = random.sample(fresh, min(len(fresh), max(_RENEWED, SIZE - seen)))
    names = sorted({*old, *(name for reading in chosen for name in reading)})
    return {
        name: [*old.get(name, [0.0] * seen), *(each.get(name, 0.0) for each in chosen)][-SIZE:]
        for name in names
    }


def _made_up(language: Language, sensor: Node, agents: int, draw: np.random.Generator) -> Values:
    """Readings that fill the sensor's range or, if it has none, lie around the constants.

    Memory is always made up, since one team's says little of an edit to it. A new test then has
    about its share in play: `allies_doing(guard) < 2` holds for two of the agents.
    """
    if sensor.name == DOING_FOR and sensor.is_memory:
        return np.floor(_LONGEST_SPELL ** draw.random(SIZE))
    if sensor.type == CONDITION or sensor.is_memory:
        return draw.integers(2 if sensor.type == CONDITION else agents, size=SIZE).astype(float)
    ranges = {name: (low, high) for name, low, high in language.ranges}
    low, high = ranges.get(sensor.name, (-math.inf, math.inf))
    if high - low < 1e300:
        return draw.uniform(low, high, SIZE)
    constants = [node.operand for node in language.nodes if node.operation is Operation.CONSTANT]
    centres = draw.choice(np.clip(constants or [1.0], -1e300, 1e300), SIZE)
    # A constant of 0 says that readings come with either sign.
    nearest, moves = min(map(abs, filter(None, constants)), default=1), draw.normal(size=SIZE)
    return np.where(centres == 0, nearest * moves, centres * 2**moves).clip(low, high)
