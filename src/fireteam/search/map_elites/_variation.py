"""New teams for a gallery and its tiers, by the mutations of the default search."""

from collections.abc import Iterable, Sequence
from random import Random

from fireteam.search._space import Space, Trees
from fireteam.search.race._class_mutations import mutations_for
from fireteam.search.race._situations import Readings, Situations

_TRIES = 3


class Variation:
    """It makes only teams that decide otherwise than the `known` ones, and than each other."""

    def __init__(
        self, space: Space, readings: Readings, known: Iterable[Trees], random: Random
    ) -> None:
        known = [*known]
        self._space, self._random = space, random
        self._situations = Situations(
            space.whole_language, space.size, readings, random, space.owners
        )
        self._mutations = mutations_for(space, self._situations, random, known)
        self._seen = {*map(self._situations.phenotype, known)}

    def children(
        self, parents: Sequence[Trees], weights: Sequence[float], most: int
    ) -> dict[Trees, int]:
        """Give simplified mutants, each with its parent's index. There may be too few to find."""
        children: dict[Trees, int] = {}
        for index in self._random.choices(range(len(parents)), weights, k=most * _TRIES):
            if len(children) == most:
                break
            mutant = self._mutations.mutant(parents[index])
            if (phenotype := self._situations.phenotype(mutant)) in self._seen:
                continue
            if self._space.allows(child := simplified(self._space, mutant)):
                self._seen.add(phenotype)
                children[child] = index
        return children


def simplified(space: Space, trees: Trees) -> Trees:
    return space.trees(space.simplified(space.team(trees)))
