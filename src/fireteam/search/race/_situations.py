"""A sample of what agents sense, on which a search can try out a tree without playing a game."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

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

_CALCULATIONS: Mapping[Operation, Callable[..., NDArray[Any]]] = {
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
        self.agents = agents_in(readings)
        for node in space.whole_language.nodes:
            if node.is_memory:
                self._readings[node.name] = made_up_memory(node, self.agents, generator)
            elif node.operation is Operation.SENSE and node.name not in readings:
                self._readings[node.name] = _made_up(space.whole_language, node, generator)
        self.turns = np.arange(SIZE) % space.size
        if space.owners and AGENT in readings:
            owners = np.take(space.owners, self._readings[AGENT].astype(int), mode="clip")
            self.turns = np.where(owners < 0, self.turns, owners)
        self._masks = [self.turns == place for place in range(space.size)]
        self._pieces: dict[tuple[object, ...], Piece] = {}
        self._roots: dict[Tree, Piece] = {}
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

    def piece_of(self, nodes: Sequence[Node]) -> Piece:
        stack: list[Piece] = []
        for node in reversed(nodes):
            stack.append(self.piece(node, *[stack.pop() for _ in node.arguments]))
        return stack[0]

    def plan(self, trees: Trees) -> Plan:
        for tree in trees:
            if tree not in self._roots:
                self._roots[tree] = self.piece_of(tree.nodes)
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

    def decisions(self, plan: Plan) -> NDArray[np.int32]:
        """The number of the action that the team takes in each situation."""
        decisions = plan[0].values
        for root, mask in zip(plan, self._masks, strict=True):
            if root is not plan[0]:
                decisions = np.where(mask, root.values, decisions)
        return decisions

    def _values(self, node: Node, arguments: Sequence[Piece]) -> NDArray[Any]:
        if calculate := _CALCULATIONS.get(node.operation):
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


def words_in(plan: Plan) -> float:
    """Count a team's words. Each role is one more, and a copy of a tree counts for a quarter."""
    roles = set(plan)
    words = sum(root.words for root in roles) + len(roles) - 1
    if len(roles) == 1:
        return words
    return words + (sum(root.words for root in plan) - sum(root.words for root in roles)) / 4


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


def agents_in(readings: Readings) -> int:
    """The most agents that were in play at once, as far as the words for memory tell."""
    counts = [values for name, values in readings.items() if parts_of(name)[0] == ALLIES_DOING]
    return int(np.sum(counts, axis=0).max()) + 1 if counts else _USUAL_AGENTS


def made_up_memory(sensor: Node, agents: int, generator: np.random.Generator) -> Values:
    """Memory depends on the team that plays, so readings from one say little of an edit to it.

    These give a new test about the share that it would have in play. For example,
    `allies_doing(guard) < 2` comes to hold for two of the agents.
    """
    if sensor.type == CONDITION:
        return generator.integers(2, size=SIZE).astype(float)
    if sensor.name == DOING_FOR:
        return np.floor(_LONGEST_SPELL ** generator.random(SIZE))
    return generator.integers(agents, size=SIZE).astype(float)


def _made_up(language: Language, sensor: Node, generator: np.random.Generator) -> Values:
    """Readings that fill the sensor's range or, if it has none, lie around the constants."""
    if sensor.type == CONDITION:
        return generator.integers(2, size=SIZE).astype(float)
    ranges = {name: (low, high) for name, low, high in language.ranges}
    low, high = ranges.get(sensor.name, (-math.inf, math.inf))
    constants = [node.operand for node in language.nodes if node.operation is Operation.CONSTANT]
    centres = generator.choice(np.clip(constants or [1.0], -1e300, 1e300), SIZE)
    # A constant of 0 says that readings come with either sign.
    nearest = min((abs(each) for each in constants if each), default=1)
    around = np.where(
        centres == 0, generator.normal(0, nearest, SIZE), centres * 2 ** generator.normal(size=SIZE)
    )
    if high - low < 1e300:
        return generator.uniform(low, high, SIZE)
    return np.clip(around, low, high)
