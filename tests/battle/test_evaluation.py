import pytest
from pytest import approx
from scipy.stats import binomtest

from fireteam import InputError, Scenario, evaluate
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Totals
from fireteam.battles._scenario import FitnessSettings, standardised_fitness
from fireteam.runs._evaluation import Evaluation
from fireteam.trees import Language, Team
from tests.teams import SQUAD, team_of


def test_fitness_is_the_papers_formula():
    totals = Totals(games=20, updates=20 * 2000, team_health=700, enemy_health=1500)
    raw = (5 * (20 * 5 * 50 - 1500) + 700) / (20 * 5 * 50) + 2000 / (4 * 5000)
    assert standardised_fitness(totals, 250, Scenario(), FitnessSettings()) == approx(
        6.25 - raw + 250 / 5000
    )


def test_fitness_uses_each_sides_share_of_its_own_health():
    rules = Scenario(team={"size": 2, "health": 10}, enemy={"size": 3, "health": 100})
    totals = Totals(games=1, updates=5000, team_health=5, enemy_health=150)
    assert standardised_fitness(totals, 0, rules, FitnessSettings()) == approx(5 * 0.5 + 0.75)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (1, 1), (371, 1000), (1000, 1000)])
def test_the_interval_is_wilsons(wins, games):
    result = Evaluation((1,) * wins + (0,) * (games - wins), wins=wins)
    assert result.interval == approx(binomtest(wins, games).proportion_ci(method="wilson"))


def test_one_tree_for_all_is_the_same_as_five_copies():
    assert evaluate(SQUAD, games=50) == evaluate(Team(LANGUAGE, SQUAD.trees * 5), games=50)


def test_a_squad_that_arms_itself_beats_one_that_runs():
    scenario = Scenario(view=500)
    armed, running = (evaluate(team_of(a), scenario, games=200) for a in ("get_railgun", "flee"))
    assert armed.interval[0] > running.interval[1]
    assert armed.fitness < running.fitness


def test_what_cannot_be_played_is_refused():
    farm = Language("farm", actions=["rest"], conditions=["dark"])
    with pytest.raises(InputError, match="not in the arena's language"):
        evaluate(Team.parse("def a(): return rest", farm))
    with pytest.raises(InputError, match="games: should be from 1"):
        evaluate(SQUAD, games=0)
    with pytest.raises(InputError, match="threads: should be from 1"):
        evaluate(SQUAD, threads=0)
