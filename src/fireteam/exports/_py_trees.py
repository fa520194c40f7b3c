"""A module that builds a tree of py_trees."""

import json

from fireteam.exports._code import NOTICE, Dialect, calls_of, functions_of, operations_in, terms_of
from fireteam.trees import Team
from fireteam.trees._nodes import Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._printing import expression_text

_OPENING = f'''\
"""{NOTICE}"""

import math
import sys

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence


def create_tree(agent, sensors, act):
    """The root behaviour of an agent, counting from 1.

    `sensors` is a mapping that you keep up to date. `act(action, *arguments)` makes a new
    behaviour. A choice is a string, and a number is a function that gives its present value.
    """'''
_CLOSING = '''\
class _Test(Behaviour):
    def __init__(self, name, test, rival=None):
        super().__init__(name)
        self.test, self.rival = test, rival

    def update(self):
        if not self.test():
            return Status.FAILURE
        # A selector would stop its later branch only after the earlier one had started.
        if self.rival is not None and self.rival.status != Status.INVALID:
            self.rival.stop(Status.INVALID)
        return Status.SUCCESS


def _if(name, test, then, otherwise):
    """Tests on every tick. Both branches are guarded, so a failed action does not run the other."""
    no = Sequence("else", False, [_Test(f"not ({name})", lambda: not test()), otherwise])
    yes = Sequence("then", False, [_Test(name, test, rival=no), then])
    return Selector(f"if {name}", False, [yes, no])


def _finite(x):
    """As in fireteam, NaN counts as 0, and an infinity as the largest number."""
    return 0.0 if math.isnan(x) else max(-sys.float_info.max, min(float(x), sys.float_info.max))'''
_HELPERS = {
    Operation.DIVIDE: "def _divide(a, b):\n    return _finite(a / b) if b else 1.0",
    Operation.MODULUS: "def _modulus(a, b):\n    return math.fmod(a, b) if b else 1.0",
    Operation.POWER: """\
def _power(a, b):
    try:
        return math.pow(abs(a), b)
    except (OverflowError, ValueError):
        return sys.float_info.max""",
    Operation.ABS: "_abs = abs",
    Operation.MIN: "_min = min",
    Operation.MAX: "_max = max",
}


def write(team: Team, name: str) -> str:
    trees, calls, used = functions_of(team), calls_of(team), operations_in(team)
    table = ", ".join(f"{number}: {title}" for number, title in enumerate(calls, 1))
    chosen = f"{{{table}}}[agent]" if len(calls) > 1 else calls[0]
    check = (
        f"    if agent not in range(1, {len(calls) + 1}):\n"
        f'        raise KeyError(f"there is no agent {{agent!r}}; agents are 1 to {len(calls)}")\n'
    )
    parts = [
        f"{_OPENING}\n{check * (len(calls) > 1)}    return {chosen}(sensors, act)",
        *(
            f"def {title}(sensors, act):\n    return {_behaviour(part_of(tree), 1)}"
            for title, tree in trees.items()
        ),
        _CLOSING,
        *(text for operation, text in _HELPERS.items() if operation in used),
    ]
    return "\n\n\n".join(parts) + "\n"


def _behaviour(part: Part, indent: int) -> str:
    if part.operation is not Operation.IF:
        return f"act({terms_of(part, _lambda)})"
    test, *branches = part.arguments
    arguments = [
        json.dumps(expression_text(test)),
        _lambda(test),
        *(_behaviour(branch, indent + 1) for branch in branches),
    ]
    margin = "    " * indent
    return "".join(["_if(\n", *(f"{margin}    {each},\n" for each in arguments), f"{margin})"])


def _lambda(part: Part) -> str:
    return f"lambda: {Dialect().expression(part)}"
