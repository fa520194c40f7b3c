"""Giving a worker the values that the user's modules have in the calling process.

A worker imports each module afresh, so it would miss `game.PRIZE = 5` in the main script.
After each import it therefore sends a digest of every value, and is sent those that differ.
Forking would copy them for nothing, but Windows cannot fork, and JAX and OpenMP hang after it.
"""

import hashlib
import io
import pickle
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle

from fireteam._errors import InputError
from fireteam.runs._reach import is_machinery


class Item(NamedTuple):
    """A step into a dictionary or a list, where a plain string is a step to an attribute."""

    key: str | int


# A module's name, and then the steps that lead from it to a value.
Place = tuple[str | Item, ...]
# A value that is compared part by part has the name of its type in place of a digest.
Digests = Mapping[Place, bytes | str]
# This stands for the digest of a module, and of the classes and functions that it defines.
_CODE = "code"


def digests_of(modules: Iterable[str]) -> Digests:
    """Return the digest at each place in these modules."""
    return {place: digest for place, _, digest in _places(modules)}


def changes(
    theirs: Digests, afresh: Callable[[], Digests], written: Callable[[], Collection[str]]
) -> bytes:
    """In the calling process, find what a worker must change to have the values that are here.

    `afresh` gives the digests of yet another import, and `written` the names that playing assigns.
    """
    places = [*_places(str(place[0]) for place in theirs if len(place) == 1)]
    ours = {place: digest for place, _, digest in places}
    same = {id(value): place for place, value, digest in places if digest == theirs.get(place)}
    changed = {}
    for place, value, digest in places:
        owner = ours.get(place[:-1])
        if digest in (theirs.get(place), _CODE) or owner != theirs.get(place[:-1]):
            continue
        # An open environment may hold what is each process's own, such as a port.
        if owner != _CODE and afresh().get(place) != theirs.get(place):
            continue
        if _can_be_sent(value, same):
            changed[place] = value
        elif place[-1] not in written():
            raise InputError(
                f"{_spelt(place)} is not as importing leaves it, and cannot be pickled for the "
                "processes that play. Set it up in its module or inside play; or pass processes=1, "
                "with no time_limit and no scheduler"
            )
    gone = [at for at in theirs if at not in ours and ours.get(at[:-1]) == theirs[at[:-1]] == _CODE]
    return _pickled((changed, gone), same)


def apply(pickled_changes: bytes) -> None:
    """In a worker: make the `changes`."""
    changed, gone = _Receiver(io.BytesIO(pickled_changes)).load()
    for (*way, last), value in changed.items():
        if isinstance(last, Item):
            _value_at(way)[last.key] = value
        else:
            setattr(_value_at(way), last, value)
    for *way, last in gone:
        with suppress(AttributeError, TypeError):
            delattr(_value_at(way), last)


def _places(modules: Iterable[str]) -> Iterator[tuple[Place, Any, bytes | str]]:
    """Yield each value with its digest, and then its parts if it is code or cannot be pickled."""
    waiting: list[tuple[Place, Any]] = [((it,), sys.modules[it]) for it in modules]
    entered: dict[int, Place] = {}
    for place, value in waiting:
        is_code = len(place) == 1 or _is_defined_at(place, value) or _is_closure(place)
        if not is_code and id(value) in entered:
            yield place, value, f"the same as {_spelt(entered[id(value)])}"
            continue
        yield place, value, (digest := _CODE if is_code else _digest(value))
        if isinstance(digest, str):
            if not is_code:
                entered[id(value)] = place
            waiting += [((*place, step), part) for step, part in _parts(place, value).items()]


def _is_defined_at(place: Place, value: object) -> bool:
    """Pickling such a function or class would send only its name."""
    if not issubclass(type(value), type | FunctionType):
        return False
    code: Any = value
    return (code.__module__, *code.__qualname__.split(".")) == place


def _is_closure(place: Place) -> bool:
    return "__closure__" in place[-2:]


def _parts(place: Place, value: Any) -> Mapping[Any, Any]:
    kind = type(value)
    if kind is FunctionType:
        names = ["__defaults__", "__kwdefaults__", *["__closure__"] * bool(value.__closure__)]
        return {name: getattr(value, name) for name in names}
    if kind is CellType:
        with suppress(ValueError):
            # What a decorator wraps is code, which the worker has from its source.
            return {} if callable(value.cell_contents) else {"cell_contents": value.cell_contents}
        return {}
    if issubclass(kind, dict):
        return {Item(key): it for key, it in value.items() if type(key) in (str, int)}
    if kind in (list, tuple):
        return {Item(index): it for index, it in enumerate(value)}
    is_code = issubclass(kind, type | ModuleType)
    is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    # Each process has its own locks, files, threads and the like.
    if is_standard and not (is_code or kind is SimpleNamespace):
        return {}
    slots = [it for it in getattr(kind, "__slots__", ()) if not is_code and hasattr(value, it)]
    attributes = [*getattr(value, "__dict__", {}).items(), *((n, getattr(value, n)) for n in slots)]
    return {name: it for name, it in attributes if _is_compared((*place, name), it, value)}


def _is_compared(place: Place, value: Any, owner: object) -> bool:
    # Importing a package need not import all that lies below it.
    if type(value) is ModuleType and value.__name__ == _spelt(place):
        return False
    if is_machinery(str(place[-1])):
        return _is_defined_at(place, value)
    # Properties and the like are code.
    is_descriptor = type(value) is not FunctionType and hasattr(type(value), "__get__")
    return not (is_descriptor and issubclass(type(owner), type))


def _value_at(place: Iterable[Any]) -> Any:
    def step(value: Any, to: Any) -> Any:
        return value[to.key] if isinstance(to, Item) else getattr(value, to)

    module, *steps = place
    return reduce(step, steps, sys.modules[module])


def _spelt(place: Place) -> str:
    return "".join(f"[{it.key!r}]" if isinstance(it, Item) else f".{it}" for it in place)[1:]


def _pickled(value: object, same: Mapping[int, Place]) -> bytes:
    pickler = _Sender(file := io.BytesIO())
    pickler.same = same
    pickler.dump(value)
    return file.getvalue()


def _can_be_sent(value: object, same: Mapping[int, Place]) -> bool:
    try:
        _Receiver(io.BytesIO(_pickled(value, same))).load()
    except Exception:
        return False
    return True


def _digest(value: Any) -> bytes | str:
    try:
        # Each process holds a set in another order.
        ordered = sorted(value, key=repr) if type(value) in (set, frozenset) else value
        return hashlib.sha256(cloudpickle.dumps(ordered)).digest()
    except Exception:
        return f"{type(value)} of {len(value) if type(value) in (list, tuple, dict) else 0}"


class _Sender(cloudpickle.Pickler):  # type: ignore[misc]
    """It names an object that both sides have, so that `LEVEL is HARD` stays true."""

    same: Mapping[int, Place]

    def persistent_id(self, value: object) -> bytes | None:
        if isinstance(value, str | bytes | int | float | None) or id(value) not in self.same:
            return None
        return pickle.dumps(self.same[id(value)])


class _Receiver(pickle.Unpickler):
    def persistent_load(self, place: bytes) -> Any:
        return _value_at(pickle.loads(place))
