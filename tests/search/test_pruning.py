from random import Random

import pytest

from fireteam import InputError
from fireteam.search._pruning import pruned
from fireteam.trees import Team, decide
from tests.search.driving import player
from tests.search.test_race import GUARD
from tests.teams import team_of

RIGHT = "fight if armed and health > 7 else hide"


def mistakes(trials):
    """The first agent should fight if armed and healthy, and hide if not. The second should run."""

    def wrong(team, number):
        random = Random(number)
        sensors = {"armed": random.random() < 0.6, "health": random.uniform(0, 20)}
        right = "fight" if sensors["armed"] and sensors["health"] > 7 else "hide"
        first, second = (decide(tree, sensors)[0] for tree in team.trees_for(2))
        return (first != right) + (second != "run")

    return [sum(wrong(team, n) for n in games) / len(games) for team, games, _ in trials]


def guards(first, second):
    return Team.parse(f"def a(): return {first}\ndef b(): return {second}", GUARD)


def test_what_never_fires_or_hardly_matters_goes_and_the_rest_stays():
    team = guards(f"run if health > 500 else {RIGHT}", "hide if health < 0.01 else run")
    assert pruned(team, player(mistakes), list, tolerance=0.01) == guards(RIGHT, "run")


def test_a_dead_copy_of_a_needed_part_goes():
    part = "(fight if health > 7 else hide)"
    team = guards(
        f"{part} if armed else hide if health < 30 else run if health < 40 else {part}", "run"
    )
    assert pruned(team, player(mistakes), list, tolerance=0) == guards(RIGHT, "run")


def test_small_losses_do_not_add_up():
    team = guards(RIGHT, "run")
    # Dropping `armed` costs 0.26, dropping the other test 0.21, and dropping both 0.39.
    assert pruned(team, player(mistakes), list, tolerance=0.3).nodes in (5, 7)


def test_a_huge_team_is_refused_before_any_game():
    tests = [f"health % {number} > 1" for number in range(2, 482)]
    groups = [" or ".join(tests[first : first + 24]) for first in range(0, 480, 24)]
    team = team_of(f"flee if ({') and ('.join(groups)}) else wait")
    with pytest.raises(InputError, match="over the limit of 2,000 for pruning"):
        pruned(team, None, list, tolerance=0)
