"""Reading one expression of a team file, from Python's syntax tree into typed nodes."""

import ast
import itertools
import re
import sys
from collections.abc import Mapping, Sequence

from fireteam._errors import count, quote, suggest
from fireteam.trees import _nodes
from fireteam.trees._language import Language
from fireteam.trees._memory import ALLIES_DOING, DOING, MEMORY_WORDS, word_for
from fireteam.trees._nodes import ACTION, CONDITION, NUMBER, Node, Operation, constant

Nodes = tuple[Node, ...]

_OPERATORS: Mapping[type[ast.AST], Node] = {
    ast.And: _nodes.AND,
    ast.Or: _nodes.OR,
    ast.Add: _nodes.ADD,
    ast.Sub: _nodes.SUBTRACT,
    ast.Mult: _nodes.MULTIPLY,
    ast.Div: _nodes.DIVIDE,
    ast.Mod: _nodes.MODULUS,
    ast.Pow: _nodes.POWER,
}
# Every value is finite, so `a >= b` is exactly `not (a < b)`.
_COMPARISONS: Mapping[type[ast.AST], Nodes] = {
    ast.Gt: (_nodes.GREATER,),
    ast.Lt: (_nodes.SMALLER,),
    ast.GtE: (_nodes.NOT, _nodes.SMALLER),
    ast.LtE: (_nodes.NOT, _nodes.GREATER),
}
_PAPER_CONSTANT = re.compile(r"constant([0-9]{1,15})")


class MisreadError(Exception):
    """A fault at one place in the text."""

    def __init__(self, place: ast.expr | ast.stmt, cause: str) -> None:
        super().__init__(cause)
        self.line = place.lineno


def read_expression(source: ast.expr, wanted: str, language: Language) -> Nodes:
    nodes = _read_memory(source, language) or _read(source, wanted, language)
    if nodes[0].type != wanted:
        hint = "; compare it with < or >" if (nodes[0].type, wanted) == (NUMBER, CONDITION) else ""
        raise MisreadError(
            source,
            f"{quote(ast.unparse(source))} is {_article(nodes[0].type)}, "
            f"but {_article(wanted)} belongs here{hint}",
        )
    return nodes


def _read_memory(source: ast.expr, language: Language) -> Nodes:
    """Read a word such as `doing(retreat)`, which looks like a call and is one sensor."""
    match source:
        case ast.Call(ast.Name(family), [ast.Name(action)], []):
            if node := language.by_name.get(word_for(family, action).lower()):
                return (node,)
    return ()


def _read(source: ast.expr, wanted: str, language: Language) -> Nodes:
    match source:
        case ast.Name(name):
            return _apply(_look_up(source, name, wanted, language), source, [], language)
        case ast.Call(ast.Name(name), arguments, []):
            return _apply(_look_up(source, name, wanted, language), source, arguments, language)
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            if value > sys.float_info.max:
                raise MisreadError(source, "this number is too large for a double")
            return (constant(value),)
        case ast.UnaryOp(ast.USub(), operand):
            return _negative(read_expression(operand, NUMBER, language))
        case ast.UnaryOp(ast.UAdd(), operand):
            return read_expression(operand, NUMBER, language)
        case ast.UnaryOp(ast.Not(), operand):
            return _apply(_nodes.NOT, source, [operand], language)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return _apply(_OPERATORS[type(operator)], source, [left, right], language)
        case ast.BoolOp(connective, operands):
            parts = [read_expression(operand, CONDITION, language) for operand in operands]
            return _join(_OPERATORS[type(connective)], parts)
        case ast.Compare():
            return _comparison(source, language)
        case ast.IfExp(test, then, otherwise):
            return _apply(_nodes.IF, source, [test, then, otherwise], language)
    raise MisreadError(
        source,
        f"{quote(ast.unparse(source))} is not part of the team language; "
        f"{_article(wanted)} belongs here",
    )


def _look_up(source: ast.expr, name: str, wanted: str, language: Language) -> Node:
    if node := language.by_name.get(name.lower()):
        return node
    if number := _PAPER_CONSTANT.fullmatch(name.lower()):
        return constant(int(number[1]))
    if any(name.lower() == function.name for function in _nodes.FUNCTIONS):
        raise MisreadError(source, f"the language '{language.name}' has no {quote(name)}")
    if name.lower() in MEMORY_WORDS and not language.memory:
        raise MisreadError(source, f"{quote(name)} needs a language with memory = true")
    if name.lower() in (DOING, ALLIES_DOING):
        usage = [word for word in language.by_name if word.startswith(f"{name.lower()}(")]
        if usage:
            hint = suggest(ast.unparse(source), usage)
            raise MisreadError(source, f"{quote(name)} takes the name of one action{hint}")
    # A condition may begin with a number, as in `health > 10`.
    kinds = (wanted, NUMBER) if wanted == CONDITION else (wanted,)
    words = (Operation.ACT, Operation.SENSE, Operation.CHOICE)
    known = [node.name for node in language.nodes if node.type in kinds and node.operation in words]
    raise MisreadError(source, f"unknown {wanted} {quote(name)}{suggest(name, known)}")


def _apply(node: Node, source: ast.expr, given: Sequence[ast.expr], language: Language) -> Nodes:
    if node in (_nodes.MIN, _nodes.MAX) and len(given) > 2:
        return _join(node, [read_expression(each, NUMBER, language) for each in given])
    if len(given) != len(node.arguments):
        usage = f", as in {node.name}({', '.join(node.arguments)})" if node.arguments else ""
        expected = count(len(node.arguments), "argument")
        raise MisreadError(source, f"'{node.name}' takes {expected}{usage}, not {len(given)}")
    nodes: Nodes = (node,)
    for argument, kind in zip(given, node.arguments, strict=True):
        nodes += read_expression(argument, kind, language)
    return nodes


def _negative(operand: Nodes) -> Nodes:
    if operand[0].operation is Operation.CONSTANT:
        return (constant(-operand[0].operand),)
    return (_nodes.SUBTRACT, constant(0), *operand)


def _comparison(source: ast.Compare, language: Language) -> Nodes:
    if any(type(operator) not in _COMPARISONS for operator in source.ops):
        raise MisreadError(source, "numbers are compared with <, >, <= or >= only")
    sides = [read_expression(side, NUMBER, language) for side in (source.left, *source.comparators)]
    parts = [
        _COMPARISONS[type(operator)] + left + right
        for operator, (left, right) in zip(source.ops, itertools.pairwise(sides), strict=True)
    ]
    return _join(_nodes.AND, parts)


def _join(connective: Node, parts: list[Nodes]) -> Nodes:
    """Group `a and b and c` or `min(a, b, c)` into pairs, from the left."""
    return (connective,) * (len(parts) - 1) + tuple(itertools.chain.from_iterable(parts))


def _article(kind: str) -> str:
    return f"an {kind}" if kind == ACTION else f"a {kind}"
