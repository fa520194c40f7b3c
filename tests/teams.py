"""Teams and trees that several tests use."""

from pathlib import Path
from random import Random

from hypothesis import strategies as st

from fireteam import Scenario
from fireteam.arena import LANGUAGE
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team

EXAMPLES = Path(__file__).parent.parent / "examples"
CLASSES = Scenario.load(EXAMPLES / "classes.toml")
SQUAD_TEXT = (EXAMPLES / "squad.team").read_text()
SQUAD = Team.parse(SQUAD_TEXT, LANGUAGE)


def team_of(action):
    return Team.parse(f"def every_agent(): return {action}", LANGUAGE)


def random_trees(language, deepest=6):
    grower = Grower(language, 2, deepest)
    return st.integers(0, 2**32).map(lambda seed: grower.ramped_tree(Random(seed)))
