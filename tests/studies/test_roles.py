from random import Random

import pytest

from fireteam import Study
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._jobs import Habits, Outcome
from fireteam.experiments.studies._roles import find_likeness, find_roles


def agent(random, goal, weapon):
    share = random.uniform(0.75, 0.85)
    return Habits(goals={goal: share, "explore": 1 - share}, damage={weapon: 30}, spacing=100)


@pytest.fixture(scope="module")
def findings():
    """Teams that see far have three snipers and a brawler, and the others have the reverse."""
    random, study = Random(0), Study(vary={"fov": [90, 180], "view": [50, 500]}, runs=6)

    def outcome(snipers):
        kinds = [("get_railgun", "railgun")] * snipers + [("flee", "shotgun")] * (4 - snipers)
        figures = dict.fromkeys(Outcome.model_fields.keys() - {"score", "measures", "findings"}, 0)
        return Outcome(**figures | {"team": "", "agents": [agent(random, *it) for it in kinds]})

    outcomes = [
        {run: outcome(3 if each.scenario.view == 500 else 1) for run in range(1, 7)}
        for each in study.environments
    ]
    return Findings(study, tuple(outcomes), (None,) * 4)


def test_planted_roles_are_found_and_named(findings):
    roles = {role.name[3:]: role.members for role in find_roles(findings)}
    snipers = roles.pop("get_railgun and explore, with railgun")
    assert list(roles) == ["flee and explore, with shotgun"]
    assert [sum(member[0] == index for member in snipers) for index in range(4)] == [6, 18, 6, 18]


def test_only_the_setting_that_shapes_teams_explains_their_habits(findings):
    fov, view = find_likeness(findings)
    assert (view.explained, view.p) == pytest.approx((1, 0.001), abs=0.01)
    assert fov.explained < 0.01
    assert fov.p > 0.05
    # Two groups of 24 teams explain 1/23 by chance.
    assert view.by_chance == pytest.approx(1 / 23, abs=0.01)
