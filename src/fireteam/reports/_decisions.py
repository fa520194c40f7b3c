"""The way that each of an agent's decisions took through its tree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from fireteam.reports._tracks import Data, text_track, track
from fireteam.trees import Language, Tree
from fireteam.trees._colouring import tokens
from fireteam.trees._deciding import Sensors, value_of
from fireteam.trees._nodes import CONDITION, Node, Operation, constant
from fireteam.trees._printing import tree_lines

# No true reading comes near this. The engine gives the greatest number for what is not known.
_UNKNOWN = 1e18


def listing(name: str, tree: Tree, language: Language) -> Data:
    """Give a tree's name, and its lines in coloured pieces."""
    lines = [
        {"indent": indent, "parent": parent, "tokens": tokens(text, language)}
        for indent, text, parent, *_ in tree_lines(tree)
    ]
    return {"name": name, "lines": lines}


def decisions(
    tree: Tree,
    language: Language,
    readings: Sequence[Sensors],
    actions: Sequence[int],
    frames: Sequence[int],
) -> Data:
    """Take each decision's readings, the node of its action, and the frame at which it was made.

    `fires` is the line of the action. A test that lacks a reading has no verdict.
    """
    lines = tree_lines(tree)
    line_of_action = {line.action: number for number, line in enumerate(lines)}
    line_of_test = {line.test: number for number, line in enumerate(lines) if line.test is not None}
    verdicts: list[dict[int, float]] = [{} for _ in readings]
    for row, found in zip(readings, verdicts, strict=True):
        for test in line_of_test:
            with suppress(KeyError):
                found[test] = value_of(tree, test, row)
    shown = [rounded_to_agree(tree, *pair) for pair in zip(readings, verdicts, strict=True)]
    return {
        "fires": track([line_of_action[action] for action in actions], frames=frames),
        "tests": {
            number: text_track([_verdict(row.get(test)) for row in verdicts], frames)
            for test, number in line_of_test.items()
        },
        "sensors": {
            sensor.name: text_track([_text(sensor, row.get(sensor.name)) for row in shown], frames)
            for sensor in _sensors(language.nodes)
            if (sensor in tree.nodes or not sensor.is_memory)
            and any(sensor.name in row for row in shown)
        },
    }


def rounded_to_agree(tree: Tree, exact: Sensors, verdicts: Mapping[int, float]) -> Sensors:
    """Round readings to one decimal, or to as many more as give each test its true verdict.

    Otherwise a reader could see that 150 > 150 holds, where the distance was 150.04.
    """
    decimals: dict[str, int] = defaultdict(lambda: 1)
    while True:
        shown = {name: round(value, decimals[name]) for name, value in exact.items()}
        too_coarse = {
            sensor.name
            for test, verdict in verdicts.items()
            if value_of(tree, test, shown) != verdict
            for sensor in _sensors(tree.subtree(test))
        }
        if not too_coarse:
            return shown
        for name in too_coarse:
            decimals[name] += 1


def _sensors(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in dict.fromkeys(nodes) if node.operation is Operation.SENSE]


def _verdict(value: float | None) -> str:
    return "" if value is None else "\N{CHECK MARK}" if value else "\N{BALLOT X}"


def _text(sensor: Node, value: float | None) -> str:
    if value is None:
        return ""
    if sensor.type == CONDITION:
        return "yes" if value else "no"
    return "unknown" if value > _UNKNOWN else constant(value).name
