"""fireteam in Python for Windows, under the Wine that .ci/install-wine sets up.

Tests that need the C compiler are here, since that runs outside Wine. The rest run inside it.
"""

import json
from pathlib import Path

import pytest

from tests.engines.programs import MINGW, STRICT, require, run, windows, write_runtime

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
# These are written for any system, and Windows is where they are likeliest to differ.
PORTABLE = ["tests/test_impossible_paths.py", "tests/test_line_endings.py"]


SAVING = r"""
#include <windows.h>
#include "fireteam.h"

static fireteam_learner *learner;

/* Plays one more round, saves, and prints any error and what the file then holds. */
static void save(const char *path) {
    fireteam_error error;
    fireteam_learner_end_round(learner, 1, NULL, NULL);
    bool saved = fireteam_learner_save(learner, path, &error);
    fireteam_learner *loaded = fireteam_learner_load(path, NULL, NULL);
    printf("%s|%s\n", saved ? "saved" : error.message, fireteam_learner_to_json(loaded));
}

static void save_while_open(const char *held, DWORD sharing) {
    HANDLE file = CreateFileA(held, GENERIC_READ, sharing, NULL, OPEN_ALWAYS, 0, NULL);
    save("save.json");
    CloseHandle(file);
}

int main(int count, char **words) {
    fireteam_learner_options options = fireteam_learner_defaults();
    options.roles = FIRETEAM_NAMES("tank", "archer");
    options.team_size = 4;
    learner = fireteam_learner_new(&options, NULL);
    save("Zoë/走る.json");
    save(words[count - 1]);
    save("save.json");
    save("save.json");
    save_while_open("save.json", FILE_SHARE_READ);
    save_while_open("save.json.partial", FILE_SHARE_READ | FILE_SHARE_WRITE);
    save("save.json");
}
"""


@pytest.fixture(autouse=True)
def wine():
    require("windows")


@pytest.mark.parametrize(
    "tests",
    [*([path] for path in sorted(ROOT.glob("tests/windows/test_*.py"))), PORTABLE],
    ids=lambda tests: Path(tests[0]).stem,
)
def test_these_pass_on_windows(tests, tmp_path):
    names = [(ROOT / name).relative_to(ROOT) for name in tests]
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp=Z:{tmp_path}/inside"]
    assert " passed" in windows("python", "-m", "pytest", *options, *names, cwd=ROOT).stdout


def test_the_c_starter_goes_from_init_to_a_shipped_team_by_its_readme(tmp_path):
    folder = tmp_path / "Zoë's 走る game"

    def fireteam(*arguments, cwd=folder):
        return windows("python", "-m", "fireteam", *arguments, cwd=cwd)

    advice = fireteam("init", "--engine", "c", folder.name, cwd=tmp_path).stdout
    lines = (folder / "README.md").read_text("utf-8").splitlines()
    build, ship = (line.split()[1:] for line in lines if line.startswith("gcc "))
    assert f'cd "{folder.name}"\n  gcc {" ".join(build)}\n  fireteam evolve game.toml' in advice
    run(MINGW, *STRICT, *build, cwd=folder)
    fireteam("check", ".")
    fireteam("evolve", "game.toml", "--budget", "300", "--out", "runs/first")
    # Building again puts another time in the program, which is no edit of the game.
    first_build = (folder / "game.exe").read_bytes()
    for command in (build, ship):
        run(MINGW, *command, cwd=folder)
    assert (folder / "game.exe").read_bytes() != first_build
    longer = fireteam("evolve", "--resume", "--budget", "600", "--out", "runs/first")
    assert "changed" not in longer.stderr
    fireteam("export", "runs/first", "--to", "json", "--out", "team.json")
    played = json.loads(fireteam("evaluate", "runs/first", "--games", "1", "--json").stdout)
    assert windows("shipped.exe", cwd=folder).stdout == f"Score {played['mean']:g}\n"


def test_the_c_runtime_saves_under_any_name_and_keeps_a_save_that_is_held(tmp_path):
    write_runtime("c", tmp_path)
    (tmp_path / "main.c").write_text(SAVING, "utf-8")
    (tmp_path / "Zoë").mkdir()
    run(MINGW, "-std=c99", *STRICT, "main.c", "-o", "game", cwd=tmp_path)
    lines = windows("game.exe", "Chloé.json", cwd=tmp_path).stdout.splitlines()
    outcomes, contents = zip(*(line.split("|") for line in lines if "|" in line), strict=True)
    held = "save.json: another program has the file open, or it is read-only"
    assert outcomes == (*["saved"] * 4, held, held, "saved")
    assert [contents.index(each) for each in contents] == [0, 1, 2, 3, 3, 3, 6]
    saves = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.json*")}
    assert saves == {"Zoë/走る.json", "Chloé.json", "save.json"}
