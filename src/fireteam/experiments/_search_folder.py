"""The folder that a search writes, from which a stopped run can go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Generic

from fireteam._errors import InputError
from fireteam._files import write_text
from fireteam.evolution._search import Search
from fireteam.experiments._base_scenario import complete_text
from fireteam.experiments._checkpoint import (
    Checkpoint,
    Plan,
    Row,
    RunKind,
    checkpoint_text,
    read_checkpoint,
)
from fireteam.experiments._csv import write_csv
from fireteam.experiments._folder import ResumableFolder
from fireteam.experiments._named_teams import BEST_TEAM
from fireteam.experiments._wording import differences


class SearchFolder(ResumableFolder, Generic[Plan, Row]):
    def __init__(self, path: Path, kind: RunKind[Plan, Row], *, resume: bool) -> None:
        super().__init__(path, resume=resume)
        self._kind = kind
        self.team_path = path / BEST_TEAM
        self._checkpoint_path = path / "checkpoint.json"
        self._scenario_text = ""

    def was_begun(self) -> bool:
        """Whether a run has saved its scenario here, if nothing more."""
        # Without a checkpoint, it is the lock file that tells our scenario from a user's own.
        just_begun = self._contents() == [self.scenario_path] and self._lock_path.exists()
        return just_begun or (self.scenario_path.is_file() and self.has_checkpoint())

    def scenario(self) -> Plan:
        """The scenario of the run that is here."""
        if not self.was_begun():
            raise self._nothing_to_resume()
        return self._kind.scenario.load(self.scenario_path)

    @contextmanager
    def claim(self, scenario: Plan, search: Search) -> Iterator[Checkpoint[Row] | None]:
        """Lock the folder for a run, and give the checkpoint to go on from, if there is one."""
        with self._locked():
            checkpoint = self._checkpoint_for(scenario, search) if self.was_begun() else None
            self._scenario_text = complete_text(scenario)
            if not checkpoint:
                write_text(self.scenario_path, self._scenario_text)
            elif search.goes_on(checkpoint.generation) or not self.is_finished:
                self._reopen(checkpoint)
            yield checkpoint

    def has_checkpoint(self) -> bool:
        return self._checkpoint_path.is_file()

    def read(self) -> tuple[Checkpoint[Row], Plan]:
        """The latest generation, and the scenario that it was reached under."""
        return read_checkpoint(self._checkpoint_path, self._kind)

    def _reopen(self, checkpoint: Checkpoint[Row]) -> None:
        if self.team_path.exists() and not checkpoint.wrote(self.team_path.read_bytes()):
            raise InputError(
                f"{self.team_path}: this has been edited, and going on would overwrite it; "
                "move it out of the folder first"
            )
        self._unfinish()
        write_text(self.scenario_path, self._scenario_text)
        # The last process may have stopped between the checkpoint and the files made from it.
        self.save(checkpoint)

    def save(self, checkpoint: Checkpoint[Row]) -> None:
        # The checkpoint goes first, since the other two can be made again from it.
        write_text(self._checkpoint_path, checkpoint_text(checkpoint, self._scenario_text))
        columns = [column.name for column in fields(self._kind.row)]
        write_csv(
            self.path / "history.csv", columns, (vars(row).values() for row in checkpoint.history)
        )
        checkpoint.best.save(self.team_path)

    def _nothing_to_resume(self) -> InputError:
        needed = (self.scenario_path, self._checkpoint_path)
        missing = " or ".join(path.name for path in needed if not path.is_file())
        return InputError(f"{self.path}: there is no run here to resume: it has no {missing}")

    def _checkpoint_for(self, scenario: Plan, search: Search) -> Checkpoint[Row] | None:
        checkpoint = None
        if self.has_checkpoint():
            checkpoint, begun = self.read()
        else:
            begun = self.scenario()
        limits = scenario.search.model_dump(include={"budget", "generations"})
        extended = begun.replace(search=limits)
        if changes := differences(extended.model_dump(), scenario.model_dump()):
            edited = self.scenario().replace(search=limits) != extended
            raise InputError(
                f"{self.scenario_path if edited else self.path}: a run can resume only with its "
                f"own settings, apart from the budget and the generations; in this run {changes[0]}"
            )
        if checkpoint and search.has_overrun(checkpoint.generation):
            raise InputError(
                f"{self.path}: the run has already done {checkpoint.generation.number} "
                f"generations and {checkpoint.games_played:,} games, more than is asked for"
            )
        return checkpoint
