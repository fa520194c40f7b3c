"""Every command on a scenario of flags, and a team on either side of `adapt`."""

import json
import shutil
from pathlib import Path

import pytest

from fireteam import FlagScenario, InputError, MatchScenario, OpenArenaScenario
from fireteam.matches._adapting import adapt
from fireteam.matches._commander_kinds import VETERANS
from fireteam.matches._folder import recorded_scenario
from fireteam.runs._evolving import evolve
from fireteam.runs._kinds import find_scenario
from fireteam.storage._folder import MATCHES, Folder
from fireteam.storage._scenario import complete_text
from tests.cli.conftest import fireteam  # noqa: F401
from tests.flag_battle.teams import RAIDERS_TEXT
from tests.folders import contents
from tests.test_readers import HABITS

SMALL = """game = "flags"
map = "yard"
max_updates = 120
[mix]
opponent = ["Rush", "raiders.team", "table.toml"]
[search]
generations = 2
[search.race]
population = 6
games = 1
"""


@pytest.fixture
def run(fireteam):  # noqa: F811
    Path("flags.toml").write_text(SMALL)
    Path("raiders.team").write_text(RAIDERS_TEXT)
    shutil.copy(VETERANS / "canyon.toml", "table.toml")

    def succeed(line):
        status, output, errors = fireteam(line)
        assert not status, errors
        return output

    succeed.failing = fireteam
    return succeed


def test_a_run_goes_through_every_command_without_the_files_that_it_named(run):
    validation = json.loads(run("evolve flags.toml --out whole --json"))["validation"]
    evolve(find_scenario("flags.toml").load(search={"generations": 1}), out="parts")
    Path("raiders.team").unlink(), Path("table.toml").unlink()
    evolve(find_scenario("parts").load(search={"generations": 2}), out="parts", resume=True)
    assert "flags against rush/raiders.team/table.toml" in Path("whole/report.html").read_text()
    Path("whole/report.html").unlink()
    assert contents(Path("parts")) == contents(Path("whole"))
    assert json.loads(run("evaluate whole --json"))["fitness"] == validation["fitness"]
    assert "Drawn 0\N{EN DASH}0 in 2.0 s" in run("watch whole --game 1 --no-open")
    assert "language arena_flags" in run("simplify whole")
    assert "carrying_flag" in json.loads(run("export whole --to json"))["conditions"]
    assert "best.team" in run("adapt --learner whole --runs 1 --captures 1 --no-control")


def test_a_team_with_words_for_flags_needs_no_scenario(run):
    by_name, by_table = (
        json.loads(run(f"evaluate raiders.team --opponent {opponent} --games 6 --json"))
        for opponent in ("veteran", "table.toml")
    )
    assert by_name["fitness"] == by_table["fitness"]
    assert by_name["draws"] < 6


def test_pruning_plays_flags(run):
    Path("short.toml").write_text('game = "flags"\nmax_updates = 5')
    pruned = json.loads(run("simplify raiders.team short.toml --prune --json"))
    assert pruned["nodes"] < pruned["nodes_before"]


def test_init_writes_the_default_scenario(run):
    assert "fireteam evolve new.toml" in run("init --game flags new.toml")
    assert find_scenario("new.toml").load() == FlagScenario()


def test_a_scenario_is_the_same_however_it_is_saved_and_once_it_is_stored(run):
    clean = find_scenario("flags.toml").load()
    for text in [complete_text(clean, Path()), *(change(SMALL) for change in HABITS.values())]:
        Path("saved.toml").write_bytes(text.encode())
        assert find_scenario("saved.toml").load() == clean


def test_a_saved_learner_plays_the_splits_that_it_learned(run):
    learner = adapt(MatchScenario(runs=1, captures=3), control=False).runs[0].learner
    learner.save("learner.json")
    table = FlagScenario(opponent="learner.json").opponent.model_dump(exclude={"name"})
    assert table == learner.best_splits()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate raiders.team --opponent bayes", "play it with fireteam adapt --learner"),
        ("evaluate raiders.team --opponent rush-then-turtle", "changes over many captures"),
        ("evaluate raiders.team --opponent vetran", "did you mean 'veteran'"),
        ("evaluate raiders.team --opponent small.toml", "small.toml: unknown key"),
        ("evaluate raiders.team --map open", "flag"),
        ("evaluate raiders.team small.toml", "needs a scenario of capture the flag"),
        ("evolve match.toml", 'is for adapt; one for trees has game = "flags"'),
        ("adapt flags.toml", "flags is for evolve"),
        ("adapt --learner raiders.team --team-size 3", "4 trees for a team of 3"),
        ("adapt --learner raiders.team --target-share 0.5", "target_share needs the learner"),
    ],
)
def test_bad_input_is_refused_by_its_cause(run, line, message):
    Path("match.toml").write_text('game = "arena"')
    status, _, errors = run.failing(line)
    assert status == 2
    assert message in " ".join(errors.split())


def test_a_team_plays_either_side_of_adapt_in_both_colours(run):
    Path("rush.team").write_text("def every_agent(): return attack")

    def scorers(**sides):
        runs = adapt(MatchScenario(runs=2, captures=4, **sides), control=False).runs
        return [(each.scorers, each.capture_seconds) for each in runs]

    assert scorers(learner="rush.team") == scorers(learner="rush")
    assert scorers(learner="bayes", opponent="rush.team") == scorers(
        learner="bayes", opponent="rush"
    )
    changing = scorers(learner="raiders.team-then-rush.team")
    for (_, changed), (_, kept) in zip(changing, scorers(learner="raiders.team"), strict=True):
        assert changed[:2] == kept[:2]
        assert changed != kept


def test_a_folder_of_adapt_keeps_its_own_copy_of_a_team(run):
    adapt(MatchScenario(opponent="raiders.team", runs=1, captures=1), control=False, out="kept")
    Path("raiders.team").unlink()
    scenario = recorded_scenario(Folder("kept", MATCHES)).replace(runs=2)
    assert len(adapt(scenario, out="kept", resume=True).runs) == 2


def test_openarena_refuses_a_team(run):
    with pytest.raises(InputError, match="trees play only in the arena"):
        adapt(OpenArenaScenario(learner="raiders.team"))
