"""The panel beside the map explains a decision, and a death."""

import numpy as np
import pytest

from fireteam import Scenario, watch
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Arena
from fireteam.arena._codes import GOALS, Sensor
from fireteam.reports._decisions import rounded_to_agree
from fireteam.trees import Team
from tests.reports.pages import seek, texts, words_on_the_map

SCENARIO = Scenario(view=350, map="pillars")
# Each agent starts with 50 health, so it takes the last branch but one.
LADDER = Team.parse(
    "def every_agent():\n"
    + "".join(f"    if health < {limit}: return flee\n" for limit in range(1, 31))
    + "    if health < 99: return explore\n    return wait\n",
    LANGUAGE,
)
NESTED = Team.parse(
    "def every_agent():\n    if health < 9:\n"
    + "".join(f"        if distance_ally < {limit}: return flee\n" for limit in range(1, 21))
    + "        return wait\n    return explore\n",
    LANGUAGE,
)


def test_a_dead_agent_shows_its_killer_its_last_decision_and_what_it_knew_then(visit):
    # With no weapon to pick up, each side can kill only with the one that it was given.
    layout = SCENARIO.map.model_dump() | {"items": {}}
    scenario = Scenario(view=350, map=layout, enemy={"weapon": "railgun"}, max_updates=900)
    team = Team.parse(
        "def every_agent():\n    if health < 30: return flee\n    return attack_target", LANGUAGE
    )
    recording = Arena(scenario, scenario.map).record(team, 0, 0, 900)
    death, agent = np.argwhere(~recording["alive"])[0].tolist()
    page = visit(watch(team, scenario).html())
    page.keyboard.press(str(agent + 1))
    seek(page, death - 1)
    parts = ".inspector > .tree .fires code", ".reading", ".knowledge .value"
    last_seen = [texts(page, part) for part in parts]
    assert texts(page, ".subject") == ["What it knows"]

    page.keyboard.press("Escape")
    assert str(agent + 1) in words_on_the_map(page, death + 100)
    grave = recording["position"][death, agent].item()
    grave *= page.locator("canvas").bounding_box()["width"] / 820
    page.locator("canvas").click(position={"x": grave.real, "y": grave.imag})
    choice = GOALS[recording["choice"][death - 1, agent]]
    assert texts(page, ".reason")[0].startswith(
        f"Killed by Enemy with the railgun at {death / 60:.2f} s. Its last decision was {choice}"
    )
    assert texts(page, ".subject") == ["What it knew when it died"]
    assert [texts(page, part) for part in parts] == last_seen
    assert page.locator(".marks .kill").first.get_attribute("data-badge") == str(agent + 1)


def test_a_dead_agent_that_could_not_follow_its_tree_says_what_it_did(visit):
    scenario = Scenario(view=350, map=SCENARIO.map.model_dump() | {"items": {}}, max_updates=1500)
    page = visit(watch(Team.parse("def a(): return get_health", LANGUAGE), scenario).html())
    page.locator(".marks .kill.blue").first.click()
    assert texts(page, ".reason")[0].endswith(
        "was get_health, but it knew of none that was there, so it was exploring."
    )


@pytest.mark.parametrize(
    ("test", "exact", "shown"),
    [
        ("distance_enemy > 150", 150.04, 150.04),
        ("distance_enemy > 150", 150.000012, 150.00001),
        ("distance_enemy > 150", 149.96, 150),
        ("distance_enemy < 150", 149.96, 149.96),
        ("distance_enemy * 1000 > 150020", 150.0312, 150.03),
        ("distance_enemy > 150", 172.3456, 172.3),
    ],
)
def test_a_reading_has_as_many_digits_as_its_verdict_needs(test, exact, shown):
    text = f"def every_agent():\n    if {test}: return flee\n    return wait"
    (tree,) = Team.parse(text, LANGUAGE).trees
    verdict = eval(test, {"distance_enemy": exact})
    rounded = rounded_to_agree(tree, {"distance_enemy": exact}, {1: verdict})
    assert rounded == {"distance_enemy": shown}


def test_a_reading_just_over_its_threshold_is_shown_over_it(visit):
    def team_with(threshold):
        text = f"if distance_ally > {threshold}: return explore\n    return explore"
        return Team.parse(f"def every_agent():\n    {text}", LANGUAGE)

    sensors = Arena(SCENARIO, SCENARIO.map).record(team_with(0), 0, 0, 300)["sensors"]
    distances = sensors[:, 0, Sensor.DISTANCE_ALLY].tolist()
    frame = next(n for n, value in enumerate(distances) if value > round(value, 1))
    threshold = round(distances[frame], 1)
    page = visit(watch(team_with(threshold), SCENARIO.replace(max_updates=300)).html())
    seek(page, frame)
    assert texts(page, ".verdict")[0] == "✓"
    assert threshold < float(texts(page, ".reading")[0]) < threshold + 0.06


def test_a_large_tree_folds_its_unlit_branches_and_the_help_takes_none_of_its_room(visit):
    page = visit(watch(NESTED, Scenario(max_updates=5)).html())
    seek(page, 2)
    tree, lines = page.locator(".inspector > .tree"), page.locator(".line:visible code")
    assert lines.all_text_contents() == ["if health50 < 9:", "else:", "return explore"]
    height = tree.bounding_box()["height"]
    page.get_by_text("Keys and symbols").click()
    assert tree.bounding_box()["height"] == height >= 300
    page.get_by_role("button", name="⋯ 42 lines").click()
    assert lines.count() == 45
    page.get_by_role("button", name="Fold the unlit branches").click()
    assert lines.count() == 3
    page.emulate_media(media="print")
    assert lines.count() == 45
    assert tree.evaluate("tree => tree.scrollHeight <= tree.clientHeight")


def test_the_lit_action_stays_in_sight_at_the_end_of_a_long_way(visit):
    page = visit(watch(LADDER, Scenario(max_updates=5)).html())
    seek(page, 2)
    tree, action = (page.locator(part).bounding_box() for part in (".inspector > .tree", ".fires"))
    assert tree["y"] <= action["y"] <= tree["y"] + tree["height"] - action["height"]
    assert page.locator(".inspector > .tree").evaluate("tree => tree.scrollTop") > 0
