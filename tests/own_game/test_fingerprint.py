"""The digest of a game's code changes with the game, and with nothing else."""

import os
import runpy
import subprocess
import sys

import pytest

from fireteam.bridge._function import NamedFunction
from fireteam.own_game._calls import code_digest

FILES = {
    "main.py": '''
import logging, os, threading, time
from functools import cache, partial
import rules
from rules import *
from fireteam.own_game._calls import code_digest

HERE, SPEED, CALLS, LOG, COUNTS = __file__, 3, 0, [], {"games": 0}
BEGAN = time.time()
LOCK, LOGGER = threading.Lock(), logging.getLogger("game")
WORLD = None

@cache
def reach(seed):
    return seed + 101

def counter(step):
    total = 0
    def count():
        nonlocal total
        total += step
    return count

count = counter(102)

def play(team, seed, luck=103, *, size):
    """Play."""
    global CALLS, WORLD
    import late
    CALLS += 1
    COUNTS["games"] += 1
    WORLD = WORLD or Unit()
    LOG.append((seed, Unit(), lambda: seed, late.bonus, HERE, BEGAN, LOCK, LOGGER))
    count()
    if seed in {"a", "b", "c"}:
        return 0
    return SPEED * reach(seed) + rules.damage(WORLD) + late.bonus() + MOVES["run"]() + PRICES["axe"]

game = partial(play, size=104)
budget = 1000
digests = [code_digest(game), game(None, 1), game(None, 2), code_digest(game)]
''',
    "rules.py": """
import enum
from dataclasses import dataclass

PRICES, MOVES, LIMITS = {"axe": 105}, {}, (1, 106)

class Kind(enum.Enum):
    TANK = 107

@dataclass
class Body:
    weight: int = 108

class Unit(Body):
    made, armour = 0, 109

    def __init__(self):
        Unit.made += 1

    @property
    def power(self):
        return 110 + Kind.TANK.value

def move(function):
    MOVES[function.__name__] = function

@move
def run():
    return 111

def damage(unit):
    return min(unit.power, LIMITS[1])

def unused():
    return 999
""",
    "late.py": "import later\ndef bonus():\n    return 112 + later.TIP",
    "later.py": "TIP = 113",
}


def written(folder, old="", new=""):
    assert any(old in text for text in FILES.values())
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return folder


def digest_of(folder):
    """It is taken before and after playing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        try:
            before, *_, after = runpy.run_path(f"{folder}/main.py", run_name="__main__")["digests"]
        finally:
            for name in ("rules", "late", "later"):
                sys.modules.pop(name, None)
    assert before == after
    return before


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return digest_of(written(tmp_path_factory.mktemp("games") / "original"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[(str(number), "7") for number in range(101, 114)],
        ("__file__, 3", "__file__, 4"),
        ("min(", "max("),
        ("budget = 1000", "rules.LIMITS = (1, 2)"),
    ],
)
def test_an_edit_to_the_game_changes_it(old, new, original, tmp_path):
    assert digest_of(written(tmp_path / "edited", old, new)) != original


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("budget = 1000", "budget, resume = 5000, True"),
        ('"""Play."""', "# Play a game.\n"),
        ("class Unit(Body):", '\n\nclass Unit(Body):\n    """A unit."""'),
        ("def bonus():", '"""Late."""\ndef bonus():\n    """A bonus."""'),
        ("min(unit.power, LIMITS[1])", "min(\n  unit.power,\n  LIMITS[1],\n)"),
        ("999", "998"),
    ],
)
def test_a_copy_with_any_other_edit_keeps_it(old, new, original, tmp_path):
    assert digest_of(written(tmp_path / "copy", old, new)) == original


def test_it_is_the_same_in_another_process(original, tmp_path):
    folder = written(tmp_path / "copy", "budget = 1000", "print(code_digest(game))")
    command, variables = [sys.executable, folder / "main.py"], os.environ | {"PYTHONHASHSEED": "5"}
    assert subprocess.check_output(command, env=variables, text=True).strip() == original


def test_a_notebooks_cells_count():
    def after(*cells):
        namespace = {"__name__": "__main__", "_ih": cells}
        for cell in cells:
            exec(cell, namespace)
        return code_digest(namespace["play"])

    cells = ["SPEED = 1; PRICES = [2]", "def play(team, seed): return SPEED + PRICES[0]"]
    assert after(*cells) == after(*cells, *cells, "budget = 5")
    assert len({after(*cells, edit) for edit in ("", "SPEED = 3", "PRICES = [3]")}) == 3


def test_a_named_function_is_known_by_its_files_which_are_not_run(tmp_path):
    def after(name, *edit):
        folder = written(tmp_path / name, *edit)
        with (folder / "late.py").open("a") as file:
            file.write(f"\nraise OSError\nif __name__ == '__main__': print({name!r})")
        return code_digest(NamedFunction(folder / "late.py", "bonus"))

    assert after("first") == after("copy", "TIP = ", "# A tip.\nTIP = ")
    assert len({after("same"), after("own", "112", "7"), after("imported", "113", "7")}) == 3
