"""An immutable, well-typed tree, stored as its nodes in prefix order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, ClassVar

from fireteam._errors import InputError
from fireteam.trees._nodes import ACTION, Node

# Python's parser, which reads our files, stops at 100 levels of indentation.
MAX_DEPTH = 90

_NAME = attrgetter("name")


@dataclass(frozen=True)
class Tree:
    """One agent's decision tree. It cannot be changed, and it cannot be made ill-typed.

    Args:
        nodes: The nodes in prefix order: each comes before its arguments. A node has a `name`, an
            `operation`, an `operand` as in `TreeArrays`, its `type`, and those of its `arguments`.

    Attributes:
        ends: For each node, the index after its subtree, which is `nodes[index:ends[index]]`.
        depth: The number of levels. A lone action has 1.

    Raises:
        InputError: The nodes do not come to exactly one action.

    Example:
        >>> from fireteam.trees import Language, Team
        >>> language = Language("door", actions=["open", "shut"], conditions=["knock"])
        >>> tree = Team.parse("def a(): return shut if not knock else open", language).trees[0]
        >>> len(tree), tree.depth, list(tree.children(0))
        (5, 3, [1, 3, 4])
        >>> [node.name for node in tree.subtree(1)]
        ['not', 'knock']
        >>> [node.name for node in tree.replace(1, tree.subtree(2)).nodes]
        ['if', 'knock', 'shut', 'open']
    """

    nodes: tuple[Node, ...]
    ends: tuple[int, ...] = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    # A tree sets these two on itself when they are first needed. `decide` makes the function.
    _hash: ClassVar[int] = 0
    _function: ClassVar[Callable[..., tuple[Any, ...]] | None] = None
    # A traced tree notes each call of its function, so its code is never put in line.
    _is_traced: ClassVar[bool] = False

    def __post_init__(self) -> None:
        ends = [0] * len(self.nodes)
        subtrees: list[tuple[str, int, int]] = []
        for index in reversed(range(len(self.nodes))):
            node = self.nodes[index]
            end, below = index + 1, 0
            for wanted in node.arguments:
                if not subtrees or subtrees[-1][0] != wanted:
                    raise InputError(f"'{node.name}' lacks an argument of type '{wanted}'")
                _, end, depth = subtrees.pop()
                if depth > below:
                    below = depth
            ends[index] = end
            subtrees.append((node.type, end, below + 1))
        if [kind for kind, _, _ in subtrees] != [ACTION]:
            raise InputError("a tree must come to exactly one action")
        object.__setattr__(self, "ends", tuple(ends))
        object.__setattr__(self, "depth", subtrees[0][2])

    def __len__(self) -> int:
        return len(self.nodes)

    def __hash__(self) -> int:
        if not self._hash:
            object.__setattr__(self, "_hash", hash(tuple(map(_NAME, self.nodes))))
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        # A compiled function cannot be pickled, and strings hash differently in another process.
        return {"nodes": self.nodes, "ends": self.ends, "depth": self.depth}

    def children(self, index: int) -> Iterator[int]:
        """Find a node's arguments.

        Args:
            index: The node's place in `nodes`.

        Yields:
            The place of each argument, from the left.
        """
        child = index + 1
        while child < self.ends[index]:
            yield child
            child = self.ends[child]

    def subtree(self, index: int) -> tuple[Node, ...]:
        """Take a node with all that is beneath it.

        Args:
            index: The node's place in `nodes`.

        Returns:
            Those nodes, in prefix order.
        """
        return self.nodes[index : self.ends[index]]

    def replace(self, index: int, subtree: tuple[Node, ...]) -> "Tree":
        """Make a tree like this one, with one subtree changed.

        Args:
            index: The place in `nodes` where the old subtree starts.
            subtree: The nodes to put there, in prefix order.

        Returns:
            The new tree.

        Raises:
            InputError: The new subtree is of another type, or is not whole.
        """
        return Tree(self.nodes[:index] + subtree + self.nodes[self.ends[index] :])
