"""Every kind of scenario file leads to a task and an evaluator in the same way."""

import pytest

from fireteam import InputError
from fireteam.own_game._evaluator import open_evaluator
from fireteam.runs._progress import Observer
from fireteam.search._trials import Trial

GAME = """
play = "game.py:play"
language = {name = "guard", actions = ["wait", "fight"], conditions = ["armed"]}
"""
FILES = {"arena": "max_updates = 10", "guard": GAME}


@pytest.mark.parametrize("language", FILES)
def test_a_file_of_any_kind_can_be_played(language, tmp_path):
    (tmp_path / "game.py").write_text("def play(team, seed): return seed")
    (tmp_path / "mine.toml").write_text(FILES[language])
    (tmp_path / "mine.team").write_text("def every_agent(): return wait")
    scenario = load_scenario(tmp_path / "mine.toml", seed=7)
    team = read_team(tmp_path / "mine.team", scenario)
    assert (scenario.seed, task_for(scenario).language.name) == (7, language)
    assert environments_of(scenario) == {"": scenario}
    with open_evaluator(scenario, 1, Observer()) as evaluator:
        assert len(evaluator.play([Trial(team, range(3))])[0]) == 3


def test_environments_are_named_by_what_differs():
    named = environments_of(load_scenario(None, mix={"view": [50, 100]}))
    assert {name: each.view for name, each in named.items()} == {"view 50": 50, "view 100": 100}


def test_a_team_of_another_size_is_refused(tmp_path):
    (tmp_path / "two.team").write_text("def agent_1(): return wait\ndef agent_2(): return wait")
    with pytest.raises(InputError, match="2 trees for a team of 5"):
        read_team(tmp_path / "two.team", load_scenario(None))
