"""Plain typed functions for Godot 3 and 4."""

import math
from decimal import Decimal

from fireteam.exports._code import (
    NOTICE,
    Dialect,
    calls_of,
    functions_of,
    operations_in,
    statements,
    terms_of,
)
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import Operation

_FINITE = """\
# As in fireteam, NaN counts as 0, and an infinity as the largest number.
static func _finite(x: float) -> float:
\tif is_inf(x):
\t\treturn sign(x) * (2.0 - pow(2.0, -52.0)) * pow(2.0, 1023.0)
\treturn 0.0 if is_nan(x) else x"""
_PAIR = "a: float, b: float"
# Each helper has its parameters and result. Godot 3's `min` and `max` keep only single precision.
_HELPERS = {
    Operation.DIVIDE: (_PAIR, "_finite(a / b) if b != 0.0 else 1.0"),
    Operation.MODULUS: (_PAIR, "fmod(a, b) if b != 0.0 else 1.0"),
    Operation.POWER: (_PAIR, "_finite(pow(abs(a), b))"),
    Operation.ABS: ("a: float", "abs(a)"),
    Operation.MIN: (_PAIR, "b if b < a else a"),
    Operation.MAX: (_PAIR, "b if b > a else a"),
}
_DIGITS_READ_EXACTLY = 15


def write(team: Team, name: str) -> str:
    trees, used = functions_of(team), operations_in(team)
    parts = [
        f"# {NOTICE}",
        _entry(calls_of(team)),
        *(_function(title, tree) for title, tree in trees.items()),
        _FINITE,
        *(
            f"static func _{operation.name.lower()}({parameters}) -> float:\n\treturn {result}"
            for operation, (parameters, result) in _HELPERS.items()
            if operation in used
        ),
    ]
    return "\n\n\n".join(parts) + "\n"


def _entry(titles: list[str]) -> str:
    is_shared = len(titles) == 1
    lines = [
        "# The action of an agent, counting from 1, and then its choices and numbers.",
        f"static func decide({'_' * is_shared}agent: int, sensors: Dictionary) -> Array:",
    ]
    if is_shared:
        return "\n".join([*lines, f"\treturn {titles[0]}(sensors)"])
    for number, title in enumerate(titles, 1):
        lines += [f"\tif agent == {number}:", f"\t\treturn {title}(sensors)"]
    error = f'push_error("There is no agent %d. Agents are 1 to {len(titles)}." % agent)'
    return "\n".join([*lines, f"\t{error}", "\treturn []"])


def _function(title: str, tree: Tree) -> str:
    dialect = Dialect(constant=_constant)
    senses = any(node.operation is Operation.SENSE for node in tree.nodes)
    lines = [f"static func {title}({'sensors' if senses else '_sensors'}: Dictionary) -> Array:"]
    for indent, word, part in statements(tree):
        if word == "return" and part:
            text = f"return [{terms_of(part, dialect.expression)}]"
        else:
            text = f"{word} {dialect.expression(part)}:" if part else "else:"
        lines.append("\t" * (indent + 1) + text)
    return "\n".join(lines)


def _constant(value: float) -> str:
    """Write a number. Godot misrounds a long literal, so that becomes an integer times 2**n."""
    literal = f"{Decimal(repr(value)):f}"
    if "." in literal and sum(map(str.isdigit, literal)) <= _DIGITS_READ_EXACTLY:
        return literal
    exponent = max(math.frexp(value)[1] - 53, -1074)
    # This avoids `float()`, which in Godot 3 keeps only single precision.
    return f"({int(math.ldexp(value, -exponent))} * pow(2.0, {exponent}.0))"
