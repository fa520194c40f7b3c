"""A folder of results. One process writes it at a time, and each file is replaced in one step."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock
import pydantic

from fireteam._errors import InputError
from fireteam.storage._files import (
    PARTIAL_SUFFIX,
    PathLike,
    checked_path,
    read_back,
    read_json,
    read_text,
    require_folder,
    write_text,
)
from fireteam.storage._held import move, remove
from fireteam.storage._toml import parse_table
from fireteam.storage._versions import Provenance, current, note_other_rules

RESULT_FORMAT = 1
BEST_TEAM, PLAYBOOK_FILE, PLAN_FILE = "best.team", "playbook.toml", "rounds.json"
_GODOT_IGNORE = ".gdignore"


class Layout(NamedTuple):
    """The files that one command keeps in its folder."""

    # What the folder holds, as a message names it.
    contents: str
    # This file shows that work was begun, and has the settings that it was done under.
    record: str
    format: int = 1
    # People read and edit this copy of the settings.
    copy: str = "scenario.toml"
    # These are written before the record. The lock file tells them from a stranger's files.
    written_first: tuple[str, ...] = ()


RUN = Layout("run", "checkpoint.json", format=3)
STUDY = Layout("study", "study.json", copy="study.toml")
MATCHES = Layout("run of adapt", "adapt.json", written_first=("commanders",))
ROUNDS = Layout("run of a playbook", "adapt.json", written_first=(PLAN_FILE, PLAYBOOK_FILE))


class Record(pydantic.BaseModel):
    """The part of a record that every layout has. A run's record holds its search too."""

    format: int
    provenance: Provenance = Provenance()
    settings: str = pydantic.Field(validation_alias=pydantic.AliasChoices("settings", "scenario"))
    # The game's language, as `Language.to_dict` gives it.
    definition: dict[str, Any] | None = None


class Folder:
    """A folder that holds, or is to hold, the results of one command."""

    def __init__(self, path: PathLike, layout: Layout) -> None:
        self.path, self.layout = checked_path(path), layout
        self.record_path = self.path / layout.record
        self.scenario_path = self.path / layout.copy
        self.team_path = self.path / BEST_TEAM
        self.result_path = self.path / "result.json"
        self.report_path = self.path / "report.html"
        self._lock_path = self.path / ".lock"

    @classmethod
    def find(cls, path: PathLike) -> Self | None:
        """Return the folder in the layout of the command that began it, if any did."""
        of_adapt = ROUNDS if (checked_path(path) / PLAN_FILE).is_file() else MATCHES
        folders = (cls(path, layout) for layout in (RUN, STUDY, of_adapt))
        return next((folder for folder in folders if folder.was_begun()), None)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Return a folder that has results, or say why this one has none."""
        if not checked_path(path).is_dir():
            cause = "this is a file, not a folder" if path.exists() else "there is no such folder"
            raise InputError(f"{path}: {cause}")
        if not (folder := cls.find(path)):
            raise InputError(f"{path}: this is not a folder that evolve, study or adapt wrote")
        if not folder.has_record():
            raise InputError(f"{path}: this run has not finished its first generation")
        return folder

    def has_record(self) -> bool:
        return self.record_path.is_file()

    def was_begun(self) -> bool:
        # A run has no record until its first generation ends, but can be resumed before that.
        is_new_run = self.layout is RUN and self._lock_path.exists()
        return self.has_record() or (is_new_run and self._contents() == [self.scenario_path])

    @property
    def is_finished(self) -> bool:
        return self.result_path.exists()

    def record(self) -> Record:
        return read_json(self.record_path, Record, self.layout.format)

    def settings(self) -> dict[str, Any]:
        """Return the settings that the results were made with, whatever was edited since."""
        return parse_table(self.record().settings, self.record_path)

    def save_record(
        self, settings: str, rules: object, definition: dict[str, Any] | None = None
    ) -> None:
        """Record the settings. An edited copy stays as it is, and so does the first provenance."""
        copy, provenance = self.scenario_path, current(rules)
        if self.has_record():
            earlier = self.record()
            provenance = earlier.provenance
            self.note_other_rules(rules)
            if copy.exists() and read_back(copy) == earlier.settings.encode():
                remove(copy)
        record = Record(
            format=self.layout.format,
            provenance=provenance,
            settings=settings,
            definition=definition,
        )
        write_text(self.record_path, record.model_dump_json(exclude_none=True) + "\n")
        if not copy.exists():
            write_text(copy, settings)

    def note_other_rules(self, rules: object) -> str | None:
        return note_other_rules(self.record().provenance, rules, self.path)

    def note_edit(self) -> str | None:
        """Return a report's notice if the copy's settings differ. Comments do not count."""
        copy, recorded = self.scenario_path, self.settings()
        try:
            if not copy.exists() or parse_table(read_text(copy), copy) == recorded:
                return None
        except InputError:
            pass
        return f"{copy.name} has been edited. This report is of the settings that were played."

    def save_result(self, result: Mapping[str, object]) -> None:
        text = json.dumps({"format": RESULT_FORMAT, **result}, indent=2)
        write_text(self.result_path, text + "\n")

    def mark_unfinished(self) -> None:
        """Remove the result and the report, which would not describe the work to come."""
        remove(self.result_path)
        remove(self.report_path)

    def run_path(self, number: int) -> Path:
        """Return the folder of one of `adapt`'s runs, which count from 1."""
        return self.path / f"run-{number}"

    def run_numbers(self) -> list[int]:
        """List the runs of `adapt` that have ended."""
        names = (path.name.removeprefix("run-") for path in self.path.glob("run-*"))
        return sorted(int(name) for name in names if name.isdecimal())

    def check_runs_fit(self, changes: Sequence[str], runs: int) -> None:
        """Refuse to go on under other settings, or with fewer runs than have ended."""
        if changes:
            raise InputError(
                f"{self.path}: in the runs here, {changes[0]}; only their number may differ"
            )
        if runs < (most := max(self.run_numbers(), default=0)):
            raise InputError(f"{self.path}: run {most} has ended, so there cannot be fewer runs")

    @contextmanager
    def locked(self, resume: bool | None = None) -> Iterator[None]:
        """Keep other writers out. Work that is here goes on unless `resume` is False."""
        # It is checked before a lock file is made in a stranger's folder, and again under the lock.
        self.check_usable(resume)
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._lock_path, blocking=False, thread_local=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{self.path}: another run is writing to this folder") from None
        try:
            self.check_usable(resume)
            self._remove_partial_files()
            # Godot would take the tables in a project for translations, and import them.
            if any((parent / "project.godot").is_file() for parent in self.path.resolve().parents):
                (self.path / _GODOT_IGNORE).touch()
            yield
        finally:
            lock.release()
            # On Windows that removes the lock file, which also marks the folder as ours.
            with suppress(OSError):
                self._lock_path.touch(exist_ok=False)

    def check_usable(self, resume: bool | None) -> None:
        require_folder(self.path)
        if self.was_begun():
            if resume is False:
                raise InputError(
                    f"{self.path}: this folder holds a run; go on with it using --resume "
                    "(resume=True in Python), or choose another folder"
                )
        # An empty folder may be resumed, since a run may have stopped before it wrote anything.
        elif resume and (self._contents() or not self.path.exists()):
            raise self.nothing_to_resume()
        elif self._contents():
            raise InputError(f"{self.path}: this folder is not empty; choose another folder")

    def nothing_to_resume(self) -> InputError:
        needed = (self.scenario_path, self.record_path)
        missing = " or ".join(path.name for path in needed if not path.is_file())
        cause = f"there is no {self.layout.contents} here to resume"
        return InputError(f"{self.path}: {cause}" + f": it has no {missing}" * bool(missing))

    def _remove_partial_files(self) -> None:
        """A run that was killed may have been in the middle of writing one."""
        for partial in list(self.path.rglob(f".*{PARTIAL_SUFFIX}")):
            if partial.is_dir():
                shutil.rmtree(partial)
            else:
                remove(partial)

    def _contents(self) -> list[Path]:
        """List the folder's entries, without those that a run leaves if it is killed early."""
        ours = (
            (".lock", _GODOT_IGNORE, *self.layout.written_first) if self._lock_path.exists() else ()
        )
        return [
            entry
            for entry in (self.path.iterdir() if self.path.is_dir() else [])
            if entry.name not in ours and not entry.match(f".*{PARTIAL_SUFFIX}")
        ]


def folder_for(out: PathLike | None, layout: Layout, resume: bool) -> Folder | None:
    """Return the folder that a verb's `out` names, if it names one."""
    if resume and out is None:
        raise InputError("resume needs out, the folder to go on in")
    return None if out is None else Folder(out, layout)


@contextmanager
def appearing_whole(folder: Path) -> Iterator[Path]:
    """Give a hidden folder to fill, which then takes this one's name in a single step."""
    partial = folder.with_name(f".{folder.name}{PARTIAL_SUFFIX}")
    partial.mkdir()
    yield partial
    move(partial, folder)
