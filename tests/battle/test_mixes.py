"""Several environments at once, and opponents that trees drive."""

import pytest

from fireteam import InputError, Scenario, evaluate, evolve, prune, watch
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Arena, Totals
from fireteam.arena._codes import Goal
from fireteam.storage._scenario import complete_text
from fireteam.trees import Team
from tests.arena.test_games import play
from tests.teams import SQUAD, SQUAD_TEXT, team_of


def test_games_take_the_environments_in_turn():
    scenario = Scenario(seed=2, mix={"view": [50, 350, 500], "map": ["open", "rooms"]})
    places = [(view, name) for name in ("open", "rooms") for view in (50, 350, 500)]
    parts = []
    for index, (view, name) in enumerate(places):
        parts.append(play(Scenario(seed=2, view=view, map=name), SQUAD, range(index, 40, 6)))
    result = evaluate(SQUAD, scenario, games=40)
    assert result.updates == sum(parts, Totals()).updates
    assert [(tally.name, tally.games, tally.wins) for tally in result.environments] == [
        (f"view {view}, map {name}", part.games, part.wins)
        for (view, name), part in zip(places, parts, strict=True)
    ]
    assert "on rooms, view 350," in watch(SQUAD, scenario, game=10).html()


def test_a_races_first_rungs_reach_every_environment(monkeypatch):
    views, real = set(), Arena.start

    def spy(arena, trials, *others):
        if len(trials) > 10 and trials[0][1]:
            views.add(arena.rules.view)
        return real(arena, trials, *others)

    monkeypatch.setattr(Arena, "start", spy)
    evolve(Scenario(max_updates=9, mix={"view": [1, 2, 3, 4]}, search={"generations": 12}))
    assert views == {1, 2, 3, 4}


def test_a_runs_folder_stands_for_its_team_and_a_flag_for_a_lost_file(tmp_path):
    SQUAD.save(tmp_path / "best.team")
    assert Scenario(opponent=tmp_path).opponent == SQUAD
    (tmp_path / "old.toml").write_text('opponent = "gone.team"\n[mix]\nmap = ["gone.toml"]')
    assert Scenario.load(tmp_path / "old.toml", opponent="script", map="open") == Scenario()


def test_a_single_value_ends_the_mix_of_its_kind():
    scenario = Scenario(mix={"view": [50, 500], "fov": [90, 180]}).replace(view=350)
    assert [(each.view, each.fov) for each in scenario.environments()] == [(350, 90), (350, 180)]


def test_trees_drive_each_enemy():
    enemy = Team.parse("def a(): return wait\ndef b(): return dodge_sideways", LANGUAGE)
    scenario = Scenario(enemy={"size": 2}, opponent=enemy)
    recording = Arena(scenario, scenario.map, enemy).record(team_of("wait"), 0, 0, 20)
    assert list(recording["goal"][-1, 5:]) == [Goal.WAIT, Goal.DODGE_SIDEWAYS]


def test_a_team_against_itself_on_equal_terms_wins_as_often_as_it_loses():
    equal = {"size": 5, "health": 50, "weapon": "blaster"}
    scenario = Scenario(view=350, enemy_view_factor=1, enemy=equal, opponent=SQUAD)
    result = evaluate(SQUAD, scenario, games=600)
    assert abs(result.wins - result.losses) < 3 * 600**0.5 < result.wins


def test_files_are_read_from_the_scenarios_folder_and_stored_whole(tmp_path):
    (tmp_path / "rival.team").write_text(SQUAD_TEXT)
    path = tmp_path / "mix.toml"
    path.write_text(
        'opponent = "rival.team"\n[search]\nstart = "rival.team"\n'
        '[mix]\nopponent = ["Script", "rival.team"]\nmap = ["open", "rooms"]'
    )
    scenario = Scenario.load(path)
    assert scenario.mix.opponent == ("script", SQUAD)
    (tmp_path / "rival.team").unlink()
    path.write_text(complete_text(scenario, tmp_path))
    assert Scenario.load(path) == scenario


def test_a_run_on_a_mix_has_a_report(tmp_path, blank_figures):
    mix = {"map": ["open", "pillars"], "opponent": [SQUAD, "script"]}
    evolve(Scenario(max_updates=100, mix=mix, search={"generations": 1}), out=tmp_path)
    assert "unseen games with map open, opponent team," in (tmp_path / "report.html").read_text()


def test_pruning_keeps_what_wins_games():
    needed = "hunt_target if distance_enemy > 100 and target_present else get_rockets"
    result = prune(team_of(f"wait if health > 99 else {needed}"))
    assert result.team == team_of(needed)
    assert result.before.wins == result.after.wins > 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"view": [50, 200]}, r"a list of them goes under \[mix\]"),
        (
            {"mix": {"view": range(1, 10), "fov": range(1, 10)}},
            "81 combinations are over the limit",
        ),
        ({"opponent": Team(LANGUAGE, SQUAD.trees * 5)}, "has 5 trees for an enemy of 1 agent"),
        ({"opponent": 3}, "should be the path of a .team file"),
    ],
)
def test_bad_mixes_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Scenario().replace(**changes)
