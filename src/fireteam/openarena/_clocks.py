"""The two clocks that a server can run by: lock-step for experiments, and real time for people."""

import time
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Protocol

from fireteam.openarena._rotation import keep_rotation
from fireteam.openarena._server import Server

STEP_SECONDS = 0.5
_FRAME_MILLISECONDS = 50
_FRAMES_IN_A_STEP = round(1000 * STEP_SECONDS / _FRAME_MILLISECONDS)
# The server reads this as 20 for the length of a frame, and as 20,000 for how long to sleep.
FRAME_RATE = "20e3"


class Clock(Protocol):
    seconds: float

    def step(self, commands: Sequence[str]) -> list[str]:
        """Give the commands, let about half a second of the game pass, and return the prints."""


class LockStep:
    """The server runs as fast as it can, and stands still between steps. This needs cheats."""

    def __init__(self, server: Server) -> None:
        self._server, self.seconds = server, 0.0
        self._ending = f"wait {_FRAMES_IN_A_STEP - 1};{server.define_pause()}"
        self.step([f"set sv_fps {FRAME_RATE}", f"set fixedtime {_FRAME_MILLISECONDS}"])
        if not self._is_quirk_there():
            # This way is slower, but does not rely on how the server reads `FRAME_RATE`.
            self.step(["set sv_fps 20", "set timescale 1", "set timedemo 1"])
        self.seconds = 0.0

    def step(self, commands: Sequence[str]) -> list[str]:
        self._server.send(commands, self._ending)
        self.seconds += STEP_SECONDS
        return self._server.answer()

    def _is_quirk_there(self) -> bool:
        """Say whether the server reads `FRAME_RATE` in two ways, and so runs without sleeping."""
        # A busy machine can slow any one step.
        for _ in range(4):
            began, prints = time.monotonic(), self.step(["timescale"])
            if time.monotonic() - began < 0.8 * STEP_SECONDS:
                return any(text.startswith('"timescale" is:"1^7"') for text in prints)
        return False


class RealTime:
    """Lines that the host has `typed` go to the console, and `show` gets the reply."""

    def __init__(
        self, server: Server, typed: SimpleQueue[str], show: Callable[[str], None]
    ) -> None:
        self._server, self._typed, self._show = server, typed, show
        self._began, self.seconds = time.monotonic(), 0.0

    def step(self, commands: Sequence[str]) -> list[str]:
        # Ending on an answer keeps whatever one frame prints together.
        prints = self._server.ask(*commands) + self._server.listen(STEP_SECONDS)
        prints += self._server.ask()
        while not self._typed.empty():
            reply = self._server.ask(self._typed.get())
            self._show("".join(reply))
            prints += reply
        prints += keep_rotation(self._server, prints)
        self.seconds = time.monotonic() - self._began
        return prints
