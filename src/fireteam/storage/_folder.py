"""A folder of results. One process writes it at a time, and each file is replaced in one step."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import filelock

from fireteam._errors import InputError
from fireteam.storage._files import PARTIAL_SUFFIX, checked_path, require_folder, write_text

RESULT_FORMAT = 1


class Folder:
    """`record` names the file that shows that work was begun here."""

    def __init__(self, path: Path, record: str) -> None:
        self.path, self.record_path = checked_path(path), path / record
        self.scenario_path = path / "scenario.toml"
        self.result_path = path / "result.json"
        self.report_path = path / "report.html"
        self._lock_path = path / ".lock"

    def was_begun(self) -> bool:
        return self.record_path.is_file()

    @property
    def is_finished(self) -> bool:
        return self.result_path.exists()

    def save_result(self, result: Mapping[str, object]) -> None:
        text = json.dumps({"format": RESULT_FORMAT, **result}, indent=2)
        write_text(self.result_path, text + "\n")

    @contextmanager
    def locked(self, resume: bool | None = None) -> Iterator[None]:
        """Keep other writers out. Work that is here goes on unless `resume` is False."""
        require_folder(self.path)
        # Once before the lock file is made in a stranger's folder, and once under the lock.
        self._check_usable(resume)
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._lock_path, blocking=False, thread_local=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{self.path}: another run is writing to this folder") from None
        try:
            self._check_usable(resume)
            self._remove_partial_files()
            yield
        finally:
            lock.release()

    def _check_usable(self, resume: bool | None) -> None:
        if self.was_begun():
            if resume is False:
                raise InputError(
                    f"{self.path}: this folder holds a run; go on with it using --resume "
                    "(resume=True in Python), or choose another folder"
                )
        # An empty folder may be resumed, since a run may have stopped before it wrote anything.
        elif resume and (self._contents() or not self.path.exists()):
            raise self._nothing_to_resume()
        elif self._contents():
            raise InputError(f"{self.path}: this folder is not empty; choose another folder")

    def _nothing_to_resume(self) -> InputError:
        needed = (self.scenario_path, self.record_path)
        missing = " or ".join(path.name for path in needed if not path.is_file())
        return InputError(f"{self.path}: there is no run here to resume: it has no {missing}")

    def _mark_unfinished(self) -> None:
        """The result and the report would no longer describe a folder that gets more runs."""
        self.result_path.unlink(missing_ok=True)
        self.report_path.unlink(missing_ok=True)

    def _remove_partial_files(self) -> None:
        """A run that was killed may have been in the middle of writing one."""
        for partial in list(self.path.rglob(f".*{PARTIAL_SUFFIX}")):
            if partial.is_dir():
                shutil.rmtree(partial)
            else:
                partial.unlink(missing_ok=True)

    def _contents(self) -> list[Path]:
        """The folder's entries, without the lock and partial files that a killed run leaves."""
        return [
            entry
            for entry in (self.path.iterdir() if self.path.is_dir() else [])
            if entry != self._lock_path and not entry.match(f".*{PARTIAL_SUFFIX}")
        ]
