"""The arena's commands, from a folder whose name is not ASCII."""

import json
from pathlib import Path

from tests.bridge.games import wait_for
from tests.folders import contents
from tests.windows.system import FIRETEAM, in_a_console

SETTINGS = "max_updates = 500\n[search]\nbudget = 3000\nrace = { population = 20, games = 1 }\n"


def generations_in(run):
    try:
        return len((run / "history.csv").read_bytes().splitlines()) - 1
    except OSError:
        return 0


def test_a_run_that_ctrl_c_stops_resumes_to_the_unbroken_result(fireteam, tmp_path):
    Path("Zoë.toml").write_text(SETTINGS)
    assert fireteam("evolve Zoë.toml --out unbroken")[0] == 0
    run = Path("走る", "1")
    with in_a_console(*FIRETEAM, "evolve", "Zoë.toml", "--out", run, cwd=tmp_path) as command:
        # By the third generation, no library is loading that could take Ctrl-C for its own error.
        wait_for(lambda: generations_in(run) >= 3, 300)
        errors = command.communicate()[1]
    assert command.returncode == 130, errors
    assert errors.endswith("Stopped. To go on: fireteam evolve --resume --out 走る/1\n")
    assert fireteam("evolve --resume --out 走る/1")[0] == 0
    assert contents(run) == contents(Path("unbroken"))
    assert fireteam("watch 走る/1")[0] == 0
    assert "fireteam/viewer.js" in Path("replay.html").read_text("utf-8")


def test_a_study_goes_on_in_its_folder(fireteam):
    Path("study.toml").write_text(Path("small.toml").read_text() + "[vary]\nview = [200, 500]\n")
    for runs in (1, 2):
        status, _, errors = fireteam(f"study study.toml --runs {runs} --out Zoë")
        assert status == 0, errors
        assert len(Path("Zoë", "runs.csv").read_text("utf-8").splitlines()) == 1 + 2 * runs


def test_a_learner_plays_capture_the_flag(fireteam):
    status, output, errors = fireteam("adapt --captures 3 --runs 2 --out Zoë --json")
    assert status == 0, errors
    assert [len(run["scorers"]) for run in json.loads(output)["runs"]] == [3, 3]
