"""New teams for a gallery and its tiers, by the edits of the default search."""

from collections.abc import Iterable, Sequence
from random import Random

from fireteam.search._space import Space, Trees
from fireteam.search.race._edits import Editor
from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import Readings, Situations

_TRIES = 3


class Variation:
    """Each new team decides otherwise than the `known` ones and the others, or is shorter."""

    def __init__(
        self, space: Space, readings: Readings, known: Iterable[Trees], random: Random
    ) -> None:
        self._space, self._random = space, random
        self._situations = Situations(space, readings, random)
        self._editor = Editor(Parts(self._situations, random))
        self._editor.meet(known)

    def children(
        self, parents: Sequence[Trees], weights: Sequence[float], most: int
    ) -> dict[Trees, int]:
        """Give simplified mutants, each with its parent's index. There may be too few to find."""
        children: dict[Trees, int] = {}
        edits = self._editor.edits(parents, weights, most * _TRIES)
        for edit in self._random.sample(edits, len(edits)):
            if len(children) == most:
                break
            if self._space.allows(child := self._situations.trees(edit.plan())):
                children[child] = parents.index(edit.parent)
        self._editor.meet(children)
        return children


def simplified(space: Space, trees: Trees) -> Trees:
    return space.trees(space.simplified(space.team(trees)))
