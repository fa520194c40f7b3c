"""One search's games on a real Dask cluster, and what can go wrong with a cluster."""

import importlib
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fireteam import InputError, Observer, Scenario, evolve
from fireteam.bridge import ExternalGame, GameError
from fireteam.own_game import OwnGame
from fireteam.runs import _cluster
from fireteam.runs._cluster import connect
from fireteam.runs._cluster_evaluator import divided
from fireteam.runs._cluster_modules import expect
from fireteam.search._trials import Trial
from tests.bridge.games import LANGUAGE, SEARCH, logged, survivors, wait_for, write_game
from tests.folders import contents
from tests.studies.small import FIRETEAM


@given(st.lists(st.integers(0, 9), max_size=6), st.integers(1, 12))
def test_shares_are_even_and_hold_every_game_in_order(sizes, most):
    trials = [Trial(f"team {place}", range(size)) for place, size in enumerate(sizes)]
    shares = [
        [(team, seed) for team, seeds, _ in share.values() for seed in seeds]
        for share in divided(trials, most)
    ]
    assert [game for share in shares for game in share] == [
        (team, seed) for team, seeds, _ in trials for seed in seeds
    ]
    assert len(shares) == min(most, sum(sizes))
    assert all(len(shares[0]) - len(share) in (0, 1) for share in shares)


@pytest.mark.slow
def test_a_run_outlasts_the_loss_of_each_worker_and_equals_one_at_home(dask, tmp_path):
    folder = write_game(tmp_path / "guard", "sleep=0.01", search={"budget": 1500})
    first, second = dask.add_worker(), dask.add_worker()
    command = [*FIRETEAM, "evolve", folder, "--out", tmp_path / "spread"]
    with subprocess.Popen(
        [*command, "--scheduler", dask.address], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            wait_for(lambda: len(survivors(folder)) == 2)
            first.kill()
            played = len(logged(folder, "plays"))
            wait_for(lambda: len(logged(folder, "plays")) > played + 100)
            second.kill()
            assert any("no worker left" in line for line in process.stderr)
            dask.add_worker()
            assert "Traceback" not in process.stderr.read()
            assert process.wait() == 0
        finally:
            process.kill()
    # Each worker starts one copy, and in 1,500 games at most two more to look for a leak.
    assert 3 <= len(logged(folder, "pids")) <= 9
    assert not survivors(folder)
    ExternalGame.load(folder).evolve(out=tmp_path / "home", threads=8)
    assert contents(tmp_path / "spread") == contents(tmp_path / "home")


@pytest.mark.slow
def test_the_arena_and_an_own_game_give_the_results_of_home(dask):
    dask.add_worker()
    mix = {"view": [200, 500]}
    scenario = Scenario(max_updates=300, enemy={"health": 40}, mix=mix, search=SEARCH)
    assert evolve(scenario, scheduler=dask.address) == evolve(scenario)

    def play(team, seed):
        return seed % 7 * team.nodes, {"odd": seed % 2 or None}

    game = OwnGame(LANGUAGE, play, team_size=2, processes=1)
    assert game.evolve(search=SEARCH, scheduler=dask.address) == game.evolve(search=SEARCH)


@pytest.mark.slow
def test_a_lasting_worker_plays_each_callers_code_and_values(dask, tmp_path, monkeypatch):
    """The worker can find none of these modules by itself."""
    dask.add_worker()
    monkeypatch.syspath_prepend(tmp_path)

    def imported(prize):
        (tmp_path / "prizes.py").write_text(f"BONUS = 0\ndef prize(): return {prize} + BONUS")
        (tmp_path / "lottery.py").write_text("import prizes\ndef play(*_): return prizes.prize()")
        importlib.invalidate_caches()
        for name in ("prizes", "lottery"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        return importlib.import_module("lottery")

    def score(play, **options):
        game = OwnGame(LANGUAGE, play, processes=1, **options)
        return game.evolve(search=SEARCH, scheduler=dask.address).validation.mean

    assert score(imported(1).play) == 1
    lottery = imported(500)
    lottery.prizes.BONUS = 7
    assert score(lottery.play) == score(lottery.play, time_limit=60) == 507
    lottery = imported(20)
    (tmp_path / "prizes.py").write_text("def prize(): return 3")
    with pytest.raises(InputError, match=r"prizes\.py has changed since it was imported"):
        score(lottery.play)


@pytest.mark.slow
def test_two_callers_at_once_keep_their_own_modules(dask, tmp_path):
    dask.add_worker()
    script = (
        "import sys, lottery\nfrom fireteam.own_game import OwnGame\n"
        "from fireteam.trees import Language\n"
        "game = OwnGame(Language('a', actions=['go', 'stop'], conditions=['c']), lottery.play)\n"
        "print(game.evolve(search={'generations': 5}, scheduler=sys.argv[1]).validation.mean)"
    )

    def start(prize):
        (folder := tmp_path / f"project {prize}").mkdir()
        (folder / "prizes.py").write_text(f"PRIZE = {prize}")
        (folder / "lottery.py").write_text(
            "import prizes\ndef play(*_):\n    from prizes import PRIZE\n    return PRIZE"
        )
        command = [sys.executable, "-c", script, dask.address]
        return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE)

    assert [float(it.communicate()[0]) for it in [start(1), start(2)]] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"play": "guard.py:play"}])
def test_a_worker_that_sees_other_files_than_the_caller_did_is_refused(settings, dask, tmp_path):
    dask.add_worker()
    folder = write_game(tmp_path / "guard", **settings)
    job = ExternalGame.load(folder).describe
    with connect(dask.address, Observer()) as cluster:
        assert [*cluster.do([job])] == [(0, job())]
        (folder / "guard.py").write_text("print('Another game.')")
        dask.processes[-1].kill()
        dask.add_worker()
        with pytest.raises(InputError, match=r"guard\.py(:play .*)? differs from the one here"):
            next(cluster.do([job]))


@pytest.mark.slow
def test_a_jobs_own_error_is_not_blamed_on_the_cluster(dask, tmp_path):
    worker = dask.add_worker()
    with connect(dask.address, Observer()) as cluster, pytest.raises(FileNotFoundError) as caught:
        next(cluster.do([partial(open, "level.tmx")]))
    assert caught.value.filename == "level.tmx"
    assert caught.value.__notes__[0].startswith("This happened on the worker tcp://127.0.0.1")
    folder = write_game(tmp_path, "crash", "seed=3")
    with pytest.raises(GameError, match=r"(?s)with the seed 3.*on fire"):
        ExternalGame.load(folder).evolve(scheduler=dask.address)
    assert not survivors(folder)
    address = worker.log.read_text().partition("Start worker at:")[2].split()[0]
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        evolve(scheduler=address)


@pytest.mark.parametrize("greeting", [b"", b"SSH-2.0-OpenSSH_9.2\r\n", b"\x08" + bytes(15)])
def test_a_port_where_something_else_listens_is_refused(greeting, monkeypatch, tmp_path):
    monkeypatch.setattr(_cluster, "_SECONDS_TO_CONNECT", 0.3)

    def serve():
        with suppress(OSError), server.accept()[0] as caller:
            caller.sendall(greeting)
            while caller.recv(1000):
                pass

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            evolve(out=tmp_path / "run", scheduler=f"127.0.0.1:{server.getsockname()[1]}")
    assert not Path(tmp_path / "run").exists()


def test_tls_without_certificates_says_what_to_set():
    import dask

    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match="needs TLS certificates"):
            evolve(scheduler=address)
        with (
            dask.config.set(
                {f"distributed.comm.tls.{key}": "gone.pem" for key in ("ca-file", "client.cert")}
            ),
            pytest.raises(InputError, match="certificates cannot be read"),
        ):
            evolve(scheduler=address)


def test_a_worker_is_told_the_package_of_a_function_and_none_for_a_program(tmp_path):
    program = ExternalGame(language=LANGUAGE, command=["./game"], folder=tmp_path)
    function = OwnGame(LANGUAGE, partial(logged), processes=1)
    jobs = [partial(divided, game) for game in (program, function)]
    assert [expect(Mock(), [job]).package for job in jobs] == [None, "tests"]
