"""A drawing for Graphviz."""

from collections.abc import Iterator
from itertools import count

from fireteam.exports._code import NOTICE
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._printing import expression_text
from fireteam.trees._team import named_trees


def write(team: Team, name: str) -> str:
    agents: dict[Tree, list[str]] = {}
    for title, tree in named_trees(team).items():
        agents.setdefault(tree, []).append(title)
    lines = [f"// {NOTICE}", f'digraph "{name}" {{']
    lines += [f'    {what} [fontname="Helvetica"];' for what in ("graph", "edge")]
    lines += ['    node [fontname="Helvetica", shape=box, style="filled", fillcolor="#e3eefb"];']
    numbers = count(1)
    for tree, titles in agents.items():
        lines += [f"    subgraph cluster_{titles[0]} {{", f'        label="{", ".join(titles)}";']
        lines += [f"        {line};" for line in _drawn(part_of(tree), next(numbers), numbers)]
        lines += ["    }"]
    return "\n".join([*lines, "}\n"])


def _drawn(part: Part, number: int, numbers: Iterator[int]) -> Iterator[str]:
    """Write the nodes and edges. Nodes are numbered, or two with one label would merge."""
    if part.operation is not Operation.IF:
        style = 'style="rounded,filled", fillcolor="#e2f4e4"'
        yield f'n{number} [label="{expression_text(part)}", {style}]'
        return
    test, *branches = part.arguments
    yield f'n{number} [label="{expression_text(test)}?"]'
    for answer, branch in zip(("yes", "no"), branches, strict=True):
        below = next(numbers)
        yield f'n{number} -> n{below} [label="{answer}"]'
        yield from _drawn(branch, below, numbers)
