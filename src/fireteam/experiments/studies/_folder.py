"""What `study` keeps in its folder, from which a stopped study goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from fireteam._errors import InputError
from fireteam.experiments.studies._findings import Findings, best_of
from fireteam.experiments.studies._jobs import FORMAT, Outcome, Tour
from fireteam.experiments.studies._study import (
    Environment,
    Study,
    file_name,
    recorded_study,
    study_differences,
    study_text,
)
from fireteam.runs._kinds import kind_of
from fireteam.storage._files import Model, read_json, write_text
from fireteam.storage._folder import Folder


def study_as_edited(folder: Folder) -> Study:
    path = folder.scenario_path
    return Study.load(path) if path.exists() else recorded_study(folder)


@contextmanager
def claim_study(
    folder: Folder, study: Study, check_game: Callable[[Environment], object]
) -> Iterator[Study]:
    """Lock the folder, and give the study under the names that its files already have."""
    with folder.locked():
        if folder.was_begun():
            study = _continued(folder, study)
            for environment in study.environments:
                read_outcomes(folder, environment, study.runs)
                read_tour(folder, environment, "")
                check_game(environment)
        folder.mark_unfinished()
        game = study.environments[0].game
        folder.save_record(study_text(study, folder.path), game.rules, game.language.to_dict())
        yield study


def save_job(
    folder: Folder, environment: Environment, name: int | str, done: Outcome | Tour
) -> None:
    path = job_path(folder, environment, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, done.text() + "\n")


def read_outcomes(folder: Folder, environment: Environment, runs: int) -> dict[int, Outcome]:
    """Read the runs that have ended, by their numbers."""
    every = {run: _read(job_path(folder, environment, run), Outcome) for run in range(1, runs + 1)}
    return {run: outcome for run, outcome in every.items() if outcome}


def read_tour(folder: Folder, environment: Environment, team: str) -> Tour | None:
    """More runs may have found a better team than the one that last toured."""
    tour = _read(job_path(folder, environment, "tour"), Tour)
    return tour if tour and tour.team == team else None


def read_findings(folder: Folder, study: Study | None = None) -> Findings:
    """Return what the runs that have ended so far show, in the environments that have any."""
    study = copy(study) if study else recorded_study(folder)
    every = [(each, read_outcomes(folder, each, study.runs)) for each in study.environments]
    if not (ended := [(each, outcomes) for each, outcomes in every if outcomes]):
        raise InputError(f"{folder.path}: no run has ended yet, so there is nothing to report")
    waiting = tuple(each.label for each, outcomes in every if not outcomes)
    study.environments, runs = zip(*ended, strict=True)
    # A tour has a figure for every environment, so it is of no use while one is left out.
    tours = [None if waiting else read_tour(folder, at, best_of(its).team) for at, its in ended]
    return Findings(study, runs, tuple(tours), waiting)


def job_path(folder: Folder, environment: Environment, name: int | str) -> Path:
    return runs_path(folder, environment) / f"{name}.json"


def runs_path(folder: Folder, environment: Environment) -> Path:
    return folder.path / "runs" / file_name(environment)


def _continued(folder: Folder, study: Study) -> Study:
    scenario, changes = study.scenario, ["the game is another one"]
    if isinstance(scenario, kind_of(folder.settings(), folder.record_path)):
        begun = recorded_study(folder, like=scenario)
        if not (changes := study_differences(begun, study)):
            free = scenario.model_dump(include=scenario._FREE - {*study.vary})
            return begun.replace(runs=study.runs, **free)
    raise InputError(
        f"{folder.path}: this folder holds another study, in which {changes[0]}; "
        "only the number of runs may differ, so choose another folder"
    )


def _read(path: Path, kind: type[Model]) -> Model | None:
    advice = "delete it, and the study makes it again"
    return read_json(path, kind, FORMAT, advice) if path.exists() else None
