"""Trees as nested parts, which are easier than a flat list to take apart and rebuild."""

from collections.abc import Iterator

from fireteam.trees._nodes import Node
from fireteam.trees._tree import Tree


class Part:
    """A node with its arguments. It is never changed once it is made."""

    __slots__ = ("arguments", "key", "node", "operation")

    def __init__(self, node: Node, arguments: tuple["Part", ...] = ()) -> None:
        self.node, self.arguments, self.operation = node, arguments, node.operation
        # The names in prefix order identify a part, and a string is quick to compare and hash.
        key = node.name
        for argument in arguments:
            key += " " + argument.key
        self.key: str = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<Part {self.key}>"

    def nodes(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            part = waiting.pop()
            yield part.node
            waiting += reversed(part.arguments)


def part_of(tree: Tree, index: int = 0) -> Part:
    """Return the subtree that starts at the index."""
    made: list[Part] = []
    for node in reversed(tree.subtree(index)):
        made.append(
            Part(node, tuple([made.pop() for _ in node.arguments]) if node.arguments else ())
        )
    return made[0]
