"""The folder that a run of any game writes, and from which a stopped run goes on."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from fireteam._errors import InputError
from fireteam.runs._checkpoint import (
    Checkpoint,
    StoredRun,
    checkpoint_text,
    damaged,
    read_stored,
    restored,
)
from fireteam.runs._task import Row, RunScenario, Task
from fireteam.search._search import Search
from fireteam.search._settings import LIMITS
from fireteam.search.map_elites._settings import AFTER_THE_SEARCH, GALLERY
from fireteam.storage._csv import write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import write_text
from fireteam.storage._folder import Folder
from fireteam.storage._scenario import complete_text
from fireteam.storage._settings import validate
from fireteam.storage._toml import parse_table
from fireteam.storage._versions import Provenance, current, note_other_rules
from fireteam.trees import Language

# A run's folder stands for this file in it.
BEST_TEAM = "best.team"

Kind = TypeVar("Kind", bound=RunScenario)


class RunFolder(Folder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "checkpoint.json")
        self.team_path, self._history_path = path / BEST_TEAM, path / "history.csv"
        self._scenario_text, self._provenance = "", Provenance()
        self._kind = Search.kind

    def was_begun(self) -> bool:
        """Whether a run has saved its scenario here, if nothing more."""
        # Without a checkpoint, it is the lock file that tells our scenario from a user's own.
        just_begun = self._contents() == [self.scenario_path] and self._lock_path.exists()
        return just_begun or (self.scenario_path.is_file() and self.has_checkpoint())

    def has_checkpoint(self) -> bool:
        return self.record_path.is_file()

    def scenario(self, kind: type[Kind]) -> Kind:
        """The scenario in `scenario.toml`, which a user may have edited."""
        return kind.load(self.begun_scenario_path())

    def begun_scenario_path(self) -> Path:
        if not self.was_begun():
            raise self._nothing_to_resume()
        return self.scenario_path

    def stored(self) -> StoredRun:
        return read_stored(self.record_path)

    def settings(self) -> dict[str, Any]:
        """The settings that the latest generation was reached under, as a plain table."""
        return parse_table(self.stored().scenario, self.record_path)

    def read(self, kind: type[Kind], language: Language) -> tuple[Checkpoint, Kind]:
        """The latest generation, and the scenario that it was reached under."""
        checkpoint = restored(self.stored(), language, self.record_path)
        return checkpoint, validate(kind, self.settings(), self.record_path)

    def language(self) -> Language | None:
        """The run's language. A folder of format 1 holds only its name."""
        definition = self.stored().definition
        try:
            return Language.from_dict(definition) if definition else None
        except InputError:
            raise damaged(self.record_path) from None

    def note_other_rules(self, rules: object) -> str | None:
        return note_other_rules(self.stored().provenance, rules, self.path)

    @contextmanager
    def claim(self, task: Task, search: Search, resume: bool) -> Iterator[Checkpoint | None]:
        """Lock the folder for a run, and give the checkpoint to go on from, if there is one."""
        with self.locked(resume):
            checkpoint = self._checkpoint_for(task, search) if self.was_begun() else None
            self._scenario_text, self._kind = complete_text(task.scenario), search.kind
            self._provenance = self.stored().provenance if checkpoint else current(task.rules)
            note_other_rules(self._provenance, task.rules, self.path)
            if not checkpoint:
                write_text(self.scenario_path, self._scenario_text)
            elif self._has_more_to_do(checkpoint, task.scenario):
                checkpoint = self._reopen(checkpoint)
            try:
                yield checkpoint
            except InputError:
                # Some settings can be refused only once games are played. The mended command
                # should then find the folder free.
                if not self.has_checkpoint():
                    self.scenario_path.unlink(missing_ok=True)
                raise

    def save(self, checkpoint: Checkpoint) -> None:
        # The checkpoint goes first, since the other two files can be made again from it.
        text = checkpoint_text(checkpoint, self._scenario_text, self._provenance, self._kind)
        write_text(self.record_path, text)
        self._save_history(checkpoint.history)
        checkpoint.best.save(self.team_path)

    def save_files(self, checkpoint: Checkpoint, files: Mapping[str, str]) -> None:
        """Write the files of the run's last stage. One that is there already is left as it is."""
        digests = {name: _digest(text.encode()) for name, text in files.items()}
        if digests != checkpoint.files:
            for name in digests.keys() - checkpoint.files.keys():
                if (self.path / name).exists():
                    raise _edited(self.path / name)
            self._remove_files(checkpoint)
            self.save(replace(checkpoint, files=digests))
        for name, text in files.items():
            if not (path := self.path / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_text(path, text)

    def restore_history(self) -> None:
        """Write `history.csv` if it is missing. A run that is still going may have a newer one."""
        if not self._history_path.exists():
            self._save_history(self.stored().history)

    def _save_history(self, history: Sequence[Row]) -> None:
        columns = [*dict.fromkeys(name for row in history for name in row)]
        write_csv(self._history_path, columns, (map(row.get, columns) for row in history))

    def _has_more_to_do(self, checkpoint: Checkpoint, scenario: RunScenario) -> bool:
        if checkpoint.games_at_end is None or not self.is_finished:
            return True
        if self._kind != GALLERY:
            return False
        return validate(type(scenario), self.settings(), None).gallery != scenario.gallery

    def _reopen(self, checkpoint: Checkpoint) -> Checkpoint:
        if self.team_path.exists() and not checkpoint.wrote(self.team_path.read_bytes()):
            raise _edited(self.team_path)
        self._remove_files(checkpoint)
        write_text(self.scenario_path, self._scenario_text)
        # The last process may have stopped between the checkpoint and the files made from it.
        self.save(checkpoint := replace(checkpoint, files={}))
        return checkpoint

    def _remove_files(self, checkpoint: Checkpoint) -> None:
        """Remove all that tells of the run's end, unless a user has edited some of it."""
        for name, digest in checkpoint.files.items():
            if (path := self.path / name).exists() and _digest(path.read_bytes()) != digest:
                raise _edited(path)
        self._mark_unfinished()
        for name in checkpoint.files:
            (self.path / name).unlink(missing_ok=True)

    def _checkpoint_for(self, task: Task, search: Search) -> Checkpoint | None:
        scenario, kind = task.scenario, type(task.scenario)
        if self.has_checkpoint() and (command := self.stored().kind) != search.kind:
            raise InputError(f"{self.path}: only 'fireteam {command}' can go on with this run")
        # This comes first, since it names the run of another kind of game for what it is.
        as_edited = self.scenario(kind)
        checkpoint, begun = None, as_edited
        if self.has_checkpoint():
            checkpoint, begun = self.read(kind, task.language)
        limits = scenario.search.model_dump(include=LIMITS)
        unused = AFTER_THE_SEARCH if search.kind == GALLERY else None
        free = scenario.model_dump(include=scenario._FREE) | {"search": limits}
        free["gallery"] = scenario.gallery.model_dump(include=unused)
        extended = begun.replace(**free)
        if changes := differences(extended.model_dump(), scenario.model_dump()):
            edited = as_edited.replace(**free) != extended
            raise InputError(
                f"{self.scenario_path if edited else self.path}: a run can resume only with its "
                f"own settings, apart from the search's limits; in this run {changes[0]}"
            )
        if not checkpoint:
            return None
        figures = (f"{which}_{name}" for which in ("best", "mean") for name in task.figure_names)
        columns = {*figures, *task.state()}
        is_whole = all(row.keys() >= columns for row in checkpoint.history)
        generations = filter(None, [checkpoint.generation, checkpoint.final])
        if not (is_whole and all(map(search.can_follow, generations))):
            raise damaged(self.record_path)
        # A run that was stopped by the clock or by its caller may go on under the same limits.
        if begun.search == scenario.search and checkpoint.stopped_by not in ("time", "callback"):
            return checkpoint
        if search.has_overrun(checkpoint.generation):
            raise InputError(
                f"{self.path}: the run has already done {checkpoint.generation.number} "
                f"generations and {checkpoint.games_played:,} games, more than is asked for"
            )
        if not search.goes_on(checkpoint.generation):
            return checkpoint
        return replace(checkpoint, games_at_end=None, stopped_by=None, final=None)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _edited(path: Path) -> InputError:
    return InputError(
        f"{path}: this has been edited, and going on would overwrite it; "
        "move it out of the folder first"
    )
