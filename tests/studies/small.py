"""A study that takes a few seconds."""

import signal
import subprocess
import sys
import time

FIRETEAM = [sys.executable, "-m", "fireteam"]
TEXT = """runs = 3
max_updates = 400
enemy = { health = 40 }

[search]
generations = 3
paper = { population = 12, games = 2 }

[vary]
view = [200, 500]
"""


def finished_runs(folder):
    return len(list(folder.glob("runs/*/[0-9]*.json")))


def start(*arguments):
    """A shell starts background jobs deaf to Ctrl-C, and the tests may be one."""
    return subprocess.Popen(
        [*FIRETEAM, "study", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
