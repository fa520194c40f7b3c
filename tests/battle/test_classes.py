"""Scenarios with classes and with the words for teamwork, from their settings to a search."""

import numpy as np
import pytest

from fireteam import InputError, Scenario, evaluate, evolve, load_team
from fireteam.arena import LANGUAGE
from fireteam.arena._teams import parse_team
from fireteam.battles._game import Battle, BattleEvaluator
from fireteam.rl import ACTIONS, SENSORS, ArenaBatch, TeamPolicy, parallel_env
from fireteam.runs._checkpoint import read_stored, restored
from fireteam.runs._loop import RunLoop
from fireteam.runs._progress import Observer
from fireteam.search._trials import Trial, answered
from fireteam.storage._folder import RUN, folder_for
from fireteam.storage._scenario import complete_text
from fireteam.trees import Team
from tests.teams import CLASSES, EXAMPLES, SQUAD

SMALL = CLASSES.replace(max_updates=300, search={"generations": 2})
ROLES = {"medic": "guard_ally", "scout": "keep_distance(350)", "gunner": "attack_team_target"}


def team_of(roles):
    return parse_team("".join(f"def {name}(): return {tree}\n" for name, tree in roles.items()))


def recounted(scenario, **counts):
    classes = [
        each.model_dump() | {"count": counts.get(each.name, each.count)}
        for each in scenario.team.classes
    ]
    return scenario.replace(team={"classes": classes})


def test_classes_set_the_size_and_survive_a_file(tmp_path):
    assert (CLASSES.team.size, CLASSES.team.full_health, CLASSES.enemy.size) == (4, 260, 3)
    assert recounted(CLASSES, gunner=1).team.class_names == ("scout", "gunner", "medic")
    scenario = CLASSES.replace(search={"start": team_of(ROLES)})
    (tmp_path / "saved.toml").write_text(complete_text(scenario, tmp_path))
    assert Scenario.load(tmp_path / "saved.toml") == scenario


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"team": {"classes": [{"count": 2}]}}, r"team.classes \(entry 1\).name: is missing"),
        ({"team": {"classes": [{"name": "heavy gunner"}]}}, "such as 'heavy_gunner'"),
        ({"team": {"classes": [{"name": "a"}, {"name": "A"}]}}, "'a' is there twice"),
        ({"team": {"classes": [{"name": "a", "heal": 1}]}}, "did you mean 'heals'"),
        ({"team": {"classes": [{"name": "a", "count": 0}]}}, "come to no agents"),
        ({"team": {"classes": [{"name": n, "count": 9} for n in "ab"]}}, "18 agents, over the"),
        ({"team": {"size": 3, "classes": [{"name": "a"}]}}, "size is 3, but the classes come to 1"),
        ({"team": {"classes": {"medic": {}}}}, r"\[\[team.classes\]\]"),
        ({"words": ["teamwrk"]}, "should be 'teamwork'"),
    ],
)
def test_wrong_settings_are_refused_by_their_cause(settings, message):
    with pytest.raises(InputError, match=message):
        Scenario(**settings)


def test_functions_are_matched_to_classes_by_name_whatever_their_order_and_counts():
    for scenario in (CLASSES, recounted(CLASSES, scout=0, medic=2)):
        by_agent = {f"agent_{n}": ROLES[it] for n, it in enumerate(scenario.team.class_names, 1)}
        first, second = (evaluate(team_of(it), scenario, games=10) for it in (ROLES, by_agent))
        assert (first.wins, first.updates) == (second.wins, second.updates)
    with pytest.raises(InputError, match=r"there is no 'def medic\(\):'"):
        evaluate(team_of({"scout": "wait", "gunner": "wait", "medik": "wait"}), CLASSES)


def test_a_team_keeps_its_names_and_asks_for_a_scenario_with_its_classes():
    assert "def medic():" in str(team_of(ROLES))
    with pytest.raises(
        InputError, match="for the classes 1 medic, 1 scout, 1 gunner, but the side"
    ):
        evaluate(team_of(ROLES))


def test_classes_added_below_a_templates_empty_list_are_explained(tmp_path):
    (tmp_path / "both.toml").write_text('[team]\nclasses = []\n[[team.classes]]\nname = "medic"')
    with pytest.raises(InputError, match="so delete that line"):
        Scenario.load(tmp_path / "both.toml")


def test_the_enemys_classes_can_have_trees_too():
    enemy = {"classes": [{"name": "left"}, {"name": "right", "count": 2}]}
    opponent = team_of({"right": "regroup", "left": "take_cover"})
    scenario = SMALL.replace(enemy=enemy, opponent=opponent, words=[])
    assert scenario.opponent.classes == ("left", "right", "right")
    assert evaluate(team_of(ROLES), scenario, games=2).updates == 600


def test_a_team_is_in_the_language_that_it_names_or_uses():
    assert parse_team("def a(): return wait  # regroup").language is LANGUAGE
    assert team_of(ROLES).language is CLASSES.language
    assert parse_team(str(SQUAD).replace("get_health", "regroup")).language is CLASSES.language
    assert len(LANGUAGE.nodes) == 50


def test_further_words_change_no_game_of_a_team_that_does_not_use_them():
    wider = Team.parse(str(SQUAD), CLASSES.language)
    assert evaluate(wider, games=20) == evaluate(SQUAD, games=20)


def test_a_race_gives_each_class_a_tree_and_resumes(tmp_path):
    play = BattleEvaluator(SMALL, 1).play

    def finished(generations, out=None, resume=False):
        game = Battle(SMALL.replace(search={"generations": generations}))
        game.validation_games = 2
        return answered(
            RunLoop(game, folder_for(out, RUN, resume), resume, Observer()).work(), play
        )

    finished(1, out=tmp_path)
    resumed, unbroken = finished(2, out=tmp_path, resume=True), finished(2)
    assert (resumed.team, resumed.history) == (unbroken.team, unbroken.history)
    path = tmp_path / "checkpoint.json"
    checkpoint = restored(read_stored(path), SMALL.language, path)
    assert {team.classes for team in checkpoint.generation.teams} == {CLASSES.team.class_names}
    assert load_team(tmp_path / "best.team") == resumed.team


def test_the_papers_search_gives_each_class_a_tree():
    search = {"method": "paper", "paper": {"population": 6, "games": 1}}
    team = evolve(SMALL.replace(search=search, max_updates=20)).team
    assert team.classes == CLASSES.team.class_names


def test_fixing_an_agent_fixes_its_class_and_one_tree_is_one_for_all():
    scenario = SMALL.replace(max_updates=20)
    team = evolve(scenario.replace(search={"start": team_of(ROLES), "fixed": [3]})).team
    assert [tree.nodes[0].name for tree in team.trees_for(4)[1:3]] == ["attack_team_target"] * 2
    assert "def every_agent()" in str(evolve(scenario.replace(search={"one_tree": True})).team)


def test_a_search_cannot_start_from_words_that_it_lacks():
    with pytest.raises(InputError, match=r'which needs a scenario of words = \["teamwork"\]'):
        evolve(SMALL.replace(words=[], search={"start": team_of(ROLES)}))


def test_the_evolved_example_wins_with_short_trees():
    team = load_team(EXAMPLES / "classes.team")
    assert evaluate(team, CLASSES.replace(seed=100), games=200).win_rate > 0.6
    assert len(set(team.trees)) == 3
    assert max(map(len, team.trees)) <= 25


def test_a_policy_plays_classes_with_the_papers_words():
    assert (len(SENSORS), len(ACTIONS)) == (13, 15)
    health = ArenaBatch(CLASSES, games=1).reset().observations[0, :, SENSORS.index("health")]
    assert health.tolist() == [30, 100, 100, 30]
    space = parallel_env(CLASSES).observation_space("agent_1")
    assert space.high[SENSORS.index("health")] == 100
    with pytest.raises(InputError, match="a policy has only the paper's words"):
        TeamPolicy(team_of(ROLES))


def test_a_policy_follows_the_trees_of_classes():
    text = "# fireteam team 1\n# classes: a, 2 b\ndef b(): return flee\ndef a(): return wait"
    actions = TeamPolicy(parse_team(text))(np.zeros((3, len(SENSORS))))
    assert [ACTIONS[action] for action in actions] == ["wait", "flee", "flee"]


def test_measures_tell_styles_apart_and_change_no_game():
    teams = [team_of({"all": action}) for action in ("wait", "keep_distance(60)", "explore")]
    trials = [Trial(team, range(10)) for team in (*teams, team_of(ROLES))]
    measured = BattleEvaluator(CLASSES, 1, measured=True).play(trials)
    for results, plain in zip(measured, BattleEvaluator(CLASSES, 1).play(trials), strict=True):
        assert results.scores.tolist() == plain.scores.tolist()
        assert "range" not in plain.measures
    still, close, loose, roles = (
        {name: np.nanmean(values) for name, values in each.measures.items()} for each in measured
    )
    assert still["moving"] < 0.05 < 0.8 < loose["moving"]
    assert still["spread"] < 40 < 100 < loose["spread"]
    assert close["range"] < roles["range"]
    assert (roles["fought"], roles["first_contact"] < still["first_contact"]) == (1, True)
