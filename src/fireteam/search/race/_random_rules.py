"""Short random actions and tests, which read as a person might have written them."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from fireteam.search.race._comparisons import Comparisons
from fireteam.search.race._situations import Mask, Nodes, Situations
from fireteam.trees import Language, Tree
from fireteam.trees._nodes import ACTION, AND, CONDITION, NOT, NUMBER, OR, Node, Operation, constant

_TRIES = 4


class RandomRules:
    """It favours the actions and tests of `good_trees`, since what served once may serve again."""

    def __init__(
        self, language: Language, situations: Situations, random: Random, good_trees: Sequence[Tree]
    ) -> None:
        self._language, self._situations, self._random = language, situations, random
        self.comparisons = Comparisons(language, situations, random)
        self._actions = self._nodes(Operation.ACT)
        self._used_actions = [*dict.fromkeys(_parts_of(good_trees, ACTION))]
        self._used_tests = [*dict.fromkeys(_parts_of(good_trees, CONDITION))]
        self.connectives = [node for node in (AND, OR) if node in language]
        self._conditions = [node for node in self._nodes(Operation.SENSE) if node.type == CONDITION]

    def action(self) -> Nodes:
        if self._used_actions and self._random.random() < 0.3:
            return self._random.choice(self._used_actions)
        action = self._random.choice(self._actions)
        return action, *map(self.argument, action.arguments)

    def argument(self, kind: str) -> Node:
        """A choice or a number, for an action that takes one."""
        if kind != NUMBER:
            choices = self._nodes(Operation.CHOICE)
            return self._random.choice([node for node in choices if node.type == kind])
        if self.comparisons.sensors and self._random.random() < 0.15:
            return self._random.choice(self.comparisons.sensors)
        number = self._random.choice(self._nodes(Operation.CONSTANT) or [constant(1)])
        return self.comparisons.near(number) if self._random.random() < 0.5 else number

    def test(self, here: Mask) -> Nodes:
        """A test for the situations `here`."""
        test = self._plain_test(here)
        return self.joined(test, here) if self._random.random() < 0.12 else test

    def joined(self, test: Nodes, here: Mask) -> Nodes:
        """The test with another, which is made for the situations in which it will be asked."""
        if not self.connectives:
            return test
        connective, holds = self._random.choice(self.connectives), self._situations.mask(test)
        other = self._plain_test(here & (holds if connective == AND else ~holds))
        if len(other) == 1 and NOT in self._language and self._random.random() < 0.5:
            other = (NOT, *other)
        return connective, *test, *other

    def similar(self, test: Nodes, here: Mask) -> Nodes:
        """A plain test that mostly agrees with this one, though perhaps by another sensor."""
        holds, total = self._situations.mask(test), max(here.bit_count(), 1)
        share = (holds & here).bit_count() / total * 2 ** self._random.gauss(-0.2, 0.5)

        def disagreement(other: Nodes) -> int:
            return ((self._situations.mask(other) ^ holds) & here).bit_count() + total * (
                other == test
            )

        others = [
            self._condition() if self._draws_condition() else self.comparisons.dividing(share, here)
            for _ in range(2 * _TRIES)
        ]
        return min(others, key=disagreement)

    def _plain_test(self, here: Mask) -> Nodes:
        """The more evenly a test divides the situations, the likelier it is."""
        for _ in range(_TRIES):
            if self._used_tests and self._random.random() < 0.2:
                test = self._random.choice(self._used_tests)
            elif self._draws_condition():
                test = (self._random.choice(self._conditions),)
            else:
                test = self.comparisons.new(here)
            share = (self._situations.mask(test) & here).bit_count() / max(here.bit_count(), 1)
            # The sample may lack a rare situation, so even a test that seems idle has a chance.
            if self._random.random() < 0.05 + 6 * share * (1 - share):
                break
        return test

    def _draws_condition(self) -> bool:
        """A number can be tested in many ways, so it is drawn twice as often as a condition."""
        conditions = len(self._conditions)
        return self._random.randrange(conditions + 2 * len(self.comparisons.sensors)) < conditions

    def _condition(self) -> Nodes:
        condition = (self._random.choice(self._conditions),)
        is_negated = NOT in self._language and self._random.random() < 0.5
        return (NOT, *condition) if is_negated else condition

    def _nodes(self, operation: Operation) -> list[Node]:
        return [node for node in self._language.nodes if node.operation is operation]


def _parts_of(trees: Iterable[Tree], kind: str) -> Iterator[Nodes]:
    """The trees' actions, or their plain tests."""
    for tree in trees:
        for index, node in enumerate(tree.nodes):
            if node.type == kind and CONDITION not in node.arguments:
                yield tree.subtree(index)
