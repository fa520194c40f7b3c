"""The folder that `adapt` writes: the scenario, and each run's captures, decisions and learner."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam._flags import SIDES
from fireteam.adaptation import load_learner
from fireteam.adaptation._loading import MAX_LEARNER_BYTES
from fireteam.matches._commander_names import with_files_as
from fireteam.matches._decisions import Decision, read_decisions, save_decisions
from fireteam.matches._games import DEFAULT_GAME, GAMES, scenario_kind
from fireteam.matches._matches import CONTROLS, Match, controls_of
from fireteam.matches._scenario import MatchSettings, with_files_from
from fireteam.storage._csv import read_csv, write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import read_text, write_text
from fireteam.storage._folder import PLAN_FILE, Folder, appearing_whole
from fireteam.storage._scenario import complete_text
from fireteam.storage._settings import validate

COMMANDERS = "commanders"


class _CaptureRow(pydantic.BaseModel, allow_inf_nan=False):
    seconds: float
    ours: bool


def recorded_scenario(folder: Folder) -> MatchSettings:
    """Return the scenario as the runs were made."""
    return with_files_from(_recorded(folder), folder.path)


def scenario_as_edited(folder: Folder) -> MatchSettings:
    if not folder.was_begun():
        raise folder.nothing_to_resume()
    made = recorded_scenario(folder)
    return made.load(folder.scenario_path) if folder.scenario_path.exists() else made


@contextmanager
def claim_matches(
    folder: Folder, scenario: MatchSettings, resume: bool
) -> Iterator[dict[int, Match]]:
    """Lock the folder, and give the runs that have ended in it, counting from 0."""
    with folder.locked(resume):
        stored = naming_copies(with_files_from(scenario, Path.cwd()))
        if folder.was_begun():
            _check_same(folder, stored)
        ended = {
            number - 1: read_match(folder, number, scenario) for number in folder.run_numbers()
        }
        folder.mark_unfinished()
        save_copies(scenario, folder.path)
        folder.save_record(complete_text(stored, folder.path), GAMES[scenario.game].rules)
        yield ended


def save_match(folder: Folder, number: int, match: Match, decisions: Sequence[Decision]) -> None:
    with appearing_whole(folder.run_path(number)) as partial:
        _save_captures(partial, number, match)
        save_decisions(partial, number, decisions)
        if match.learner:
            match.learner.save(partial / "learner.json")
        _save_controls(partial, number, match)


def add_controls(folder: Folder, number: int, match: Match) -> None:
    """Save the controls of a run that ended without them."""
    _save_controls(folder.run_path(number), number, match)


def read_match(folder: Folder, number: int, scenario: MatchSettings) -> Match:
    path = folder.run_path(number)
    match, learner = _read_captures(path, number, scenario), path / "learner.json"
    match.learner = load_learner(learner) if learner.exists() else None
    match.visits = Counter(each.state for each in read_decisions(path) if each.ours)
    for name in CONTROLS:
        if (path / name).exists():
            setattr(match, name, _read_captures(path / name, number, scenario))
    return match


def _recorded(folder: Folder) -> MatchSettings:
    if (folder.path / PLAN_FILE).is_file():
        raise InputError(f"{folder.path}: this holds a playbook's rounds; see its report.html")
    table = folder.settings()
    kind = scenario_kind(table.get("game", DEFAULT_GAME), folder.record_path)
    return validate(kind, table, folder.record_path)


def _check_same(folder: Folder, scenario: MatchSettings) -> None:
    begun = _recorded(folder)
    changes = ["the game is another one"]
    if type(begun) is type(scenario):
        changes = differences(begun.replace(runs=scenario.runs).model_dump(), scenario.model_dump())
    folder.check_runs_fit(changes, scenario.runs)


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


def _save_controls(run_folder: Path, number: int, match: Match) -> None:
    for name, control in controls_of(match).items():
        if not (run_folder / name).exists():
            with appearing_whole(run_folder / name) as partial:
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


def naming_copies(scenario: MatchSettings) -> MatchSettings:
    """Return the scenario with the paths of its files' copies, which depend on their content."""
    return _renamed(scenario, _copy_path)


def save_copies(scenario: MatchSettings, folder: Path) -> None:
    def save(path: Path) -> Path:
        copy = folder / _copy_path(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_text(copy, read_text(path, MAX_LEARNER_BYTES))
        return copy

    _renamed(scenario, save)


def _copy_path(path: Path) -> str:
    digest = hashlib.sha256(
        " ".join(read_text(path, MAX_LEARNER_BYTES).split()).encode()
    ).hexdigest()
    return f"{COMMANDERS}/{digest[:8]}/{path.name}"


def _renamed(scenario: MatchSettings, rename: Callable[[Path], object]) -> MatchSettings:
    return scenario.replace(
        learner=with_files_as(scenario.learner, rename),
        opponent=with_files_as(scenario.opponent, rename),
    )
