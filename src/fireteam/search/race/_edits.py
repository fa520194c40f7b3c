"""Small changes to a team, of the kinds that a person would try."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from random import Random

import numpy as np

from fireteam.search.race._memory_edits import remember
from fireteam.search.race._parts import Parts
from fireteam.search.race._places import Edit, Place, Places
from fireteam.search.race._situations import Piece, Plan, Situations
from fireteam.trees._nodes import AND, IF, NUMBER, OR, constant

# These are the chances that an edit is for only some of the agents who share a tree. Classes differ
# in what they can do, so they part ways far sooner than like agents do.
_CHANCE_OF_A_NEW_ROLE, _CHANCE_FOR_ONE_CLASS = 0.12, 0.6
# This is the chance that one of them is instead given a job of its own.
_CHANCE_OF_A_JOB = 0.08

# An edit of one kind, or None if the tree has no place for it.
Kind = Callable[[Parts, Places], Edit | None]


class Editor:
    """Edits fall mostly on the branches that fire. `donors` are good teams to borrow from."""

    def __init__(self, situations: Situations, random: Random, donors: Sequence[Plan]) -> None:
        self._parts, self._random, self._donors = Parts(situations, random), random, donors
        self._places: dict[tuple[Piece, tuple[int, ...]], Places] = {}
        shares: dict[Kind, float] = {**_SHARES, self._borrow: _BORROWING}
        if any(node.is_memory for node in situations.space.language.nodes):
            shares[remember] = _REMEMBERING
        self._kinds, self._odds = [*shares], [*accumulate(shares.values())]

    def mutant(self, plan: Plan) -> Plan:
        """Edit the tree of all who share it or, less often, of some of them."""
        parts, random, root = self._parts, self._random, self._random.choice(plan)
        agents = [agent for agent, each in enumerate(plan) if each is root]
        if len(agents) > 1 and random.random() < _CHANCE_OF_A_JOB:
            return parts.situations.fitted(_give_job(parts, plan, agents))
        parting = _CHANCE_FOR_ONE_CLASS if parts.situations.space.owners else _CHANCE_OF_A_NEW_ROLE
        edit, everyone = None, agents
        while not edit:
            (kind,), agents = random.choices(self._kinds, cum_weights=self._odds), everyone
            if kind is not remember and len(agents) > 1 and random.random() < parting:
                some = random.choice([1, random.randint(1, len(agents) - 1)])
                agents = random.sample(agents, some)
            edit = kind(parts, self._places_in(root, tuple(agents)))
        place, new = edit
        return parts.situations.fitted(_given(plan, agents, parts.put(root, place.path, new)))

    def _borrow(self, parts: Parts, places: Places) -> Edit | None:
        """Take a part in which a donor differs, or put one of its rules before what is there."""
        random = self._random
        if not self._donors:
            return None
        donor = random.choice(self._donors)
        theirs = donor[agent := random.randrange(len(donor))]
        if random.random() < 0.5:
            place = places.root
            while place.piece is not theirs and place.piece.node == theirs.node == IF:
                pairs = enumerate(zip(place.piece.arguments, theirs.arguments, strict=True))
                at = random.choice([at for at, (ours, other) in pairs if ours is not other])
                place = Place(place.piece.arguments[at], (*place.path, at), place.here)
                theirs = theirs.arguments[at]
            return place, theirs
        place, offered = places.one_of(places.branches), self._places_in(theirs, (agent,))
        branch = offered.one_of(offered.branches).piece
        if branch.node != IF or random.random() < 0.3:
            return place, branch
        rule = [*branch.arguments]
        rule[random.choice([1, 2])] = place.piece
        return place, parts.piece(IF, *rule)

    def _places_in(self, root: Piece, agents: tuple[int, ...]) -> Places:
        if (root, agents) not in self._places:
            here = np.asarray(np.equal.outer(agents, self._parts.situations.turns).any(axis=0))
            self._places[root, agents] = Places(Place(root, (), here), self._random)
        return self._places[root, agents]


def _give_job(parts: Parts, plan: Plan, agents: Sequence[int]) -> Plan:
    """Give one of these agents an action, or one branch of their tree and the rest the other."""
    random, root = parts.random, plan[agents[0]]
    job, rest = parts.action(), root
    if root.node == IF and random.random() < 0.5:
        job, rest = random.sample(root.arguments[1:], 2)
    return _given(_given(plan, agents, rest), [random.choice(agents)], job)


def _add_rule(parts: Parts, places: Places) -> Edit:
    place = places.one_of(places.branches)
    return place, parts.piece(IF, parts.test(place.here), parts.action(), place.piece)


def _change_action(parts: Parts, places: Places) -> Edit:
    """Take another action, or change one of this action's numbers."""
    place, random = places.one_of(places.actions), parts.random
    arguments = [*place.piece.arguments]
    numbers = [at for at, each in enumerate(arguments) if each.node.type == NUMBER]
    if not numbers or random.random() < 0.4:
        return place, parts.action()
    at, sensors = random.choice(numbers), parts.comparisons.sensors
    value = min(arguments[at].values[0] or 1, 1e300)
    value *= 2 ** random.gauss(0, random.choice([0.15, 0.8]))
    arguments[at] = parts.piece(constant(float(f"{value:.2g}")))
    if sensors and random.random() < 0.1:
        arguments[at] = random.choice(sensors)
    return place, parts.piece(place.piece.node, *arguments)


def _change_test(parts: Parts, places: Places) -> Edit | None:
    """Put a test of another sensor, or at another threshold, in the place of one."""
    if not places.tests:
        return None
    place = places.one_of(places.tests)
    return place, parts.test_like(place.piece, place.here)


def _extend_test(parts: Parts, places: Places) -> Edit | None:
    connectives = [node for node in (AND, OR) if node in parts.language]
    if not (connectives and places.tests):
        return None
    place, connective = places.one_of(places.tests), parts.random.choice(connectives)
    holds = place.piece.values
    other = parts.test(place.here & (holds if connective == AND else ~holds))
    return place, parts.piece(connective, place.piece, other)


def _move_numbers(parts: Parts, places: Places) -> Edit | None:
    """Move the weights and thresholds of one comparison, or of all the tree's together."""
    if not (chosen := places.comparisons):
        return None
    chosen = [places.one_of(chosen)] if parts.random.random() < 0.7 else chosen
    step = 0.35 * 0.07 ** parts.random.random()
    moved = [parts.comparisons.nudged(each.piece, each.here, step) for each in chosen]
    return _together(parts, places, chosen, moved)


def _add_term(parts: Parts, places: Places) -> Edit | None:
    """Add a weighted sensor to a comparison and, half of the time, to all that test its sum."""
    if not places.comparisons:
        return None
    chosen = [place := places.one_of(places.comparisons)]
    if parts.random.random() < 0.5:
        tested = place.piece.arguments[0]
        chosen = [each for each in places.comparisons if each.piece.arguments[0] is tested]
    widened = parts.comparisons.widened([(each.piece, each.here) for each in chosen])
    return _together(parts, places, chosen, widened) if widened else None


def _cut(parts: Parts, places: Places) -> Edit | None:
    """Keep one branch of an `if`, one side of a test, or all but one term of a sum."""
    sums = [each for each in places.comparisons if each.piece.words > 1]
    if not (sums or places.forks):
        return None
    place = parts.random.choice([*places.forks, *sums, *sums])
    if place.piece.arguments[0].node.type == NUMBER:
        return place, parts.comparisons.narrowed(place.piece, place.here)
    return place, parts.random.choice(place.piece.arguments[-2:])


def _together(parts: Parts, places: Places, old: Sequence[Place], new: Sequence[Piece]) -> Edit:
    """Make one edit of the changes at several places."""
    if len(old) == 1:
        return old[0], new[0]
    root = places.root.piece
    for place, piece in zip(old, new, strict=True):
        root = parts.put(root, place.path, piece)
    return places.root, root


def _given(plan: Plan, agents: Sequence[int], root: Piece) -> Plan:
    return tuple([root if agent in agents else old for agent, old in enumerate(plan)])


# How often each kind of edit is drawn.
_SHARES: Mapping[Kind, float] = {
    _add_rule: 11,
    _change_action: 2,
    _change_test: 2.5,
    _extend_test: 1.5,
    _move_numbers: 2.5,
    _add_term: 1.2,
    _cut: 1.5,
}
_BORROWING, _REMEMBERING = 2.5, 10
