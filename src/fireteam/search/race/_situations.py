"""A sample of what agents sense, on which a search can try out a tree without playing a game."""

import math
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam.search._space import Trees
from fireteam.search._trials import AGENT, Values
from fireteam.trees import Language, Tree
from fireteam.trees._deciding import LARGEST
from fireteam.trees._nodes import CONDITION, Node, Operation

Nodes = tuple[Node, ...]
# Each sensor's readings, by its name. All are of one length.
Readings = Mapping[str, Sequence[float]]
# A set of situations, as an integer with a bit for each.
Mask = int
# The number of the decision in each situation, as a mask's bytes for each of its binary digits.
Phenotype = bytes

SIZE = 512
ALL: Mask = 2**SIZE - 1
# So many readings give way to newer ones in a generation.
_RENEWED = SIZE // 4

_NAME = attrgetter("name")
_CALCULATIONS: Mapping[Operation, Callable[..., NDArray[np.generic]]] = {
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


class Situations:
    """Readings from play, where the game gives them, and made-up ones where it does not.

    The agents take the situations in turn. What a team decides in each is its phenotype
    (Hildebrandt and Branke, 2015), by which teams are compared. If `owners` gives the place
    of each agent's tree, and the readings say whose they are, each tree takes those of its agents.
    """

    def __init__(
        self,
        language: Language,
        agents: int,
        readings: Readings,
        random: Random,
        owners: Sequence[int] = (),
    ) -> None:
        self._language = language
        generator = np.random.default_rng(random.getrandbits(64))
        seen = count_of(readings)
        order = generator.permutation(SIZE) % max(seen, 1)
        self._sensors: dict[str, Values] = {
            sensor.name: np.array(readings[sensor.name])[order]
            if sensor.name in readings
            else _made_up(language, sensor, generator)
            for sensor in language.nodes
            if sensor.operation is Operation.SENSE
        }
        # These are keyed by the nodes' names, which hash far faster than the nodes.
        self._masks: dict[tuple[str, ...], Mask] = {}
        self._codes: dict[tuple[str, ...], int] = {}
        self._reaches: dict[Tree, dict[int, Mask]] = {}
        turns = np.arange(SIZE) % agents
        if owners and AGENT in readings:
            turns = np.take(owners, np.array(readings[AGENT], int)[order], mode="clip")
        self._turns = [mask_of(turns == agent) for agent in range(agents)]
        self._phenotypes: dict[Trees, Phenotype] = {}

    def by_tree(self, random: Random) -> list["Situations"]:
        """For each of a team's trees, a sample of only the situations that it takes."""
        samples = (
            {name: values[truths_of(own or ALL)].tolist() for name, values in self._sensors.items()}
            for own in self._turns
        )
        return [Situations(self._language, 1, sample, random) for sample in samples]

    def values(self, nodes: Nodes) -> Values:
        """The value of a number or a test in each situation."""
        stack: list[Any] = []
        for node in reversed(nodes):
            if node.operation is Operation.CONSTANT:
                stack.append(np.float64(node.operand))
            elif node.operation is Operation.SENSE:
                stack.append(self._sensors[node.name])
            else:
                stack.append(_calculated(node, [stack.pop() for _ in node.arguments]))
        values: Values = stack[0] if stack[0].ndim else np.full(SIZE, stack[0])
        return values

    def mask(self, test: Nodes) -> Mask:
        """The situations in which a test holds."""
        if (key := tuple(map(_NAME, test))) not in self._masks:
            self._masks[key] = mask_of(self.values(test).astype(bool))
        return self._masks[key]

    def reach(self, tree: Tree) -> dict[int, Mask]:
        """For each `if` and each action, by its index, the situations that come to it."""
        if known := self._reaches.get(tree):
            return known
        reach = self._reaches[tree] = {}
        waiting = [(0, ALL)]
        while waiting:
            index, here = waiting.pop()
            reach[index] = here
            if tree.nodes[index].operation is Operation.IF:
                then = tree.ends[index + 1]
                holds = here & self.mask(tree.nodes[index + 1 : then])
                waiting += [(then, holds), (tree.ends[then], here ^ holds)]
        return reach

    def phenotype(self, trees: Trees) -> Phenotype:
        if (known := self._phenotypes.get(trees)) is not None:
            return known
        turns: dict[Tree, Mask] = {}
        for tree, own in zip(trees, self._turns, strict=True):
            turns[tree] = turns.get(tree, 0) | own
        digits = 0
        for tree, own in turns.items():
            for index, mask in self.reach(tree).items():
                if tree.nodes[index].operation is Operation.ACT and mask & own:
                    digits |= (mask & own) * self._code(tree.subtree(index))
        length = math.ceil(digits.bit_length() / SIZE) * SIZE // 8
        return self._phenotypes.setdefault(trees, digits.to_bytes(length, "little"))

    def _code(self, action: Nodes) -> int:
        """The action's number, with its binary digits spaced out so that each has a mask's room."""
        if (key := tuple(map(_NAME, action))) not in self._codes:
            number = len(self._codes)
            places = (place for place in range(number.bit_length()) if number >> place & 1)
            self._codes[key] = sum(1 << SIZE * place for place in places)
        return self._codes[key]


def differences(first: Sequence[Phenotype], second: Sequence[Phenotype]) -> NDArray[np.uint16]:
    """For each pair of phenotypes, the number of situations in which they decide otherwise."""
    length = max([SIZE // 8, *map(len, first), *map(len, second)])

    def words(phenotypes: Sequence[Phenotype]) -> NDArray[np.uint64]:
        content = b"".join(each.ljust(length, b"\0") for each in phenotypes)
        table = np.frombuffer(content, np.uint64).reshape(-1, length * 8 // SIZE, SIZE // 64)
        return np.ascontiguousarray(table.T)

    total = np.zeros((len(first), len(second)), np.uint16)
    for rows, columns in zip(words(first), words(second), strict=True):
        differ = rows[0][:, None] ^ columns[0]
        for row, column in zip(rows[1:], columns[1:], strict=True):
            differ |= row[:, None] ^ column
        total += np.bitwise_count(differ)
    return total


def mask_of(truths: NDArray[np.bool_]) -> Mask:
    return int.from_bytes(np.packbits(truths, bitorder="little").tobytes(), "little")


def truths_of(mask: Mask) -> NDArray[np.bool_]:
    content = np.frombuffer(mask.to_bytes(SIZE // 8, "little"), np.uint8)
    return np.unpackbits(content, bitorder="little").view(np.bool_)


def count_of(readings: Readings) -> int:
    return min(map(len, readings.values()), default=0)


def renewed(old: Readings, fresh: Sequence[Mapping[str, float]], random: Random) -> Readings:
    """The sample, with some fresh readings in place of its oldest. A missing value counts as 0."""
    seen = count_of(old)
    # Their order depends on how the games were shared out, which must not change the result.
    fresh = sorted(fresh, key=lambda reading: ([*reading.values()], [*reading]))
    chosen = random.sample(fresh, min(len(fresh), max(_RENEWED, SIZE - seen)))
    names = sorted({*old, *(name for reading in chosen for name in reading)})
    return {
        name: [*old.get(name, [0.0] * seen), *(each.get(name, 0.0) for each in chosen)][-SIZE:]
        for name in names
    }


def _calculated(node: Node, arguments: list[Any]) -> Any:
    if node.type == CONDITION:
        return _CALCULATIONS[node.operation](*arguments)
    with np.errstate(all="ignore"):
        return np.minimum(np.maximum(_CALCULATIONS[node.operation](*arguments), -LARGEST), LARGEST)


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
