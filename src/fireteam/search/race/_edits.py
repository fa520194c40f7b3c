"""Small changes to teams, of the kinds that a person would try.

Edits are worked out as arrays of decisions, and only those that are chosen become trees.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from fireteam.search._space import Trees
from fireteam.search.race._memory_edits import commit, recount, share_role
from fireteam.search.race._parts import Drafts, Parts, drafts_of
from fireteam.search.race._places import Place, places_in, put
from fireteam.search.race._situations import SIZE, Candidate, Mask, Piece, Plan
from fireteam.trees._nodes import AND, IF, NUMBER, OR, Node, constant

# A new action is this often one agent's job, from which a role of its own can grow. Classes differ
# in what they can do, so any edit is that often for only one of those that share a tree.
_CHANCE_FOR_ONE = 0.6


class _Kind(NamedTuple):
    """How often a kind of edit is drawn, where it fits, and what it puts at such places."""

    share: float
    fits: Callable[[Place], bool]
    drafts: Callable[[Parts, Sequence[Piece], Mask], Drafts]
    is_a_job: bool = False


class Editor:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._situations = parts, parts.situations
        self._options = cache(partial(_options, parts))
        # This has the smallest size with which each phenotype has been met.
        self._smallest: dict[bytes, float] = {}

    def meet(self, teams: Iterable[Trees]) -> None:
        """From now on, an edit must decide otherwise than these teams do, or be shorter."""
        for team in map(self._situations.candidate, teams):
            phenotype = team.decisions.tobytes()
            self._smallest[phenotype] = min(team.words, self._smallest.get(phenotype, np.inf))

    def edits(self, parents: Sequence[Trees], odds: Sequence[float], tries: int) -> list[Candidate]:
        """Draw edits of the parents. Of those that decide alike, only the shortest is kept."""
        choices, drawn = self._parts.random.choices, dict[_Kind, list[tuple[Trees, Place]]]()
        for parent in choices(parents, odds, k=tries):
            options, sums = self._options(parent)
            ((kind, place),) = choices(options, cum_weights=sums)
            drawn.setdefault(kind, []).append((parent, place))
        distinct: dict[bytes, Candidate] = {}
        for edit in (edit for kind in drawn for edit in self._made(kind, drawn[kind])):
            rival = distinct.get(phenotype := edit.decisions.tobytes())
            if edit.words < (rival.words if rival else self._smallest.get(phenotype, np.inf)):
                distinct[phenotype] = edit
        return [*distinct.values()]

    def _made(self, kind: _Kind, drawn: Sequence[tuple[Trees, Place]]) -> Iterator[Candidate]:
        situations, places = self._situations, [place for _, place in drawn]
        everyone = np.array([it.agents for it in places])
        agents = self._parted(everyone) if kind.is_a_job or situations.space.owners else everyone
        here = np.array([it.here for it in places]) & agents[:, situations.turns]
        new = kind.drafts(self._parts, [it.piece for it in places], here)
        decisions, parents = new.values, [situations.candidate(trees) for trees, _ in drawn]
        if not places[0].is_a_branch:
            yes, no = [it.yes.values for it in places], [it.no.values for it in places]
            decisions = np.where(decisions, yes, no)
        if lacks := situations.space.lacks:
            words = [{node.name for node in action.nodes()} for action in situations.actions]
            can_take = np.array([[*map(lacked.isdisjoint, words)] for lacked in lacks])
            here &= can_take[situations.turns, decisions]
        decisions = np.where(here, decisions, [it.decisions for it in parents])

        def plan(row: int) -> Plan:
            root = put(situations, places[row].root, places[row].path, new.piece(row))
            roots = zip(agents[row], parents[row].plan(), strict=True)
            return situations.fitted(tuple(root if is_edited else old for is_edited, old in roots))

        # A new role is a copy of the tree.
        copies = (agents != everyone).any(axis=1) * [it.root.words + 1 for it in places]
        for row, (added, (trees, place)) in enumerate(zip(new.words + copies, drawn, strict=True)):
            size = parents[row].words + added - place.piece.words
            yield Candidate(decisions[row], size, partial(plan, row), parent=trees)

    def _parted(self, agents: Mask) -> Mask:
        """Keep each row's agents or, by chance, only one of them."""
        lots = agents * (random := self._parts.generator.random)(agents.shape)
        one = lots == lots.max(axis=1, keepdims=True)
        return np.where(random((len(agents), 1)) < _CHANCE_FOR_ONE, one, agents)


def _options(parts: Parts, trees: Trees) -> tuple[list[tuple[_Kind, Place]], list[float]]:
    """List a team's edits, with their cumulative odds. They fall mostly on branches that fire."""
    unfit = {node.name for node in (AND, OR) if node not in parts.language}
    if not parts.sensors:
        unfit |= {"rule", "test", "and", "or", "commitment"}
    if not any(node.is_memory for node in parts.language.nodes):
        unfit |= {"shared role", "commitment"}
    places = [*places_in(parts.situations, parts.situations.plan(trees))]
    sizes = {id(it): (np.count_nonzero(it.here) / SIZE) ** 0.5 + 0.03 for it in places}
    options, odds = list[tuple[_Kind, Place]](), list[float]()
    for kind in (kind for name, kind in KINDS.items() if name not in unfit):
        total = sum(sizes[id(it)] for it in filter(kind.fits, places))
        options += [(kind, it) for it in filter(kind.fits, places)]
        odds += [kind.share * sizes[id(it)] / total for _, it in options[len(odds) :]]
    return options, [*accumulate(odds)]


def _add_rule(parts: Parts, old: Sequence[Piece], here: Mask) -> Drafts:
    return parts.joined(IF, parts.any_tests(here), parts.any_actions(len(old)), drafts_of(old))


def _extend_test(connective: Node, parts: Parts, old: Sequence[Piece], here: Mask) -> Drafts:
    undecided = here & ((tests := drafts_of(old)).values == (connective == AND))
    return parts.joined(connective, tests, parts.any_tests(undecided))


def _any_action(parts: Parts, old: Sequence[Piece], _: Mask) -> Drafts:
    return parts.any_actions(len(old))


def _change_number(parts: Parts, action: Piece) -> Piece:
    random, arguments, sensors = parts.random, [*action.arguments], parts.comparisons.sensors
    at = random.choice([at for at, each in enumerate(arguments) if each.node.type == NUMBER])
    value = min(arguments[at].values[0] or 1, 1e300)
    value *= 2 ** random.gauss(0, random.choice([0.15, 0.8]))
    arguments[at] = parts.piece(constant(float(f"{value:.2g}")))
    if sensors and random.random() < 0.1:
        arguments[at] = random.choice(sensors)
    return parts.piece(action.node, *arguments)


def _cut(parts: Parts, fork: Piece) -> Piece:
    return parts.random.choice(fork.arguments[-2:])


def _each(edit: Callable[[Parts, Piece], Piece | None]) -> Callable[..., Drafts]:
    """Rare kinds of edit are made one by one. One that cannot be made changes nothing."""
    return lambda parts, old, _: drafts_of([edit(parts, piece) or piece for piece in old])


KINDS = {
    "rule": _Kind(11, lambda it: it.is_a_branch, _add_rule),
    "action": _Kind(5, lambda it: it.is_a_branch, _any_action, is_a_job=True),
    "number": _Kind(1, lambda it: it.takes_a_number, _each(_change_number)),
    "test": _Kind(3.5, lambda it: not it.is_a_branch, lambda it, _, here: it.any_tests(here)),
    "and": _Kind(1, lambda it: not it.is_a_branch, partial(_extend_test, AND)),
    "or": _Kind(1, lambda it: not it.is_a_branch, partial(_extend_test, OR)),
    "sum": _Kind(3, lambda it: it.compares, _each(lambda it, old: it.comparisons.moved(old))),
    "cut": _Kind(1.5, lambda it: it.piece.node == IF, _each(_cut)),
    "trim": _Kind(0.5, lambda it: it.piece.node in (AND, OR), _each(_cut)),
    "shared role": _Kind(4.5, lambda it: it.is_a_branch, _each(share_role)),
    "commitment": _Kind(4.5, lambda it: not it.path, _each(commit)),
    "count": _Kind(2, lambda it: it.remembers, _each(recount)),
}
