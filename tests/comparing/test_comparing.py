import json
import shutil
from pathlib import Path

import pytest

from fireteam import Adaptation, InputError, Match, MatchScenario, Scenario, compare, evaluate
from fireteam.experiments.playbooks._adapting import adapt_playbook
from fireteam.own_game import OwnGame
from fireteam.trees import Team, decide
from tests.bridge.games import HIDER, LANGUAGE, RIGHT, survivors, write_game
from tests.playbooks import test_adapting as duel
from tests.promises.test_format_1 import STORED
from tests.teams import team_of

FIGHTER = Team.parse("def every_agent(): return fight", LANGUAGE)


def lucky(team, seed):
    """Luck is most of the score, and fighting adds about 1. Only odd seeds give the measure."""
    fights = decide(team.trees[0], {}) == ("fight",)
    score = 100 * (seed % 7) + fights * (0.5 + seed % 2)
    return (score, {"shots": 3 * fights}) if seed % 2 else score


GAME = OwnGame(LANGUAGE, lucky, processes=1)


def test_pairing_shows_a_difference_that_luck_would_hide():
    result = compare({"old": HIDER, "new": FIGHTER}, GAME, games=20)
    assert result.means["new"].low < result.means["old"].mean
    assert result.differences["old", "new"] == pytest.approx((1, 0.76, 1.24), abs=0.001)
    assert result.verdict == (
        "new has a higher mean score than old: 286 against 285, "
        "a difference of +1.00 (+0.76 to +1.24)."
    )
    (shots,) = result.summary()["details"]
    assert (shots["name"], shots["differences"][0]["mean"]) == ("shots", 3)
    assert result.notes == ("new did better in 20 games (such as seed 0).",)


@pytest.mark.parametrize(
    ("teams", "games", "verdict"),
    [
        ([FIGHTER, HIDER], 20, "team (2) has a lower mean score than team (1)"),
        ([HIDER, HIDER], 20, "team (2) is not shown to have a higher or lower mean score"),
        ([HIDER, FIGHTER], 1, "There is too little here"),
        ([HIDER] * 3, 20, "No two of the 3 are shown to differ"),
        ([HIDER, FIGHTER, HIDER], 20, "team (2) has the highest mean score, 286, and is shown"),
        ([HIDER, FIGHTER, FIGHTER], 20, "but is not shown to be ahead of team (3)."),
    ],
)
def test_the_verdict(teams, games, verdict):
    assert verdict in str(compare(teams, GAME, games=games)).splitlines()[0]


def test_each_team_plays_the_games_of_evaluate():
    scenario = Scenario(mix={"view": [50, 500]}, seed=3)
    teams = {action: team_of(action) for action in ("wait", "get_rockets")}
    result = compare(teams, scenario.replace(seed=0), games=41, seed=3)
    alone = evaluate(teams["get_rockets"], scenario, games=41)
    assert result.means["get_rockets"] == (alone.win_rate, *alone.interval)
    details = {each["name"]: each["entries"][1]["mean"] for each in result.summary()["details"]}
    for each in alone.environments:
        assert details[f"Win rate with {each.name}"] == each.wins / each.games


def test_runs_play_the_game_of_the_first_and_say_how_they_differ(fireteam):
    for name in ("race", "paper"):
        shutil.copytree(STORED / name, name)
    team_of("wait").save("paper/best.team")
    Path("race/result.json").unlink()
    status, output, _ = fireteam("compare race paper squad.team --games 10 --fov 91 --json")
    result = json.loads(output)
    assert (status, len(result["differences"])) == (0, 3)
    assert Scenario.load("race/scenario.toml", fov=91).describe() in result["setting"]
    notes = " ".join(result["notes"])
    for part in ("race is unfinished", "paper played its best.team as edited", "180, not 91"):
        assert part in notes
    assert "race played its" not in notes
    assert result["verdict"] in Path("comparison.html").read_text("utf-8")


def test_teams_of_flags_play_flags_and_opponents_go_by_their_files_names(fireteam, tmp_path):
    Path("rush.team").write_text("def every_agent(): return attack")
    shutil.copy("rush.team", foe := tmp_path / "foe.team")
    line = f"compare squad.team rush.team --games 2 --opponent {foe} --opponent rush --map yard"
    status, output, _ = fireteam(line)
    assert (status, str(tmp_path) in output) == (0, False)
    assert "flags against foe.team/rush on yard" in output
    assert "Win rate with opponent foe " in output


def test_a_game_file(fireteam):
    game = write_game(Path("guard"))
    HIDER.save("hider.team")
    RIGHT.save("right.team")
    status, output, _ = fireteam("compare hider.team right.team guard --seed 5 --threads 1")
    assert (status, output.split(":")[0]) == (
        0,
        "right.team has a higher mean score than hider.team",
    )
    assert "the same 20 unseen games: guard, seeds 5 to 24" in output
    assert not survivors(game)


def test_results_of_adapt_are_cut_to_what_they_all_have():
    scenario = MatchScenario(captures=30)
    short = Adaptation(scenario, (Match("red", [0] * 30),) * 3)
    longer = scenario.replace(learner="bayes", captures=60, map="yard")
    runs = (Match("red", [0] * 20 + [1] * 10 + [0] * 30),) * 4
    result = compare([short, Adaptation(longer, runs)])
    assert (result.means["team"].mean, result.means["bayes"].mean) == (0, 1)
    assert 0 < result.differences["team", "bayes"].low < 1
    notes = " ".join(result.notes)
    for part in ("the map is another one", "3 of the 4 runs", "first 30 of the 60 captures"):
        assert part in notes
    with pytest.raises(InputError, match="no run that has ended with enough captures"):
        compare([short, Adaptation(scenario, (Match("red", [1]),))])


def test_copies_of_a_folder_of_adapt_played_the_same_game(fireteam):
    for name in ("one", "two"):
        shutil.copytree(STORED / "matches", name)
    status, output, _ = fireteam("compare one two")
    assert (status, "is not shown" in output, "did not play" in output) == (0, True, False)


def test_the_rounds_of_playbooks(tmp_path):
    playbook, game = duel.write_game(tmp_path)
    how = {"runs": 3, "rounds": 40, "threads": 1}
    steady = adapt_playbook(playbook, game, out=tmp_path / "steady", change_every=40, **how)
    adapt_playbook(playbook, game, out=tmp_path / "restless", change_every=1, **how)
    result = compare({name: tmp_path / name for name in ("restless", "steady")})
    assert result.means["steady"].mean == pytest.approx(steady.summary()["share"]["mean"])
    assert result.verdict.startswith("steady has a higher whole share than restless")
    assert "change_every is 40, not 1." in " ".join(result.notes)
    with pytest.raises(InputError, match="rounds cannot be compared with a commander's captures"):
        compare([steady, STORED / "matches"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("squad.team", "from 2 to 20 teams, runs or folders of adapt, not 1"),
        ("squad.team " * 21, "not 21"),
        ("squad.team gone", "gone: there is no such file or folder"),
        ("squad.team matches", "matches is of adapt, and squad.team is a team"),
        ("matches matches --view 50", "compared as they were played"),
        ("squad.team study", "this is a study"),
        ("own own", "this run does not hold its game"),
        ("squad.team own/best.team", "the team is in the language 'guard'"),
        ("squad.team squad.team small.toml arena.toml", "are both scenarios"),
        ("squad.team squad.team --games 0", "games: should be from 1 to 100,000"),
        ("squad.team squad.team --out squad.team", "should end in .html"),
    ],
)
def test_bad_input_is_refused_before_any_game(fireteam, line, cause):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    status, output, errors = fireteam(f"compare {line}")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
