"""Changes to a team of classes, whose agents differ in what they can do and in what they sense."""

from collections.abc import Sequence
from random import Random

from fireteam.search._space import Space, Trees
from fireteam.search.race._mutations import Mutations
from fireteam.search.race._situations import Situations
from fireteam.trees import Language, Tree

_CHANCE_OF_A_CHANGE_FOR_ALL, _CHANCE_OF_A_DONATED_TREE, _CHANCE_OF_A_FRESH_START = 0.1, 0.1, 0.2


class ClassMutations(Mutations):
    """Most changes fall on one class's tree, and are made for the situations that it meets."""

    def __init__(
        self, language: Language, situations: Situations, random: Random, donors: Sequence[Trees]
    ) -> None:
        super().__init__(language, situations, random, donors)
        self._of_classes = [
            Mutations(language, own, random, donors) for own in situations.by_tree(random)
        ]

    def new_team(self, size: int) -> Trees:
        """Each class starts from an action of its own, since rules come easily later."""
        return tuple(Tree(self._rules.action()) for _ in range(size))

    def mutant(self, trees: Trees) -> Trees:
        random = self._random
        if random.random() < _CHANCE_OF_A_CHANGE_FOR_ALL:
            return self._add_rule_for_all(trees)
        place = random.randrange(len(trees))
        if self._donors and random.random() < _CHANCE_OF_A_DONATED_TREE:
            tree = random.choice(random.choice(self._donors))
        elif random.random() < _CHANCE_OF_A_FRESH_START:
            (tree,) = self.new_team(1)
        else:
            (tree,) = self._of_classes[place].mutant(trees[place : place + 1])
        return (*trees[:place], tree, *trees[place + 1 :])


def mutations_for(
    space: Space, situations: Situations, random: Random, donors: Sequence[Trees]
) -> Mutations:
    kind = ClassMutations if space.owners else Mutations
    return kind(space.language, situations, random, donors)
