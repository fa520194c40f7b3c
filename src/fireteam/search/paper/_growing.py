"""Random trees, by Koza's "full" and "grow" methods, held to the language's types."""

from random import Random

from fireteam.trees import Language, Tree
from fireteam.trees._nodes import ACTION, CONDITION, Node


class Grower:
    """Makes random trees of one language, with depth limits drawn evenly from a range."""

    def __init__(self, language: Language, least_depth: int, most_depth: int) -> None:
        self._least_depth = language.least_depth
        # Every ramped tree has room for an `if`, which may need a comparison beneath it.
        shallowest = max(least_depth, language.least_depth[CONDITION] + 1)
        self._depths = range(shallowest, max(shallowest, most_depth) + 1)
        self._nodes = language.nodes
        self._options: dict[tuple[str, int, bool], list[Node]] = {}

    def ramped_tree(self, random: Random) -> Tree:
        """Ramped half-and-half: either method, at any depth of the range."""
        return self.tree(random, random.choice(self._depths), full=random.random() < 0.5)

    def tree(self, random: Random, depth: int, *, full: bool) -> Tree:
        # Under either method the root takes arguments.
        root = random.choice(self._fitting(ACTION, depth, branching=True))
        return Tree(self._complete(random, root, depth, full))

    def subtree_like(self, random: Random, old: Node) -> tuple[Node, ...]:
        """A grown subtree whose root is from the same node set as `old`."""
        depth = max(random.choice(self._depths), self._least_depth[old.type])
        roots = self._fitting(old.type, depth, branching=False)
        root = random.choice([node for node in roots if node.node_set == old.node_set])
        return self._complete(random, root, depth, full=False)

    def _complete(self, random: Random, root: Node, depth: int, full: bool) -> tuple[Node, ...]:
        nodes = [root]
        gaps = [(kind, depth - 1) for kind in reversed(root.arguments)]
        while gaps:
            kind, room = gaps.pop()
            node = random.choice(self._fitting(kind, room, full))
            nodes.append(node)
            for argument in reversed(node.arguments):
                gaps.append((argument, room - 1))
        return tuple(nodes)

    def _fitting(self, kind: str, room: int, branching: bool) -> list[Node]:
        """Nodes of the type that can end within `room` levels; if `branching`, leaves come last."""
        key = (kind, room, branching)
        if key not in self._options:
            fitting = [
                node
                for node in self._nodes
                if node.type == kind
                and all(self._least_depth[argument] < room for argument in node.arguments)
            ]
            branches = [node for node in fitting if node.arguments]
            self._options[key] = branches if branching and branches else fitting
        return self._options[key]
