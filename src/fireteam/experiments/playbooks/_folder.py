"""The folder that `adapt --playbook` writes: its playbook, and each run's rounds and learner."""

from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam.adaptation import Playbook, PlaybookLearner
from fireteam.experiments.galleries._record import PLAYBOOK_FILE
from fireteam.experiments.playbooks._result import PlaybookAdaptation, PlaybookRun
from fireteam.experiments.playbooks._settings import RoundSettings
from fireteam.games._kinds import task_for
from fireteam.games._loading import AnyScenario
from fireteam.runs._adapt_folder import PLAN_FILE, AdaptFolder, appearing_whole
from fireteam.storage._csv import read_csv, write_csv
from fireteam.storage._differences import differences
from fireteam.storage._files import parse_stored, read_text, write_text
from fireteam.storage._scenario import complete_text
from fireteam.storage._settings import validate

_FORMAT = 1
_MAX_PLAN_BYTES = 100_000_000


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


class RoundsFolder(AdaptFolder):
    _COPIES = (PLAN_FILE, PLAYBOOK_FILE)

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.playbook_path, self._plan_path = path / PLAYBOOK_FILE, path / PLAN_FILE

    def plan(self) -> Plan:
        if not self.holds_rounds():
            raise InputError(f"{self.path}: there are no runs of a playbook here to resume")
        text = read_text(self._plan_path, _MAX_PLAN_BYTES)
        damaged = InputError(f"{self._plan_path}: this is damaged or cut off")
        return parse_stored(text, Plan, _FORMAT, self._plan_path, damaged)

    def check_same(
        self, playbook: Playbook, scenario: AnyScenario, settings: RoundSettings
    ) -> None:
        if not self.was_begun():
            return
        plan = self.plan()
        begun = plan.settings.model_copy(update={"runs": settings.runs})
        changes = differences(begun.model_dump(), settings.model_dump())
        changes += ["the playbook is another one"] * (plan.playbook != str(playbook))
        self._check_fits(changes + self._changes_in(scenario), settings.runs)

    def begin(self, playbook: Playbook, scenario: AnyScenario, settings: RoundSettings) -> None:
        """Record what the runs are made with. The folder must be locked."""
        plan = Plan(
            settings=settings,
            playbook=str(playbook),
            description=scenario.describe(),
            seed=scenario.seed,
            about={play.name: play.about for play in playbook.plays},
        )
        self._mark_unfinished()
        write_text(self._plan_path, plan.model_dump_json() + "\n")
        if not (self.was_begun() and self.playbook_path.exists()):
            playbook.save(self.playbook_path)
        self._record.save(complete_text(scenario), task_for(scenario).rules)

    def save_run(self, number: int, run: PlaybookRun, learner: PlaybookLearner) -> None:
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
        with appearing_whole(self.run_path(number)) as folder:
            for name, (kind, rows) in tables.items():
                numbered = ((number, *row) for row in rows)
                write_csv(folder / f"{name}.csv", ["run", *kind.model_fields], numbered)
            learner.save(folder / "learner.json")

    def read(self) -> PlaybookAdaptation:
        """The runs that have ended."""
        plan = self.plan()
        runs = tuple(self._read_run(number, plan) for number in self.run_numbers())
        return PlaybookAdaptation(runs, plan.settings, plan.seed)

    def _read_run(self, number: int, plan: Plan) -> PlaybookRun:
        folder, length = self.run_path(number), plan.settings.rounds
        rounds = read_csv(folder / "rounds.csv", _RoundRow)
        calls: dict[int, dict[str, str]] = {}
        for call in read_csv(folder / "calls.csv", _CallRow):
            calls.setdefault(call.round, {})[call.state] = call.play
        alone: dict[str, list[float]] = {name: [] for name in plan.about}
        for row in read_csv(folder / "plays.csv", _AloneRow):
            alone.setdefault(row.play, []).append(row.result)
        called = {name for each in calls.values() for name in each.values()}
        if {len(rounds), len(calls), *map(len, alone.values())} != {length} or called - {*alone}:
            raise InputError(f"{folder}: its tables are no longer those that fireteam wrote")
        opponents, results = [row.opponent for row in rounds], [row.result for row in rounds]
        return PlaybookRun(opponents, [*calls.values()], results, alone)

    def _changes_in(self, scenario: AnyScenario) -> list[str]:
        table = self.settings()
        try:
            begun = validate(type(scenario), table, None)
        except InputError:
            return ["the game is another one"]
        free = scenario._FREE | {"search"}
        return differences(begun.model_dump(exclude=free), scenario.model_dump(exclude=free))
