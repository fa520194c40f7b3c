"""Which teams a search may make, and the part of a team that it varies."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from random import Random

from fireteam._errors import InputError, count
from fireteam.search._settings import SearchSettings
from fireteam.trees import Language, Team, Tree
from fireteam.trees._lacking import Lacks, first_action, without_words
from fireteam.trees._nodes import NUMBER, Node, Operation, constant
from fireteam.trees._simplifying import folded, simplify_tree

Trees = tuple[Tree, ...]

_MAX_DEPTH = 17
# A second copy of a tree is less to read than a new one.
_COST_OF_A_COPY = 0.25


class Space:
    """A search varies `size` trees in the words of `language`, and `team` adds the fixed ones.

    `classes` has each agent's class, if they have classes. The agents of a class share a tree.
    `team` cuts whatever a class `lacks` out of its tree, so no search can give it such a word.
    """

    def __init__(
        self,
        language: Language,
        team_size: int,
        settings: SearchSettings,
        start: Team | None,
        classes: Sequence[str] = (),
        inherited: Sequence[Team] = (),
        lacks: Lacks | None = None,
    ) -> None:
        self.whole_language, self._team_size, self._classes = language, team_size, tuple(classes)
        # For each agent, this is the first agent with which it shares its tree.
        self._firsts = [*map(classes.index, classes)] or [*range(team_size)]
        try:
            self.language = language.without(settings.exclude)
        except InputError as error:
            raise InputError(f"search.exclude: {error}") from None
        self._fixed = _fixed_trees(self._firsts, settings, start)
        self._free = sorted({*self._firsts} - self._fixed.keys())
        self.size = 1 if settings.one_tree else len(self._free)
        # With a tree for each class, this has the place of each agent's tree, or -1 if it is fixed.
        places = {first: place for place, first in enumerate(self._free)}
        by_class = classes and not settings.one_tree
        self.owners = [places.get(first, -1) for first in self._firsts] if by_class else []
        self.lacks = self._lacks_of_trees(lacks) if lacks else []
        self._max_depth, self._max_nodes = (
            settings.max_depth or _MAX_DEPTH,
            settings.max_nodes or math.inf,
        )
        self.is_limited = bool(settings.max_depth or settings.max_nodes)
        if not self.allows(self.smallest(Random(0))):
            raise InputError("search: max_depth or max_nodes is too low for even the smallest team")
        if start and not settings.max_depth:
            self._max_depth = max(_MAX_DEPTH, *(tree.depth for tree in start.trees))
        self.start = self._checked(start, settings) if start else None
        fitting = [self.fitted(self.trees(team)) for team in inherited if self._can_inherit(team)]
        self.inherited = [trees for trees in dict.fromkeys(fitting) if trees != self.start]

    def fitted(self, trees: Trees) -> Trees:
        """The trees, each without the words that its class lacks."""
        if not self.lacks:
            return trees
        return tuple(map(without_words, trees, self.lacks, [self.language] * self.size))

    def team(self, trees: Trees) -> Team:
        trees = self.fitted(trees)
        every = self._fixed | dict(zip(self._free, trees * len(self._free), strict=False))
        of_agents = tuple(every[first] for first in self._firsts)
        return Team(self.whole_language, of_agents, classes=self._classes)

    def trees(self, team: Team) -> Trees:
        every = team.trees_for(self._team_size)
        return tuple(every[agent] for agent in self._free[: self.size])

    def allows(self, trees: Trees) -> bool:
        """Whether the team is within the limits on depth and nodes."""
        if max(tree.depth for tree in trees) > self._max_depth:
            return False
        return self._max_nodes == math.inf or folded(self.team(trees)).nodes <= self._max_nodes

    def smallest(self, random: Random) -> Trees:
        """One action for all, drawn from those with the fewest arguments."""
        nodes = self.language.nodes
        actions = [node for node in nodes if node.operation is Operation.ACT]
        fewest = min(len(node.arguments) for node in actions)
        action = random.choice([node for node in actions if len(node.arguments) == fewest])
        leaves = {node.type: node for node in nodes if not node.arguments}
        return (Tree((action, *(leaves[kind] for kind in action.arguments))),) * self.size

    @cached_property
    def one_action_teams(self) -> list[Trees]:
        """Each action with each of its choices, and with a few of the language's constants."""
        nodes = self.language.nodes
        constants = sorted(node.operand for node in nodes if node.operation is Operation.CONSTANT)
        spread = constants[len(constants) // 8 :: math.ceil(len(constants) / 4) or 1] or [1]

        def options(kind: str) -> list[Node]:
            choices = [node for node in nodes if node.type == kind]
            return [*map(constant, spread)] if kind == NUMBER else choices

        return [
            (Tree((action, *arguments)),) * self.size
            for action in nodes
            if action.operation is Operation.ACT
            for arguments in product(*map(options, action.arguments))
        ]

    @cached_property
    def obvious(self) -> list[Trees]:
        """The start, and the teams of one action. A search's result must beat them."""
        plain = filter(self.allows, map(self.fitted, self.one_action_teams))
        return [*dict.fromkeys([*filter(None, [self.start]), *plain])]

    def simplified(self, team: Team) -> Team:
        """Fixed trees stay as they were written."""
        trees = tuple(simplify_tree(tree, self.language) for tree in self.trees(team))
        return folded(self.team(trees))

    def _lacks_of_trees(self, lacks: Lacks) -> list[frozenset[str]]:
        """A tree that several classes share lacks all that any of them does."""
        of_classes = [lacks.get(self._classes[first], frozenset()) for first in self._free]
        of_trees = of_classes if self.owners else [frozenset[str]().union(*of_classes)]
        try:
            for lacked in of_trees:
                first_action(self.language, lacked)
        except InputError:
            raise InputError("search: with exclude or one_tree, a class has no action") from None
        return of_trees

    def _can_inherit(self, team: Team) -> bool:
        """Whether the team still has the right size and words, and is within the limits."""
        if len(team.trees) not in (1, self._team_size):
            return False
        trees = self.trees(team)
        nodes = {node for tree in trees for node in tree.nodes}
        words = (node for node in nodes if node.operation is not Operation.CONSTANT)
        return all(word in self.language for word in words) and self.allows(trees)

    def _checked(self, start: Team, settings: SearchSettings) -> Trees:
        if start.language != self.whole_language:
            raise InputError(f"{start.source}: the team is not in the language of the search")
        every = start.trees_for(self._team_size)
        for agent, first in enumerate(self._firsts):
            if every[agent] != every[first]:
                raise InputError(
                    f"{start.source}: the agents of the class '{self._classes[agent]}' have "
                    "different trees, but a search gives them one"
                )
        if settings.one_tree and len({every[agent] for agent in self._free}) > 1:
            raise InputError(f"{start.source}: its trees differ, so one_tree cannot start from it")
        left_out = self.whole_language.by_name.keys() - self.language.by_name.keys()
        for tree in self.trees(start):
            if used := [node.name for node in tree.nodes if node.name in left_out]:
                raise InputError(f"{start.source}: it uses '{used[0]}', which is to be left out")
        if not self.allows(self.trees(start)):
            raise InputError(f"{start.source}: it is over the search's max_depth or max_nodes")
        return self.trees(start)


def size_of(trees: Trees) -> float:
    """The nodes that there are to read in a team's trees."""
    distinct = set(trees)
    nodes = sum(map(len, distinct))
    return nodes if len(distinct) == 1 else nodes + _COST_OF_A_COPY * (sum(map(len, trees)) - nodes)


def _fixed_trees(
    firsts: Sequence[int], settings: SearchSettings, start: Team | None
) -> dict[int, Tree]:
    """Fixing an agent fixes all who share its tree."""
    team_size = len(firsts)
    if not settings.fixed:
        return {}
    if not start:
        raise InputError("search.fixed: this needs a team to start from (--from, or search.start)")
    if max(settings.fixed) > team_size:
        raise InputError(
            f"search.fixed: there is no agent {max(settings.fixed)} in a team of "
            f"{count(team_size, 'agent')}"
        )
    fixed = {firsts[agent - 1] for agent in settings.fixed}
    if fixed == set(firsts):
        raise InputError("search.fixed: that is every agent, which leaves nothing to evolve")
    return {agent: start.trees_for(team_size)[agent] for agent in fixed}
