"""The folder that `adapt --playbook` writes: its playbook, and each run's rounds and learner."""

from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam.adaptation import Playbook, PlaybookLearner
from fireteam.experiments.playbooks._result import PlaybookAdaptation, PlaybookRun, RoundSettings
from fireteam.runs._scenario import RunScenario
from fireteam.storage._csv import read_cells, read_csv, unescaped, write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import read_json, write_text
from fireteam.storage._folder import PLAN_FILE, PLAYBOOK_FILE, Folder, appearing_whole
from fireteam.storage._scenario import complete_text

_FORMAT = 1


class Plan(pydantic.BaseModel):
    """What the runs were made with, beyond the scenario. People may edit the copies, not this."""

    format: int = _FORMAT
    settings: RoundSettings
    playbook: str
    # These are for the report, which then needs no game.
    description: str
    seed: int
    about: dict[str, str]


class _Row(pydantic.BaseModel, allow_inf_nan=False):
    round: pydantic.PositiveInt


class _RoundRow(_Row):
    opponent: str
    result: float


class _CallRow(_Row):
    state: str
    play: str


class _AloneRow(_Row):
    play: str
    result: float


def read_plan(folder: Folder) -> Plan:
    path = folder.path / PLAN_FILE
    if not path.is_file():
        raise folder.nothing_to_resume()
    return read_json(path, Plan, _FORMAT)


def check_same_rounds(
    folder: Folder, playbook: Playbook, scenario: RunScenario, settings: RoundSettings
) -> None:
    if not folder.was_begun():
        return
    plan = read_plan(folder)
    begun = plan.settings.model_copy(update={"runs": settings.runs})
    changes = differences(begun.model_dump(), settings.model_dump())
    changes += ["the playbook is another one"] * (plan.playbook != str(playbook))
    folder.check_runs_fit(changes + _changes_in(folder, scenario), settings.runs)


def begin_rounds(
    folder: Folder, playbook: Playbook, scenario: RunScenario, settings: RoundSettings
) -> None:
    """Record what the runs are made with. The folder must be locked."""
    plan = Plan(
        settings=settings,
        playbook=str(playbook),
        description=scenario.describe(),
        seed=scenario.seed,
        about={play.name: play.about for play in playbook.plays},
    )
    folder.mark_unfinished()
    write_text(folder.path / PLAN_FILE, plan.model_dump_json() + "\n")
    if not (folder.was_begun() and (folder.path / PLAYBOOK_FILE).exists()):
        playbook.save(folder.path / PLAYBOOK_FILE)
    folder.save_record(complete_text(scenario, folder.path), scenario._game().rules)


def save_rounds(folder: Folder, number: int, run: PlaybookRun, learner: PlaybookLearner) -> None:
    rounds = enumerate(zip(run.opponents, run.results, strict=True), 1)
    tables: dict[str, tuple[type[_Row], list[tuple[object, ...]]]] = {
        "rounds": (_RoundRow, [(at, *rest) for at, rest in rounds]),
        "calls": (
            _CallRow,
            [(at, *call) for at, calls in enumerate(run.calls, 1) for call in calls.items()],
        ),
        "plays": (
            _AloneRow,
            [(at, name, it) for name, its in run.alone.items() for at, it in enumerate(its, 1)],
        ),
    }
    with appearing_whole(folder.run_path(number)) as partial:
        for name, (kind, rows) in tables.items():
            numbered = ((number, *row) for row in rows)
            write_csv(partial / f"{name}.csv", ["run", *kind.model_fields], numbered)
        learner.save(partial / "learner.json")


def read_rounds(folder: Folder) -> PlaybookAdaptation:
    """Return the runs that have ended."""
    plan = read_plan(folder)
    runs = tuple(_read_run(folder, number, plan) for number in folder.run_numbers())
    return PlaybookAdaptation(runs, plan.settings, plan.seed)


def _read_run(folder: Folder, number: int, plan: Plan) -> PlaybookRun:
    path, length = folder.run_path(number), plan.settings.rounds
    _convert_old_tables(path, {*plan.about})
    rounds = read_csv(path / "rounds.csv", _RoundRow)
    calls: dict[int, dict[str, str]] = {}
    for call in read_csv(path / "calls.csv", _CallRow):
        calls.setdefault(call.round, {})[call.state] = call.play
    alone: dict[str, list[float]] = {name: [] for name in plan.about}
    for row in read_csv(path / "plays.csv", _AloneRow):
        alone.setdefault(row.play, []).append(row.result)
    called = {name for each in calls.values() for name in each.values()}
    if {len(rounds), len(calls), *map(len, alone.values())} != {length} or called - {*alone}:
        raise InputError(f"{path}: its tables are no longer those that fireteam wrote")
    opponents, results = [row.opponent for row in rounds], [row.result for row in rounds]
    return PlaybookRun(opponents, [*calls.values()], results, alone)


def _convert_old_tables(run: Path, plays: set[str]) -> None:
    """Release 0.2 did not escape names. That matters only if a name looks escaped already."""
    if all(unescaped(name) == name for name in plays):
        return
    # This table has every play, so it tells the two forms apart, and is converted last.
    if {row.get("play") for row in read_cells(run / "plays.csv")} == plays:
        for table in (run / f"{name}.csv" for name in ("rounds", "calls", "plays")):
            if rows := read_cells(table):
                write_csv(table, [*rows[0]], (row.values() for row in rows))


def _changes_in(folder: Folder, scenario: RunScenario) -> list[str]:
    table = folder.settings()
    try:
        begun = scenario._with_table(table, None)
    except InputError:
        return ["the game is another one"]
    free = scenario._FREE | {"search"}
    return differences(begun.model_dump(exclude=free), scenario.model_dump(exclude=free))
