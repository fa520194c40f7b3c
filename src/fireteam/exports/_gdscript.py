"""Plain typed functions for Godot 3 and 4."""

import json
import math
from decimal import Decimal

from fireteam.exports._code import NOTICE, Dialect, operations_in, statements, words_of
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import NUMBER, Node, Operation
from fireteam.trees._printing import named_trees

_FINITE = """\
# As in fireteam, NaN counts as 0, and an infinity as the largest number.
static func _finite(x: float) -> float:
\tif is_inf(x):
\t\treturn sign(x) * (2.0 - pow(2.0, -52.0)) * pow(2.0, 1023.0)
\treturn 0.0 if is_nan(x) else x"""
_RESULTS = {
    Operation.DIVIDE: "_finite(a / b) if b != 0.0 else 1.0",
    Operation.MODULUS: "fmod(a, b) if b != 0.0 else 1.0",
    Operation.POWER: "_finite(pow(abs(a), b))",
}
_DIGITS_READ_EXACTLY = 15


def write(team: Team, name: str) -> str:
    trees, used = named_trees(team.trees), operations_in(team)
    *others, last = trees
    agent = "agent" if others else "_agent"
    entry = [
        "# The action of an agent, counting from 1, and then its choices.",
        f"static func decide({agent}: int, sensors: Dictionary) -> Array:",
    ]
    for number, title in enumerate(others, 1):
        entry += [f"\tif agent == {number}:", f"\t\treturn {title}(sensors)"]
    parts = [
        f"# {NOTICE}",
        "\n".join([*entry, f"\treturn {last}(sensors)"]),
        *(_function(title, tree) for title, tree in trees.items()),
        _FINITE,
        *(
            f"static func _{operation.name.lower()}(a: float, b: float) -> float:\n"
            f"\treturn {result}"
            for operation, result in _RESULTS.items()
            if operation in used
        ),
    ]
    return "\n\n\n".join(parts) + "\n"


def _function(title: str, tree: Tree) -> str:
    dialect = Dialect(_sensor, _constant)
    senses = any(node.operation is Operation.SENSE for node in tree.nodes)
    lines = [f"static func {title}({'sensors' if senses else '_sensors'}: Dictionary) -> Array:"]
    for indent, word, part in statements(tree):
        if word == "return" and part:
            text = f"return {json.dumps(words_of(part))}"
        else:
            text = f"{word} {dialect.expression(part)}:" if part else "else:"
        lines.append("\t" * (indent + 1) + text)
    return "\n".join(lines)


def _sensor(node: Node) -> str:
    reading = f'sensors["{node.name}"]'
    return f"_finite({reading})" if node.type == NUMBER else reading


def _constant(value: float) -> str:
    """Godot rounds a long literal wrongly, so that is given as a whole number and a power of 2."""
    literal = f"{Decimal(repr(value)):f}"
    if "." in literal and sum(map(str.isdigit, literal)) <= _DIGITS_READ_EXACTLY:
        return literal
    exponent = max(math.frexp(value)[1] - 53, -1074)
    # Not through `float()`, which in Godot 3 keeps only single precision.
    return f"({int(math.ldexp(value, -exponent))} * pow(2.0, {exponent}.0))"
