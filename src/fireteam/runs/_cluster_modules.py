"""Keeping a Dask worker, which outlives commands and serves several, to its caller's game."""

import gc
import os
import pickle
import socket
import sys
import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any, NamedTuple

from fireteam._errors import InputError
from fireteam.runs._identity import changed_files
from fireteam.runs._modules import Importer, Origin, Question
from fireteam.runs._sources import package_of, user_modules

# A worker gives up on a caller that is silent for this long, since it may have been killed.
_SECONDS_FOR_A_REPLY = 120
_NOT_A_GAME = {"fireteam", *sys.stdlib_module_names}
_HOLDERS = (tuple, list, dict, partial, MethodType, CellType)


class Expected(NamedTuple):
    """What a job expects of a worker.

    Attributes:
        key: The caller's topic, on which the worker puts its questions.
        process: The caller's own, where a worker that is just a thread has its modules already.
        package: The package of the user's `play`, if the job holds one.
        modules: The files of the caller's loaded modules.
        games: Each game that is played from files, with the caller's digests of them.
    """

    key: str
    process: tuple[str, int]
    package: str | None
    modules: Mapping[str, str]
    games: list[tuple[Any, Mapping[str, str]]]


def expect(client: Any, jobs: Sequence[object]) -> Expected:
    """In the caller: find the user's game in the jobs, and from now on answer workers about it."""
    parts = _parts_of(jobs)
    plays = [it for it in parts if callable(it) and package_of(it) not in _NOT_A_GAME]
    # A study's runs each have their own settings, but mostly share their folder.
    in_files = {it.folder: it for it in parts if hasattr(type(it), "_file_digests")}
    games = [(game, game._file_digests()) for game in in_files.values()]
    key, origin = f"fireteam-{uuid.uuid4().hex}", Origin(*plays[:1])

    def reply(address: str, number: str, question: bytes) -> None:
        outcome: tuple[Any, Exception | None]
        try:
            outcome = pickle.loads(question)(origin), None
        except Exception as error:
            outcome = None, error
        with suppress(OSError, CancelledError, RuntimeError):
            client.run(_receive, number, outcome, workers=[address], on_error="ignore")

    def on_event(event: tuple[float, list[Any]]) -> None:
        # This is called in the client's event loop, which must go on meanwhile.
        threading.Thread(target=reply, args=event[1], daemon=True).start()

    client.subscribe_topic(key, on_event)
    return Expected(key, _process(), package_of(plays[0]) if plays else None, origin.files, games)


def _parts_of(jobs: Sequence[object]) -> list[Any]:
    """List what the jobs hold through containers and fireteam's own objects, the nearest first."""
    parts, seen = [*jobs], set()
    for part in parts:
        if id(part) in seen:
            continue
        seen.add(id(part))
        if type(part) in _HOLDERS or package_of(type(part)) == "fireteam":
            parts += gc.get_referents(part)
        elif type(part) is FunctionType and package_of(part) == "fireteam":
            parts += part.__closure__ or ()
    return parts


def _process() -> tuple[str, int]:
    return socket.gethostname(), os.getpid()


class _Guest:
    """One caller's modules on a worker. They are in `sys.modules` only while its jobs run."""

    def __init__(self, expected: Expected) -> None:
        from distributed import get_worker

        self._worker, self._key, self._package = get_worker(), expected.key, expected.package
        self._importer = Importer(expected.modules, self._ask)
        self._aside: dict[str, Any] = {}
        self.jobs = 0

    def swap(self) -> None:
        """Put the caller's modules in the place of the worker's own, or put those back."""
        loaded = {name: sys.modules.pop(name) for name in user_modules(self._package or "")}
        sys.modules.update(self._aside)
        self._aside = loaded
        if self._importer in sys.meta_path:
            sys.meta_path.remove(self._importer)
        else:
            sys.meta_path.insert(0, self._importer)

    def _ask(self, question: Question) -> Any:
        _replies[number := uuid.uuid4().hex] = reply = Future[Any]()
        self._worker.log_event(self._key, [self._worker.address, number, pickle.dumps(question)])
        try:
            answer, error = reply.result(_SECONDS_FOR_A_REPLY)
        finally:
            del _replies[number]
        if error:
            raise error
        return answer


# On a worker, these are its callers, those whose files it has checked, and its open questions.
_guests: dict[str, _Guest] = {}
_checked: set[str] = set()
_replies: dict[str, Future[Any]] = {}
_turn = threading.Condition()
_present: _Guest | None = None


@contextmanager
def as_expected(expected: Expected) -> Iterator[None]:
    """On a worker: refuse other files than the caller's, and import the caller's modules."""
    global _present
    if expected.key not in _checked:
        for game, theirs in expected.games:
            _check_files(game._file_digests(), theirs)
        _checked.add(expected.key)
    if expected.package is None or expected.process == _process():
        yield
        return
    with _turn:
        guest = _guests.setdefault(expected.key, _Guest(expected))
        # Two callers may each have a game.py, so they take turns.
        _turn.wait_for(lambda: _present in (None, guest))
        if not guest.jobs:
            guest.swap()
        _present, guest.jobs = guest, guest.jobs + 1
    try:
        yield
    finally:
        with _turn:
            guest.jobs -= 1
            if not guest.jobs:
                guest.swap()
                _present = None
                _turn.notify_all()


def forget(key: str) -> None:
    """On a worker: drop the modules of a caller that has finished."""
    _guests.pop(key, None)
    _checked.discard(key)


def _check_files(ours: Mapping[str, str], theirs: Mapping[str, str]) -> None:
    if differing := changed_files(theirs, ours):
        raise InputError(f"{differing} differs from the one here; copy the game to it again")


def _receive(number: str, outcome: object) -> None:
    if reply := _replies.get(number):
        reply.set_result(outcome)
