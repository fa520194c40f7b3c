"""The words for memory. They are sensors, whose readings the squad supplies and not the game."""

from collections.abc import Iterable, Sequence

from fireteam.trees._nodes import CONDITION, NUMBER, Node, Operation
from fireteam.trees._tree import Tree

DOING, DOING_FOR, ALLIES_DOING = MEMORY_WORDS = "doing", "doing_for", "allies_doing"


def word_for(family: str, action: str) -> str:
    """Name the sensor that asks about one action, as in `doing(retreat)`."""
    return f"{family}({action})"


def parts_of(word: str) -> tuple[str, str]:
    """Undo `word_for`. The action is empty for `doing_for`."""
    family, _, action = word.removesuffix(")").partition("(")
    return family, action


def memory_nodes(actions: Sequence[str], first: int = 0) -> list[Node]:
    """Make the sensors for these actions, in the runtimes' order and numbered from `first`."""
    words = [(word_for(DOING, action), CONDITION) for action in actions]
    words += [(DOING_FOR, NUMBER)]
    words += [(word_for(ALLIES_DOING, action), NUMBER) for action in actions]
    return [
        Node(word, Operation.SENSE, kind, operand=index, is_memory=True)
        for index, (word, kind) in enumerate(words, first)
    ]


def memory_in(trees: Iterable[Tree]) -> list[str]:
    """List the words for memory that the trees use."""
    return [*dict.fromkeys(node.name for tree in trees for node in tree.nodes if node.is_memory)]
