"""A folder of results. One process writes it at a time, and each file is replaced in one step."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import filelock

from fireteam._errors import InputError
from fireteam._files import PARTIAL_SUFFIX, require_folder, write_text

_RESULT_FORMAT = 1


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scenario_path = path / "scenario.toml"
        self._result_path = path / "result.json"
        self.report_path = path / "report.html"
        self._lock_path = path / ".lock"

    @property
    def is_finished(self) -> bool:
        return self._result_path.exists()

    def save_result(self, result: Mapping[str, object]) -> None:
        text = json.dumps({"format": _RESULT_FORMAT, **result}, indent=2)
        write_text(self._result_path, text + "\n")

    def _unfinish(self) -> None:
        """The result and the report would no longer describe a folder that gets more runs."""
        self._result_path.unlink(missing_ok=True)
        self.report_path.unlink(missing_ok=True)

    def _check_usable(self) -> None:
        if self._contents():
            raise InputError(f"{self.path}: this folder is not empty; choose another folder")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        require_folder(self.path)
        # Once before the lock file is made in a stranger's folder, and once under the lock.
        self._check_usable()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._lock_path, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{self.path}: another run is writing to this folder") from None
        try:
            self._check_usable()
            self._sweep()
            yield
        finally:
            lock.release()

    def _sweep(self) -> None:
        """Remove what a killed run was in the middle of writing."""
        for partial in list(self.path.rglob(f".*{PARTIAL_SUFFIX}")):
            if partial.is_dir():
                shutil.rmtree(partial)
            else:
                partial.unlink(missing_ok=True)

    def _contents(self) -> list[Path]:
        """All but what a killed run leaves behind."""
        return [
            entry
            for entry in (self.path.iterdir() if self.path.is_dir() else [])
            if entry != self._lock_path and not entry.match(f".*{PARTIAL_SUFFIX}")
        ]


class ResumableFolder(Folder, ABC):
    """Work that is here already goes on only if that is asked for."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        super().__init__(path)
        self._resume = resume

    @abstractmethod
    def was_begun(self) -> bool: ...

    @abstractmethod
    def _nothing_to_resume(self) -> InputError: ...

    def _check_usable(self) -> None:
        if self.was_begun():
            if not self._resume:
                raise InputError(
                    f"{self.path}: this folder holds a run; go on with it using --resume "
                    "(resume=True in Python), or choose another folder"
                )
        elif not self._resume:
            super()._check_usable()
        # An empty folder may be resumed, since a run may have stopped before it wrote anything.
        elif self._contents() or not self.path.exists():
            raise self._nothing_to_resume()
