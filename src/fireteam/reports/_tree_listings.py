"""A team's trees as a page lists them, with how often each action was chosen."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from fireteam._errors import count
from fireteam.trees import Team, Tree
from fireteam.trees._colouring import tokens
from fireteam.trees._nodes import Operation
from fireteam.trees._printing import function_text, tree_lines

# A piece of text, and the kind of word that it is.
Word = tuple[str, str]


def tree_listings(team: Team, branches: Sequence[int] = ()) -> list[tuple[str, Any]]:
    """Give each tree once, under the agents who follow it, for the template's `trees`."""
    rest, shown = iter(branches), []
    # Two classes are shown apart even if their trees are the same.
    roles = [*zip(team.trees, team.classes or [""] * len(team.trees), strict=True)]
    counts: dict[tuple[Tree, str], list[list[int]]] = {}
    for role in roles:
        counts.setdefault(role, []).append([*islice(rest, actions_in(role[0]))])
    for (tree, kind), of_agents in counts.items():
        agents = [str(number) for number, own in enumerate(roles, 1) if own == (tree, kind)]
        caption = f"Agent{'s' * (len(agents) > 1)} {', '.join(agents)}"
        name = kind or f"agent_{agents[0]}"
        if len(team.trees) == 1:
            caption, name = "Every agent", "every_agent"
        text = function_text(name, tree)
        if branches:
            text = _with_counts(text, tree, [*map(sum, zip(*of_agents, strict=True))])
        shown.append((caption, tokens(text, team.language)))
    return shown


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
