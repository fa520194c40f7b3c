"""A race's new teams, of which the surrogate chooses each from a brood of mutants."""

from collections.abc import Sequence
from random import Random

import numpy as np

from fireteam.search._space import Space, Trees
from fireteam.search._trials import Values
from fireteam.search.race._archive import Archive, Model
from fireteam.search.race._class_mutations import mutations_for
from fireteam.search.race._parents import size_of, weights_of
from fireteam.search.race._situations import Situations
from fireteam.trees._simplifying import simplify_tree

_BROOD = 4
# A brood is judged by its forecasts plus one of these numbers of deviations. That is the upper
# confidence bound: 0 picks the surest gain, and 2 the least known.
_OPTIMISMS = (0, 1, 1, 2)
# Of mutants that promise alike, the simplest is the likeliest to keep its promise.
_NODE_COST = 0.012
_CHANCE_OF_A_NEW_TEAM = 0.05
# A change that the sample of situations does not show may still matter in a rare one.
_CHANCE_OF_AN_IDLE_CHANGE = 0.03
# The finalists of so many recent rungs lend their rules, as the parents do.
_DONOR_RUNGS, _MOST_FINALISTS = 4, 14
_TRIES = 3


class Breeder:
    """Every team that it makes is simplified, so no change is spent on dead code."""

    def __init__(
        self,
        space: Space,
        situations: Situations,
        archive: Archive,
        parents: Sequence[Trees],
        random: Random,
    ) -> None:
        self._space, self._situations, self._archive = space, situations, archive
        self._parents, self._random = parents, random
        finals = [each.teams for each in archive.records if len(each.teams) <= _MOST_FINALISTS]
        donors = [*parents, *(trees for teams in finals[-_DONOR_RUNGS:] for trees in teams)]
        self.model = Model(situations, archive, parents)
        self._mutations = mutations_for(space, situations, random, donors)

    def first_teams(self, places: int) -> list[Trees]:
        """Random teams. With a team to start from, half are its mutants."""
        space, start = self._space, self._space.start
        teams = {start or space.smallest(self._random): None}
        teams |= dict.fromkeys(space.inherited[: places - 1])
        for _ in range(places * _TRIES):
            if len(teams) < places:
                kin = start if self._random.random() < 0.5 else None
                trees = self._mutations.mutant(kin) if kin else self._mutations.new_team(space.size)
                if space.allows(trees := self._simplified(trees)):
                    teams[trees] = None
        return [*teams]

    def children(self, places: int, tries: Sequence[int]) -> dict[Trees, int]:
        """New teams, each with its parent's index. `tries` has the children of each so far."""
        random, parents = self._random, self._parents
        # Some broods hold nothing new, so there are a few more of them than places.
        ranks = random.choices(range(len(parents)), weights_of(parents, tries), k=places * 6 // 5)
        broods = [self._brood(parents[rank]) for rank in ranks]
        children: dict[Trees, int] = {}
        sizes = {self._situations.phenotype(trees): size_of(trees) for trees in parents}
        for rank, brood, promise in zip(ranks, broods, self._promise(broods, ranks), strict=True):
            for index in np.argsort(-promise, kind="stable") if len(children) < places else ():
                child = self._simplified(brood[index])
                phenotype, size = self._situations.phenotype(child), size_of(child)
                is_idle = sizes.get(phenotype, np.inf) <= size
                is_wanted = not is_idle or random.random() < _CHANCE_OF_AN_IDLE_CHANGE
                if (
                    is_wanted
                    and not (child in self.model or child in children)
                    and self._space.allows(child)
                ):
                    children[child], sizes[phenotype] = rank, size
                    break
        return children

    def _brood(self, parent: Trees) -> list[Trees]:
        if self._random.random() < _CHANCE_OF_A_NEW_TEAM:
            return [self._mutations.new_team(self._space.size) for _ in range(_BROOD)]
        return [self._mutations.mutant(parent) for _ in range(_BROOD)]

    def _promise(self, broods: list[list[Trees]], ranks: list[int]) -> Values:
        """A row for each brood, of how much is hoped for from each mutant."""
        mutants = [trees for brood in broods for trees in brood]
        promise: Values = -_NODE_COST * np.array([*map(size_of, mutants)])
        self.model.fit(self._archive)
        parents = [self._parents[rank] for rank in ranks for _ in range(_BROOD)]
        gains, deviations = self.model.screen(mutants, parents)
        optimism = np.repeat(self._random.choices(_OPTIMISMS, k=len(broods)), _BROOD)
        promise += gains + optimism * deviations
        return promise.reshape(-1, _BROOD)

    def _simplified(self, trees: Trees) -> Trees:
        simple = {tree: simplify_tree(tree, self._space.language) for tree in set(trees)}
        return tuple(simple[tree] for tree in trees)
