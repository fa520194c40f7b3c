"""The folder that `adapt` writes: the scenario, and each run's captures, decisions and learner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam._flags import SIDES
from fireteam.adaptation import load_learner
from fireteam.matches._commander_files import COMMANDERS, naming_copies, save_copies
from fireteam.matches._decisions import Decision, read_decisions, save_decisions
from fireteam.matches._games import DEFAULT_GAME, GAMES, scenario_kind
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchSettings, with_files_from
from fireteam.runs._adapt_folder import AdaptFolder, appearing_whole
from fireteam.storage._csv import read_csv, write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import read_text, write_text
from fireteam.storage._scenario import complete_text
from fireteam.storage._settings import validate

# The folder, within a run's, of that run's control.
_CONTROL = "control"


class _CaptureRow(pydantic.BaseModel, allow_inf_nan=False):
    seconds: float
    ours: bool


class MatchFolder(AdaptFolder):
    _COPIES = (COMMANDERS,)

    def note_other_rules(self) -> str | None:
        return self._record.note_other_rules(GAMES[self._recorded().game].rules)

    def scenario(self) -> MatchSettings:
        """As the runs were made."""
        return with_files_from(self._recorded(), self.path)

    def scenario_as_edited(self) -> MatchSettings:
        if not self.was_begun():
            raise self._nothing_to_resume()
        made = self.scenario()
        return made.load(self.scenario_path) if self.scenario_path.exists() else made

    @contextmanager
    def claim(self, scenario: MatchSettings, resume: bool) -> Iterator[dict[int, Match]]:
        """Lock the folder, and give the runs that have ended in it, counting from 0."""
        with self.locked(resume):
            stored = naming_copies(with_files_from(scenario, Path.cwd()))
            if self.was_begun():
                self._check_same(stored)
            ended = {number - 1: self.read_run(number, scenario) for number in self.run_numbers()}
            self._mark_unfinished()
            save_copies(scenario, self.path)
            self._record.save(complete_text(stored), GAMES[scenario.game].rules)
            yield ended

    def save_run(self, number: int, match: Match, decisions: Sequence[Decision]) -> None:
        with appearing_whole(self.run_path(number)) as partial:
            _save_captures(partial, number, match)
            save_decisions(partial, number, decisions)
            if match.learner:
                match.learner.save(partial / "learner.json")
            if match.control:
                _save_control(partial, number, match.control)

    def add_control(self, number: int, control: Match) -> None:
        """Save the control of a run that ended without one."""
        _save_control(self.run_path(number), number, control)

    def read_run(self, number: int, scenario: MatchSettings) -> Match:
        folder = self.run_path(number)
        control, learner = folder / _CONTROL, folder / "learner.json"
        return replace(
            _read_captures(folder, number, scenario),
            learner=load_learner(learner) if learner.exists() else None,
            visits=Counter(each.state for each in self.read_decisions(number) if each.ours),
            control=_read_captures(control, number, scenario) if control.exists() else None,
        )

    def read_decisions(self, number: int) -> list[Decision]:
        return read_decisions(self.run_path(number))

    def _recorded(self) -> MatchSettings:
        if self.holds_rounds():
            raise InputError(f"{self.path}: this holds a playbook's rounds; see its report.html")
        table = self.settings()
        kind = scenario_kind(table.get("game", DEFAULT_GAME), self._record.path)
        return validate(kind, table, self._record.path)

    def _check_same(self, scenario: MatchSettings) -> None:
        begun = self._recorded()
        changes = ["the game is another one"]
        if type(begun) is type(scenario):
            changes = differences(
                begun.replace(runs=scenario.runs).model_dump(), scenario.model_dump()
            )
        self._check_fits(changes, scenario.runs)


def _save_captures(folder: Path, number: int, match: Match) -> None:
    write_csv(
        folder / "captures.csv",
        ["run", "capture", "seconds", "ours"],
        (
            (number, capture + 1, match.capture_seconds[capture], ours)
            for capture, ours in enumerate(match.scorers)
        ),
    )
    if match.fault:
        write_text(folder / "fault.txt", match.fault + "\n")


def _save_control(run_folder: Path, number: int, control: Match) -> None:
    with appearing_whole(run_folder / _CONTROL) as partial:
        _save_captures(partial, number, control)


def _read_captures(folder: Path, number: int, scenario: MatchSettings) -> Match:
    rows = read_csv(folder / "captures.csv", _CaptureRow)
    fault = read_text(note).strip() if (note := folder / "fault.txt").exists() else None
    return Match(
        SIDES[(number - 1) % 2],
        [int(row.ours) for row in rows],
        [row.seconds for row in rows],
        stalled=len(rows) < scenario.captures and not fault,
        fault=fault,
    )
