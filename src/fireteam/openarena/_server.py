"""One server process in a scratch home, and its console."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from fireteam._errors import quote
from fireteam._flags import GameEndedError

PROGRAM = "openarena-server"
HANG_SECONDS = 30.0
QUIT = "the server quit"

# Debian keeps games off root's path.
_GAMES_FOLDER = "/usr/games"
_LONGEST_PRINT = 8192
_POLL_SECONDS = 0.1
_ALWAYS = {
    "dedicated": 1,  # 2 would announce the server.
    "vm_game": 0,
    "com_hunkMegs": 128,
    **{f"sv_master{number}": "" for number in range(1, 6)},
}
_END = "@@"
_PADDING = "." * 900


class Server:
    """A running server. Its prints arrive in packets, so a player's text can never start one."""

    def __init__(
        self, process: subprocess.Popen[bytes], output: socket.socket, folder: Path, stop: Event
    ) -> None:
        self._process, self._output, self._stop = process, output, stop
        self._commands_path = folder / "commands.cfg"
        self._latest = ""

    def send(self, commands: Sequence[str], then: str = f"echo {_END}") -> None:
        """Send commands. The last ones must have been answered, since their file is replaced."""
        # The console cuts a line at 255 bytes, and a file may be longer.
        if commands:
            self._commands_path.write_text("\n".join(commands) + "\n", "utf-8")
        line = f"execq commands.cfg;{then}\n" if commands else f"{then}\n"
        assert self._process.stdin
        with suppress(BrokenPipeError):  # The next read reports why the write failed.
            self._process.stdin.write(line.encode())

    def answer(self) -> list[str]:
        """Return all that is printed until the commands that were sent have been done."""
        prints, deadline = [], time.monotonic() + HANG_SECONDS
        while (text := self._next_print()) != f"{_END}\n":
            if text:
                prints.append(text)
            if time.monotonic() > deadline:
                raise GameEndedError(f"the server has not answered for {HANG_SECONDS:g} seconds")
        return prints

    def ask(self, *commands: str) -> list[str]:
        self.send(commands)
        return self.answer()

    def listen(self, seconds: float) -> list[str]:
        prints, deadline = [], time.monotonic() + seconds
        while time.monotonic() < deadline:
            prints.append(self._next_print())
        return list(filter(None, prints))

    def define_pause(self) -> str:
        """Define a command that ends an answer, and halts the server until the next is read."""
        # The pause prints more than the socket holds, so the server blocks.
        pause = f"echo {_END}" + ";vstr padding" * 6
        self.ask(f'set padding "echo {_PADDING}"', f'set halt "{pause}"')
        return "vstr halt"

    def _next_print(self) -> str:
        """Return the next print. It is empty if it was padding, or if none came for a moment."""
        if self._stop.is_set():
            raise CancelledError
        try:
            text = self._output.recv(_LONGEST_PRINT).decode("latin-1")
        except TimeoutError:
            return ""
        if not text:
            raise self._ending()
        if text.startswith(_PADDING):
            return ""
        # After this kind of error, the process lives on without a map.
        if text.startswith("********************\nERROR: "):
            raise GameEndedError(f"the server failed: {quote(text.splitlines()[1])}")
        self._latest = text
        return text

    def _ending(self) -> GameEndedError:
        status = self._process.wait()
        if status == 0:
            return GameEndedError(QUIT)
        cause = signal.strsignal(-status) if status < 0 else f"status {status}"
        return GameEndedError(
            f"the server crashed ({cause}) after printing {quote(self._latest.strip())}"
        )


def find_program() -> str:
    path = os.pathsep.join([*os.get_exec_path(), _GAMES_FOLDER])
    program = shutil.which(PROGRAM, path=path)
    if not program or sys.platform != "linux":
        raise FileNotFoundError(
            "OpenArena's server is not installed. It needs Linux; on Debian or Ubuntu: "
            f"sudo apt-get install {PROGRAM}"
        )
    return program


@contextmanager
def running_server(
    variables: Mapping[str, object], stop: Event, furnish: Callable[[Path], None] = lambda _: None
) -> Iterator[Server]:
    """Run a server. `furnish` fills the folder in which it looks first for its files.

    Once `stop` is set, reading from the server raises `CancelledError`.
    """
    # The kernel kills the server when this thread ends, even if fireteam is killed.
    command = ["setpriv", "--pdeathsig", "KILL"]
    # If fireteam was killed before that took effect, the server has another parent by now.
    command += ["sh", "-c", f'[ "$PPID" = {os.getpid()} ] && exec "$0" "$@"', find_program()]
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs, TemporaryDirectory(prefix="fireteam-") as home:
        ours.settimeout(_POLL_SECONDS)
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 0)  # 0 asks for the least.
        folder = Path(home, "baseoa")
        folder.mkdir()
        furnish(folder)
        for name, value in {**_ALWAYS, **variables, "fs_homepath": home}.items():
            command += ["+set", name, str(value)]
        # The server gets its own session, so that Ctrl-C does not look like a crash.
        with subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=theirs.fileno(),
            stderr=theirs.fileno(),
            env=os.environ | {"HOME": home, "TMPDIR": home},
            start_new_session=True,
        ) as process:
            theirs.close()
            try:
                yield Server(process, ours, folder, stop)
            finally:
                process.kill()
