"""A small program that stands between fireteam and one copy of a game, and cleans up after it.

It runs as `python _supervisor.py COMMAND...`, and passes its standard input on to the game. That
input ends however fireteam does, even by `kill -9`. The game then has a moment to exit, and after
that it is killed, with every process that it started. This file imports no installed
library, so that it starts quickly.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO

_SECONDS_TO_EXIT = 1
_CANNOT_START = 127
# These are options of Linux's prctl(2).
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36


def main(command: list[str]) -> int:
    """Run the game, and give its exit status as a shell would."""
    # A process whose parent has gone is then handed to this one, where it can be found.
    _set_linux_option(_SET_CHILD_SUBREAPER, 1)
    try:
        game = _start(command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return _CANNOT_START
    # Reading and writing are apart, so the end of the input is seen even if the game reads nothing.
    chunks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_input, args=(chunks, game.pid), daemon=True).start()
    threading.Thread(target=_write_input, args=(chunks, game.stdin), daemon=True).start()
    return _wait(game)


def _read_input(chunks: SimpleQueue[bytes], game: int) -> None:
    while chunk := os.read(0, 1 << 16):
        chunks.put(chunk)
    chunks.put(b"")
    time.sleep(_SECONDS_TO_EXIT)
    _kill_family(game)


def _write_input(chunks: SimpleQueue[bytes], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while chunk := chunks.get():
            pipe.write(chunk)
            pipe.flush()


def _set_linux_option(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


if sys.platform == "win32":
    # Python was started without its installed packages, so it must be told where ours is.
    sys.path.append(str(Path(__file__).parents[2]))
    from fireteam._windows import contain_children, signed

    def _start(command: list[str]) -> subprocess.Popen[bytes]:
        contain_children()
        return subprocess.Popen(command, stdin=subprocess.PIPE)

    def _wait(game: subprocess.Popen[bytes]) -> int:
        return signed(game.wait())

    def _kill_family(game: int) -> None:
        """This process ends when the game does, and the rest of the family with it."""
        with suppress(OSError):
            os.kill(game, signal.SIGTERM)

else:

    def _start(command: list[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            process_group=0,
            preexec_fn=lambda: _set_linux_option(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL),
        )

    def _wait(game: subprocess.Popen[bytes]) -> int:
        """Wait for the game, and then kill whatever it leaves behind."""
        ended = None
        while ended != game.pid:
            ended, status = os.wait()
        _kill_family(game.pid)
        with suppress(ChildProcessError):
            while True:
                _kill_orphans()
                os.wait()
        status = os.waitstatus_to_exitcode(status)
        return 128 - status if status < 0 else status

    def _kill_family(game: int) -> None:
        with suppress(OSError):
            os.killpg(game, signal.SIGKILL)

    def _kill_orphans() -> None:
        """Kill the processes that left the game's group, which Linux has handed to this one."""
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                _state, parent, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
                if int(parent) == os.getpid():
                    os.kill(int(path.name), signal.SIGKILL)


if __name__ == "__main__":
    # An ordinary exit would wait for locks that the two threads may hold.
    os._exit(main(sys.argv[1:]))
