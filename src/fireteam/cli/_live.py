"""`fireteam adapt --live`: the host's terminal."""

import os
import re
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from fireteam.cli._stopping import advice_if_stopped, what_is_kept
from fireteam.matches._hosting import LIVE, host, saved_learner
from fireteam.matches._scenario import OpenArenaScenario
from fireteam.openarena._environment import require_drawable
from fireteam.openarena._rules import Address
from fireteam.storage._folder import Folder

_FOLDER = Path("runs", "live")
# The game's colour codes, and control characters with which a player could drive the terminal.
_UNPRINTABLE = re.compile(r"\^\d|[^\n -~]")


def host_live(
    scenario: OpenArenaScenario, out: Path | None, listen: str | None, *, is_learner_chosen: bool
) -> None:
    require_drawable(scenario)
    address, folder = Address.parse(listen or ""), out or _FOLDER
    saved = saved_learner(folder)
    if saved and not is_learner_chosen and scenario.target_share is None:
        scenario = scenario.replace(learner=saved.name)
    typed: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_read_lines, args=[typed], daemon=True).start()

    advice = f"What was learned is in {folder}, and the same command goes on from it."
    print(f"Hosting {scenario.describe()}" + (f", going on from {folder}" if saved else ""))
    print("What you type goes to the server's console. To end, type quit.", flush=True)
    with advice_if_stopped(Folder(folder, LIVE), advice):
        host(scenario, folder, address, typed, _show)
    print(what_is_kept(Folder(folder, LIVE), advice))


def _read_lines(typed: SimpleQueue[str]) -> None:
    # Python cannot exit while a thread holds the lock of `sys.stdin`, so this has its own file.
    with os.fdopen(os.dup(sys.stdin.fileno()), errors="replace") as terminal:
        for line in terminal:
            typed.put(line)


def _show(text: str) -> None:
    if text := _UNPRINTABLE.sub("", text).strip():
        print(text, flush=True)
