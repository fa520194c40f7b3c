"""No failure or crash loses the last save, in any runtime.

Each game takes `save PATH ROUNDS` or `load PATH`, and prints a line that begins with `= `. strace
fails or kills it at each call to the system that touches the save.
"""

import fcntl
import json
import os
import re
import resource
import shutil
import signal
import subprocess
from collections import Counter

import pytest

from tests.engines.programs import STRICT, build_csharp, require, run, write_runtime

C_GAME = r"""
#include "fireteam.h"
int main(int count, char **words) {
    fireteam_error error;
    fireteam_learner_options options = fireteam_learner_defaults();
    options.roles = FIRETEAM_NAMES("tank", "archer");
    options.team_size = 4;
    fireteam_learner *learner = count > 3 ? fireteam_learner_new(&options, &error)
                                          : fireteam_learner_load(words[2], NULL, &error);
    for (int round = 0; count > 3 && round < atoi(words[3]); round++)
        fireteam_learner_end_round(learner, 1, NULL, NULL);
    bool sound = count > 3 ? fireteam_learner_save(learner, words[2], &error) : learner != NULL;
    printf("= %s\n", sound ? fireteam_learner_to_json(learner) : error.message);
}
"""
CSHARP_GAME = """
using Fireteam;
try
{
    var options = new LearnerOptions { Roles = new[] { "tank", "archer" }, TeamSize = 4 };
    Learner learner = args[0] == "save" ? new Learner(options) : Learner.Load(args[1]);
    for (int round = 0; args[0] == "save" && round < int.Parse(args[2]); round++)
        learner.EndRound(1);
    if (args[0] == "save") learner.Save(args[1]);
    System.Console.WriteLine("= " + learner.ToJson());
}
catch (FireteamException error)
{
    System.Console.WriteLine("= " + error.Message);
}
"""
GODOT_GAME = """extends SceneTree
const Saving := preload("addons/fireteam/saving.gd")
func _initialize():
	Saving.moves_aside = %s
	var words := OS.get_cmdline_user_args()
	var learner := preload("addons/fireteam/learner.gd").new()
	var status: Error
	if words[0] == "save":
		learner.setup({"roles": ["tank", "archer"], "team_size": 4})
		for _round in int(words[2]):
			learner.end_round(1)
		status = learner.save(words[1])
	else:
		status = learner.load_file(words[1])
	print("= ", learner.error_message if status else learner.to_json())
	quit()
"""
AS_ON_WINDOWS = "godot as on Windows"
CHANGES = "/^(open|p?write|ftruncate|flock|fsync|close|rename|link|unlink)"


class Game:
    def __init__(self, engine, command, folder):
        self.engine, self.command, self.folder = engine, command, folder
        self.path = folder / "saves" / "Zoë.json"
        self.path.parent.mkdir()
        self.old, self.new = self.save(rounds=1), self.save()
        assert json.loads(self.old) != json.loads(self.new)

    def ask(self, *words, under=(), **options):
        """What the game answers, or None if it was killed."""
        # Without this, .NET itself cannot start under a limit on the size of files.
        options["env"] = os.environ | {"DOTNET_EnableWriteXorExecute": "0"}
        command = [*under, *self.command, *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=300, **options)
        if done.returncode == -signal.SIGKILL:
            return None
        assert (done.returncode, b"SCRIPT ERROR" in done.stderr) == (0, False), done.stderr
        return re.search("^= (.*)", done.stdout.decode(), re.MULTILINE)[1]

    def save(self, rounds=2, **options):
        return self.ask("save", self.path, str(rounds), **options)

    def traced_save(self, *flags):
        """Save over the old learner under strace."""
        if not shutil.which("strace"):
            pytest.skip("needs strace")
        self.reset()
        paths = [f"--trace-path={self.path}{end}" for end in ("", ".partial", ".previous")]
        return self.save(under=["strace", "-o", "calls", f"--trace={CHANGES}", *paths, *flags])

    def steps(self):
        """Each call of a save, as strace names it: its function, and which use of that it is."""
        assert self.traced_save() == self.new
        calls = re.findall(r"^(\w+)\(", (self.folder / "calls").read_text(), re.MULTILINE)
        assert {"open", "writ", "clos", "rena"} <= {call.lstrip("p")[:4] for call in calls}
        return [(call, use + 1) for call, uses in Counter(calls).items() for use in range(uses)]

    def reset(self):
        for path in self.path.parent.iterdir():
            path.unlink()
        self.path.write_text(self.old)

    def files(self):
        return {path.name: path.read_text().strip() for path in self.path.parent.iterdir()}

    def assert_refused(self, answer):
        assert (answer.startswith(f"{self.path}: "), self.files()) == (True, {"Zoë.json": self.old})


@pytest.fixture(
    scope="module",
    params=[
        "c",
        *[pytest.param(n, marks=pytest.mark.slow) for n in ("csharp", "godot", AS_ON_WINDOWS)],
    ],
)
def built(request, tmp_path_factory):
    require(engine := request.param.split()[0])
    folder = tmp_path_factory.mktemp("saving")
    write_runtime(engine, folder)
    if engine == "c":
        (folder / "game.c").write_text(C_GAME)
        run("gcc", "-std=c99", *STRICT, "game.c", "-o", "game", "-lm", cwd=folder)
        command = ["./game"]
    elif engine == "csharp":
        (folder / "Game.cs").write_text(CSHARP_GAME)
        command = build_csharp(folder)
    else:
        (folder / "project.godot").write_text("[debug]\nfile_logging/enable_file_logging.pc=false")
        (folder / "game.gd").write_text(GODOT_GAME % json.dumps(request.param == AS_ON_WINDOWS))
        command = ["godot", "--headless", "--script", "game.gd", "--"]
    return Game(request.param, command, folder)


@pytest.fixture
def game(built):
    built.reset()
    return built


@pytest.mark.parametrize("room", [0, 500])
def test_a_full_disk_gives_an_error_and_keeps_the_last_save(game, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    game.assert_refused(game.save(preexec_fn=fill_disk))


def test_a_failure_at_any_step_is_reported_or_does_no_harm(game):
    refused = set()
    for call, use in game.steps():
        answer = game.traced_save(f"--inject={call}:error=ENOSPC:when={use}")
        if answer == game.new:
            assert game.files()["Zoë.json"] == game.new
        else:
            game.assert_refused(answer)
            refused.add(call.lstrip("p")[:4])
    assert refused >= {"open", "writ", "rena"}


def test_a_kill_at_any_step_leaves_a_whole_save(game):
    for call, use in game.steps():
        assert game.traced_save(f"--inject={call}:signal=KILL:when={use}") is None
        if game.engine == AS_ON_WINDOWS and not game.path.exists():
            assert json.loads(game.ask("load", game.path)) == json.loads(game.old)
        else:
            assert game.files()["Zoë.json"] in (game.old, game.new)
        assert (game.save(), game.files()) == (game.new, {"Zoë.json": game.new})


def test_a_program_that_holds_the_save_open_still_reads_it_whole(game):
    with game.path.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert (game.save(), game.files()) == (game.new, {"Zoë.json": game.new})
        assert held.read() == game.old


def test_a_file_that_cannot_be_renamed_as_one_held_open_on_windows_gives_an_error(game):
    game.assert_refused(game.traced_save("--inject=/^rename:error=EACCES"))


@pytest.mark.slow
@pytest.mark.parametrize("built", ["csharp", AS_ON_WINDOWS], indirect=True)
def test_a_save_that_a_crash_left_aside_is_loaded_and_outlives_a_failed_save(game):
    game.path.rename(f"{game.path}.previous")
    assert json.loads(game.ask("load", game.path)) == json.loads(game.old)
    (partial := game.path.with_suffix(".json.partial")).mkdir()
    assert game.save().startswith(f"{game.path}: ")
    partial.rmdir()
    assert json.loads(game.ask("load", game.path)) == json.loads(game.old)
    assert (game.save(), game.files()) == (game.new, {"Zoë.json": game.new})
