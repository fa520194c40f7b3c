"""New teams for a gallery and its tiers, by the edits of the default search."""

from collections.abc import Iterable, Sequence
from random import Random

from fireteam.search._space import Space, Trees
from fireteam.search.race._edits import Editor
from fireteam.search.race._situations import Readings, Situations

_TRIES = 3


class Variation:
    """It makes only teams that decide otherwise than the `known` ones, and than each other."""

    def __init__(
        self, space: Space, readings: Readings, known: Iterable[Trees], random: Random
    ) -> None:
        self._space, self._random = space, random
        self._situations = situations = Situations(space, readings, random)
        plans = [*map(situations.plan, known)]
        self._editor = Editor(situations, random, plans)
        self._seen = {situations.decisions(plan).tobytes() for plan in plans}

    def children(
        self, parents: Sequence[Trees], weights: Sequence[float], most: int
    ) -> dict[Trees, int]:
        """Give simplified mutants, each with its parent's index. There may be too few to find."""
        children: dict[Trees, int] = {}
        for index in self._random.choices(range(len(parents)), weights, k=most * _TRIES):
            if len(children) == most:
                break
            mutant = self._editor.mutant(self._situations.plan(parents[index]))
            if (phenotype := self._situations.decisions(mutant).tobytes()) in self._seen:
                continue
            if self._space.allows(child := self._situations.trees(mutant)):
                self._seen.add(phenotype)
                children[child] = index
        return children


def simplified(space: Space, trees: Trees) -> Trees:
    return space.trees(space.simplified(space.team(trees)))
