from random import Random

import pytest

from fireteam import InputError
from fireteam.trees import Language, Operation, Team, decide, to_arrays
from fireteam.trees._deciding import calculate
from tests.trees.random_trees import random_tree

ACTIONS = ["rest", "throw(item, number, number, item)"]
LANGUAGE = Language(
    "guard",
    actions=ACTIONS,
    choices={"item": ["stone", "stick"]},
    conditions=["near"],
    numbers=["gap", "reach"],
)
REST = Team.parse("def every_agent(): return rest if near else rest", LANGUAGE)


def run(operation, operand, children, readings):
    """One pass over every place, padding included, as docs/reference/language.md describes it."""
    values = [0.0] * len(operation)
    for place in reversed(range(len(operation))):
        code, arguments = Operation(operation[place]), [values[child] for child in children[place]]
        if code is Operation.IF:
            values[place] = arguments[1] if arguments[0] else arguments[2]
        elif code is Operation.ACT:
            values[place] = place
        elif code is Operation.SENSE:
            values[place] = readings[int(operand[place])]
        elif code in (Operation.CONSTANT, Operation.CHOICE):
            values[place] = float(operand[place])
        else:
            values[place] = calculate(code, *arguments[: (children[place] > 0).sum()])
    if operand[values[0]] == 0:
        return ("rest",)
    first, *numbers, last = (values[child] for child in children[values[0]])
    return "throw", ["stone", "stick"][int(first)], *numbers, ["stone", "stick"][int(last)]


def test_the_arrays_hold_all_that_is_needed_to_decide():
    random = Random(0)
    teams = [
        Team(LANGUAGE, tuple(random_tree(LANGUAGE, random) for _ in range(size)))
        for size in [1, 2] * 15
    ]
    arrays = to_arrays(teams, 2)
    for row, team in enumerate(teams):
        for agent, tree in enumerate(team.trees_for(2)):
            readings = [random.random() < 0.5, random.uniform(-9, 9), random.uniform(-9, 9)]
            named = dict(zip(["near", "gap", "reach"], readings, strict=True))
            assert run(*(each[row, agent] for each in arrays[:3]), readings) == decide(tree, named)
            assert arrays.size[row, agent] == len(tree)


def test_the_shape_can_be_fixed():
    assert to_arrays([REST], 3, nodes=10).children.shape == (1, 3, 10, 4)
    assert to_arrays([], 3, nodes=10).operation.shape == (0, 3, 10)
    with pytest.raises(InputError, match="has 4 nodes, but there is room for 3"):
        to_arrays([REST], 3, nodes=3)


def test_teams_of_different_languages_are_refused():
    other = Team.parse("def a(): return go", Language("other", actions=["go"], conditions=["on"]))
    with pytest.raises(InputError, match="different languages"):
        to_arrays([REST, other], 1)
