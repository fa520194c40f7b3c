"""Classes of agent, each of which has one tree under its own name."""

import keyword
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from fireteam._errors import InputError, quote
from fireteam.trees._tree import Tree

_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
_NAME_OF_AGENTS = re.compile(r"every_agent|agent_?[0-9]+")
_ENTRY = re.compile(r"\s*(?:([1-9][0-9]{0,2})\s+)?(\w+)\s*")
_MOST_AGENTS = 1000


class OneForAll(tuple[Tree, ...]):
    """The trees of a team that is written as `def every_agent()`. Any agent's index gives the tree.

    It holds the tree once for each agent if the team's size is known, and otherwise once.
    """

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(index if isinstance(index, slice) else 0)


def checked_name(name: str) -> str:
    """Return a class's name, if it can name a function in team files and exported code."""
    if not _NAME.fullmatch(name) or keyword.iskeyword(name):
        raise InputError(
            f"a class needs a lower-case Python name of up to 32 characters, such as "
            f"'heavy_gunner', not {quote(name)}"
        )
    if _NAME_OF_AGENTS.fullmatch(name):
        raise InputError(f"'{name}' is how a team file names agents, so it cannot name a class")
    return name


def can_name_classes(names: Sequence[str]) -> bool:
    """Say whether these are the names of two or more classes, each of them once."""
    are_fit = (_NAME.fullmatch(name) and not _NAME_OF_AGENTS.fullmatch(name) for name in names)
    return (
        len(set(names)) == len(names) > 1
        and all(are_fit)
        and not any(map(keyword.iskeyword, names))
    )


def check_classes(classes: Sequence[str], trees: Sequence[Tree]) -> None:
    if len(classes) != len(trees):
        raise InputError("classes: there should be one for each of the trees")
    first: dict[str, Tree] = {}
    for name, tree in zip(classes, trees, strict=True):
        if (shared := first.setdefault(checked_name(name), tree)) is not tree and shared != tree:
            raise InputError(f"classes: the agents of '{name}' should all have the same tree")


def classes_text(classes: Sequence[str]) -> str:
    """Write each agent's class in short, as in `1 scout, 2 gunner`."""
    return ", ".join(f"{len([*agents])} {name}" for name, agents in groupby(classes))


def parse_classes(text: str) -> tuple[str, ...]:
    """Read what `classes_text` writes. A count of 1 may be left out."""
    classes: list[str] = []
    for entry in text.split(","):
        if not (found := _ENTRY.fullmatch(entry)):
            raise InputError(f"{quote(entry.strip())} should be a count and a class: '2 gunner'")
        classes += [checked_name(found[2].lower())] * int(found[1] or 1)
        if len(classes) > _MOST_AGENTS:
            raise InputError(f"the classes are over the limit of {_MOST_AGENTS:,} agents")
    return tuple(classes)


def trees_of_classes(
    classes: Sequence[str], names: Sequence[str], trees: Sequence[Tree]
) -> tuple[Tree, ...]:
    """Give each agent the tree that has the name of its class."""
    named: dict[str, Tree] = {}
    for name, tree in zip(names, trees, strict=True):
        if named.setdefault(name, tree) != tree:
            raise InputError(f"there are two functions named {quote(name)}")
    for name in classes:
        if name not in named:
            raise InputError(f"there is no 'def {name}():' for the class of that name")
    return tuple(named[name] for name in classes)
