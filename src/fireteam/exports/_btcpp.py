"""XML for BehaviorTree.CPP 4."""

import sys
from collections.abc import Iterator
from itertools import count
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from fireteam.exports._code import LARGEST, NOTICE, choices_of, functions_of, numbers_of, unreserved
from fireteam.trees import Team
from fireteam.trees._classes import classes_text
from fireteam.trees._nodes import Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._printing import OPERATORS, expression_text

_LOGIC = {Operation.AND: "Sequence", Operation.OR: "Fallback", Operation.NOT: "Inverter"}
_RESERVED = ("root",)
# Scripts lack these two operations. Our nodes start with a capital, as no sensor does.
_OUR_NODES = {
    Operation.MODULUS: "Result = fmod(Left, Right)",
    Operation.POWER: "Result = pow(fabs(Left), Right)",
}
_FUNCTIONS = {
    Operation.ABS: "({0} < 0.0) ? (0.0 - {0}) : {0}",
    Operation.MIN: "({1} < {0}) ? {1} : {0}",
    Operation.MAX: "({1} > {0}) ? {1} : {0}",
}


def write(team: Team, name: str) -> str:
    trees = {f"{name}_{title}": part_of(tree) for title, tree in functions_of(team).items()}
    root = Element("root", BTCPP_format="4", main_tree_to_execute=next(iter(trees)))
    root.append(Comment(f" {NOTICE} "))
    if team.classes:
        root.append(Comment(f" The agents, in order: {classes_text(team.classes)}. "))
    for title, part in trees.items():
        SubElement(root, "BehaviorTree", ID=title).append(_node(part))
    kinds = ("Action", "Condition")
    leaves = {(kind, leaf.attrib["ID"]) for kind in kinds for leaf in root.iter(kind)}
    model = SubElement(root, "TreeNodesModel")
    for kind, title in sorted(leaves):
        SubElement(model, kind, ID=title)
    indent(root, "    ")
    return tostring(root, encoding="unicode") + "\n"


def _node(part: Part) -> Element:
    if part.operation is Operation.ACT:
        return _action(part)
    if part.operation is Operation.SENSE:
        return Element("Condition", ID=unreserved(part.node.name, _RESERVED))
    if part.operation in (Operation.GREATER, Operation.SMALLER):
        return _comparison(part)
    # Unlike IfThenElse, WhileDoElse tests again while an action runs, and lets an action fail.
    node = Element(_LOGIC.get(part.operation, "WhileDoElse"))
    node.extend(map(_node, part.arguments))
    return node


def _action(part: Part) -> Element:
    """Return the action, after scripts that put its numbers on the blackboard in every tick."""
    title = "-".join(node.name for node in (part.node, *choices_of(part)))
    action = Element("Action", ID=unreserved(title, _RESERVED))
    if not numbers_of(part):
        return action
    steps, terms = Element("Sequence"), count(1)
    for place, number in enumerate(numbers_of(part), 1):
        value = _value(number, steps, terms)
        SubElement(steps, "Script", code=f"Number{place} := {value}")
    both = Element("ReactiveSequence", name=expression_text(part))
    both.append(steps)
    # The library refuses an `Action` element directly under a ReactiveSequence.
    SubElement(both, "Sequence").append(action)
    return both


def _comparison(part: Part) -> Element:
    steps, numbers = Element("Sequence", name=expression_text(part)), count(1)
    left, right = (_value(side, steps, numbers) for side in part.arguments)
    test = SubElement(
        steps, "ScriptCondition", code=f"{left} {OPERATORS[part.operation][0]} {right}"
    )
    return steps if len(steps) > 1 else test


def _value(part: Part, steps: Element, numbers: Iterator[int]) -> str:
    """Return a script's term. Each operation is its own step, since scripts group them wrongly."""
    if part.operation is Operation.SENSE:
        name = part.node.name
        # A script reads any name that starts with `true` or `false` as that value.
        return name.capitalize() if name.startswith(("true", "false")) else name
    if part.operation is Operation.CONSTANT:
        return _constant(part.node.operand)
    arguments = [_value(argument, steps, numbers) for argument in part.arguments]
    left, right, term = arguments[0], arguments[-1], f"Value{next(numbers)}"
    if part.operation in _FUNCTIONS:
        SubElement(
            steps, "Script", code=f"{term} := {_FUNCTIONS[part.operation].format(*arguments)}"
        )
        return term
    result = "Result"
    if part.operation in _OUR_NODES:
        SubElement(steps, "Script", code=f"Left := {left}; Right := {right}; Result := 0.0")
        SubElement(steps, "Action", ID=part.node.name.title(), name=_OUR_NODES[part.operation])
    else:
        result = f"({left} {OPERATORS[part.operation][0]} {right})"
    if part.operation in (Operation.DIVIDE, Operation.MODULUS):
        # A script's `==` allows a small difference.
        result = f"(({right} > 0.0) || ({right} < 0.0)) ? {result} : 1.0"
    finite = f"({term} > {LARGEST}) ? {LARGEST} : (({term} < (-{LARGEST})) ? (-{LARGEST}) : {term})"
    SubElement(steps, "Script", code=f"{term} := {result}; {term} := {finite}")
    return term


def _constant(value: float) -> str:
    # A script can hold a subnormal number, but not read one.
    if 0 < abs(value) < sys.float_info.min:
        return f"({_constant(value * 2.0**100)} * {2.0**-100!r})"
    return f"({value!r})" if value < 0 else repr(value)
