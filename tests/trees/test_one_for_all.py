"""A team that is written as one tree for all, in the hands of a game with several agents."""

import pickle

import pytest

from fireteam import InputError, export, simplify
from fireteam.trees import Language, Team, decide
from fireteam.trees._team import for_agents

LANGUAGE = Language("door", actions=["open", "shut"], conditions=["knock"])
ONE = Team.parse("def every_agent(): return open if knock else shut", LANGUAGE)
TWO = Team.parse("def agent_1(): return open\ndef agent_2(): return shut", LANGUAGE)


@pytest.mark.parametrize("team", [ONE, for_agents(ONE, 3)])
def test_any_agents_index_gives_the_one_tree(team):
    for copy in (team, pickle.loads(pickle.dumps(team))):
        assert [decide(copy.trees[agent], {"knock": True}) for agent in range(5)] == [("open",)] * 5


def test_a_team_of_known_size_has_a_tree_for_each_agent_and_is_otherwise_the_same():
    team = for_agents(ONE, 3)
    assert list(team.trees) == [ONE.trees[0]] * 3
    assert (team, hash(team), str(team), team.nodes) == (ONE, hash(ONE), str(ONE), 4)
    assert team.to_dict() == ONE.to_dict()
    assert len(team.trees_for(5)) == len(for_agents(team, 5).trees) == 5
    assert team.compile()(7, {"knock": False}) == ("shut",)


@pytest.mark.parametrize("target", ["json", "c", "csharp", "gdscript", "dot", "btcpp", "py_trees"])
def test_its_exports_hold_the_tree_once(target):
    assert export(for_agents(ONE, 3), target) == export(ONE, target)


def test_simplify_keeps_a_tree_for_each_agent():
    text = "def agent_1(): return open\ndef agent_2(): return open if knock else open"
    team = simplify(Team.parse(text, LANGUAGE))
    assert (len(team.trees), team.nodes) == (2, 1)
    assert "def every_agent()" in str(team)
    assert len(simplify(team).trees) == 2


def test_a_team_of_several_trees_keeps_its_size():
    assert for_agents(TWO, 2) is TWO
    with pytest.raises(IndexError):
        TWO.trees[2]
    with pytest.raises(InputError, match="2 trees for a team of 3"):
        for_agents(TWO, 3)
