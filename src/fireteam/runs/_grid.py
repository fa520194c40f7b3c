"""Every combination of some lists of settings, for a scenario's `[mix]` and a study's `[vary]`."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from functools import reduce
from itertools import product
from operator import getitem
from typing import Any, Generic, NamedTuple, TypeVar

from fireteam._errors import InputError
from fireteam.storage._differences import word
from fireteam.storage._scenario import BaseScenario
from fireteam.storage._settings import merge

MAX_COMBINATIONS = 64

Kind = TypeVar("Kind", bound=BaseScenario)


class Combination(NamedTuple, Generic[Kind]):
    """`settings` has the value of each setting that has a list, in words."""

    settings: Mapping[str, str]
    scenario: Kind


def check_size(table: str, lists: Iterable[Sized]) -> None:
    if (total := math.prod(len(values) or 1 for values in lists)) > MAX_COMBINATIONS:
        raise InputError(
            f"{table}: {total:,} combinations are over the limit of {MAX_COMBINATIONS}"
        )


def combinations(
    table: str, base: Kind, lists: Mapping[str, Sequence[Any]]
) -> list[Combination[Kind]]:
    """The last list changes fastest. Keys may be dotted, and `table` names the lists in errors."""
    check_size(table, lists.values())
    found = []
    for values in product(*lists.values()):
        changes: dict[str, Any] = reduce(merge, map(nested, lists, values), {})
        try:
            scenario = base.replace(**changes) if changes else base
        except InputError as error:
            raise InputError(f"{table}: {error}") from None
        words = {key: word(reduce(getattr, key.split("."), scenario)) for key in lists}
        found.append(Combination(words, scenario))
    return found


def label(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{key} {value}" for key, value in settings.items())


def resolve_lists(lists: Mapping[str, Any], resolve: Callable[[dict[str, Any]], None]) -> Any:
    """Treat each entry of each list as `resolve` treats that setting when it stands alone."""

    def resolved(key: str, value: Any) -> Any:
        resolve(single := nested(key, value))
        return value_at(single, key)

    return {
        key: [resolved(key, each) for each in values] if isinstance(values, list) else values
        for key, values in lists.items()
    }


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """Turn `{"a": {"b": 1}}` into `{"a.b": 1}`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": entry for inner, entry in dotted(value).items()}
        else:
            flat[key] = value
    return flat


def nested(key: str, value: Any) -> dict[str, Any]:
    first, dot, rest = key.partition(".")
    return {first: nested(rest, value) if dot else value}


def value_at(table: Mapping[str, Any], key: str) -> Any:
    return reduce(getitem, key.split("."), table)
