"""A copy of a game that plays when it is asked, and is started again if it fails."""

import logging
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from fireteam._errors import InputError, quote
from fireteam.bridge import _protocol as protocol
from fireteam.bridge._process import GameFaultError, GameProcess, GameTimeoutError
from fireteam.own_game import PlayError
from fireteam.trees import Language, Team

_RESTARTED = "With the seed %d, the game %s. A second try worked (restart %d of this copy)."
_NO_HELLO = 'A game must first print and flush its greeting, @fireteam {"type": "hello", ...}.'


class GameError(PlayError):
    """A game's program crashed, hung or broke the protocol, twice in a row.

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


class Copy:
    """One thread plays with it. Another may call `close` at any time, which ends that play."""

    def __init__(self, program: Program, echo: Callable[[bytes], object] | None = None) -> None:
        self._program, self._echo = program, echo
        self._process: GameProcess | None = None
        self._lock, self._is_closed = threading.Lock(), False
        self._games = self._restarts = 0

    def start(self) -> None:
        """Start the program now. If it cannot say hello, the fault lies in the user's input."""
        for tries_left in (1, 0):
            try:
                self._running()
                return
            except GameFaultError as fault:
                output = self._drop()
                if isinstance(fault, GameTimeoutError) or not tries_left:
                    cause = f"{self._program.folder}: on starting, the game {fault}."
                    raise InputError(f"{cause}\n{_NO_HELLO}\n{_output_text(output)}") from None

    def play(self, request: protocol.Request) -> protocol.Result:
        """Play one game. After a fault, try it once more in a new process."""
        try:
            return self._attempt(request)
        except GameError as error:
            if self._is_closed:
                raise
            cause = error.args[0]
        result = self._attempt(request)
        self._restarts += 1
        # A game that fails often would fill the screen, so tell of restarts 1, 2, 4, 8 and so on.
        if self._restarts.bit_count() == 1:
            logging.getLogger("fireteam").warning(_RESTARTED, request.seed, cause, self._restarts)
        return result

    def play_once(self, team: Team, seed: int, *, watch: bool) -> protocol.Result:
        return self._attempt(protocol.Request(team, seed, watch=watch))

    def _attempt(self, request: protocol.Request) -> protocol.Result:
        request = request._replace(opponent=request.opponent or self._program.opponent)
        self._games += 1
        line = protocol.play_line(self._games, request, self._program.team_size)
        try:
            process = self._running()
            process.send(line)
            return protocol.read_result(
                process.receive(self._program.time_limit, "time_limit"), self._games, request
            )
        except GameFaultError as fault:
            output = self._drop()
            raise GameError(
                str(fault), request.team, request.seed, output, request.opponent
            ) from None

    def ask_to_stop(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.ask_to_stop()

    def close(self) -> None:
        self.ask_to_stop()
        self._drop()

    def _running(self) -> GameProcess:
        program = self._program
        with self._lock:
            if self._is_closed:
                raise GameFaultError("was stopped")
            if self._process:
                return self._process
            process = GameProcess(_resolved(program), program.folder, self._echo)
            self._process = process
        hello = protocol.read_hello(process.receive(program.start_limit, "start_limit"))
        differences = protocol.differences(
            hello, program.language, program.team_size, has_opponent=program.opponent is not None
        )
        if found := "; ".join(differences):
            raise InputError(f"{program.folder}: the game is not as its file says: {found}")
        return process

    def _drop(self) -> str:
        """End the process, and give its last output."""
        if not (process := self._process):
            return ""
        process.stop()
        self._process, self._games = None, 0
        return process.last_output()


def _resolved(program: Program) -> list[str]:
    """The command with its program's full path, which is looked up in the folder or on PATH."""
    name, *arguments = program.command
    if not program.folder.is_dir():
        raise InputError(f"{program.folder}: the game's folder is not there")
    has_folder = Path(name).name != name
    if found := shutil.which(str(program.folder / name) if has_folder else name):
        return [str(Path(found).absolute()), *arguments]
    if has_folder:
        cause = (
            "is not executable" if (program.folder / name).exists() else "is not there; build it"
        )
    else:
        is_here = (program.folder / name).is_file()
        cause = "is not on the PATH" + (f"; for the file here, write ./{name}" if is_here else "")
    raise InputError(f"{program.folder}: the game's program {quote(name)} {cause}")


def _output_text(output: str) -> str:
    return f"Its last output was:\n{indent(output, '    ')}" if output else "It printed nothing."
