"""A game fails, and sees its modules, in the same way in one process or several."""

import importlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

from fireteam import InputError
from fireteam._errors import Terminated
from fireteam.own_game import OwnGame, PlayError
from tests.own_game.guard import GAME, HIDE, LANGUAGE, play, small_run

SETTINGS = """
import logging, os, threading

class Level:
    def __init__(self, prize):
        self.prize, self.lock = prize, None

    def is_own(self):
        return self.port == os.getpid()

class Rules:
    BONUS = 0

EASY, HARD, MISSING = Level(1), Level(2), object()
LEVEL, PRIZE, TABLE, WORDS, LOCK = EASY, 1, {"fine": 0}, {"a", "b"}, threading.Lock()
SHARED, OTHER, SPARE, LOGGER = Level(1), Level(2), 0, logging.getLogger("game")
SHARED.lock, SHARED.port, OTHER.lock, GUARD = threading.Lock(), os.getpid(), LOCK, SHARED

def tip():
    return 0
"""
COINS = """
import settings
from settings import MISSING, PRIZE, TABLE

def play(team, seed, table=TABLE, nothing=MISSING):
    import late
    with settings.LOCK:
        return 0, {
            "rebound": settings.PRIZE, "imported before": PRIZE, "in place": table["fine"],
            "class": settings.Rules.BONUS, "identity": settings.LEVEL is settings.HARD,
            "sentinel": nothing is MISSING, "alias": table is settings.TABLE, "new": EXTRA,
            "beside a lock": settings.SHARED.prize, "deleted": hasattr(settings, "SPARE"),
            "locked identity": settings.GUARD is settings.OTHER, "port": settings.SHARED.is_own(),
            "set": len(settings.WORDS), "function": settings.tip(), "late": late.VALUE,
        }
"""


@pytest.fixture
def modules(tmp_path, monkeypatch):
    """Write modules of a user's own, and import them."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write(**sources):
        names.extend(sources)
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        return [importlib.import_module(name) for name in sources]

    yield write
    for name in names:
        sys.modules.pop(name, None)


def test_every_process_sees_what_the_main_script_changed(modules, caplog):
    settings, coins, late = modules(settings=SETTINGS, coins=COINS, late="VALUE = 0")
    settings.PRIZE, settings.TABLE["fine"], settings.Rules.BONUS = 5, 6, 7
    settings.LEVEL, settings.tip, coins.EXTRA, late.VALUE = settings.HARD, lambda: 8, 9, 10
    settings.WORDS.add("c")
    settings.SHARED.prize, settings.GUARD = 11, settings.OTHER
    del settings.SPARE
    one, two = (OwnGame(LANGUAGE, coins.play, processes=n).evaluate(HIDE, games=8) for n in (1, 2))
    assert two == one
    assert [one.measures[name] for name in ("rebound", "imported before", "late")] == [5, 1, 10]
    assert [two.measures[name] for name in ("beside a lock", "port")] == [11, 1]
    assert not caplog.messages


def in_another_process(play):
    return OwnGame(LANGUAGE, play, processes=1, time_limit=60).evaluate(HIDE, games=1).mean


def test_a_change_that_cannot_be_pickled_is_refused_unless_playing_made_it(modules):
    (game,) = modules(
        windowed="import threading\nWINDOW = RULES = None\ndef play(team, seed):\n"
        "    global WINDOW\n    WINDOW = WINDOW or threading.Lock()\n    return RULES is None"
    )
    assert game.play(HIDE, 0) == in_another_process(game.play) == 1
    game.RULES = threading.Lock()
    with pytest.raises(InputError, match=r"windowed\.RULES is not as importing leaves it"):
        in_another_process(game.play)


UNITS = """
PRIZE = 1
class Unit:
    def power(self):
        return 10
class Tank(Unit):
    def power(self):
        return 20
def play(team, seed):
    return PRIZE + Tank().power()
"""


@pytest.mark.parametrize(
    ("old", "new"), [("20", "300"), ("def power(self):\n        return 20", "pass")]
)
def test_code_that_was_edited_after_its_import_is_refused(old, new, modules):
    (units,) = modules(units=UNITS)
    Path(units.__file__).write_text(UNITS.replace(old, new))
    with pytest.raises(InputError, match=r"units\.py has changed since it was imported"):
        in_another_process(units.play)


def test_an_edit_reaches_the_processes_when_it_reaches_the_caller(modules):
    (units,) = modules(units=UNITS)
    file = Path(units.__file__)
    file.write_text("# A comment moves every line.\n" + UNITS.replace("= 1", "= 5"))
    assert in_another_process(units.play) == 21
    file.write_text(UNITS.replace("20", "300"))
    assert in_another_process(units.play) == 21
    assert in_another_process(importlib.reload(units).play) == 301


def at_seed_7(fault, batched=False):
    def faulty(_, seed):
        return fault() if seed in (7, 13) else 0

    return (lambda teams, seeds: [*map(faulty, teams, seeds)]) if batched else faulty


def raising(error):
    def fault():
        raise error

    return fault


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (sys.exit, "raised SystemExit,"),
        (raising(GeneratorExit()), "raised GeneratorExit"),
        (raising(ValueError(10**5000)), "raised ValueError"),
        (lambda: 10**400, "returned a huge integer"),
        (lambda: -(10**5000), "returned a huge integer"),
        (lambda: Fraction(10**5000), "returned a Fraction"),
        (lambda: [10**5000], "returned a list"),
    ],
)
def test_any_way_of_failing_names_the_game(fault, cause, batched):
    game = OwnGame(LANGUAGE, at_seed_7(fault, batched), processes=1, batched=batched)
    with pytest.raises(PlayError, match=cause) as caught:
        game.evaluate(HIDE, games=20)
    assert (type(caught.value), caught.value.team, caught.value.seed) == (PlayError, HIDE, 7)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Terminated])
def test_being_told_to_stop_is_no_fault_of_the_game(stop):
    with pytest.raises(stop):
        OwnGame(LANGUAGE, at_seed_7(raising(stop())), processes=1).evaluate(HIDE)


def test_a_batch_that_fails_only_as_a_whole_says_so(
    unchecked,
):
    game = OwnGame(LANGUAGE, lambda _, seeds: [[0] * 5][len(seeds) > 5][: len(seeds)], batched=True)
    with pytest.raises(
        PlayError, match=r"IndexError.* batch of 10 games that began with the seed 0"
    ):
        game.evaluate(HIDE, games=20)


def test_a_play_that_cannot_be_pickled_is_refused_before_a_folder_is_made(tmp_path):
    lock = threading.Lock()
    game = OwnGame(LANGUAGE, lambda *_: lock.locked(), processes=2)
    with pytest.raises(InputError, match=r"play: cannot be sent .*lock.* processes=1"):
        small_run(game, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise OSError('no display')", "cannot be loaded .*no display"),
        ("os._exit(3)", "died while loading it .exit status 3"),
        ("OwnGame(LANGUAGE, play, processes=2).evaluate(HIDE)", "importing it plays games"),
    ],
)
def test_a_module_that_another_process_cannot_import_is_refused(source, cause, modules):
    (module,) = modules(
        fussy="import os\nfrom fireteam.own_game import OwnGame\n"
        "from tests.own_game.guard import HIDE, LANGUAGE\n"
        f"def play(team, seed): return 0\nif os.getpid() != {os.getpid()}: {source}"
    )
    with pytest.raises(InputError, match=cause):
        OwnGame(LANGUAGE, module.play, time_limit=60, processes=1).evaluate(HIDE)


@pytest.mark.slow
def test_a_process_that_dies_names_the_game():
    game = OwnGame(LANGUAGE, at_seed_7(lambda: os._exit(3)), processes=2)
    with pytest.raises(PlayError, match=r"ended its process \(exit status 3\)") as caught:
        game.evaluate(HIDE, games=20)
    assert (caught.value.team, caught.value.seed) == (HIDE, 7)


def have_ended(pids):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, pids))


@pytest.mark.usefixtures("blank_figures")
@pytest.mark.parametrize("processes", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_game_that_hangs_is_stopped_with_its_children_and_the_run_goes_on(processes, tmp_path):
    note, flag = tmp_path / "hung", tmp_path / "flag"

    def hanging(team, seed):
        if flag.exists():
            child = subprocess.Popen(["sleep", "600"])
            with note.open("a") as file:
                print(seed, os.getpid(), child.pid, file=file)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            # This never returns to the interpreter, so no signal handler or thread could stop it.
            sum(range(10**15))
        return play(team, seed)

    game = OwnGame(LANGUAGE, hanging, processes=processes, time_limit=1)
    with pytest.raises(PlayError, match="ran past the time limit of 1 s, with the seed") as caught:
        small_run(game, out=tmp_path / "run", on_generation=lambda _: flag.touch())
    hung = [[*map(int, line.split())] for line in note.read_text().splitlines()]
    assert caught.value.seed in [seed for seed, *_ in hung]
    assert have_ended([pid for _, *pids in hung for pid in pids])
    assert small_run(out=tmp_path / "run", resume=True) == small_run()


@pytest.mark.slow
def test_the_limit_is_for_each_game_and_not_for_all_of_them():
    game = OwnGame(LANGUAGE, lambda *_: time.sleep(0.1) or 1, processes=1, time_limit=1)
    assert game.evaluate(HIDE, games=60).mean == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: time.sleep(600), "ran past the time limit"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), r"ended its process \(Killed"),
        (sys.exit, "raised SystemExit"),
    ],
)
def test_the_game_that_spoils_a_batch_in_another_process_is_found(fault, cause):
    game = OwnGame(LANGUAGE, at_seed_7(fault, batched=True), batched=True, time_limit=1)
    with pytest.raises(PlayError, match=f"{cause}.*, with the seed 7 "):
        game.evaluate(HIDE, games=8)


@pytest.mark.slow
def test_a_limit_works_inside_a_daemon_process():
    game = OwnGame(LANGUAGE, play, processes=1, time_limit=60)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(game.evaluate, [HIDE]) == GAME.evaluate(HIDE)


def script(body):
    """Start a user's script, which has no `__main__` guard, as the leader of a process group."""
    source = (
        "import os, time\nfrom fireteam.own_game import OwnGame\n"
        "from tests.own_game.guard import HIDE, LANGUAGE\n"
        f"def play(team, seed): {body}\nOwnGame(LANGUAGE, play, processes=2).evaluate(HIDE)"
    )
    return subprocess.Popen(
        [sys.executable, "-c", source],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell has jobs in the background ignore Ctrl-C, and their children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.slow
def test_a_failure_prints_plays_own_traceback_and_the_error_and_no_more():
    # One string is written whole, so the other process cannot break into it.
    out, errors = script("print(f'playing {seed}.'); return 1 / (seed - 7)").communicate()
    assert "playing 7." in out
    assert errors.count("Traceback") == 2
    assert "in play\nZeroDivisionError" in errors
    assert errors.rstrip().endswith(f"with the seed 7 and this team:\n\n{HIDE}".rstrip())


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_script_that_is_stopped(how):
    with script("os.write(1, b'%d\\n' % os.getpid()); time.sleep(600)") as process:
        pids = [int(process.stdout.readline()) for _ in range(2)]
        os.killpg(process.pid, how)
        assert have_ended(pids)
        assert process.stderr.read().count("Traceback") == (how == signal.SIGINT)
