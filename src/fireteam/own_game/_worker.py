"""The processes that play games, seen from both ends of their pipes."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from contextlib import ExitStack, suppress
from itertools import count, islice
from multiprocessing.connection import wait
from multiprocessing.reduction import ForkingPickler
from multiprocessing.sharedctypes import RawArray
from typing import Any, Literal

import cloudpickle
from loky.backend import get_context

from fireteam import _windows as windows
from fireteam._errors import InputError
from fireteam.own_game._answers import Answer, Games, PlayError, failure
from fireteam.own_game._calls import FileFunction, Play, answers_to, described
from fireteam.runs._modules import Importer, Origin, Question, allowed_children

# What a process sends: a question about a module, its answers, or an error and its traceback.
_Message = tuple[Literal["question", "answers", "error"], Any]
# The places, in shared memory, of the current call's first game and of the time when it began.
_GAME, _BEGAN = range(2)

_ADVICE = (
    "Define play in a module, and open windows, files and connections inside it; "
    "or pass processes=1 and no time_limit"
)
# This is true in a new process while it imports the user's modules.
_is_loading = False
# This is how soon a game that is past its time limit is noticed.
_POLL_SECONDS = 0.05
# Windows can wait on only so many pipes at once. Any others are still polled.
_MOST_AWAITED = 60 if sys.platform == "win32" else None


class RemoteError(Exception):
    """Its message is the traceback of a failure in another process."""


class Job:
    """What each of a game's processes is given when it starts."""

    def __init__(self, play: Play, batched: bool, time_limit: float | None) -> None:
        if _is_loading:
            raise InputError("importing it plays games; put that under `if __name__ == '__main__'`")
        try:
            # Unlike pickle, it takes lambdas and the functions of a script or a notebook.
            self.pickled: bytes = cloudpickle.dumps(play)
        except Exception as error:
            raise InputError(
                f"play: cannot be sent to another process ({described(error)}). {_ADVICE}"
            ) from None
        self.batched, self.time_limit = batched, time_limit
        # A game that is named by its file has its own modules, whatever is loaded here.
        self.origin = Origin(None if isinstance(play, FileFunction) else play)


class _Shared:
    """This carries shared memory to a new process. Only the standard pickler knows how."""

    def __init__(self, memory: object) -> None:
        self._memory = memory

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (bytes(ForkingPickler.dumps(self._memory)),)


class Worker:
    """The caller's end. It `start`s on some games, and is polled until it has their answers."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._games: Games = ()
        self._call = RawArray("d", 2)
        # Unlike the standard contexts, loky's needs no `__main__` guard in the user's script.
        context = get_context("loky")
        self.connection, theirs = context.Pipe()
        their_lifeline, self._lifeline = context.Pipe(duplex=False)
        ends = (theirs, their_lifeline, _Shared(self._call))
        self._process = context.Process(
            target=_serve, args=(*ends, job.pickled, job.batched, job.origin.files), daemon=False
        )
        with theirs, their_lifeline, allowed_children():
            self._process.start()

    def start(self, games: Games) -> None:
        """Only a worker that has answered may be started. Its first answer, to no games, is []."""
        self._games = games
        self._call[:] = [0, 0]
        # If the process has died, `poll` says so.
        with suppress(OSError):
            self.connection.send(games)

    def poll(self) -> list[Answer] | None:
        """Return the answers, if they have come. A failure is raised."""
        was_alive = self._process.is_alive()
        try:
            while self.connection.poll():
                kind, content = self.connection.recv()
                if kind == "answers":
                    return list(content)
                if kind == "error":
                    error, trace = content
                    raise error from (RemoteError(f"\n{trace}") if trace else None)
                self.connection.send(content(self._job.origin))
        except (EOFError, OSError):
            self._process.join(1)
            was_alive = False
        if not was_alive:
            raise self._death()
        games, began, limit = self._called(), self._call[_BEGAN], self._job.time_limit
        if limit and began and time.monotonic() - began > limit:
            raise failure(f"ran past the time limit of {limit:g} s", games)
        return None

    def close(self) -> None:
        """End the process at once, with any that its games started."""
        if sys.platform != "win32":
            # A process that has only just started has no group of its own yet.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.terminate()
        self._process.join()
        self.connection.close()
        self._lifeline.close()

    def _called(self) -> Games:
        """Return the games of the latest call of `play`."""
        game = int(self._call[_GAME])
        return self._games if self._job.batched else self._games[game : game + 1]

    def _death(self) -> Exception:
        code = self._process.exitcode or 0
        exited = windows.crash_text(code) or f"exit status {windows.signed(code)}"
        how = signal.strsignal(-code) if code < 0 else exited
        if not self._games:
            return InputError(f"play: a new process died while loading it ({how}). {_ADVICE}")
        error = failure(f"ended its process ({how})", self._called())
        error.add_note("To debug it, pass processes=1 and no time_limit.")
        return error


def _serve(
    connection: Any,
    lifeline: Any,
    call: MutableSequence[float],
    pickled: bytes,
    batched: bool,
    modules: Mapping[str, str],
) -> None:
    """Load the game in a new process, and then play whatever games are sent to it."""
    _tie_to_parent(lifeline)

    def send(message: _Message) -> None:
        call[_BEGAN] = 0
        # The process is killed in the end, which would lose what play has printed.
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        connection.send(message)

    def ask(question: Question) -> Any:
        connection.send(("question", question))
        return connection.recv()

    def on_call(game: int) -> None:
        call[_BEGAN], call[_GAME] = time.monotonic(), game

    sys.meta_path.insert(0, Importer(modules, ask))
    with suppress(EOFError, OSError), ExitStack() as stack:
        play, games = None, ()
        while True:
            try:
                play = _load(pickled, stack) if play is None else play
                send(("answers", answers_to(play, games, batched, on_call) if games else []))
            except (PlayError, InputError, KeyboardInterrupt) as error:
                trace = traceback.format_exception(error.__cause__) if error.__cause__ else []
                send(("error", (error, "".join(trace).rstrip())))
            games = connection.recv()


def _load(pickled: bytes, stack: ExitStack) -> Play:
    global _is_loading
    _is_loading = True
    try:
        play: Play = pickle.loads(pickled)
    except BaseException as error:
        cause = f"play: cannot be loaded in another process ({described(error)}). {_ADVICE}"
        raise InputError(cause) from error
    if isinstance(play, FileFunction):
        play = stack.enter_context(play.imported())
    _is_loading = False
    return play


def _tie_to_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when the parent does, even in the middle of a game."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        windows.contain_children()
    else:
        # The processes that play starts join this group, so they can all be ended together.
        os.setsid()

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _wait_for_news(workers: Iterable[Worker]) -> None:
    wait([worker.connection for worker in workers][:_MOST_AWAITED], _POLL_SECONDS)


class Pool:
    """The standard pools can neither stop one call nor say which call killed a process."""

    def __init__(self, job: Job, processes: int) -> None:
        self._job, self._processes = job, processes
        self._workers: list[Worker] = []
        # Parts are numbered in the order in which they were started.
        self._numbers = count()
        self._waiting: deque[tuple[int, Games]] = deque()
        self._busy: dict[Worker, int] = {}
        self._answers: dict[int, list[Answer]] = {}
        self._failures: dict[int, PlayError] = {}

    def open(self) -> None:
        """Start the processes if need be, and wait until each has loaded the game."""
        if self._workers:
            return
        for _ in range(self._processes):
            self._workers.append(Worker(self._job))
        loading = self._workers
        while loading := [worker for worker in loading if worker.poll() is None]:
            _wait_for_news(loading)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()
        for held in (self._waiting, self._busy, self._answers, self._failures):
            held.clear()

    def start(self, parts: Sequence[Games]) -> Callable[[], list[list[Answer]]]:
        """Give a function that waits for the answers. After a failure, new processes start."""
        self.open()
        numbers = [*islice(self._numbers, len(parts))]
        self._waiting.extend(zip(numbers, parts, strict=True))
        self._share_out()

        def wait() -> list[list[Answer]]:
            try:
                return [*map(self._answers_to, numbers)]
            except BaseException:
                self.close()
                raise

        return wait

    def _answers_to(self, number: int) -> list[Answer]:
        while number not in self._answers:
            # Earlier parts go on, so that the error is the one that a single process would meet.
            if self._failures and (first := min(self._failures)) <= number:
                raise self._failures[first]
            _wait_for_news(self._busy)
            self._share_out()
        return self._answers.pop(number)

    def _share_out(self) -> None:
        """Take the answers that have come, and give the next parts to the workers that are free."""
        for worker in [*self._busy]:
            try:
                if (given := worker.poll()) is not None:
                    self._answers[self._busy.pop(worker)] = given
            except PlayError as error:
                self._failures[self._busy.pop(worker)] = error
        for worker in self._workers:
            if self._waiting and not (self._failures or worker in self._busy):
                self._busy[worker], part = self._waiting.popleft()
                worker.start(part)
