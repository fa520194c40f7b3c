"""A function that a game file names plays with its own modules, as they are now."""

import sys
from concurrent.futures import ThreadPoolExecutor

from fireteam.bridge import ExternalGame
from fireteam.bridge._function import NamedFunction
from tests.bridge.games import HIDER, write_game

GAME = """
import scoring

def play(team, seed):
    import bonus
    print("Playing.")
    return {} + scoring.PRIZE + bonus.PRIZE
"""


def written(folder, prize):
    write_game(folder, play="game.py:play")
    (folder / "game.py").write_text(GAME.format(prize * 100))
    (folder / "scoring.py").write_text(f"PRIZE = {prize * 10}")
    (folder / "bonus.py").write_text(f"PRIZE = {prize}")
    return folder


def score(folder):
    return ExternalGame.load(folder).evaluate(HIDER, games=2, threads=1).mean


def test_two_games_keep_their_own_modules_and_an_edit_is_played(tmp_path, capfd):
    folders = [written(tmp_path / str(prize), prize) for prize in (1, 2)]
    with ThreadPoolExecutor(2) as threads:
        assert [*threads.map(score, folders)] == [111, 222]
    assert score(written(folders[0], 3)) == 333
    assert not capfd.readouterr().out


def test_calls_in_this_process_leave_nothing_behind(tmp_path):
    games = [NamedFunction(written(tmp_path / str(n), n) / "game.py", "play") for n in (1, 2)]
    before = sys.stdout, sys.path[:]
    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(lambda play: play(HIDER, 0), games * 10)] == [111, 222] * 10
    assert (sys.stdout, sys.path) == before
    assert not {"scoring", "bonus"} & sys.modules.keys()
