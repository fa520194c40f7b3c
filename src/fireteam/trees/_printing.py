"""Trees as Python-like text."""

from typing import NamedTuple

from fireteam.trees._nodes import Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._tree import Tree

_INDENT = "    "
_NEGATIVE, _ATOM = 7, 9

# Each operator has its symbol, and how tightly Python binds it.
OPERATORS = {
    Operation.OR: ("or", 1),
    Operation.AND: ("and", 2),
    Operation.NOT: ("not", 3),
    Operation.GREATER: (">", 4),
    Operation.SMALLER: ("<", 4),
    Operation.ADD: ("+", 5),
    Operation.SUBTRACT: ("-", 5),
    Operation.MULTIPLY: ("*", 6),
    Operation.DIVIDE: ("/", 6),
    Operation.MODULUS: ("%", 6),
    Operation.POWER: ("**", 8),
}


class Line(NamedTuple):
    """A line of a tree's text, and the nodes that it stands for."""

    indent: int
    text: str
    # A decision comes to this line from that one. It is None for the first line.
    parent: int | None
    test: int | None = None
    action: int | None = None


def function_text(name: str, tree: Tree) -> str:
    body = [f"{_INDENT * (line.indent + 1)}{line.text}\n" for line in tree_lines(tree)]
    return "".join([f"def {name}():\n", *body])


def tree_lines(tree: Tree) -> list[Line]:
    lines: list[Line] = []

    def add(index: int, indent: int, parent: int | None) -> None:
        if tree.nodes[index].operation is not Operation.IF:
            lines.append(
                Line(
                    indent, f"return {expression_text(part_of(tree, index))}", parent, action=index
                )
            )
            return
        word = "if"
        while tree.nodes[index].operation is Operation.IF:
            test, then, index = tree.children(index)
            lines.append(
                Line(indent, f"{word} {expression_text(part_of(tree, test))}:", parent, test=test)
            )
            word, parent = "elif", len(lines) - 1
            add(then, indent + 1, parent)
        lines.append(Line(indent, "else:", parent))
        add(index, indent + 1, len(lines) - 1)

    add(0, 0, None)
    return lines


def expression_text(part: Part, needed: int = 0) -> str:
    """Write a test or an action, in brackets if it binds less tightly than `needed`."""
    node, children = part.node, part.arguments
    if node.operation not in OPERATORS:
        arguments = ", ".join(expression_text(child) for child in children)
        text = f"{node.name}({arguments})" if children else node.name
        binding = _NEGATIVE if text.startswith("-") else _ATOM
    elif node.operation is Operation.NOT:
        symbol, binding = OPERATORS[node.operation]
        # Python needs no brackets in `not a > b`, but readers do.
        text = f"{symbol} {expression_text(children[0], _ATOM)}"
    else:
        symbol, binding = OPERATORS[node.operation]
        left_needs = _ATOM if node.operation is Operation.POWER else binding
        left = expression_text(children[0], left_needs)
        text = f"{left} {symbol} {expression_text(children[1], binding + 1)}"
    return f"({text})" if binding < needed else text


def agent_names(size: int) -> list[str]:
    return [f"agent_{number}" for number in range(1, size + 1)]
