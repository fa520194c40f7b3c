"""A team's file as a page lists it, with how often each action was chosen."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import PurePath
from typing import NamedTuple

from fireteam._errors import count
from fireteam.trees import Team, Tree
from fireteam.trees._colouring import tokens
from fireteam.trees._nodes import Operation
from fireteam.trees._printing import tree_lines
from fireteam.trees._team import function_names, named_trees

# A piece of text, and the kind of word that it is.
Word = tuple[str, str]

_LONGEST_NAME = 60


class Listing(NamedTuple):
    """`file` and `text` are what is downloaded. The `paragraphs` are its heading and functions."""

    title: str
    file: str
    text: str
    paragraphs: Sequence[Sequence[Word]]


def team_listing(team: Team, title: str, name: str, branches: Sequence[int] = ()) -> Listing:
    """List a team for the template's `team`. Its file is called after `name`, which is any text."""
    heading, *functions = str(team).split("\n\n")
    if branches:
        rest, counts = iter(branches), dict[str, list[list[int]]]()
        for function, tree in zip(cycle(function_names(team)), team.trees):
            counts.setdefault(function, []).append([*islice(rest, actions_in(tree))])
        functions = [
            _with_counts(text, tree, [*map(sum, zip(*counts[function], strict=True))])
            for text, (function, tree) in zip(functions, named_trees(team).items(), strict=True)
        ]
    *others, last = (text.rstrip("\n") + "\n" for text in (heading, *functions))
    paragraphs = [tokens(text, team.language) for text in (*(f"{it}\n" for it in others), last)]
    stem = re.sub(r"[^\w.]+", "-", PurePath(name).name.removesuffix(".team")).strip("-.")
    return Listing(title, f"{stem[:_LONGEST_NAME] or 'team'}.team", str(team), paragraphs)


def actions_in(tree: Tree) -> int:
    return sum(node.operation is Operation.ACT for node in tree.nodes)


def _with_counts(text: str, tree: Tree, counts: Sequence[int]) -> str:
    """Return a function's text, with a comment on each action that says how often it was chosen."""
    heading, *lines = text.splitlines()
    places = [place for place, line in enumerate(tree_lines(tree)) if line.action is not None]
    width = max(len(lines[place]) for place in places)
    for place, times in zip(places, counts, strict=True):
        comment = f"{times / sum(counts):.1%}, {count(times, 'time')}" if times else "never"
        lines[place] = f"{lines[place]:{width}}  # {comment}"
    return "\n".join([heading, *lines, ""])


def lines(words: Iterable[Word]) -> list[tuple[int, list[Word]]]:
    """Give each line's indent, and its words after that. Each line keeps its line break."""
    found: list[list[Word]] = [[]]
    for text, kind in words:
        for piece in text.splitlines(keepends=True):
            found[-1].append((piece, kind))
            if piece.endswith("\n"):
                found.append([])
    return [_unindented(line) for line in found if line]


def _unindented(line: list[Word]) -> tuple[int, list[Word]]:
    (text, kind), *rest = line
    bare = text.lstrip(" ")
    return len(text) - len(bare), [(bare, kind), *rest]
