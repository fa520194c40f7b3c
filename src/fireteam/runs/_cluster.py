"""A connection to a Dask cluster, on which studies do their runs and a run plays its games."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from fireteam._errors import InputError, quote
from fireteam.runs._cluster_modules import Expected, as_expected, expect, forget
from fireteam.runs._progress import Observer

_SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_CHECKS = 0.004, 1
_INSTALL = "pip install 'fireteam[cluster]'"
_LOST = "the connection to the scheduler was lost"
_NO_WORKER = "The scheduler has no worker left. Waiting for one to join; Ctrl-C stops."

Answer = TypeVar("Answer")


# Every release must keep this function and `checked_job` here, to be told from the others.
@cache
def release() -> str:
    """Return the version and a digest of the source, since two checkouts can share a version."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())
    return f"{version('fireteam')} (source {digest.hexdigest()[:8]})"


def checked_job(job: bytes, wanted: str) -> tuple[Any, Exception | None]:
    """Do a job on a worker, and give its answer or its error.

    The error is returned, so that whatever Dask itself raises is known to be the cluster's fault.
    """
    import cloudpickle
    from distributed import get_worker

    worker = f"the worker {get_worker().address}"
    # A worker can join at any time, so each job checks its own.
    if release() != wanted:
        return None, _mismatch(worker, release(), wanted)
    with ExitStack() as stack:
        try:
            expected, pickled = cloudpickle.loads(job)
            stack.enter_context(as_expected(expected))
            work = cloudpickle.loads(pickled)
        except Exception as error:
            return None, InputError(f"scheduler: {worker} cannot load the game: {error}")
        try:
            return work(), None
        except Exception as error:
            error.add_note(f"This happened on {worker}.")
            return None, error


@contextmanager
def connect(address: str, observer: Observer) -> Iterator["Cluster"]:
    try:
        import distributed
    except ImportError:
        raise InputError(f"scheduler: this needs Dask; install it with: {_INSTALL}") from None
    # Given nothing, Dask would start a cluster of its own.
    if not (address := address.strip()):
        raise InputError("scheduler: the address is empty")
    try:
        # A notebook's thread has an event loop already, so this one needs a thread of its own.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _require_scheduler(address)).result()
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except InputError:
        raise
    # Another program's reply may fail to parse in any way at all.
    except Exception:
        raise InputError(
            f"scheduler: no Dask scheduler answers at {quote(address)}; "
            "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        ) from None
    with closing(client):
        _check_releases(client)
        with closing(Cluster(client, observer)) as cluster:
            yield cluster


async def _require_scheduler(address: str) -> None:
    """Ask who is there. Dask's own client would wait for ever on a port that keeps silent."""
    import dask
    from distributed import Security, rpc

    # With this setting, a site's own code finds the certificates, and only the client calls that.
    if dask.config.get("distributed.client.security-loader", None):
        return
    try:
        arguments = Security().get_connection_args("client")
    except (OSError, ValueError) as error:
        raise InputError(f"scheduler: Dask's TLS certificates cannot be read: {error}") from None
    if address.startswith(("tls://", "wss://")) and not arguments["ssl_context"]:
        raise InputError(
            f"scheduler: {quote(address)} needs TLS certificates; in Dask's configuration, set "
            "ca-file, client.cert and client.key under distributed.comm.tls"
        )
    async with rpc(address, connection_args=arguments) as server:
        identity = await asyncio.wait_for(server.identity(), _SECONDS_TO_CONNECT)
    if identity["type"] != "Scheduler":
        raise ConnectionError


class Cluster:
    """Jobs are functions without arguments. Dask gives a lost worker's jobs to another.

    A worker plays the user's game as this process has it, or is refused. The game is the one
    that the first jobs hold.
    """

    def __init__(self, client: Any, observer: Observer) -> None:
        self._client, self._observer = client, observer
        self._expected: Expected | None = None

    def close(self) -> None:
        if self._expected:
            self.on_every_worker(partial(forget, self._expected.key))

    def threads(self) -> int:
        """Count the jobs that the workers can do at once."""
        if self._client.status != "running":
            raise ConnectionError(_LOST)
        try:
            return sum(self._client.nthreads().values())
        except (OSError, CancelledError):
            raise ConnectionError(_LOST) from None

    def wait_for_a_worker(self) -> None:
        if not self.threads():
            self._observer.stage_began("waiting", 0, None)
            while not self.threads():
                time.sleep(_SECONDS_BETWEEN_CHECKS)
            _check_releases(self._client)

    def do(self, jobs: Sequence[Callable[[], Answer]]) -> Generator[tuple[int, Answer], None, None]:
        """Send the jobs, and give each one's index and answer as it ends.

        They wait behind the jobs that were sent before. Closing the generator drops the rest.
        """
        import cloudpickle

        if not jobs:
            return self._ended([])
        if self._client.status != "running":
            raise ConnectionError(_LOST)
        # As bytes, a job passes the scheduler unopened, so only workers need the user's code.
        self._expected = self._expected or expect(self._client, jobs)
        packed = [cloudpickle.dumps((self._expected, cloudpickle.dumps(job))) for job in jobs]
        options = {"pure": False, "fifo_timeout": "0 ms"}
        return self._ended(self._client.map(checked_job, packed, wanted=release(), **options))

    def _ended(self, futures: Sequence[Any]) -> Generator[tuple[int, Any], None, None]:
        from distributed import as_completed

        places = {future.key: index for index, future in enumerate(futures)}
        ended = as_completed(futures, self._client.loop, with_results=True, raise_errors=False)
        for _ in futures:
            self._wait_until(ended.has_ready)
            future, outcome = next(ended)
            yield places[future.key], _answer(future.status, outcome)

    def on_every_worker(self, work: Callable[[], object]) -> None:
        """This is for tidying up, so a worker or scheduler that has gone is no fault."""
        with suppress(OSError, CancelledError):
            if self._client.status == "running":
                self._client.run(work, on_error="ignore")

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        """Meanwhile, say so if the last worker is lost."""
        had_workers, last_check = True, time.monotonic()
        while not is_ready():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if time.monotonic() - last_check > _SECONDS_BETWEEN_CHECKS:
                has_workers = self.threads() > 0
                if had_workers and not has_workers:
                    logging.getLogger("fireteam").warning(_NO_WORKER)
                had_workers, last_check = has_workers, time.monotonic()


def _answer(status: str, outcome: Any) -> Any:
    """Return what `checked_job` gave, from Dask's account of it."""
    from distributed import KilledWorker

    if isinstance(outcome, BaseException):
        raise ConnectionError(_LOST)
    if status == "error":
        if isinstance(outcome[1], KilledWorker):
            raise ConnectionError("too many workers were lost while they held one job")
        raise _mismatch("a worker", outcome[1], release())
    answer, error = outcome
    if error:
        raise error
    return answer


def _check_releases(client: Any) -> None:
    """The scheduler too loads `checked_job`, and so needs the same code."""
    try:
        found = {"the scheduler": client.run_on_scheduler(release)}
    except (ImportError, AttributeError) as error:
        found = {"the scheduler": error}
    answers = client.run(release, on_error="return")
    # A worker that does not answer is lost, which is no fault.
    found |= {f"the worker {at}": it for at, it in answers.items() if not isinstance(it, OSError)}
    for who, answer in found.items():
        if answer != release():
            raise _mismatch(who, answer, release())


def _mismatch(who: str, found: object, wanted: str) -> InputError:
    has = f"has fireteam {found}" if isinstance(found, str) else f"cannot run fireteam ({found})"
    return InputError(f"scheduler: {who} {has}; install the same as here, {wanted}")
