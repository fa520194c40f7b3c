"""A run waits for no library that it does not need."""

import re
import subprocess
import sys

import pytest

from tests.games.test_every_verb import FILES, PROGRAM, SEARCH

FUNCTION = f"""
import fireteam
from fireteam.own_game import OwnGame
from fireteam.trees import Language

language = Language("weather", actions=["walk", "shelter"], conditions=["raining"])
game = OwnGame(language, lambda team, seed: seed % 3, processes=1)
fireteam.evolve(game, out="run", search={SEARCH}, validation_games=20)
"""
EVOLVE = ["-m", "fireteam", "evolve", "mine.toml", "--out", "run", "--threads", "1"]


@pytest.mark.parametrize(
    ("kind", "wanted"), [("function", set()), ("program", set()), ("battle", {"numba"})]
)
def test_only_the_arena_loads_numba_and_no_run_loads_matplotlib(tmp_path, kind, wanted):
    (tmp_path / "game.py").write_text(PROGRAM)
    (tmp_path / "mine.toml").write_text(FILES.get(kind, ""))
    command = [sys.executable, "-X", "importtime", *(EVOLVE if kind in FILES else ["-c", FUNCTION])]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "image/svg+xml" in (tmp_path / "run" / "report.html").read_text("utf-8")
    assert {*re.findall(r"\| +(numba|matplotlib)$", done.stderr, re.MULTILINE)} == wanted
