"""Doing what a person, or another program, does on Windows."""

import _winapi
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.bridge import games

FIRETEAM = [sys.executable, "-m", "fireteam"]
SHARE_NOTHING, SHARE_READING = 0, 1
# This starts a command, and presses Ctrl-C in their console once its own input has ended.
KEYBOARD = """
import ctypes, signal, subprocess, sys
kernel = ctypes.windll.kernel32
kernel.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
sys.stdin.read()
kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
sys.exit(command.wait())
"""


@contextmanager
def held(path, sharing=SHARE_READING):
    """Keep a file open, by default as Excel does."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    # `_winapi.CreateFile` reads a path in the code page in some versions, so this must be ASCII.
    handle = _winapi.CreateFile(str(path), access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def survivors(folder):
    """List the game's processes that still run, but no later one that was given the same number."""
    found, last_logged = [], (folder / "pids.log").stat().st_mtime
    for pid in games.survivors(folder):
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).create_time() < last_logged + 1:
                found.append(pid)
    return found


def in_a_console(*command, cwd=Path(__file__).parents[2]):
    """Start a command in a console of its own. `communicate` presses Ctrl-C there."""
    return subprocess.Popen(
        [sys.executable, "-c", KEYBOARD, *command],
        cwd=cwd,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
