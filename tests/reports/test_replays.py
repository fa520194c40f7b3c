"""What the viewer shows is what the engine did."""

from random import Random

import numpy as np
import pytest

from fireteam import InputError, MatchScenario, Scenario, adapt, evaluate, watch, watch_match
from fireteam._flags import ROLES
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Arena, advance
from fireteam.arena._building import build_world
from fireteam.arena._codes import Goal, Sensor
from fireteam.arena._game import Game, new_games
from fireteam.arena._program import flatten
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team
from tests.arena.records import view
from tests.reports.pages import fits_its_window, healths, seek, texts, update
from tests.teams import SQUAD, team_of

SCENARIO = Scenario(view=350, map="rooms", seed=5)
SQUAD_ACTIONS = {
    Goal.GET_SHOTGUN: "get_shotgun",
    Goal.GET_HEALTH: "get_health",
    Goal.POSITION_BEHIND_ENEMY: "move_to(position_behind_enemy)",
    Goal.ATTACK_TARGET: "attack_target",
}


def engine_at(updates, team=SQUAD, number=0):
    """The engine's own record of a game that is not being recorded, after each of the updates."""
    program, worlds = flatten(team.trees_for(5)), build_world(SCENARIO, SCENARIO.map)
    games = new_games(worlds, SCENARIO.seed, range(number, number + 1), program.roots)
    for until in updates:
        advance(worlds, games, program.instructions, until)
        yield view(games, Game)


def test_the_lit_branch_is_the_decision_of_the_engine_at_that_update(visit):
    page, lit = visit(watch(SQUAD, SCENARIO).html()), set()
    last = int(page.locator(".slider").get_attribute("max"))
    # Each change of mind, and the update before it, shows that the light is not one early or late.
    choices = [game.agents.choice[:5].tolist() for game in engine_at(range(last))]
    changes = np.argwhere(np.diff(choices, axis=0))[5:25].tolist()
    for frame, agent in [(frame + late, agent) for frame, agent in changes for late in (0, 1)]:
        seek(page, frame)
        page.keyboard.press(str(agent + 1))
        action = SQUAD_ACTIONS[choices[frame][agent]]
        assert texts(page, ".fires code") == [f"return {action}"]
        *failed, passed = texts(page, ".way .verdict:not(:empty)")
        assert set(failed) <= {"✗"}
        assert passed == ("✗" if action == "attack_target" else "✓")
        lit.add(action)
    assert len(lit) >= 3


def test_the_values_and_the_knowledge_are_those_of_the_engine(visit):
    page, told = visit(watch(SQUAD, SCENARIO).html()), set()
    for game in engine_at(range(10, 2000, 75)):
        seek(page, game.now)
        me = game.agents[0]
        if not me.alive:
            break
        assert healths(page) == game.agents.health[:6].tolist()
        *_, health, watched, distance = texts(page, ".reading")
        assert float(health) == me.sensors[Sensor.HEALTH]
        assert watched == ["no", "yes"][int(me.sensors[Sensor.ENEMY_CAN_SEE_ME])]
        real = me.sensors[Sensor.DISTANCE_ENEMY]
        assert distance == ("unknown" if real > 1e6 else f"{round(real, 1):g}")
        enemy, _, shotguns, *_ = texts(page, ".knowledge .value")[4:]
        assert enemy.startswith("in view") == me.memories[5].in_view
        assert enemy.startswith("unknown") == (game.now - me.memories[5].sensed_at > 300)
        assert shotguns == f"found {me.items.known[2:4].sum()} of 2"
        told.add(enemy.split()[0])
    assert told >= {"in", "unknown"}


@pytest.mark.parametrize("pick", ["win", "loss"])
def test_the_last_frame_is_the_result_of_evaluate(visit, pick):
    replay = watch(SQUAD, SCENARIO, game=1, pick=pick)
    number = int(replay.title.split()[1])
    before, after = (evaluate(SQUAD, SCENARIO, games=games) for games in (number, number + 1))
    page = visit(replay.html())
    page.keyboard.press("End")
    *team, enemy = healths(page)
    assert update(page) == after.updates - before.updates
    assert (after.wins - before.wins, after.losses - before.losses) == (enemy == 0, not any(team))
    assert (enemy == 0) == (pick == "win") == texts(page, ".caption")[0].startswith("Won")
    assert page.locator(".marks .kill").count() == [*team, enemy].count(0)


def test_a_shot_is_drawn_as_far_as_it_flew():
    scenario = Scenario(view=500, team={"weapon": "shotgun"})
    arena = Arena(scenario, scenario.map)
    recording = arena.record(team_of("attack_target"), 0, 0, 200)
    shots, ours = recording.shots, recording.shots["shooter"] < 5
    fired = recording["position"][shots["fired_at"], shots["shooter"]]
    assert np.array_equal(shots["origin"], fired)
    enemy = recording["position"][shots["fired_at"][ours], 5]
    hits = np.sum((np.abs(shots["position"][ours] - enemy) <= 8) & (shots["fired_at"][ours] < 200))
    assert hits == 250 - recording["health"][-1, 5] > 0


def test_recording_does_not_change_a_match():
    scenario = MatchScenario(runs=2, captures=9, learner="bayes")
    ours = adapt(scenario).runs[1].scorers
    replay = watch_match(scenario, run=2, capture=9)
    scores = [f"{sum(ours[:end])}\N{EN DASH}{end - sum(ours[:end])}" for end in (8, 9)]
    assert replay.outcome == f"bayes plays blue, from {scores[0]} to {scores[1]} (ours first)"


def test_capture_the_flag_shows_the_score_the_state_and_the_split(visit):
    page = visit(watch_match(MatchScenario(learner="rush", captures=1)).html())
    seek(page, 1)
    assert texts(page, ".commander") == ["Red (ours): rush", "Blue (theirs): stock"]
    assert texts(page, ".split") == ["4 attack", "2 defend, 2 attack"]
    assert texts(page, ".state") == ["both_home"] * 2
    assert set(texts(page, ".card .task")) <= set(ROLES)
    taken = page.locator(".marks .flag").first
    taken.dispatch_event("click")
    red_took = "Blue's flag" in taken.get_attribute("title")
    assert texts(page, ".state") == ["theirs_away", "ours_away"][:: 1 if red_took else -1]
    page.keyboard.press("Shift+ArrowRight")
    assert texts(page, ".orders")[0].startswith("orders in")
    page.keyboard.press("End")
    (ours,) = adapt(MatchScenario(learner="rush", captures=1, runs=1)).runs[0].scorers
    assert texts(page, ".score") == [str(ours), str(1 - ours)]
    assert "captures" in texts(page, ".caption")[0]


def test_names_from_files_stay_text(visit, tmp_path):
    name = "</script></title><img src=x onerror=alert(1)> {{ 7*7 }} & é"
    table = tmp_path / "<b onclick=alert(2)>&amp;.toml"
    states = ["both_home", "theirs_away", "ours_away", "both_away"]
    table.write_text("".join(f"{state} = {{ attack = 1 }}\n" for state in states))
    scenario = MatchScenario(learner=str(table), captures=1)
    html = watch_match(scenario.replace(map=scenario.map.model_dump() | {"name": name})).html()
    page = visit(html)
    assert name in page.locator("header").inner_text()
    assert texts(page, ".commander")[0] == f"Red (ours): {table.name}"
    assert page.locator("img, b").count() == 0
    assert str(tmp_path) not in html


def test_a_notebook_shows_a_team_as_its_trees_and_a_replay_as_the_viewer(visit):
    page = visit(f"<!doctype html>{SQUAD._repr_html_()}{watch(SQUAD)._repr_html_()}")
    assert page.locator("pre").text_content() == str(SQUAD)
    viewer = page.frame_locator("iframe")
    viewer.get_by_role("button", name="Step forward").click()
    assert update(viewer) == 1


@pytest.mark.slow
def test_a_page_stays_under_two_megabytes_whatever_the_settings(visit):
    grower, random = Grower(LANGUAGE, 2, 10), Random(1)
    team = Team(LANGUAGE, tuple(grower.tree(random, 5, full=True) for _ in range(12)))
    scenario = Scenario(
        view=2000,
        max_updates=15_001,
        team={"size": 12, "health": 10**6, "weapon": "shotgun"},
        enemy={"size": 4, "health": 10**6},
        periods={"looking": 1},
        weapons={"shotgun": {"reload": 2}},
    )
    html = watch(team, scenario).html()
    assert len(html.encode()) < 2_000_000
    page = visit(html, width=360)
    page.keyboard.press("End")
    assert update(page) == 15_001
    assert fits_its_window(page)


def test_a_game_with_no_shot_and_no_event(visit):
    page = visit(watch(team_of("wait"), Scenario(max_updates=1)).html())
    page.keyboard.press("n")
    assert (update(page), texts(page, ".fires code")) == (1, ["return wait"])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"pick": "win"}, "no win in the 5,000 games"),
        ({"pick": "tie"}, "should be one of win, loss, draw, best"),
    ],
)
def test_a_game_that_cannot_be_found(choice, message):
    with pytest.raises(InputError, match=message):
        watch(team_of("wait"), Scenario(max_updates=5), **choice)
