"""One running copy of a game, and the lines that pass to and from it."""

import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

import psutil

from fireteam._windows import crash_text, signed
from fireteam.bridge._godot import ErrorReader

_MARK = b"@fireteam {"
_MAX_MESSAGE_BYTES = 16_000_000
_KEPT_BYTES, _KEPT_LINES = 4000, 20
_SECONDS_TO_END = 5
# An error has been printed whole once nothing has followed it for this long.
_QUIET_SECONDS = 0.2
# Listing what a game has started reads every process on the machine, so it is done seldom.
_SECONDS_BETWEEN_LISTINGS = 30
_SUPERVISOR = Path(__file__).with_name("_supervisor.py")


class GameFaultError(Exception):
    """A copy of the game failed. The message continues the words "the game"."""


class GameTimeoutError(GameFaultError):
    """A copy of the game is still running, but has not answered."""


class GameReportedError(GameFaultError):
    """The game itself told of an error, which a second try must not hide."""

    def __init__(self, cause: str, printed: str = "") -> None:
        super().__init__(cause)
        self.printed = printed


class GameProcess:
    """The game runs under `_supervisor.py`. `echo` is given all that it prints but its messages.

    If it `is_godot`, an error that it prints is a fault, unless that has one of the `known_errors`
    in it. Those are counted in `known_counts`.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        echo: Callable[[bytes], object] | None = None,
        *,
        is_godot: bool = False,
        known_errors: Sequence[str] = (),
    ) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-X", "utf8", str(_SUPERVISOR), *command],
            cwd=folder,
            env=os.environ | {"FIRETEAM_BRIDGE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # In one pipe, an error comes before the result of the game in which it was printed.
            stderr=subprocess.STDOUT if is_godot else subprocess.PIPE,
            # Ctrl-C, or a kill of our whole group, must leave the supervisor to do its work.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin
        self._input, self._echo = self._process.stdin, echo
        self._output, self._output_lock = b"", threading.Lock()
        self._errors, self._known_errors = ErrorReader() if is_godot else None, known_errors
        self.known_counts = Counter[str]()
        self._family, self._next_listing = list[psutil.Process](), 0.0
        # This holds messages (True) and output that may have errors (False). None follows the last.
        self._received: SimpleQueue[tuple[bool, bytes] | None] = SimpleQueue()
        pipes = {self._read_messages: self._process.stdout, self._read_log: self._process.stderr}
        self._readers = [
            threading.Thread(target=read, args=[pipe], daemon=True)
            for read, pipe in pipes.items()
            if pipe
        ]
        for reader in self._readers:
            reader.start()

    def send(self, line: str) -> None:
        # If the game has gone, `receive` says how.
        with suppress(OSError, ValueError):
            self._input.write(line.encode() + b"\n")
            self._input.flush()

    def receive(self, seconds: float | None, setting: str) -> str:
        """The JSON of the game's next message. `setting` names the limit of `seconds`."""
        deadline = time.monotonic() + (seconds or math.inf)
        while (left := deadline - time.monotonic()) > 0:
            try:
                received = self._received.get(timeout=min(left, _QUIET_SECONDS))
            except Empty:
                self._check_errors(is_complete=True)
                continue
            if received is None:
                self._check_errors(is_complete=True)
                raise GameFaultError(_exit_text(self._process.wait()))
            is_message, text = received
            if self._errors and not is_message:
                self._errors.add(text)
            self._check_errors(is_complete=is_message)
            if is_message:
                return text.decode(errors="replace")
        raise GameTimeoutError(f"gave no answer within its {setting} of {seconds:g} s")

    def memory(self) -> int:
        """Return the bytes that the game and all that it started hold, or 0 if they have gone."""
        try:
            if (now := time.monotonic()) >= self._next_listing:
                self._family = psutil.Process(self._process.pid).children(recursive=True)
                self._next_listing = now + _SECONDS_BETWEEN_LISTINGS
            return sum(member.memory_info().rss for member in self._family)
        except psutil.Error:
            self._next_listing = 0
            return 0

    def ask_to_stop(self) -> None:
        with suppress(OSError):
            self._input.close()

    def stop(self) -> None:
        """End the game and all that it started, and wait until they have gone."""
        self.ask_to_stop()
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        for reader in self._readers:
            reader.join(_SECONDS_TO_END)

    def last_output(self) -> str:
        lines = self._output.decode(errors="replace").strip().splitlines()
        return "\n".join(lines[-_KEPT_LINES:])

    def _check_errors(self, *, is_complete: bool) -> None:
        for error in self._errors.errors(is_complete=is_complete) if self._errors else ():
            whole = f"{error.summary}\n{error.printed}"
            if not (known := next((part for part in self._known_errors if part in whole), None)):
                raise GameReportedError(f"printed an error: {error.summary}", error.printed)
            self.known_counts[known] += 1

    def _read_messages(self, pipe: IO[bytes]) -> None:
        for is_message, text in split_output(_chunks(pipe)):
            if not is_message:
                self._keep(text)
            if is_message or (text and self._errors):
                self._received.put((is_message, text))
        self._received.put(None)

    def _read_log(self, pipe: IO[bytes]) -> None:
        for chunk in _chunks(pipe):
            self._keep(chunk)

    def _keep(self, text: bytes) -> None:
        with self._output_lock:
            self._output = (self._output + text)[-_KEPT_BYTES:]
            if self._echo and text:
                self._echo(text)


def split_output(chunks: Iterator[bytes]) -> Iterator[tuple[bool, bytes]]:
    """Tell the game's messages (True) from its other output, however the pipe has cut them up."""
    held = b""
    for chunk in chunks:
        held += chunk
        while (start := held.find(_MARK)) >= 0 and (end := held.find(b"\n", start)) >= 0:
            yield False, held[:start]
            yield True, held[start + len(_MARK) - 1 : end]
            held = held[end + 1 :]
        if start < 0:
            # The last few bytes may be the first of a mark.
            start = held.rfind(_MARK[:1], -len(_MARK))
        if start < 0 or len(held) - start > _MAX_MESSAGE_BYTES:
            start = len(held)
        yield False, held[:start]
        held = held[start:]
    yield False, held


def _chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    with pipe:
        yield from iter(partial(os.read, pipe.fileno(), 1 << 16), b"")


def _exit_text(status: int) -> str:
    if crash := crash_text(status):
        return f"crashed ({crash})"
    names = {128 + number: number.name for number in signal.Signals}
    if status in names and sys.platform != "win32":
        return f"was ended by {names[status]}"
    return f"exited with status {signed(status)}"
