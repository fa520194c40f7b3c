"""The user's code and constants that a function can reach, found without running it."""

import dataclasses
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial, partialmethod
from itertools import pairwise
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from fireteam.runs._bytecode import digest, instructions, nested
from fireteam.runs._sources import (
    Namespace,
    assignments,
    code_on_import,
    imported_files,
    is_users,
    package_of,
    user_modules,
)

_STORES = ("STORE_GLOBAL", "STORE_ATTR", "STORE_DEREF")
_CONSTRUCTORS = ("__init__", "__post_init__")


class Reach:
    """What can be reached from `play`, which may also be the path of a file to import.

    The `facts` are right only in a second pass, which an `earlier` one tells what is state.

    Attributes:
        facts: A line for each function, class and constant, which does not depend on the process,
            the project's folder or the games played so far. A value that playing might change is
            known only by the statements that assign it.
        written: The names of the variables and attributes that this code assigns in play.
        files: The modules that count as whole files, since they may not be loaded yet.
    """

    def __init__(self, play: object, earlier: "Reach | None" = None) -> None:
        self.facts: set[str] = set()
        self.written: set[str] = set()
        self.files: set[Path] = set()
        self._state = earlier.written if earlier else set()
        self._whole = {*map(str, earlier.files)} if earlier else set()
        self._own = package_of(play)
        self._roots = [str(play.parent), *sys.path] if isinstance(play, Path) else sys.path
        self._modules = [vars(sys.modules[name]) for name in user_modules(self._own)]
        self._seen: dict[object, object] = {}
        # A list takes the place of recursion, since a chain of calls may be of any length.
        self._waiting: list[Any] = []
        self.facts.add(self._file(play) if isinstance(play, Path) else self._described(play))
        while self._waiting:
            self._enter(self._waiting.pop())

    def _described(self, value: Any, is_state: bool = False) -> str:
        """Return a constant's text, or a name for anything else, which is entered later."""
        kind = type(value)
        if is_state and kind is FunctionType and "<locals>" in value.__qualname__:
            return "a closure that playing may have made"
        if issubclass(kind, Enum):
            self._described(kind)
            return f"{value.name} {self._described(value.value)}"
        if issubclass(kind, str):
            # Such a path changes when the project is moved.
            return "a path" if Path(value).is_absolute() else repr(value)
        if issubclass(kind, int):
            return hex(value)
        if value is None or issubclass(kind, Number | bytes | range):
            return repr(value)
        if self._is_new(id(value), value):
            self._waiting.append(value)
        if issubclass(kind, frozenset):
            return str(sorted(map(self._described, value)))
        if kind is FunctionType and self._is_users(value.__globals__):
            return digest(value.__code__)
        if issubclass(kind, type):
            return str(value.__qualname__)
        return f"{kind.__name__} {[self._described(it, is_state) for it in fixed_parts(value)]}"

    def _enter(self, value: Any) -> None:
        kind = type(value)
        if kind is FunctionType:
            self._function(value)
        elif issubclass(kind, type):
            self._class(value)
        elif issubclass(kind, ModuleType):
            for name in [*vars(value)] if self._is_users(vars(value)) else ():
                self._global(vars(value), name)
        else:
            # What it holds may change in play, so only code is sought there.
            self._described(kind)
            for held in self._contents(value):
                self._described(held, is_state=True)

    def _contents(self, value: Any) -> Iterable[object]:
        if issubclass(type(value), dict):
            return [*dict.values(value)]
        if type(value) in (list, set):
            return [*value]
        is_ours = self._is_users(_namespace_of(type(value)))
        return [*getattr(value, "__dict__", {}).values()] if is_ours else ()

    def _function(self, function: FunctionType) -> None:
        code, namespace = function.__code__, function.__globals__
        if not self._is_users(namespace):
            return
        self._code(code, namespace)
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self.facts.add(f"{digest(code)} takes {[*map(self._described, defaults)]}")
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            # A cell is empty until its variable is assigned.
            with suppress(ValueError):
                if name not in self._state:
                    self.facts.add(f"{digest(code)}.{name} {self._described(cell.cell_contents)}")

    def _class(self, kind: type) -> None:
        if not self._is_users(namespace := _namespace_of(kind)):
            return
        self.facts.add(f"{kind.__qualname__} is {[*map(self._described, kind.__bases__)]}")
        members = kind.__members__ if issubclass(kind, Enum) else {}
        for name, value in {**vars(kind), **members}.items():
            if not is_machinery(name) or type(value) is FunctionType:
                self._variable([namespace], kind.__qualname__, name, value)

    def _code(self, code: CodeType, namespace: Namespace) -> None:
        self.written.update(_written(code))
        for steps in map(instructions, nested(code)):
            for index, step in enumerate(steps):
                if step.opname not in ("LOAD_GLOBAL", "LOAD_NAME"):
                    continue
                # In `rules.combat.damage`, only the last name is reached, and not whole modules.
                owner, name = namespace, step.argval
                for following in steps[index + 1 : index + 9]:
                    is_module = issubclass(type(owner.get(name)), ModuleType)
                    if not is_module or following.opname not in ("LOAD_ATTR", "LOAD_METHOD"):
                        break
                    owner, name = vars(owner[name]), following.argval
                if self._is_users(owner):
                    self._global(owner, name)
        self._imports(code, Path(str(namespace.get("__file__"))))

    def _global(self, namespace: Namespace, name: str) -> None:
        if name in namespace and not is_machinery(name) and self._is_new((id(namespace), name)):
            value = namespace[name]
            # An imported value was assigned in another module.
            homes = [each for each in self._modules if name in each and each[name] is value]
            self._variable([namespace, *homes], "", name, value)

    def _variable(self, homes: list[Namespace], owner: str, name: str, value: object) -> None:
        is_constant = name not in self._state
        for home in homes:
            for statement in assignments(home).get((owner, name), ()):
                # A call, such as `time.time()`, may give each process another value.
                has_call = any("CALL" in step.opname for step in instructions(statement))
                is_constant &= not has_call or callable(value)
                self.facts.add(f"{owner} runs {digest(statement)}")
                self._code(statement, home)
        if name not in self._state:
            description = self._described(value)
            self.facts.add(f"{owner}.{name} {description if is_constant else ''}")

    def _imports(self, code: CodeType, file: Path) -> None:
        """A module that a function imports may not be loaded yet, so its file is read instead."""
        for found in imported_files(code, file, self._roots):
            if found not in self.files:
                self.files.add(found)
                self.facts.add(self._file(found))

    def _file(self, file: Path) -> str:
        code = code_on_import(file)
        self.written.update(_written(code))
        self._imports(code, file)
        return digest(code)

    def _is_new(self, key: object, keep_alive: object = None) -> bool:
        is_new = key not in self._seen
        self._seen[key] = keep_alive
        return is_new

    def _is_users(self, namespace: Namespace) -> bool:
        name, file = str(namespace.get("__name__")), namespace.get("__file__")
        return file not in self._whole and is_users(name, file, self._own)


def is_machinery(name: str) -> bool:
    """Tell whether Python itself keeps this attribute, as it does `__name__` and `_member_map_`."""
    return name[:1] == name[-1:] == "_" or name == "_abc_impl"


def _written(code: CodeType) -> Iterator[str]:
    """Yield the names that functions assign, except locals and the attributes of a new object."""
    for inner in nested(code):
        if not inner.co_flags & inspect.CO_OPTIMIZED:
            continue
        for before, step in pairwise(instructions(inner)):
            is_own = step.opname == "STORE_DEREF" and step.argval in inner.co_cellvars
            is_new = inner.co_name in _CONSTRUCTORS and "LOAD_FAST" in before.opname
            if step.opname in _STORES and not (is_own or (is_new and step.opname == "STORE_ATTR")):
                yield step.argval


def _namespace_of(kind: type) -> Namespace:
    return getattr(sys.modules.get(kind.__module__), "__dict__", {"__name__": kind.__module__})


def fixed_parts(value: Any) -> list[object]:
    """Return what a tuple, a frozen dataclass or a wrapper around a function is made of."""
    kind = type(value)
    if issubclass(kind, tuple):
        return [*value]
    if issubclass(kind, partial | partialmethod):
        return [value.func, value.args, *sorted(value.keywords.items())]
    if issubclass(kind, MethodType):
        return [value.__func__, value.__self__]
    if issubclass(kind, staticmethod | classmethod):
        return [value.__func__]
    if issubclass(kind, property):
        return [value.fget, value.fset]
    if issubclass(kind, cached_property):
        return [value.func]
    if dataclasses.is_dataclass(kind) and value.__dataclass_params__.frozen:
        return [getattr(value, it.name, None) for it in dataclasses.fields(kind) if it.compare]
    # `functools.cache`, Numba and JAX all keep the function under this name.
    return [getattr(value, "__dict__", {}).get("__wrapped__")] if callable(value) else []
