"""What the writers share: trees as statements and expressions, in a dialect of their own."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from fireteam.trees import Language, Team, Tree
from fireteam.trees._nodes import NUMBER, Node, Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._printing import OPERATORS, tree_lines
from fireteam.trees._team import function_names

# A file that starts with this may be replaced by a later export.
MARK = "Exported by fireteam."
NOTICE = f"{MARK} To change it, edit the .team file and export it again."
LARGEST = "1.7976931348623157e308"

# Each of these calls a function of its own name, which the export defines if the team needs it.
CALLED = (
    Operation.DIVIDE,
    Operation.MODULUS,
    Operation.POWER,
    Operation.ABS,
    Operation.MIN,
    Operation.MAX,
)
SUMS = (Operation.ADD, Operation.SUBTRACT, Operation.MULTIPLY)


def _looked_up(sensor: Node) -> str:
    reading = f'sensors["{sensor.name}"]'
    return f"_finite({reading})" if sensor.type == NUMBER else reading


@dataclass(frozen=True)
class Dialect:
    """How one programming language spells the parts of an expression."""

    sensor: Callable[[Node], str] = _looked_up
    constant: Callable[[float], str] = repr
    # These stand for `not`, `and` and `or`.
    logic: tuple[str, str, str] = ("not ", "and", "or")
    # This names the functions that the export defines, such as `finite` and `divide`.
    helper: Callable[[str], str] = "_{}".format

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
            return f"{self.helper(part.node.name)}({', '.join(arguments)})"
        symbols = {Operation.AND: self.logic[1], Operation.OR: self.logic[2]}
        if operation in symbols and part.arguments[0].operation is operation:
            arguments[0] = self.expression(part.arguments[0])
        text = f" {symbols.get(operation, OPERATORS[operation][0])} ".join(arguments)
        return f"{self.helper('finite')}({text})" if operation in SUMS else text

    def _argument(self, part: Part) -> str:
        """Write an operand, with brackets, since targets disagree on how tightly operators bind."""
        is_closed = not part.arguments or part.operation in (*CALLED, *SUMS)
        return self.expression(part) if is_closed else f"({self.expression(part)})"


def statements(tree: Tree) -> Iterator[tuple[int, str, Part | None]]:
    """Yield each line's indent, its word (if, elif, else or return), and its test or action."""
    for line in tree_lines(tree):
        index = line.action if line.test is None else line.test
        word = line.text.split()[0].removesuffix(":")
        yield line.indent, word, None if index is None else part_of(tree, index)


def braced_statements(
    tree: Tree, dialect: Dialect, returning: Callable[[Part], list[str]]
) -> list[str]:
    """Write a function's body as C does. `returning` gives the lines that return an action."""
    lines: list[str] = []
    # Every branch returns, so there is no need for `else`.
    open_at: list[int] = []
    for indent, word, part in statements(tree):
        while open_at and indent <= open_at[-1]:
            open_at.pop()
            lines.append("    " * len(open_at) + "}")
        margin = "    " * len(open_at)
        if part and word != "return":
            lines.append(f"{margin}if ({dialect.expression(part)}) {{")
            open_at.append(indent)
        elif part:
            lines += [margin + line for line in returning(part)]
    return lines


def terms_of(action: Part, number: Callable[[Part], str]) -> str:
    """Write an action's name and arguments, between commas. `number` writes each number."""
    terms = [
        number(part) if part.node.type == NUMBER else f'"{part.node.name}"'
        for part in (action, *action.arguments)
    ]
    return ", ".join(terms)


def choices_of(action: Part) -> list[Node]:
    return [part.node for part in action.arguments if part.node.type != NUMBER]


def numbers_of(action: Part) -> list[Part]:
    return [part for part in action.arguments if part.node.type == NUMBER]


def most_arguments(language: Language) -> tuple[int, int]:
    """Return the most choices that any action takes, and the most numbers."""
    kinds = [action.arguments for action in nodes_of(language, Operation.ACT)]
    choices = max(len(each) - each.count(NUMBER) for each in kinds)
    return choices, max(each.count(NUMBER) for each in kinds)


def nodes_of(language: Language, operation: Operation) -> list[Node]:
    return [node for node in language.nodes if node.operation is operation and not node.is_memory]


def operations_in(team: Team) -> set[Operation]:
    return {node.operation for tree in team.trees for node in tree.nodes}


def unreserved(name: str, reserved: Collection[str]) -> str:
    """Add `_` to a name that is reserved. `int_` gets one too, to stay apart from `int`."""
    return f"{name}_" if name.rstrip("_") in reserved else name


def calls_of(team: Team) -> list[str]:
    """Name the exported function of each of the team's trees."""
    # A user names a class, and the prefix keeps that name apart from all that a target reserves.
    return [f"decide_{name}" for name in team.classes] or function_names(team)


def functions_of(team: Team) -> dict[str, Tree]:
    return dict(zip(calls_of(team), team._written, strict=True))
