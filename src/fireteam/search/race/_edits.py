"""Small changes to a team, of the kinds that a person would try."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search._trials import Values
from fireteam.search.race._comparisons import Comparisons
from fireteam.search.race._situations import SIZE, Mask, Piece, Plan, Situations
from fireteam.trees._memory import ALLIES_DOING, DOING, DOING_FOR, word_for
from fireteam.trees._nodes import AND, CONDITION, IF, NOT, NUMBER, OR, SMALLER, Operation, constant

# How often each kind of edit is drawn.
_SHARES = {
    "_add_rule": 4,
    "_change_action": 2,
    "_change_test": 1.5,
    "_extend_test": 1.5,
    "_nudge": 1,
    "_nudge_all": 0.3,
    "_reshape": 1,
    "_cut": 1,
    "_raise_rule": 0.4,
    "_graft": 1,
    "_start_afresh": 1.5,
}
_CHANCE_OF_A_NEW_ROLE, _CHANCE_FOR_ONE_CLASS = 0.12, 0.6
_CHANCE_OF_A_SHARED_TREE, _CHANCE_FOR_ALL_ROLES = 0.05, 0.3
_CHANCE_OF_MEMORY = 0.3
_THRESHOLDS = (0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
# The best rules are much alike, so only some are offered: this many new rules, and this many
# other tests for each old one.
_BEST_RULES, _BEST_TESTS = 8, 3


class Place(NamedTuple):
    """A branch or a test, the arguments that lead to it, and the situations that reach it."""

    piece: Piece
    path: tuple[int, ...]
    here: Mask


class Mutant(NamedTuple):
    """An edited team, and whether the edit only changed comparisons, or brought in memory."""

    plan: Plan
    is_tuning: bool = False
    adds_memory: bool = False


# A place, and the piece to put there.
Edit = tuple[Place, Piece]


class Editor:
    """Edits fall mostly on the branches that fire. `donors` are good teams to borrow from."""

    def __init__(self, situations: Situations, random: Random, donors: Sequence[Plan]) -> None:
        self._situations, self._piece, self._random = situations, situations.piece, random
        self._language, self._donors = situations.space.language, donors
        self._comparisons = Comparisons(situations, random)
        self._actions = [situations.plan(trees)[0] for trees in situations.space.one_action_teams]
        self._connectives = [node for node in (AND, OR) if node in self._language]
        self._places: dict[tuple[Piece, tuple[int, ...]], _Places] = {}
        conditions = [each for each in situations.sensors if each.node.type == CONDITION]
        conditions += [self._piece(NOT, each) for each in conditions if NOT in self._language]
        comparisons = [
            self._comparisons.dividing(sensor, share + random.gauss(0, 0.03), sign)
            for sensor in self._comparisons.sensors
            for share in _THRESHOLDS
            for sign in (1, -1)
        ]
        # A number can be tested in many ways, so a condition is listed several times.
        self._tests = [*dict.fromkeys([*conditions, *comparisons])]
        self._masks = np.array([test.values for test in self._tests], float)
        self._tests += conditions * 3
        self._kinds: list[Callable[[_Places], Edit | None]] = [getattr(self, n) for n in _SHARES]
        self._odds = [*accumulate(_SHARES.values())]
        self._has_memory = any(node.is_memory for node in self._language.nodes)

    def mutant(self, plan: Plan, *, only_numbers: bool = False) -> Mutant:
        """Edit the tree of all who share it or, less often, of some of them or of every role."""
        if self._has_memory and not only_numbers and self._random.random() < _CHANCE_OF_MEMORY:
            return self._remembering(plan)
        random, root = self._random, self._random.choice(plan)
        agents = [agent for agent, each in enumerate(plan) if each is root]
        # Classes differ in what they can do, so they part ways far sooner than like agents.
        parting = _CHANCE_FOR_ONE_CLASS if self._situations.space.owners else _CHANCE_OF_A_NEW_ROLE
        if len(agents) > 1 and random.random() < parting:
            agents = random.sample(agents, random.choice([1, random.randint(1, len(agents) - 1)]))
        if len(plan) > 1 and random.random() < _CHANCE_OF_A_SHARED_TREE:
            shared = random.choice(random.choice([plan, *self._donors]))
            return Mutant(_given(plan, agents, shared))
        places = self._places_in(root, tuple(agents))
        tunings = self._nudge, self._nudge_all, self._reshape, self._reshape
        (kind,) = (
            random.choices(tunings)
            if only_numbers
            else random.choices(self._kinds, cum_weights=self._odds)
        )
        place, new = kind(places) or self._add_rule(places)
        edited = _given(plan, agents, self._put(root, place.path, new))
        if len(set(plan)) > 1 and random.random() < _CHANCE_FOR_ALL_ROLES:
            # A gain for all is easier to see than a gain for one.
            edited = tuple(
                ours if ours is not old else self._edited_alike(old, place, new)
                for old, ours in zip(plan, edited, strict=True)
            )
        return Mutant(edited, kind in tunings and bool(places.comparisons))

    def best_rules(self, plan: Plan, advantages: Values) -> Iterator[Mutant]:
        """Rate every new rule at one place and every other test for each rule, and give the best.

        `advantages` has a row for each situation, and a column for each of `Situations.actions`.
        """
        root = self._random.choice(plan)
        agents = tuple(agent for agent, each in enumerate(plan) if each is root)
        place = self._places_in(root, agents).branch()
        now = advantages[np.arange(SIZE), place.piece.values]
        numbers = [action.values[0] for action in self._actions]
        gains = self._masks @ ((advantages[:, numbers] - now[:, None]) * place.here[:, None])
        for best in np.argsort(-gains.max(axis=1).round(9), kind="stable")[: 3 * _BEST_RULES : 3]:
            action = self._actions[gains[best].round(9).argmax()]
            rule = self._piece(IF, self._tests[best], action, place.piece)
            yield Mutant(_given(plan, agents, self._put(root, place.path, rule)))
        for fork in self._places_in(root, agents).forks:
            if fork.piece.node == IF:
                _, *sides = fork.piece.arguments
                then, otherwise = (advantages[np.arange(SIZE), side.values] for side in sides)
                gains = (self._masks @ ((then - otherwise) * fork.here)).round(9)
                for best in np.argsort(-gains, kind="stable")[: 2 * _BEST_TESTS : 2]:
                    rule = self._piece(IF, self._tests[best], *sides)
                    yield Mutant(_given(plan, agents, self._put(root, fork.path, rule)))

    def _add_rule(self, places: "_Places") -> Edit:
        place = places.branch()
        return place, self._piece(IF, self._test(place.here), self._action(), place.piece)

    def _change_action(self, places: "_Places") -> Edit:
        place, random = places.action(), self._random
        arguments = [*place.piece.arguments]
        numbers = [at for at, each in enumerate(arguments) if each.node.type == NUMBER]
        if not numbers or random.random() < 0.4:
            return place, self._action()
        at, sensors = random.choice(numbers), self._comparisons.sensors
        value = min(arguments[at].values[0] or 1, 1e300)
        value *= 2 ** random.gauss(0, random.choice([0.15, 0.8]))
        arguments[at] = self._piece(constant(float(f"{value:.2g}")))
        if sensors and random.random() < 0.1:
            arguments[at] = random.choice(sensors)
        return place, self._piece(place.piece.node, *arguments)

    def _change_test(self, places: "_Places") -> Edit | None:
        """Of a few other tests, take the one that agrees most with this one."""
        if not (place := places.test()):
            return None
        chosen = self._random.choices(self._tests, k=self._random.choice([2, 12, 40]))
        old, here = place.piece.values, place.here
        return place, min(
            chosen, key=lambda test: np.count_nonzero((test.values ^ old) & here) or SIZE
        )

    def _extend_test(self, places: "_Places") -> Edit | None:
        if not (self._connectives and (place := places.test())):
            return None
        connective, holds = self._random.choice(self._connectives), place.piece.values
        other = self._test(place.here & (holds if connective == AND else ~holds))
        return place, self._piece(connective, place.piece, other)

    def _nudge(self, places: "_Places") -> Edit | None:
        if not (place := places.comparison()):
            return None
        return place, self._comparisons.nudged(place.piece, place.here, self._step())

    def _nudge_all(self, places: "_Places") -> Edit | None:
        if len(places.comparisons) < 2:
            return None
        root, step = places.root.piece, self._step()
        for piece, path, here in places.comparisons:
            root = self._put(root, path, self._comparisons.nudged(piece, here, step))
        return places.root, root

    def _reshape(self, places: "_Places") -> Edit | None:
        if not (place := places.comparison()):
            return None
        return place, self._comparisons.reshaped(place.piece, place.here)

    def _cut(self, places: "_Places") -> Edit | None:
        """Keep one branch of an `if`, or one side of a test, whether or not it fires."""
        if not places.forks:
            return None
        place = self._random.choice(places.forks)
        return place, self._random.choice(place.piece.arguments[-2:])

    def _raise_rule(self, places: "_Places") -> Edit | None:
        """Move a rule up to the top, so that it comes before those that it followed."""
        if not (rules := [each for each in places.forks[1:] if each.piece.node == IF]):
            return None
        place, side = self._random.choice(rules), self._random.choice([1, 2])
        rule = [*place.piece.arguments]
        rule[side] = self._put(places.root.piece, place.path, rule[side])
        return places.root, self._piece(IF, *rule)

    def _graft(self, places: "_Places") -> Edit | None:
        """Take a branch from a donor, or one of its rules to go before what is there."""
        if not self._donors:
            return None
        random, place = self._random, places.branch()
        donor = random.choice(self._donors)
        agent = random.randrange(len(donor))
        branch = self._places_in(donor[agent], (agent,)).branch().piece
        if branch.node != IF or random.random() < 0.3:
            return place, branch
        rule = [*branch.arguments]
        rule[random.choice([1, 2])] = place.piece
        return place, self._piece(IF, *rule)

    def _start_afresh(self, places: "_Places") -> Edit:
        """Two actions may be strong together, though each is useless alone."""
        test = self._test(places.root.here)
        return places.root, self._piece(IF, test, self._action(), self._action())

    def _remembering(self, plan: Plan) -> Mutant:
        """Bring in a word for memory: in one tree or, since roles are shared out, in every tree."""
        random, root = self._random, self._random.choice(plan)
        agents = tuple(agent for agent, each in enumerate(plan) if each is root)
        kind = random.choice([self._share_role, self._commit])
        places = self._places_in(root, agents)
        kind = self._recount if places.counts and random.random() < 0.25 else kind
        if not (edit := kind(places)):
            return Mutant(plan)
        new = self._put(root, edit[0].path, edit[1])
        everyone = range(len(plan)) if random.random() < _CHANCE_FOR_ALL_ROLES else agents
        return Mutant(_given(plan, everyone, new), adds_memory=True)

    def _share_role(self, places: "_Places") -> Edit | None:
        """Let only a few agents take an action: a new one, or that of a rule which is there."""
        place, action = places.branch(), self._action()
        is_a_limit = place.piece.node.operation is Operation.ACT and self._random.random() < 0.3
        action, rest = (place.piece, action) if is_a_limit else (action, place.piece)
        allies = self._memory(word_for(ALLIES_DOING, action.node.name))
        most = 1 + int(max(self._situations.agents - 1, 1) * self._random.random() ** 2)
        test = allies and self._under(allies, most)
        return (place, self._piece(IF, test, action, rest)) if test else None

    def _commit(self, places: "_Places") -> Edit | None:
        """Keep to an action once it is begun, for a time or until a test fails (hysteresis)."""
        random, root, action = self._random, places.root.piece, places.action().piece
        if root is action or random.random() < 0.3:
            # A rule that begins an action may do only harm until the action is kept to.
            root = self._piece(IF, self._test(places.root.here), other := self._action(), root)
            action = random.choice([action, other])
        doing = self._memory(word_for(DOING, action.node.name))
        if not doing or AND not in self._language:
            return None
        # The test that ends an action is most often on the sensor that began it.
        used = {node for node in root.nodes() if node.type == NUMBER}
        alike = [it for it in self._tests if it.arguments and it.arguments[0].node in used]
        if alike and random.random() < 0.6:
            test: Piece | None = random.choice(alike)
        else:
            test = self._time_limit() if random.random() < 0.7 else None
        test = self._piece(AND, doing, test or self._test(places.root.here))
        return places.root, self._piece(IF, test, action, root)

    def _recount(self, places: "_Places") -> Edit | None:
        """Move a limit on allies or on decisions by a whole number, or give `doing` a limit."""
        place = self._random.choice(places.counts)
        if not place.piece.arguments:
            test = self._time_limit() if AND in self._language else None
            return (place, self._piece(AND, place.piece, test)) if test else None
        count, limit = place.piece.arguments
        step = self._random.choice([-1, 1]) * max(round(limit.node.operand / 4), 1)
        moved = self._piece(constant(limit.node.operand + step))
        return place, self._piece(place.piece.node, count, moved)

    def _time_limit(self) -> Piece | None:
        spell = self._memory(DOING_FOR)
        return spell and self._under(spell, int(self._random.choice(spell.values)) + 1)

    def _memory(self, word: str) -> Piece | None:
        node = self._language.by_name.get(word)
        return self._piece(node) if node else None

    def _under(self, number: Piece, limit: int) -> Piece | None:
        if SMALLER not in self._language:
            return None
        return self._piece(SMALLER, number, self._piece(constant(limit)))

    def _step(self) -> float:
        return float(0.35 * 0.07 ** self._random.random())

    def _action(self) -> Piece:
        return self._random.choice(self._actions)

    def _test(self, here: Mask) -> Piece:
        """A test that divides the situations, if one of a few does."""
        for test in self._random.choices(self._tests, k=4):
            if 0 < np.count_nonzero(test.values & here) < np.count_nonzero(here):
                break
        return test

    def _put(self, root: Piece, path: Sequence[int], new: Piece) -> Piece:
        if not path:
            return new
        arguments = [*root.arguments]
        arguments[path[0]] = self._put(arguments[path[0]], path[1:], new)
        return self._piece(root.node, *arguments)

    def _edited_alike(self, root: Piece, place: Place, new: Piece) -> Piece:
        """Make another role's edit in this tree: a rule at its top, or one piece for another."""
        if not place.path and new.arguments[2:] == (place.piece,):
            return self._piece(IF, *new.arguments[:2], root)
        if root is place.piece or root.node.operation is Operation.ACT:
            return new if root is place.piece else root
        below = place._replace(path=(0,))
        arguments = (self._edited_alike(each, below, new) for each in root.arguments)
        return self._piece(root.node, *arguments)

    def _places_in(self, root: Piece, agents: tuple[int, ...]) -> "_Places":
        if (root, agents) not in self._places:
            here = np.isin(self._situations.turns, agents)
            self._places[root, agents] = _Places(Place(root, (), here), self._random)
        return self._places[root, agents]


class _Places:
    """A tree's places by their kinds. A draw favours those that more situations reach."""

    def __init__(self, root: Place, random: Random) -> None:
        self.root, self._random, every = root, random, [*_below(root)]

        def having(*operations: Operation) -> list[Place]:
            return [each for each in every if each.piece.node.operation in operations]

        numeric = having(Operation.GREATER, Operation.SMALLER)
        # The counts of memory are small whole numbers, which gain nothing from weights and sums.
        self.counts = [each for each in numeric if _is_a_count(each.piece)]
        self.counts += [each for each in every if each.piece.node.is_memory]
        self.comparisons = [each for each in numeric if not _is_a_count(each.piece)]
        self.forks = having(Operation.IF, Operation.AND, Operation.OR)
        self._actions, self._branches = having(Operation.ACT), having(Operation.IF, Operation.ACT)
        self._tests = [each for each in every if each.piece.node.type == CONDITION]
        self._weights = {e.path: (np.count_nonzero(e.here) / SIZE) ** 0.5 + 0.03 for e in every}

    def action(self) -> Place:
        return self._drawn(self._actions)

    def branch(self) -> Place:
        return self._drawn(self._branches)

    def test(self) -> Place | None:
        return self._drawn(self._tests) if self._tests else None

    def comparison(self) -> Place | None:
        return self._drawn(self.comparisons) if self.comparisons else None

    def _drawn(self, places: Sequence[Place]) -> Place:
        return self._random.choices(places, [self._weights[each.path] for each in places])[0]


def _is_a_count(comparison: Piece) -> bool:
    left, right = comparison.arguments
    return left.node.is_memory and right.node.operation is Operation.CONSTANT


def _below(place: Place) -> Iterator[Place]:
    """The place, and every branch and test beneath it."""
    yield place
    piece, path, here = place
    if piece.node.arguments[:1] == (CONDITION,):
        holds = piece.arguments[0].values
        reaches = [here, here & (~holds if piece.node == OR else holds), here & ~holds]
        for at, argument in enumerate(piece.arguments):
            yield from _below(Place(argument, (*path, at), reaches[at]))


def _given(plan: Plan, agents: Sequence[int], root: Piece) -> Plan:
    return tuple([root if agent in agents else old for agent, old in enumerate(plan)])
