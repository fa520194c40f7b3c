import importlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from fireteam import InputError, MatchScenario, Scenario, Study, adapt, evolve, report, study
from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Arena, Series, Totals
from fireteam.arena._codes import Goal, Weapon
from fireteam.runs._progress import Observer
from fireteam.trees import Team
from tests.reports.pages import taken, texts, update
from tests.reports.reading import pictures, reading_faults
from tests.teams import team_of

RUN = Scenario(view=500, map="pillars", search={"generations": 3, "race": {"games": 1}})
TABLE = "".join(
    f"{state} = {{ attack = 1 }}\n"
    for state in ["both_home", "theirs_away", "ours_away", "both_away"]
)


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evolved")
    return folder, evolve(RUN, out=folder)


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    return folder, adapt(MatchScenario(runs=3, captures=40), out=folder)


def test_the_report_on_evolution(visit, evolved):
    folder, run = evolved
    page = visit(folder / "report.html")
    assert texts(page, ".headlines strong")[0] == f"{run.validation.win_rate:.1%}"
    assert len(pictures(page)) == 5
    assert {"Time by goal", "Damage by weapon, in a game"} < set(texts(page, "figcaption"))
    assert texts(page, "pre") == [str(run.team)]
    assert taken(page, page.locator(".team-file")) == ("best.team", str(run.team))
    assert texts(page, ".control strong") == [f"{run.validation.win_rate - run.gain.mean:.1%}"]
    assert "one action" in texts(page, "header .verdict")[0]
    assert page.locator(".notice").count() == 0
    assert reading_faults(page) == []
    page.get_by_role("button", name="Step forward").click()
    assert update(page) == 1


def test_the_report_on_adaptation(visit, adapted):
    folder, result = adapted
    page = visit(folder / "report.html")
    assert texts(page, "header p")[0] == result.verdict
    assert texts(page, ".headlines strong")[3] == str(max(run.worst_deficit for run in result.runs))
    assert {"Its start, frozen", "Random orders"} < set(texts(page, "th"))
    learning = result.summary()["learning"]
    assert texts(page, ".result strong") + texts(page, ".control strong") == [
        f"{learning[key]['mean']:.1%}" for key in ("late", "frozen_late", "control_late")
    ]
    links = page.locator(".report > .files a").evaluate_all("all => all.map(a => a.textContent)")
    assert len(links) == 5
    assert all((folder / name).is_file() for name in links)
    assert pictures(page)[2:4] == ["Our lead", "both_home"]
    assert reading_faults(page) == []
    early, late = page.locator(".viewer").all()
    assert sum(map(int, texts(early, ".score"))) == 0
    assert 30 < sum(map(int, texts(late, ".score"))) <= 37
    # Keys go to the viewer that was last used.
    early_start, late_start = update(early), update(late)
    late.locator(".card").first.click()
    page.keyboard.press("ArrowRight")
    assert (update(early), update(late)) == (early_start, late_start + 1)


@pytest.mark.parametrize("kind", ["evolved", "adapted"])
def test_a_report_is_rebuilt_byte_for_byte_anywhere(request, tmp_path, kind):
    folder = shutil.copytree(request.getfixturevalue(kind)[0], tmp_path / "moved")
    first = (folder / "report.html").read_bytes()
    (folder / "report.html").unlink()
    assert report(folder).read_bytes() == first


def test_the_unseen_games_are_played_again_only_if_they_might_end_otherwise(evolved, tmp_path):
    stages = []

    class Stages(Observer):
        def stage_began(self, stage, *_):
            stages.append(stage)

    folder = shutil.copytree(evolved[0], tmp_path / "run")
    page = report(folder, observer=Stages()).read_text("utf-8")
    assert "evaluating" not in stages
    result = json.loads((folder / "result.json").read_text())
    result["validation"]["wins"] += 1
    (folder / "result.json").write_text(json.dumps(result))
    with pytest.raises(InputError, match="this is damaged"):
        report(folder)
    (folder / "result.json").write_text(json.dumps(result | {"rules": "1"}))
    assert report(folder, observer=Stages()).read_text("utf-8") == page
    assert "evaluating" in stages


def test_an_unfinished_evolution(visit, tmp_path, blank_figures):
    class Stopper(Observer):
        def generation_ended(self, summary):
            raise KeyboardInterrupt

    mixed = RUN.replace(max_updates=10, mix={"fov": [90, 180]})
    with pytest.raises(KeyboardInterrupt):
        evolve(mixed, out=tmp_path, observer=Stopper())
    page = visit(report(tmp_path))
    assert "at generation 1." in texts(page, ".notice")[0]
    assert texts(page, "tbody tr")[1] == "fov 180" + "500" + "0" + "0.0% (0.0% to 0.8%)"
    evolve(out=tmp_path, resume=True)
    assert "unfinished" not in (tmp_path / "report.html").read_text("utf-8")


def test_an_unfinished_adaptation(visit, adapted, tmp_path):
    folder = shutil.copytree(adapted[0], tmp_path / "stopped")
    shutil.rmtree(folder / "run-2")
    assert "2 of 3 runs" in texts(visit(report(folder)), ".notice")[0]
    (folder / "run-1" / "captures.csv").write_text("seconds,ours\nsoon,1\n")
    with pytest.raises(InputError, match=r"captures\.csv: this is no longer the table"):
        report(folder)


def test_runs_that_lack_the_frozen_control_say_so_and_can_be_given_it(adapted, tmp_path):
    folder = shutil.copytree(adapted[0], tmp_path / "earlier")
    for control in folder.glob("run-*/frozen"):
        shutil.rmtree(control)
    assert "frozen" not in adapt(out=folder, resume=True).verdict
    assert "No control with its frozen start" in (folder / "report.html").read_text("utf-8")
    assert adapt(out=folder, resume=True, control=True).summary() == adapted[1].summary()


def test_a_match_in_which_nobody_scored(visit, tmp_path):
    scenario = MatchScenario(learner="turtle", opponent="turtle", runs=1, time_limit=5)
    adapt(scenario, out=tmp_path / "quiet")
    assert "nobody scored" in texts(visit(tmp_path / "quiet" / "report.html"), ".notice")[0]


def test_no_replay_is_shown_of_a_match_that_would_now_go_otherwise(visit, tmp_path, blank_figures):
    table = tmp_path / "table.toml"
    table.write_text(TABLE)
    adapt(MatchScenario(learner=str(table), runs=1, captures=3), out=tmp_path / "match")
    orders = tmp_path / "match" / "run-1" / "decisions.csv"
    orders.write_text(orders.read_text().replace(",2,0,0,2,", ",0,4,0,0,"))
    page = visit(report(tmp_path / "match"))
    assert "no replays" in texts(page, ".notice")[0]
    assert page.locator(".viewer").count() == 0
    assert json.loads((tmp_path / "match" / "result.json").read_text())["runs"]


def test_what_a_team_does_is_counted():
    scenario = Scenario(view=500, items={"health": 0}, team={"weapon": "railgun"})
    arena, team = Arena(scenario, scenario.map), team_of("wait")
    seen = arena.observe(team, 0, range(20))
    (endings,) = arena.play([Series(team, range(20))], seed=0, threads=1)
    totals = Totals(20, *endings.sum(axis=1).tolist())
    assert seen.time_by_goal[:5, Goal.WAIT].tolist() == [1] * 5
    assert seen.damage_by_weapon[:5].sum() == seen.damage_by_weapon[:5, Weapon.RAILGUN].sum()
    assert seen.damage_by_weapon[:5].sum() == pytest.approx(250 - totals.enemy_health / 20)
    assert np.unravel_index(seen.visits[0].argmax(), seen.visits[0].shape) == (49, 33)


def test_spacing_is_to_the_nearest_team_mate():
    layout = Scenario().map.model_dump()
    layout["team"]["starts"] = [(100, 450), (140, 450), (200, 450)]
    scenario = Scenario(map=layout, team={"size": 3}, max_updates=30)
    spacing = Arena(scenario, scenario.map).observe(team_of("wait"), 0, range(2)).spacing
    assert spacing == pytest.approx([40, 40, 60, np.nan], nan_ok=True)


def test_the_report_on_the_published_study(visit, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    script = importlib.import_module("paper_study")
    script.unpack(script.PACKS["study"], folder := tmp_path / "study")
    page = visit(report(folder))
    assert len(pictures(page)) == 4
    assert len(texts(page, ".claims tbody tr")) == 7
    assert texts(page, "header .verdict")[0].startswith("The result depends on ")
    assert "Of 7 claims from the paper" in texts(page, "header .verdict")[0]
    assert {"184.5", "977", "3.2e-16"} < set(texts(page, "td"))
    assert page.locator(".notice").count() == 0
    assert reading_faults(page) == []


def test_names_stay_text_in_a_study(visit, tmp_path):
    name = "=<b>$x^$ & é 地図 " + "W" * 150
    foe = Team.parse(str(team_of("wait")), LANGUAGE, name)
    small = RUN.replace(max_updates=50, search={"generations": 1})
    study(Study(small, vary={"opponent": ["script", foe]}, runs=1), out=tmp_path / "study")
    page = visit(tmp_path / "study" / "report.html")
    assert f"opponent {name}" in texts(page, "th")
    assert len(pictures(page)) == 4
    assert reading_faults(page) == []
    assert f"\n'{name}," in (tmp_path / "study" / "runs.csv").read_text("utf-8")
