"""Small random changes to a team, of the kinds that a person would try."""

from collections.abc import Callable, Container, Sequence
from itertools import chain
from random import Random

from fireteam.search._space import Trees
from fireteam.search.race._random_rules import RandomRules
from fireteam.search.race._situations import ALL, SIZE, Mask, Situations
from fireteam.trees import Language, Tree
from fireteam.trees._nodes import ACTION, IF, NUMBER, Operation

_ACTIONS = {Operation.ACT}
_BRANCHES = {Operation.IF, Operation.ACT}
_COMPARISONS = {Operation.GREATER, Operation.SMALLER}
_CONNECTIVES = {Operation.AND, Operation.OR}


class Mutations:
    """Changes fall mostly on the branches that fire. `donors` are good teams to borrow from."""

    def __init__(
        self, language: Language, situations: Situations, random: Random, donors: Sequence[Trees]
    ) -> None:
        self._situations, self._random, self._donors = situations, random, donors
        self._rules = RandomRules(language, situations, random, [*dict.fromkeys(chain(*donors))])
        self._edits: dict[Callable[[Tree], Tree], float] = {
            self._add_rule: 5,
            self._change_action: 2,
            self._change_test: 2,
            self._extend_test: 1,
            self._nudge: 2,
            self._reshape: 1.2,
            self._cut: 1.5,
            self._raise_rule: 0.5,
            self._graft: 1.5,
        }

    def new_team(self, size: int) -> Trees:
        """Short random trees. Most often, all the agents share one."""
        trees = [self._new_tree()]
        while len(trees) < size and self._random.random() < 0.15:
            trees.append(self._new_tree())
        return tuple(self._random.choices(trees, k=size))

    def mutant(self, trees: Trees) -> Trees:
        chance, has_roles = self._random.random(), len(set(trees)) > 1
        if len(trees) > 1 and chance < 0.08:
            return self._share_tree(trees)
        if has_roles and chance < 0.25:
            return self._add_rule_for_all(trees)
        return self._change_role(trees)

    def _new_tree(self) -> Tree:
        tree = Tree(self._rules.action())
        for _ in range(self._random.choice([0, 1, 1, 1, 2, 2, 3])):
            tree = self._add_rule(tree)
        return tree

    def _share_tree(self, trees: Trees) -> Trees:
        """Give some agents the tree of a team mate or of a donor, or a new one."""
        random = self._random
        source = random.choice([trees, *random.choices(self._donors or [trees]), ()])
        new = random.choice(source) if source else self._new_tree()
        agents = random.sample(
            range(len(trees)), random.choice([1, random.randint(1, len(trees)), len(trees)])
        )
        return tuple(new if agent in agents else tree for agent, tree in enumerate(trees))

    def _add_rule_for_all(self, trees: Trees) -> Trees:
        """Put one rule at the top of every tree, since a gain for all is easier to see."""
        test, action = self._rules.test(ALL), self._rules.action()
        comes_first = self._random.random() < 0.5
        return tuple(
            Tree((IF, *test, *(action + tree.nodes if comes_first else tree.nodes + action)))
            for tree in trees
        )

    def _change_role(self, trees: Trees) -> Trees:
        """Change all who share a tree or, less often, only some of them."""
        random = self._random
        own = random.choice(trees)
        new = self._edit(own)
        while random.random() < 0.2:
            new = self._edit(new)
        agents = [agent for agent, tree in enumerate(trees) if tree == own]
        if random.random() < 0.15:
            agents = random.sample(agents, random.randint(1, max(len(agents) // 2, 1)))
        elif len(agents) < len(trees) and random.random() < 0.5:
            return _changed_alike(trees, own, new)
        return tuple(new if agent in agents else tree for agent, tree in enumerate(trees))

    def _edit(self, tree: Tree) -> Tree:
        (edit,) = self._random.choices(list(self._edits), list(self._edits.values()))
        return edit(tree)

    def _add_rule(self, tree: Tree) -> Tree:
        """Put a branch on one side of a new `if`, and an action or a changed copy on the other."""
        point, here = self._point(tree, _BRANCHES) or (0, ALL)
        old, new = tree.subtree(point), self._rules.action()
        if len(old) > 3 and self._random.random() < 0.2:
            new = self._random.choice([self._change_action, self._change_test])(Tree(old)).nodes
        first, second = self._random.sample([old, new], 2)
        return tree.replace(point, (IF, *self._rules.test(here), *first, *second))

    def _change_action(self, tree: Tree) -> Tree:
        point, _ = self._point(tree, _ACTIONS) or (0, ALL)
        arguments = [*tree.children(point)]
        if not arguments or self._random.random() < 0.4:
            return tree.replace(point, self._rules.action())
        at = self._random.choice(arguments)
        old = tree.nodes[at]
        if old.operation is Operation.CONSTANT and self._random.random() < 0.8:
            return tree.replace(at, (self._rules.comparisons.near(old),))
        return tree.replace(at, (self._rules.argument(old.type),))

    def _change_test(self, tree: Tree) -> Tree:
        found = self._point(tree, {*_COMPARISONS, *_CONNECTIVES, Operation.SENSE})
        if not found:
            return self._add_rule(tree)
        (point, here), rules = found, self._rules
        is_similar = self._random.random() < 0.7
        return tree.replace(
            point, rules.similar(tree.subtree(point), here) if is_similar else rules.test(here)
        )

    def _extend_test(self, tree: Tree) -> Tree:
        if not (found := self._point(tree, {*_COMPARISONS, *_CONNECTIVES, Operation.SENSE})):
            return self._add_rule(tree)
        return tree.replace(found[0], self._rules.joined(tree.subtree(found[0]), found[1]))

    def _nudge(self, tree: Tree) -> Tree:
        if not (found := self._point(tree, _COMPARISONS)):
            return self._change_action(tree)
        test = self._rules.comparisons.nudged(tree.subtree(found[0]), found[1])
        return tree.replace(found[0], test)

    def _reshape(self, tree: Tree) -> Tree:
        if not (found := self._point(tree, _COMPARISONS)):
            return self._change_test(tree)
        test = self._rules.comparisons.reshaped(tree.subtree(found[0]), found[1])
        return tree.replace(found[0], test)

    def _cut(self, tree: Tree) -> Tree:
        """Keep one branch of an `if`, or one side of a test, whether or not it fires."""
        forks = [
            at for at, node in enumerate(tree.nodes) if node == IF or node.operation in _CONNECTIVES
        ]
        if not forks:
            return self._change_action(tree)
        point = self._random.choice(forks)
        return tree.replace(point, tree.subtree(self._random.choice([*tree.children(point)][-2:])))

    def _raise_rule(self, tree: Tree) -> Tree:
        """Move a rule up to the top, so that it comes before those that it followed."""
        rules = [at for at, node in enumerate(tree.nodes) if at and node == IF]
        if not rules:
            return self._add_rule(tree)
        point, side = self._random.choice(rules), self._random.choice([1, 2])
        rule = [tree.subtree(child) for child in tree.children(point)]
        rule[side] = tree.replace(point, rule[side]).nodes
        return Tree((IF, *chain(*rule)))

    def _graft(self, tree: Tree) -> Tree:
        """Take a branch from a donor, or one of its rules to go before what is there."""
        donor = self._random.choice(self._random.choice(self._donors or [(tree,)]))
        here, there = ((self._point(each, _BRANCHES) or (0,))[0] for each in (tree, donor))
        if donor.nodes[there] != IF or self._random.random() < 0.3:
            return tree.replace(here, donor.subtree(there))
        rule = [donor.subtree(child) for child in donor.children(there)]
        rule[self._random.choice([1, 2])] = tree.subtree(here)
        return tree.replace(here, (IF, *chain(*rule)))

    def _point(self, tree: Tree, kinds: Container[Operation]) -> tuple[int, Mask] | None:
        """A node of one of these kinds that is no number, and the situations that reach it."""
        reach, points, here = self._situations.reach(tree), [], ALL
        for index, node in enumerate(tree.nodes):
            here = reach.get(index, here)
            if node.operation in kinds and node.type != NUMBER:
                points.append((index, here))
        weights = [(mask.bit_count() / SIZE) ** 0.5 + 0.03 for _, mask in points]
        return self._random.choices(points, weights)[0] if points else None


def _changed_alike(trees: Trees, old: Tree, new: Tree) -> Trees:
    """Make the change from `old` to `new` in every tree that has the branch that was changed."""
    # The changed branch is the deepest one outside of which the two trees are the same.
    point, growth = 0, len(new) - len(old)
    for at, node in enumerate(old.nodes):
        if at < len(new) and node.type == ACTION and old.nodes[:at] == new.nodes[:at]:
            end = old.ends[at]
            point = (
                at
                if new.ends[at] == end + growth and old.nodes[end:] == new.nodes[end + growth :]
                else point
            )
    before, after = old.subtree(point), new.subtree(point)

    def changed(tree: Tree) -> Tree:
        places = [
            at
            for at, node in enumerate(tree.nodes)
            if node == before[0] and tree.subtree(at) == before
        ]
        return tree.replace(places[0], after) if places else tree

    changes = {tree: changed(tree) for tree in set(trees)} | {old: new}
    return tuple(changes[tree] for tree in trees)
