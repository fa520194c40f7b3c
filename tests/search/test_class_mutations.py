"""How a race varies a team of classes."""

from random import Random

from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import AGENT
from fireteam.search.race._class_mutations import mutations_for
from fireteam.search.race._situations import Situations
from fireteam.trees import Language, Team

LANGUAGE = Language("walk", actions=["go", "stay", "turn"], numbers=["health"])
SPACE = Space(LANGUAGE, 3, SearchSettings(), None, ("light", "heavy", "heavy"))
# The light agent's health is under 10, and that of the other two is 100 or more.
READINGS = {AGENT: [0, 1, 2] * 10, "health": [h + n for n in range(10) for h in (0, 100, 100)]}


def trees(*actions):
    return tuple(Team.parse(f"def a(): return {each}", LANGUAGE).trees[0] for each in actions)


def situations():
    return Situations(LANGUAGE, SPACE.size, READINGS, Random(0), SPACE.owners)


def test_a_tree_is_judged_only_in_the_situations_of_its_class():
    phenotype, test = situations().phenotype, "go if health < 50 else stay"
    assert phenotype(trees(test, test)) == phenotype(trees("go", "stay"))
    assert phenotype(trees(test, test)) != phenotype(trees("stay", "go"))


def test_most_changes_fall_on_one_class_with_thresholds_from_its_own_readings():
    mutations, parent = mutations_for(SPACE, situations(), Random(0), []), trees("go", "go")
    mutants = [mutations.mutant(parent) for _ in range(200)]
    assert sum(parent[0] in mutant for mutant in mutants) > 160
    light = [first for first, second in mutants if second == parent[1] and len(first) == 6]
    thresholds = [node.operand for tree in light for node in tree.nodes if node.name[0].isdigit()]
    assert sum(each < 10 for each in thresholds) > 0.8 * len(thresholds) > 10
