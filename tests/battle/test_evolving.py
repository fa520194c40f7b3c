import csv
import json

import pytest

from fireteam import InputError, Scenario, evaluate, load_team
from fireteam.arena._arena import Arena
from fireteam.runs._evolving import evolve
from fireteam.runs._progress import Observer
from tests.folders import contents
from tests.teams import SQUAD

SIZES = {"race": {"population": 8, "games": 1}, "paper": {"population": 8, "games": 2}}
SMALL = Scenario(seed=3, max_updates=600, search={"generations": 4, **SIZES})
PAPER = SMALL.replace(search={"method": "paper"})


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    evolve(SMALL, out=folder)
    return contents(folder)


@pytest.fixture
def finished(tmp_path, unbroken):
    for name, content in unbroken.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


# At 500, even a race's first generation holds a team that is hard to beat.
@pytest.mark.parametrize(("method", "view"), [("race", 200), ("paper", 500)])
def test_evolution_beats_its_first_generation_on_unseen_games(method, view):
    sizes = {"paper": {"population": 40, "games": 6}}
    scenario = Scenario(view=view, search={"method": method, "generations": 12, **sizes})
    first = evolve(scenario.replace(search={"generations": 1})).validation
    assert evolve(scenario).validation.interval[0] > first.interval[1]


def test_the_folder_tells_the_whole_run(tmp_path):
    run = evolve(PAPER, out=tmp_path)
    result = json.loads((tmp_path / "result.json").read_text())
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text().splitlines()))
    assert (result["seed"], result["games_played"], result["nodes"]) == (3, 64, run.team.nodes)
    assert [int(row["games_played"]) for row in rows] == [16, 32, 48, 64]
    assert float(rows[-1]["best_fitness"]) == round(run.history[-1].best_fitness, 6)
    again = evaluate(load_team(tmp_path / "best.team"), Scenario.load(tmp_path / "scenario.toml"))
    assert again == run.validation
    assert (again.games, again.updates) == (1000, result["validation"]["updates"])


@pytest.mark.parametrize("scenario", [SMALL, PAPER])
def test_every_game_is_counted_and_those_of_the_validation_are_unseen(monkeypatch, scenario):
    played, start = [], Arena.start

    def spy(arena, trials, *others):
        played.extend(number for trial in trials for number in trial.numbers)
        return start(arena, trials, *others)

    monkeypatch.setattr(Arena, "start", spy)
    run = evolve(scenario)
    searched, judged = played[: run.games_played], played[run.games_played :]
    assert judged == [*range(1000)] * (1 if run.baseline in (None, run.team) else 2)
    assert not set(searched) & set(judged)


@pytest.mark.parametrize("scenario", [SMALL, PAPER])
def test_some_generations_and_some_more_equal_all_at_once(tmp_path, scenario):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    scenario = scenario.replace(search={"generations": 12})
    evolve(scenario, out=whole)
    evolve(scenario.replace(search={"generations": 6}), out=parts, threads=1)
    evolve(scenario, out=parts, resume=True, threads=3)
    assert contents(parts) == contents(whole)


def test_resuming_a_finished_run_changes_nothing(finished, unbroken):
    assert len(evolve(out=finished, resume=True).history) == 4
    assert contents(finished) == unbroken


def test_a_run_that_is_being_extended_has_no_result(finished):
    class Stop(Observer):
        def generation_ended(self, summary):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve(SMALL.replace(search={"generations": 6}), out=finished, resume=True, observer=Stop())
    assert "result.json" not in contents(finished)
    assert len(evolve(out=finished, resume=True).history) == 6


@pytest.mark.parametrize(
    ("scenario", "resume", "message"),
    [
        (SMALL, False, "holds a run; go on with it using --resume"),
        (SMALL.replace(view=50), True, "view is 200, not 50"),
        (SMALL.replace(aim={"noise": 0.5}), True, "aim.noise is 0, not 0.5"),
        (SMALL.replace(opponent=SQUAD), True, "the opponent is another one"),
        (SMALL.replace(mix={"view": [50, 99]}), True, r"mix.view is \[\], not \[50, 99\]"),
        (SMALL.replace(map="rooms"), True, "the map is another one"),
        (SMALL.replace(search={"generations": 2}), True, "already done 4 generations"),
    ],
)
def test_a_used_folder_is_left_alone(finished, unbroken, scenario, resume, message):
    with pytest.raises(InputError, match=message):
        evolve(scenario, out=finished, resume=resume)
    assert contents(finished) == unbroken


def test_an_edited_team_is_never_overwritten(finished):
    path = finished / "best.team"
    path.write_text(path.read_text() + "# mine\n")
    before = contents(finished)
    evolve(out=finished, resume=True)
    with pytest.raises(InputError, match=r"best.team: this has been edited"):
        evolve(SMALL.replace(search={"generations": 5}), out=finished, resume=True)
    assert contents(finished) == before


def test_a_cut_off_scenario_is_refused(finished):
    path = finished / "scenario.toml"
    path.write_text(path.read_text().partition("[search]")[0])
    with pytest.raises(InputError, match=r"scenario.toml: the file is cut off"):
        Scenario.load(path)


def test_an_edit_to_the_saved_scenario_is_noticed(finished):
    path = finished / "scenario.toml"
    path.write_text(path.read_text().replace("seed = 3", "seed = 4"))
    with pytest.raises(InputError, match=r"scenario.toml: .*seed is 3, not 4"):
        evolve(out=finished, resume=True)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "damaged"),
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"teams":[["', '"teams":[["moveto '), "damaged"),
        (lambda text: text.replace('"fitness":[', '"fitness":[1,'), "damaged"),
        (lambda text: text.replace('"format":3', '"format":4'), "upgrade"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_nothing_is_overwritten(finished, damage, message):
    path = finished / "checkpoint.json"
    path.write_text(damage(path.read_text()))
    before = contents(finished)
    with pytest.raises(InputError, match=f"checkpoint.json: .*{message}"):
        evolve(out=finished, resume=True)
    assert contents(finished) == before


@pytest.mark.parametrize("name", ["notes.txt", "scenario.toml"])
@pytest.mark.parametrize("resume", [False, True])
def test_somebody_elses_folder_is_not_touched(tmp_path, name, resume):
    (tmp_path / name).write_text("view = 350 # mine")
    with pytest.raises(InputError, match=r"not empty|no run here"):
        evolve(None, out=tmp_path, resume=resume)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        (name, "view = 350 # mine")
    ]
