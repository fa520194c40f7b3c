"""Following teams into situations that no other team has reached."""

from random import Random

import pytest

from fireteam.own_game import OwnGame
from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search.race._frontiers import frontiers, leads
from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import Situations
from fireteam.trees import Language, Team, decide

LANGUAGE = Language(
    "well", actions=["walk", "draw", "pour", "nap"], conditions=["at_well"], numbers=["water"]
)


def trees(text):
    return Team.parse(f"def a(): return {text}", LANGUAGE).trees


def leads_of(heard, reach, **settings):
    space = Space(LANGUAGE, 1, SearchSettings(**settings), None)
    parts = Parts(Situations(space, {}, Random(0)), Random(0))
    return {*leads(parts, trees("walk"), [*frontiers(parts, reach, heard)])}


def test_every_other_action_is_tried_where_a_sensor_reads_anew_and_only_once():
    heard, reach = [{"at_well": n > 6} for n in range(10)], {"at_well": (0, 0)}
    wanted = {trees(f"{action} if at_well else walk") for action in ("draw", "pour", "nap")}
    assert leads_of(heard, reach) == wanted
    assert leads_of(heard, reach) == set()


@pytest.mark.parametrize("highest", [[10.5] * 20, [50], [1e308] * 20])
def test_a_slight_a_rare_or_an_unknown_reading_is_no_frontier(highest):
    heard = [{"water": each} for each in [*range(10)] * 3 + highest]
    assert leads_of(heard, {"water": (0, 10)}) == set()


@pytest.mark.parametrize(
    "settings", [{"exclude": ["water"]}, {"exclude": [">", "<"]}, {"max_nodes": 3}]
)
def test_leads_keep_to_the_settings(settings):
    heard = [{"water": each} for each in range(30)]
    assert leads_of(heard, {"water": (0, 1)})
    assert leads_of(heard, {"water": (0, 1)}, **settings) == set()


def fetch(team, seed):
    """Water counts only once it is drawn at the well and poured. A nap is worth a little."""
    steps, water, score = Random(seed).randint(2, 5), 0, 0.0
    for _ in range(30):
        (action,) = decide(team.trees[0], {"at_well": steps <= 0, "water": water})
        steps -= action == "walk"
        water = min(water + (action == "draw" and steps <= 0), 3)
        score += 0.05 * (action == "nap")
        if action == "pour":
            score, water = score + water, 0
    return score


@pytest.mark.parametrize("seed", range(3))
def test_a_search_finds_a_chain_of_three_actions_that_only_score_together(seed):
    run = OwnGame(LANGUAGE, fetch, 1, processes=1).evolve(seed=seed, search={"budget": 200})
    assert run.validation.mean > 10
