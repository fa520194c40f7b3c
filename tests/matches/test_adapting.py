import csv
import json
from pathlib import Path

import pytest

from fireteam import InputError, MatchScenario
from fireteam._flags import ROLES, STATES
from fireteam.adaptation import TeamLearner, load_learner
from fireteam.matches._adapting import adapt
from fireteam.runs._progress import Observer
from fireteam.storage._scenario import template_text
from tests.adaptation.toy import GAME
from tests.arena.test_flags import FLAG_MAPS
from tests.folders import contents

SMALL = MatchScenario(captures=12, runs=2, seed=4)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize("name", FLAG_MAPS)
def test_neither_side_has_the_advantage(name):
    scenario = MatchScenario(learner="stock", map=name, runs=10, captures=400)
    runs = adapt(scenario, control=False).runs
    by_red = [ours == (run.side == "red") for run in runs for ours in run.scorers]
    assert len(by_red) == 4000
    assert sum(by_red) / 4000 == pytest.approx(0.5, abs=0.025)


@pytest.mark.slow
def test_the_learners_beat_both_controls():
    # Chance alone takes most captures from `stock`, so a strong opponent needs far fewer runs.
    scenario = MatchScenario(opponent="veteran", runs=6, captures=200)
    team, bayes, *controls = (
        adapt(scenario.replace(learner=name), control=False).share(100)
        for name in ("team", "bayes", "random", "stock")
    )
    lowest = min(ours.mean - ours.margin for ours in (team, bayes))
    assert lowest > max(control.mean + control.margin for control in controls)


def test_a_seed_gives_one_result_on_any_threads_and_sides_alternate():
    scenario = SMALL.replace(runs=3, learner="bayes", opponent="team")
    first, second = (adapt(scenario, threads=threads).summary() for threads in (1, 3))
    assert first == second != adapt(scenario.replace(seed=5)).summary()
    assert [run["side"] for run in first["runs"]] == ["red", "blue", "red"]


@pytest.mark.parametrize("size", [1, 2, 8])
def test_other_team_sizes(size):
    result = adapt(SMALL.replace(team={"size": size}))
    # A standoff between two carriers can last, and then the run says so.
    assert all(run.scorers and (len(run.scorers) < 12) == run.stalled for run in result.runs)
    assert sum(result.learned_splits["both_home"].values()) == size


def test_when_nobody_can_score_the_run_ends_at_the_time_limit():
    result = adapt(SMALL.replace(learner="turtle", opponent="turtle", time_limit=300))
    assert [(run.stalled, run.scorers) for run in result.runs] == [(True, [])] * 2
    assert json.dumps(result.summary())


def test_the_folder_holds_each_capture_and_decision(tmp_path):
    result = adapt(SMALL, out=tmp_path)
    assert MatchScenario.load(tmp_path / "scenario.toml") == SMALL
    assert json.loads((tmp_path / "result.json").read_text())["runs"] == result.summary()["runs"]
    captures, decisions = (rows(tmp_path / "run-2" / f"{n}.csv") for n in ("captures", "decisions"))
    assert [int(row["ours"]) for row in captures] == result.runs[1].scorers
    ours = [row for row in decisions if row["ours"] == "1"]
    scored = [(row["seconds"], row["event"]) for row in ours if row["event"].endswith("capture")]
    names = ["they_capture", "we_capture"]
    assert scored == [(row["seconds"], names[int(row["ours"])]) for row in captures]
    last = load_learner(tmp_path / "run-2" / "learner.json").split()
    assert {role: int(ours[-1][role]) for role in last} == last


def test_a_later_match_goes_on_from_a_saved_learner(tmp_path):
    trained = adapt(
        SMALL.replace(learner="bayes", captures=200, runs=1), out=tmp_path / "first", control=False
    )
    path = tmp_path / "later.toml"
    path.write_text('learner = "first/run-1/learner.json"\ncaptures = 1\nruns = 1')
    (later,) = adapt(MatchScenario.load(path), out=tmp_path / "second").runs
    assert later.learner._decisions > trained.runs[0].learner._decisions > 400
    assert (
        adapt(MatchScenario.load(tmp_path / "second" / "scenario.toml")).runs[0].scorers
        == later.scorers
    )


def test_an_interrupt_stops_the_runs_in_hand_and_keeps_those_that_ended(tmp_path):
    class Stop(Observer):
        def steps_ended(self, steps):
            if (tmp_path / "run-1").exists():
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        adapt(SMALL.replace(runs=5000), out=tmp_path, observer=Stop(), threads=2)
    runs = list(tmp_path.glob("run-*"))
    assert 1 <= len(runs) < 100
    assert all(len(rows(run / "captures.csv")) == 12 for run in runs)
    assert not (tmp_path / "result.json").exists()


def test_a_learner_from_another_game_is_refused(tmp_path):
    TeamLearner(GAME, 4).save(tmp_path / "farm.json")
    with pytest.raises(
        InputError, match=r"opponent: .*farm.json: this learner is for other states"
    ):
        adapt(SMALL.replace(opponent=str(tmp_path / "farm.json")))


def test_the_template_holds_the_defaults(tmp_path):
    (tmp_path / "match.toml").write_text(template_text(MatchScenario(), "adapt"))
    assert MatchScenario.load(tmp_path / "match.toml") == MatchScenario()


def test_a_folder_goes_on_elsewhere_without_its_commanders_files(tmp_path):
    table = tmp_path / "now-then-later" / "table.toml"
    table.parent.mkdir()
    table.write_text("".join(f"{state}.attack = 1\n" for state in STATES))
    scenario = SMALL.replace(opponent=f"stock-then-{table}")
    whole = adapt(scenario).summary()
    adapt(scenario.replace(runs=1), out=tmp_path / "first")
    table.write_text(table.read_text().replace("attack", "roam"))
    with pytest.raises(InputError, match="the opponent is another one"):
        adapt(scenario, out=tmp_path / "first", resume=True)
    table.unlink()
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    copy = moved / "scenario.toml"
    copy.write_text(copy.read_text().replace("runs = 1", "runs = 2"))
    assert adapt(out=moved, resume=True).summary() == whole


def test_an_edit_to_the_saved_scenario_does_not_mix_two_kinds_of_run(tmp_path):
    adapt(SMALL, out=tmp_path)
    copy = tmp_path / "scenario.toml"
    copy.write_text(copy.read_text().replace("captures = 12", "captures = 20"))
    with pytest.raises(InputError, match="captures is 12, not 20"):
        adapt(out=tmp_path, resume=True)


@pytest.mark.parametrize("resume", [False, True])
def test_a_users_own_scenario_is_not_taken_for_a_folders(tmp_path, resume):
    (tmp_path / "scenario.toml").write_text('learner = "team"  # mine')
    with pytest.raises(InputError, match=r"not empty|no run of adapt"):
        adapt(MatchScenario(), out=tmp_path, resume=resume)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['learner = "team"  # mine']


def test_a_control_changes_no_run_and_can_be_added_later(tmp_path):
    whole = adapt(SMALL.replace(learner="random"), out=tmp_path / "whole")
    bare = adapt(whole.scenario, out=tmp_path / "later", control=False)
    assert [run.scorers for run in bare.runs] == [run.scorers for run in whole.runs]
    assert bare.verdict.startswith("With no control")
    assert not any(run.control for run in adapt(out=tmp_path / "later", resume=True).runs)
    assert adapt(out=tmp_path / "later", resume=True, control=True).summary() == whole.summary()
    assert contents(tmp_path / "later") == contents(tmp_path / "whole")
    # Even `random` has a control that is not a copy of itself.
    assert all(run.control.capture_seconds != run.capture_seconds for run in whole.runs)
    assert [run.control.side for run in whole.runs] == ["red", "blue"]


def test_the_frozen_control_plays_as_the_table_that_the_learner_began_with(tmp_path):
    (tmp_path / "even.toml").write_text(
        "".join(f"{state}.{role} = 1\n" for state in STATES for role in ROLES)
    )
    table = adapt(SMALL.replace(learner=str(tmp_path / "even.toml")))
    frozen = [run.frozen for run in adapt(SMALL.replace(learner="bayes")).runs]
    assert [run.capture_seconds for run in frozen] == [run.capture_seconds for run in table.runs]
    assert not any(run.frozen for run in table.runs)


def test_bayes_finds_how_to_lose_to_a_weak_opponent_when_its_target_asks():
    """Nearly every split beats this table, so only bold experiments find one that does not."""
    weak = Path(__file__).parents[2] / "benchmarks" / "policies" / "weak.toml"
    scenario = MatchScenario(learner="bayes", opponent=str(weak), target_share=0.35, seed=1)
    runs = adapt(scenario.replace(runs=4, captures=60), control=False).runs
    assert max(sum(run.scorers[30:]) for run in runs) < 15
