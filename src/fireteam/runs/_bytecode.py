"""What compiled code does, apart from its comments, docstrings, layout and file.

Source will not serve, since a notebook has no file, and a file may have changed since its import.
"""

import dis
import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from types import CodeType

# These instructions do nothing, and the layout of the source decides where Python puts them.
_PADDING = ("NOP", "EXTENDED_ARG", "NOT_TAKEN")
_GOTOS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_ENDS = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
# A class body stores its docstring and its line number under these names.
_NOTES = ("__doc__", "__firstlineno__")


def nested(code: CodeType) -> Iterator[CodeType]:
    """Yield the code itself, and that of each function, class and comprehension within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@lru_cache(maxsize=4096)
def instructions(code: CodeType) -> list[dis.Instruction]:
    """List the code's instructions, without padding and without those that store docstrings."""
    found = [each for each in dis.get_instructions(code) if each.opname not in _PADDING]
    for load, store in list(pairwise(found)):
        if store.opname == "STORE_NAME" and store.argval in _NOTES:
            found = [each for each in found if each not in (load, store)]
    return found


@lru_cache(maxsize=4096)
def digest(code: CodeType) -> str:
    """Return a digest of what the code does. It is the same in any process of one Python."""
    steps = instructions(code)
    words = [code.co_name, *code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]]
    # Layout can reorder the steps and turn a test round, so they are taken as control flows.
    places: dict[int, int] = {}
    for start in range(len(steps)):
        waiting = [] if start in places or steps[start].opname in _GOTOS else [start]
        while waiting:
            if (index := waiting.pop()) in places:
                words.append(f"as at {places[index]}")
                continue
            places[index] = len(words)
            words += _words(steps[index], code)
            waiting += _successors(steps, index)
    return hashlib.sha256("\n".join(words).encode(errors="backslashreplace")).hexdigest()


def _successors(steps: list[dis.Instruction], index: int) -> list[int]:
    step = steps[index]
    if step.opname in (*_ENDS, *_GOTOS) or index + 1 == len(steps):
        return []
    found = [_landing(steps, step.offset + 1)]
    if step.opcode in dis.hasjrel:
        found.append(_landing(steps, step.argval))
    return found[::-1] if step.opname.endswith(("_IF_FALSE", "_IF_NOT_NONE")) else found


def _landing(steps: list[dis.Instruction], offset: int) -> int:
    """Return the first step at or after the offset, past any jumps, even if they form a loop."""
    for _ in steps:
        index = bisect_left(steps, offset, key=attrgetter("offset"))
        if steps[index].opname not in _GOTOS:
            break
        offset = steps[index].argval
    return index


def _words(step: dis.Instruction, code: CodeType) -> list[str]:
    if step.opcode in dis.hasjrel:
        return [re.sub("_FORWARD|_BACKWARD|_TRUE|_FALSE|_NOT", "", step.opname)]
    # Later Pythons join two steps if they are on one line.
    if step.opname.count("_FAST") == 2:
        first, second = re.findall("(?:LOAD|STORE)_FAST(?:_BORROW)?", step.opname)
        return [first, repr(step.argval[0]), second, repr(step.argval[1])]
    is_constant = step.opcode in dis.hasconst
    return [step.opname, _constant(code.co_consts[step.arg or 0] if is_constant else step.argval)]


def _constant(value: object) -> str:
    if isinstance(value, CodeType):
        return digest(value)
    return str(sorted(map(repr, value))) if isinstance(value, frozenset) else repr(value)
