"""Trees as Python functions, which decide as the interpreter does in a fraction of its time.

The source is made from the templates here. A name reaches it only as a string literal and a
constant only as a float literal, so nothing from a file can become code.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn

from fireteam._errors import InputError, quote
from fireteam.trees import _deciding
from fireteam.trees._deciding import LARGEST, Decision, Sensors
from fireteam.trees._nodes import NUMBER, Operation
from fireteam.trees._tree import MAX_DEPTH, Tree


def _finite(text: str) -> str:
    """Return source that makes a value finite, and calls `finite` only if it is not."""
    return f"(x if {-LARGEST!r} <= (x := {text}) <= {LARGEST!r} else finite(x))"


_TEMPLATES = {
    Operation.NOT: "(not {})",
    Operation.AND: "({} and {})",
    Operation.OR: "({} or {})",
    Operation.GREATER: "({} > {})",
    Operation.SMALLER: "({} < {})",
    Operation.ADD: _finite("{} + {}"),
    Operation.SUBTRACT: _finite("{} - {}"),
    Operation.MULTIPLY: _finite("{} * {}"),
    Operation.DIVIDE: "finite(divide({}, {}))",
    Operation.MODULUS: "modulus({}, {})",
    Operation.POWER: "power({}, {})",
    Operation.ABS: "abs({})",
    Operation.MIN: "min({}, {})",
    Operation.MAX: "max({}, {})",
}
_READING = "float(sensors[{}])"
_NUMBER = _finite(_READING)
# Most readings are True or False. Any other counts as a number does, so NaN is false.
_CONDITION = "((x := sensors[{}]) is not False and (x is True or abs(float(x)) > 0.0))"


def decide(tree: Tree, sensors: Sensors) -> Decision:
    """Run one agent's tree.

    The first call compiles the tree, and the tree keeps the result for later calls.

    Args:
        tree: One of a team's trees.
        sensors: The reading of each sensor, by name. Only those that the tests reach are looked
            up. NaN counts as 0, and an infinity as the largest float.

    Returns:
        The action's name, then its arguments: a name for a choice and a float for a number.

    Raises:
        KeyError: The tree needs a reading that `sensors` lacks.

    Example:
        >>> from fireteam.trees import Language, Team
        >>> language = Language("guard", actions=["rest", "back_off(number)"], numbers=["gap"])
        >>> team = Team.parse("def a(): return back_off(9 - gap) if gap < 5 else rest", language)
        >>> decide(team.trees[0], {"gap": 2})
        ('back_off', 7.0)
        >>> decide(team.trees[0], {"gap": 8})
        ('rest',)
    """
    return (tree._function or _compile_tree(tree))(sensors)


def compile_team(trees: Sequence[Tree]) -> Callable[[int, Sensors], Decision]:
    """Compile one function with all the trees inline, since a call costs as much as a tree."""
    lines: list[str] = []
    for number, tree in enumerate(trees, 1):
        is_shared = len(trees) == 1
        lines += [] if is_shared else [f" if agent == {number}:"]
        if tree.depth > MAX_DEPTH or tree._is_traced:
            lines.append(f"  return decide_by(trees[{number - 1}], sensors)")
        else:
            lines += _statements(tree, 0, "  ")
    lines += [] if len(trees) == 1 else [" refuse(agent, len(trees))"]
    return _function("agent, sensors", lines, trees=trees)


def _compile_tree(tree: Tree) -> Callable[[Sensors], Decision]:
    # Python cannot compile a deeper tree, which can only have been built node by node.
    if tree.depth > MAX_DEPTH:
        return partial(_deciding.interpret, tree)
    function = _function("sensors", list(_statements(tree, 0, " ")))
    object.__setattr__(tree, "_function", function)
    return function


def _function(parameters: str, body: list[str], **values: object) -> Callable[..., Decision]:
    source = "\n".join([f"def decide({parameters}):", *body])
    namespace: dict[str, Any] = {**_HELPERS, **values}
    exec(compile(source, "<fireteam tree>", "exec"), namespace)
    # Taking the function out of its own globals lets it be freed without the cycle collector.
    function: Callable[..., Decision] = namespace.pop("decide")
    return function


def _statements(tree: Tree, index: int, margin: str) -> Iterator[str]:
    """Yield the lines of a subtree. Every branch returns, so no `else` is needed."""
    nodes = tree.nodes
    while nodes[index].operation is Operation.IF:
        test, then, index = tree.children(index)
        yield f"{margin}if {_expression(tree, test)}:"
        yield from _statements(tree, then, margin + " ")
    arguments = [_expression(tree, child) for child in tree.children(index)]
    yield f"{margin}return {_literal(nodes[index].name)}, {', '.join(arguments)}"


def _expression(tree: Tree, index: int) -> str:
    node = tree.nodes[index]
    if node.operation is Operation.CONSTANT:
        return repr(float(node.operand))
    if node.operation is Operation.CHOICE:
        return _literal(node.name)
    if node.operation is Operation.SENSE:
        return (_NUMBER if node.type == NUMBER else _CONDITION).format(_literal(node.name))
    if node.operation in (Operation.GREATER, Operation.SMALLER) and (text := _bound(tree, index)):
        return text
    arguments = [_expression(tree, child) for child in tree.children(index)]
    return _TEMPLATES[node.operation].format(*arguments)


def _bound(tree: Tree, index: int) -> str | None:
    """Return source for a test such as `health < 10`, which need not make its reading finite."""
    comparison, sensor, bound = tree.nodes[index : index + 3]
    if sensor.operation is not Operation.SENSE or bound.operation is not Operation.CONSTANT:
        return None
    if abs(bound.operand) == LARGEST:  # Only here does an infinity differ from the largest float.
        return None
    is_greater = comparison.operation is Operation.GREATER
    reading, limit = _READING.format(_literal(sensor.name)), float(bound.operand)
    # NaN fails every comparison, so the test is turned round if 0 would pass it.
    if (limit < 0) if is_greater else (limit > 0):
        return f"(not {reading} {'<=' if is_greater else '>='} {limit!r})"
    return f"({reading} {'>' if is_greater else '<'} {limit!r})"


def _literal(name: str) -> str:
    return str.__repr__(name)


def _refuse(agent: object, size: int) -> NoReturn:
    raise InputError(f"there is no agent {quote(agent)}; this team's agents are 1 to {size}")


_HELPERS = {
    "finite": _deciding.finite,
    "divide": _deciding.divide,
    "modulus": _deciding.modulus,
    "power": _deciding.power,
    "decide_by": decide,
    "refuse": _refuse,
}
