"""Reading the functions of a team file into trees. The text is parsed and never executed."""

import ast
import re
import warnings

from fireteam._errors import InputError
from fireteam.trees._expressions import MisreadError, Nodes, read_expression
from fireteam.trees._language import Language
from fireteam.trees._nodes import ACTION, CONDITION, IF
from fireteam.trees._tree import MAX_DEPTH, Tree

MAX_NODES = 100_000

_TOO_DEEP = f"a tree is over the limit of {MAX_DEPTH} levels deep"
_TOO_LARGE = f"the team is over the limit of {MAX_NODES:,} nodes"


def parse_functions(text: str, language: Language, source: str) -> list[tuple[str, Tree]]:
    """Return each function's name, in lower case, and its tree."""
    try:
        with warnings.catch_warnings(action="ignore"):  # The text is never run.
            module = ast.parse(text)
        trees = _read_functions(_without_docstring(module.body), language)
    except MisreadError as fault:
        raise InputError(f"{source}, line {fault.line}: {fault}") from None
    except SyntaxError as fault:
        place = f"{source}, line {fault.lineno}" if fault.lineno else source
        cause = _TOO_DEEP if fault.msg.startswith("too many") else fault.msg
        cause = cause.partition(". Maybe you meant")[0]  # Hints are for Python.
        raise InputError(f"{place}: {cause}") from None
    except (RecursionError, MemoryError):  # Python's parser raises either at great depth.
        raise InputError(f"{source}: {_TOO_DEEP}") from None
    except ValueError as fault:  # A null byte raises this.
        raise InputError(f"{source}: {fault}") from None
    if not trees:
        raise InputError(f"{source}: the file is empty: it has no 'def agent_1():'")
    return trees


def _read_functions(statements: list[ast.stmt], language: Language) -> list[tuple[str, Tree]]:
    trees = []
    room = MAX_NODES
    for position, function in enumerate(statements, start=1):
        if not isinstance(function, ast.FunctionDef):
            raise MisreadError(function, "expected a function, such as 'def agent_1():'")
        if function.decorator_list or ast.unparse(function.args):
            raise MisreadError(function, "an agent's function takes no arguments or decorators")
        numbered = re.fullmatch(r"agent_?([0-9]{1,9})", function.name.lower())
        if numbered and int(numbered[1]) != position and len(statements) > 1:
            raise MisreadError(
                function,
                f"'{function.name}' is function {position} in the file; renumber or move it",
            )
        body = _without_docstring(function.body)
        if not body:
            raise MisreadError(function, "this function returns no action")
        tree = Tree(_read_block(body, None, language, room))
        if tree.depth > MAX_DEPTH:
            raise MisreadError(function, _TOO_DEEP)
        room -= len(tree)
        trees.append((function.name.lower(), tree))
    return trees


def _read_block(block: list[ast.stmt], after: Nodes | None, language: Language, room: int) -> Nodes:
    """Return the block's tree. `after` is what happens if the block ends without returning."""
    first, rest = block[0], block[1:]
    match first:
        case ast.Return(ast.expr() as action):
            nodes = read_expression(action, ACTION, language)
        case ast.If(test, then, otherwise):
            nodes = (IF, *read_expression(test, CONDITION, language))
            after = _read_block(rest, after, language, room) if rest else after
            nodes += _read_block(then, after, language, room)
            ending = _read_block(otherwise, after, language, room) if otherwise else after
            if ending is None:
                raise MisreadError(
                    first, "no action if this test fails; add an 'else', or is the file cut off?"
                )
            nodes += ending
        case ast.Return() | ast.Expr() | ast.Pass():
            raise MisreadError(first, "expected 'return' and then an action")
        case _:
            raise MisreadError(first, "only 'if', 'elif', 'else' and 'return' belong in a tree")
    if rest and _always_returns(first):
        raise MisreadError(rest[0], "this line can never be reached; check its indentation")
    if len(nodes) > room:
        raise MisreadError(first, _TOO_LARGE)
    return nodes


def _always_returns(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.If):
        return True
    return all(block and _always_returns(block[-1]) for block in (statement.body, statement.orelse))


def _without_docstring(block: list[ast.stmt]) -> list[ast.stmt]:
    match block:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest
    return block
