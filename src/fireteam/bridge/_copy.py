"""A copy of a game that plays when it is asked, and is started again if it fails."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from filelock import FileLock

from fireteam._errors import InputError
from fireteam.bridge import _godot as godot
from fireteam.bridge import _protocol as protocol
from fireteam.bridge._finding import resolved
from fireteam.bridge._process import (
    GameFaultError,
    GameProcess,
    GameReportedError,
    GameTimeoutError,
)
from fireteam.bridge._wear import Wear
from fireteam.own_game import PlayError
from fireteam.trees import Language, Team

_RESTARTED = "With the seed %d, the game %s. A second try worked (restart %d of this copy)."
_NO_HELLO = 'A game must first print and flush its greeting, @fireteam {"type": "hello", ...}.'
_IF_HARMLESS = "(If this error is harmless, add a part of its text to known_errors in game.toml.)"
_KNOWN_ERROR_NOTE = "The game printed the known error “{}”."
_RETRY_NOTE = "A game crashed, hung or broke the protocol, and a second try worked."
_WORN_NOTE = "A copy of the game grew slow or large, and was started again."
_IMPORT_SECONDS = 3600


class GameError(PlayError):
    """A game's program had an error, never ended, or twice crashed or broke the protocol.

    Args:
        cause: What went wrong, in words that follow "the game".
        team: The team that was playing.
        seed: The seed of that game.
        output: The last lines that the program printed.
        opponent: In a game of two teams, the other one.

    Example:
        >>> language = Language("guard", actions=["rest"], conditions=["near"])
        >>> team = Team.parse("def every_agent(): return rest", language)
        >>> print(str(GameError("exited with status 3", team, 7, "")).splitlines()[0])
        the game exited with status 3, with the seed 7 and this team:
    """

    output: str

    def __init__(
        self, cause: str, team: Team, seed: int, output: str, opponent: Team | None = None
    ) -> None:
        super().__init__(cause, team, seed, opponent)
        self.args, self.output = (cause, team, seed, output, opponent), output

    def __str__(self) -> str:
        return f"the game {self.args[0]}, {self._circumstances()}\n{_output_text(self.output)}"


@dataclass(frozen=True)
class Program:
    """How to start a game, and what its file says of it. The limits are in seconds."""

    folder: Path
    command: tuple[str, ...]
    language: Language
    team_size: int
    time_limit: float | None
    start_limit: float
    opponent: Team | None = None
    known_errors: tuple[str, ...] = ()


class Played(NamedTuple):
    request: protocol.Request
    result: protocol.Result


class Copy:
    """One thread plays with it. Another may call `close` at any time, which ends that play."""

    def __init__(self, program: Program, echo: Callable[[bytes], object] | None = None) -> None:
        self.program, self._echo = program, echo
        # If this is set, no process plays more than one game.
        self.is_always_fresh = False
        # How many games the present process has played, and its first and last two.
        self.games = 0
        self.first: Played | None = None
        self.latest: deque[Played] = deque(maxlen=2)
        self._process: GameProcess | None = None
        self._wear: Wear | None = None
        self._lock, self._is_closed, self._is_worn = threading.Lock(), False, False
        self._restarts = 0

    def start(self) -> None:
        """Start the program now. If it cannot say hello, the fault lies in the user's input."""
        _import_project(self.program)
        for tries_left in (1, 0):
            try:
                self._running()
                return
            except GameFaultError as fault:
                lines = [f"{self.program.folder}: on starting, the game {fault}".rstrip(".") + "."]
                if not isinstance(fault, GameReportedError):
                    lines.append(_NO_HELLO)
                lines.append(_output_text(self._drop_after(fault)))
                if isinstance(fault, GameTimeoutError | GameReportedError) or not tries_left:
                    raise InputError("\n".join(lines)) from None

    def play_next(self, request: protocol.Request) -> protocol.Result:
        """Play one game, in a new process if the present one is not fit for another."""
        notes = {_WORN_NOTE: 1} if self._is_worn else {}
        if self.games and (self._is_worn or self.is_always_fresh):
            self._drop()
        result = self.play(request)
        result.notes.update(notes)
        return result

    def play(self, request: protocol.Request) -> protocol.Result:
        """Play one game. After a crash, or a hang in a used process, try once more in a new one."""
        request = request._replace(opponent=request.opponent or self.program.opponent)
        try:
            return self._attempt(request)
        except GameFaultError as fault:
            is_endless = isinstance(fault, GameTimeoutError) and not self.games
            is_final = is_endless or isinstance(fault, GameReportedError) or request.watch
            error = self._error(fault, request)
            if is_final or self._is_closed:
                raise error from None
            return self._second_attempt(request, str(fault))

    def play_once(self, team: Team, seed: int, *, watch: bool) -> protocol.Result:
        """Play a team against the program's own opponent. A watched game has no second try."""
        return self.play(protocol.Request(team, seed, watch=watch))

    def ask_to_stop(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.ask_to_stop()

    def close(self) -> None:
        self.ask_to_stop()
        self._drop()

    def _attempt(self, request: protocol.Request) -> protocol.Result:
        program, process = self.program, self._running()
        number, began = self.games + 1, time.perf_counter()
        process.send(protocol.play_line(number, request, program.team_size, program.time_limit))
        answer = process.receive(program.time_limit, "time_limit")
        result = protocol.read_result(answer, number, request)
        for part, times in process.known_counts.items():
            result.notes[_KNOWN_ERROR_NOTE.format(part)] = times
        process.known_counts.clear()
        self.games = number
        self.latest.append(Played(request, result))
        if number == 1:
            self.first = self.latest[-1]
        assert self._wear
        self._is_worn |= self._wear.is_worn_after(time.perf_counter() - began)
        return result

    def _second_attempt(self, request: protocol.Request, cause: str) -> protocol.Result:
        try:
            result = self._attempt(request)
        except GameFaultError as fault:
            raise self._error(fault, request) from None
        result.notes[_RETRY_NOTE] = 1
        self._restarts += 1
        # A game that fails often would fill the screen, so tell of restarts 1, 2, 4, 8 and so on.
        if self._restarts.bit_count() == 1:
            logging.getLogger("fireteam").warning(_RESTARTED, request.seed, cause, self._restarts)
        return result

    def _error(self, fault: GameFaultError, request: protocol.Request) -> GameError:
        output = self._drop_after(fault)
        return GameError(str(fault), request.team, request.seed, output, request.opponent)

    def _running(self) -> GameProcess:
        program, began = self.program, time.perf_counter()
        with self._lock:
            if self._is_closed:
                raise GameFaultError("was stopped")
            if self._process:
                return self._process
            process = self._process = GameProcess(
                resolved(program.command, program.folder),
                program.folder,
                self._echo,
                is_godot=godot.is_godot(program.folder, program.command),
                known_errors=program.known_errors,
            )
        hello = protocol.read_hello(process.receive(program.start_limit, "start_limit"))
        differences = protocol.differences(
            hello, program.language, program.team_size, has_opponent=program.opponent is not None
        )
        if found := "; ".join(differences):
            raise InputError(f"{program.folder}: the game is not as its file says: {found}")
        self._wear = Wear(time.perf_counter() - began, process.memory)
        return process

    def _drop_after(self, fault: GameFaultError) -> str:
        """End the process, and return the output that best explains the fault."""
        output = self._drop()
        if isinstance(fault, GameReportedError) and fault.printed:
            return f"{fault.printed}\n{_IF_HARMLESS}"
        return output

    def _drop(self) -> str:
        """End the process, and return its last output."""
        if not (process := self._process):
            return ""
        process.stop()
        self._process, self.games, self._is_worn = None, 0, False
        return process.last_output()


def _import_project(program: Program) -> None:
    """Import a Godot project that needs it. If that fails, the game's own errors will say why."""
    if not (project := godot.find_project(program.folder, program.command)):
        return
    command = godot.import_command(resolved(program.command, program.folder))
    with suppress(OSError):
        (project / ".godot").mkdir(exist_ok=True)
        # Several commands or workers may start on one project at once.
        with FileLock(project / ".godot" / "fireteam.lock"):
            if godot.needs_import(project):
                process = GameProcess(command, program.folder)
                try:
                    with suppress(GameFaultError):
                        process.receive(_IMPORT_SECONDS, "limit")
                finally:
                    process.stop()


def _output_text(output: str) -> str:
    return f"Its last output was:\n{indent(output, '    ')}" if output else "It printed nothing."
