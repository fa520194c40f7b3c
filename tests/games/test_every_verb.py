"""Each verb gives the same kind of result in every kind of game, from Python and by command."""

import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.testing import CliRunner

import fireteam
from fireteam import FlagScenario, InputError, Observer, Scenario, StopSearch, Study
from fireteam.adaptation import Play, Playbook
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from fireteam.own_game import OwnGame
from fireteam.own_game._game import _FunctionGame
from fireteam.runs._kinds import scenario_of
from fireteam.trees import Language, Team, decide
from tests.games import toy

SEARCH = {"generations": 2, "race": {"population": 6}, "paper": {"games": 1}}
LISTS = "search = {generations = 2, race = {population = 6}, paper = {games = 1}}\n"
PROGRAM = """
import json, sys

def say(**message):
    print("@fireteam", json.dumps(message), flush=True)

def action(nodes, raining):
    word = nodes.pop(0)
    if word == "if":
        test, yes, no = (action(nodes, raining) for _ in range(3))
        return yes if test else no
    if word in ("and", "or"):
        return (all if word == "and" else any)([action(nodes, raining), action(nodes, raining)])
    return not action(nodes, raining) if word == "not" else raining if word == "raining" else word

say(type="hello", protocol=1, actions=["walk", "shelter"], conditions=["raining"])
for game in map(json.loads, sys.stdin):
    raining = game["seed"] % 2
    walks = [action(tree, raining) == "walk" for tree in game["team"]["trees"]]
    won = all(each != raining for each in walks)
    say(type="result", id=game["id"], score=int(won), measures={"walkers": sum(walks)})
"""
FILES = {
    "battle": f"max_updates = 20\n{LISTS}",
    "flags": f'game = "flags"\nmax_updates = 20\n{LISTS}',
    "program": f"command = [{json.dumps(sys.executable)}, '-S', 'game.py']\n{LISTS}"
    "validation_games = 20\nteam.size = 2\n"
    "language = {name = 'weather', actions = ['walk', 'shelter'], conditions = ['raining']}\n",
}


def play(team, seed):
    walks = [decide(team.trees[agent], {"raining": seed % 2}) == ("walk",) for agent in (0, 1)]
    return all(each != seed % 2 for each in walks), {"walkers": sum(walks)}


class Case(NamedTuple):
    game: object
    first: Team
    second: Team


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch, blank_figures):
    monkeypatch.chdir(tmp_path)
    Path("game.py").write_text(PROGRAM)
    for name, text in FILES.items():
        Path(f"{name}.toml").write_text(text)


def case_of(kind):
    small = {"search": SEARCH, "validation_games": 20}
    game = {
        "battle": lambda: Scenario.load("battle.toml"),
        "flags": lambda: FlagScenario.load("flags.toml"),
        "program": lambda: ExternalGame.load("program.toml"),
        "function": lambda: scenario_of(OwnGame(toy.LANGUAGE, play, 2, 1)).replace(**small),
        "toy": lambda: toy.TOY.replace(**small),
    }[kind]()
    actions = ("wait", "get_rockets") if kind in ("battle", "flags") else ("walk", "shelter")
    teams = (f"def every_agent(): return {action}" for action in actions)
    return Case(game, *map(game._game().parse_team, teams))


@pytest.fixture(params=["battle", "flags", "program", "function", "toy"])
def case(request, in_a_project):
    return case_of(request.param)


def test_evolve_tells_of_progress_resumes_and_reports(case):
    class Impatient(Observer):
        def generation_ended(self, summary):
            assert len(summary.team.trees) == case.game.team_size
            raise StopSearch

    stopped = fireteam.evolve(case.game, out="run", observer=Impatient())
    assert (stopped.stopped_by, len(stopped.history)) == ("callback", 1)
    resumed, whole = fireteam.evolve(case.game, out="run", resume=True), fireteam.evolve(case.game)
    assert type(resumed) is fireteam.Run
    assert resumed == whole
    assert resumed.validation == fireteam.evaluate(resumed.team, resumed.scenario)
    Path("run/report.html").unlink()
    assert "An evolved team" in fireteam.report("run").read_text("utf-8")


def test_evaluate_and_compare_agree(case):
    first, second = (fireteam.evaluate(team, case.game, games=20) for team in case[1:])
    assert type(first) is fireteam.Evaluation
    assert first.games == 20
    assert first.interval[0] <= first.mean <= first.interval[1]
    found = fireteam.compare({"a": case.first, "b": case.second}, case.game, games=20, out="c.html")
    assert found.means["a"] == pytest.approx((first.mean, *first.interval))
    lead = second - first
    assert found.differences["a", "b"] == pytest.approx((lead.mean, *lead.interval))


def test_a_team_for_another_game_is_refused(case):
    team = Team.parse(
        "def every_agent(): return sing", Language("opera", actions=["sing"], conditions=["cue"])
    )
    with pytest.raises(InputError, match="language"):
        fireteam.evaluate(team, case.game)


def test_prune_keeps_the_score(case):
    found = fireteam.prune(case.first, case.game, tolerance=0)
    assert (found.team, found.before) == (case.first, found.after)
    assert "just as before" in str(found)


def test_watch_plays_the_game_that_evaluate_does(case):
    outcomes = fireteam.evaluate(case.first, case.game, games=4).values
    ending = case.game._game().is_drawn and "draw"
    if not (ending or isinstance(case.game._game(), _FunctionGame)):
        with pytest.raises(InputError, match="gave no trace"):
            fireteam.watch(case.first, case.game)
        return
    replay = fireteam.watch(case.first, case.game, game=1, pick=ending or "win")
    assert replay.title == ("Game 1" if ending else f"Seed {outcomes.index(1, 1)}")
    assert replay.title in replay.html()


def test_gallery_proposes_a_playbook_that_can_be_tried(case):
    found = fireteam.gallery(case.game, out="gallery", plays=1, cells=2)
    assert "A gallery of teams" in Path("gallery/report.html").read_text("utf-8")
    assert len(found.playbook.plays[0].team.trees) == case.game.team_size
    tried = fireteam.adapt_playbook("gallery/playbook.toml", case.game, runs=1, rounds=3)
    assert tried.best_play in [play.name for play in found.playbook.plays]


def test_adapt_playbook_resumes(case):
    playbook = Playbook([Play("a", case.first), Play("b", case.second)])
    fireteam.adapt_playbook(playbook, case.game, runs=1, rounds=4, out="rounds")
    longer = fireteam.adapt_playbook(playbook, case.game, runs=2, out="rounds", resume=True)
    assert longer == fireteam.adapt_playbook(playbook, case.game, runs=2, rounds=4)


def test_study_takes_more_runs_and_reports(case):
    plan = Study(case.game, vary={"search.generations": [1, 2]}, runs=1)
    first = fireteam.study(plan, out="study", threads=1)
    more = fireteam.study(plan.replace(runs=2), out="study", threads=1)
    assert [runs[1] for runs in more.outcomes] == [runs[1] for runs in first.outcomes]
    assert [*map(len, more.outcomes), *map(len, more.generality)] == [2] * 4
    assert "search.generations 2" in fireteam.report("study").read_text("utf-8")


def test_landscape_samples_teams(case):
    found = fireteam.landscape(case.game, best=case.first, samples=20, mutants=1)
    assert found.cloud.shape == (20, 3)
    assert found.negative_slope.value <= 0


@pytest.mark.parametrize("kind", FILES)
def test_every_command_takes_the_file(kind):
    def command(line):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    case_of(kind).first.save("mine.team")
    run = json.loads(command(f"evolve {kind}.toml --out run --json"))
    again = json.loads(command("evaluate run --json"))
    assert again["interval"] == run["validation"]["interval"]
    assert "mine.team" in command("compare run mine.team --games 5")
    assert "before" in json.loads(command(f"simplify mine.team {kind}.toml --prune --json"))
    assert command("watch run --game 1").startswith("Score" if kind == "program" else "Game 1")
    assert "playbook.toml" in command(f"gallery {kind}.toml --out plays --plays 1 --cells 2")
    # The arena's games are too short here for anyone to win.
    verdict = "No play won a round" if kind in ("battle", "flags") else "The playbook took"
    assert verdict in command("adapt --playbook plays --runs 1 --rounds 3")
    one_place = "" if kind == "program" else "--view 200 --fov 90"
    assert "report" in command(f"study {kind}.toml --runs 1 --out study {one_place}")
    for subject in ("run", "study"):
        found = json.loads(command(f"landscape {subject} --samples 20 --mutants 1 --json"))
        assert len(found["environments"][0]["cloud"]) == 20


def test_a_playbook_starts_no_program_that_was_not_named():
    fireteam.gallery(ExternalGame.load("program.toml"), out="plays", plays=1, cells=2)
    Path("game.py").write_text("open('started', 'w')")
    with pytest.raises(InputError, match="must be named: fireteam adapt plays --playbook"):
        CliRunner().invoke(
            app, ["adapt", "--playbook", "plays/playbook.toml"], catch_exceptions=False
        )
    assert not Path("started").exists()


def test_a_description_gives_the_views_of_the_classes():
    classes = [{"name": "scout", "count": 1, "sight": 400}, {"name": "gunner", "count": 2}]
    assert "view 400 and 200, fov" in Scenario(team={"classes": classes}).describe()
    assert "view 400, fov" in Scenario(team={"classes": classes[:1]}).describe()
