import math
import runpy
from pathlib import Path

import pytest

from fireteam import InputError
from fireteam.own_game import OwnGame, PlayError
from fireteam.runs._evaluation import Evaluation
from fireteam.trees import Language, Team
from tests.own_game.guard import GAME, HIDE, LANGUAGE, SMALL, play, small_run
from tests.teams import SQUAD

pytestmark = pytest.mark.usefixtures("blank_figures")


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("method", ["race", "paper"])
def test_either_search_beats_the_best_single_action(method):
    search = {"method": method, "budget": 12_000, "paper": {"games": 4}}
    run = GAME.evolve(search=search, validation_games=400)
    lead = run.validation - GAME.evaluate(HIDE, games=400)
    assert lead.mean > lead.margin
    assert run.validation == GAME.evaluate(run.team, games=400)
    assert run.history[-1].games_played <= run.games_played <= 12_000


def test_the_unit_of_the_score_does_not_matter():
    scaled = OwnGame(LANGUAGE, lambda team, seed: 1024 * play(team, seed), processes=1)
    assert small_run(scaled).team == small_run().team


def test_processes_change_nothing_and_take_a_lambda():
    parallel = OwnGame(LANGUAGE, lambda team, seed: play(team, seed), processes=2)
    assert small_run(parallel) == small_run() != small_run(seed=1)


def test_the_search_never_plays_an_evaluations_seed_and_every_agent_has_a_tree(unchecked):
    seen = []

    def note(team, seed):
        seen.append((seed, len(team.trees)))
        return play(team, seed)

    run = small_run(OwnGame(LANGUAGE, note, team_size=3, processes=1))
    seeds, sizes = zip(*seen, strict=True)
    # The team and its baseline are judged on the same games.
    assert (seeds[-40:], set(sizes)) == (2 * tuple(range(20)), {3})
    assert len(seeds) == run.games_played + 40
    assert all(10**6 <= seed < 2**31 for seed in seeds[:-40])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda: math.nan, "returned nan"),
        (lambda: -math.inf, "returned -inf"),
        (lambda: None, "returned None"),
    ],
)
def test_a_fault_names_the_team_and_the_seed_and_the_run_goes_on(fault, cause, tmp_path):
    calls, done = [], []

    def faulty(team, seed):
        calls.append((team, seed))
        return fault() if len(done) == 2 else play(team, seed)

    with pytest.raises(PlayError, match=cause) as caught:
        small_run(
            OwnGame(LANGUAGE, faulty, processes=1),
            out=tmp_path / "broken",
            on_generation=done.append,
        )
    team, seed = calls[-1]
    assert (caught.value.team, caught.value.seed) == (team, seed)
    assert f"with the seed {seed} and this team:\n\n{team}" in str(caught.value)
    assert "mend the game, and resume" in caught.value.__notes__[0]
    rows = []
    resumed = small_run(out=tmp_path / "broken", resume=True, on_generation=rows.append)
    assert [row.generation for row in rows] == [3, 4]
    assert resumed == small_run(out=tmp_path / "whole")
    assert files(tmp_path / "broken") == files(tmp_path / "whole")
    assert Team.load(tmp_path / "whole" / "best.team", LANGUAGE) == resumed.team


def test_faults_come_back_from_other_processes():
    game = OwnGame(LANGUAGE, lambda _, seed: 1 / (seed - 7), processes=2)
    with pytest.raises(PlayError, match="with the seed 7 ") as caught:
        game.evaluate(HIDE, games=20)
    assert caught.value.team == HIDE
    assert "ZeroDivisionError" in str(caught.value.__cause__)


def test_a_folder_is_never_overwritten_or_resumed_as_something_else(tmp_path):
    small_run(out=tmp_path)
    before = files(tmp_path)
    wider = Language(
        "guard", actions=["fight", "hide", "run"], conditions=["armed"], numbers=["health"]
    )
    for game, options, cause in [
        (GAME, {}, "holds a run; go on with it using .*resume=True"),
        (GAME, {"resume": True, "seed": 1}, "seed is 0, not 1"),
        (OwnGame(LANGUAGE, play, 2, 1), {"resume": True}, "team.size is 1, not 2"),
        (
            OwnGame(wider, play, processes=1),
            {"resume": True},
            "words is fight hide armed .*, not fight hide run",
        ),
    ]:
        with pytest.raises(InputError, match=cause):
            small_run(game, out=tmp_path, **options)
    assert files(tmp_path) == before
    longer = {"search": SMALL | {"generations": 6}}
    assert small_run(out=tmp_path, resume=True, **longer) == small_run(**longer)


def test_a_search_can_start_from_a_team_and_keep_an_agent():
    game = OwnGame(LANGUAGE, play, team_size=2, processes=1)
    start = Team.parse("def every_agent(): return fight", LANGUAGE)
    run = small_run(game, start=start, search=SMALL | {"fixed": [1]})
    assert run.team.trees[0] == start.trees[0] != run.team.trees[1]


def test_pruning_cuts_only_what_does_not_matter():
    text = "def a(): return (hide if health > 50 else fight) if armed and health > 10 else hide"
    pruned = GAME.prune(Team.parse(text, LANGUAGE), tolerance=0.01)
    assert pruned == Team.parse(text.replace("(hide if health > 50 else fight)", "fight"), LANGUAGE)


def test_scores_compare_seed_by_seed():
    lead = Evaluation((3, 5, 10)) - Evaluation((2, 3, 7))
    assert (lead.mean, lead.margin) == (2, pytest.approx(4.3027 / 3**0.5, abs=1e-4))
    with pytest.raises(InputError, match="same number of games"):
        lead - Evaluation((1,))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: OwnGame(LANGUAGE, play, team_size=0), "team_size: should be from 1"),
        (lambda: OwnGame(LANGUAGE, play, processes=0), "processes: should be from 1"),
        (lambda: OwnGame(LANGUAGE, play, time_limit=0), "time_limit: should be a number"),
        (lambda: OwnGame(LANGUAGE, play, time_limit="5"), "time_limit: should be a number"),
        (lambda: GAME.evolve(resume=True), "resume needs out"),
        (lambda: GAME.evolve(search={"budgit": 1}), "did you mean 'budget'"),
        (lambda: GAME.evaluate(SQUAD), "not in the language of this game"),
        (lambda: GAME.evaluate(HIDE, games=0), "games: should be from 1"),
        (lambda: GAME.prune(HIDE, tolerance=math.nan), "tolerance: should be at least 0"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()


@pytest.mark.slow
def test_the_tutorial_runs_on_the_real_game(capsys, tmp_path):
    tutorial = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "tag.py"))
    tutorial["main"](budget=100, games=20, out=tmp_path / "tag")
    lines = dict(line.split(": ") for line in capsys.readouterr().out.splitlines()[-5:])
    means = (lines[name].split()[0].rstrip(",") for name in ("Random play", "Plain chasing"))
    random, chasing = map(float, means)
    assert random < chasing
    assert lines["Evolved"].endswith("in 20 games")
    assert "gap to the prey" in Path(lines["Report"]).read_text("utf-8")
