"""What the writers share: trees as statements and expressions, in a dialect of their own."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from fireteam.trees import Language, Team, Tree
from fireteam.trees._nodes import Node, Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._printing import OPERATORS, tree_lines

NOTICE = "Exported by fireteam. To change it, edit the .team file and export it again."
LARGEST = "1.7976931348623157e308"

# These go through a function of their own name, which keeps the result finite.
CALLED = (Operation.DIVIDE, Operation.MODULUS, Operation.POWER)
SUMS = (Operation.ADD, Operation.SUBTRACT, Operation.MULTIPLY)


@dataclass(frozen=True)
class Dialect:
    sensor: Callable[[Node], str]
    constant: Callable[[float], str] = repr
    # For not, and, or.
    logic: tuple[str, str, str] = ("not ", "and", "or")
    # Goes before the name of each of our functions.
    prefix: str = "_"

    def expression(self, part: Part) -> str:
        operation = part.operation
        if operation is Operation.SENSE:
            return self.sensor(part.node)
        if operation is Operation.CONSTANT:
            return self.constant(part.node.operand)
        arguments = [*map(self._argument, part.arguments)]
        if operation is Operation.NOT:
            return self.logic[0] + arguments[0]
        if operation in CALLED:
            return f"{self.prefix}{part.node.name}({', '.join(arguments)})"
        symbols = {Operation.AND: self.logic[1], Operation.OR: self.logic[2]}
        if operation in symbols and part.arguments[0].operation is operation:
            arguments[0] = self.expression(part.arguments[0])
        text = f" {symbols.get(operation, OPERATORS[operation][0])} ".join(arguments)
        return f"{self.prefix}finite({text})" if operation in SUMS else text

    def _argument(self, part: Part) -> str:
        """Targets disagree on how tightly operators bind, so none of that is relied on."""
        is_closed = not part.arguments or part.operation in (*CALLED, *SUMS)
        return self.expression(part) if is_closed else f"({self.expression(part)})"


def statements(tree: Tree) -> Iterator[tuple[int, str, Part | None]]:
    """Each line's indent, its word (if, elif, else or return), and its test or action."""
    for line in tree_lines(tree):
        index = line.action if line.test is None else line.test
        word = line.text.split()[0].removesuffix(":")
        yield line.indent, word, None if index is None else part_of(tree, index)


def words_of(action: Part) -> list[str]:
    """An action, then its choices."""
    return [node.name for node in action.nodes()]


def nodes_of(language: Language, operation: Operation) -> list[Node]:
    return [node for node in language.nodes if node.operation is operation]


def operations_in(team: Team) -> set[Operation]:
    return {node.operation for tree in team.trees for node in tree.nodes}


def unreserved(name: str, reserved: Collection[str]) -> str:
    """Names that differ still differ."""
    return f"{name}_" if name.rstrip("_") in reserved else name
