"""The folder that `study` writes, from which a stopped study goes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.experiments.studies._findings import Findings, best_of
from fireteam.experiments.studies._study import (
    Environment,
    Study,
    file_name,
    parse_study,
    study_differences,
    study_text,
    subject_of,
)
from fireteam.experiments.studies._subject import FORMAT
from fireteam.storage._files import Model, parse_stored, write_text
from fireteam.storage._folder import Folder
from fireteam.storage._settings_record import SettingsRecord


class StudyFolder(Folder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "study.json")
        self._record = SettingsRecord(self.record_path, path / "study.toml")

    def study(self) -> Study:
        """The study as its runs were made, whatever has been edited since."""
        return parse_study(self._record.text(), self._record.path)

    def note_edit(self) -> str | None:
        return self._record.note_edit()

    def study_as_edited(self) -> Study:
        copy = self._record.copy_path
        return Study.load(copy) if copy.exists() else self.study()

    @contextmanager
    def claim(self, study: Study) -> Iterator[Study]:
        """Lock the folder, and give the study under the names that its files already have."""
        with self.locked():
            if self.was_begun():
                begun = self.study()
                if changes := study_differences(begun, study):
                    raise InputError(
                        f"{self.path}: this folder holds another study, in which {changes[0]}; "
                        "only the number of runs may differ, so choose another folder"
                    )
                free = study.scenario.model_dump(include=study.scenario._FREE - {*study.vary})
                study = begun.replace(runs=study.runs, **free)
                self._check_readable(study)
            self._mark_unfinished()
            self._record.save(study_text(study), subject_of(study.scenario).rules(study.scenario))
            yield study

    def save(self, environment: Environment, name: int | str, text: str) -> None:
        path = self._file(environment, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text + "\n")

    def outcome(self, environment: Environment, run: int) -> Any:
        """None if the run has not ended."""
        return self._read(self._file(environment, run), subject_of(environment.scenario).outcome)

    def tour(self, environment: Environment, team: str) -> Any:
        """More runs may have found a better team than the one that last toured."""
        tour: Any = self._read(
            self._file(environment, "tour"), subject_of(environment.scenario).tour
        )
        return tour if tour and tour.team == team else None

    def findings(self) -> Findings:
        """What the runs that have ended so far show, in the environments that have any."""
        study, ended, waiting = self.study(), [], []
        for environment in study.environments:
            every = (self.outcome(environment, run) for run in range(1, study.runs + 1))
            if outcomes := {run: each for run, each in enumerate(every, 1) if each}:
                ended.append((environment, outcomes))
            else:
                waiting.append(environment.label)
        if not ended:
            raise InputError(f"{self.path}: no run has ended yet, so there is nothing to report")
        study.environments, runs = zip(*ended, strict=True)
        # A tour has a figure for every environment, so it is of no use while one is left out.
        tours = [None if waiting else self.tour(at, best_of(study, its).team) for at, its in ended]
        return Findings(study, runs, tuple(tours), tuple(waiting))

    def _check_readable(self, study: Study) -> None:
        for environment in study.environments:
            self.tour(environment, "")
            for run in range(1, study.runs + 1):
                self.outcome(environment, run)

    def _file(self, environment: Environment, name: int | str) -> Path:
        return self.path / "runs" / file_name(environment) / f"{name}.json"

    def _read(self, path: Path, kind: type[Model]) -> Model | None:
        if not path.exists():
            return None
        damaged = InputError(
            f"{path}: this is damaged or cut off; delete it, and the study makes it again"
        )
        return parse_stored(path.read_bytes(), kind, FORMAT, path, damaged)
