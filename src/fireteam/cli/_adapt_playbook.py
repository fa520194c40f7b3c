"""`fireteam adapt --playbook`."""

import json
from pathlib import Path
from typing import Any

import fireteam
from fireteam._tables import table_text
from fireteam.arena._playbooks import load_playbook
from fireteam.cli._adaptation_text import how_to_go_on
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._games import read_scenario
from fireteam.cli._playbooks import home_of
from fireteam.cli._progress import progress_display
from fireteam.cli._stopping import advice_if_stopped, stop_cleanly_on_signals
from fireteam.experiments.galleries._record import PLAYBOOK_FILE
from fireteam.experiments.playbooks._folder import RoundsFolder
from fireteam.experiments.playbooks._tables import tables_of
from fireteam.games._kinds import kind_for_team
from fireteam.games._loading import AnyScenario, load_scenario
from fireteam.storage._settings import validate


def adapt_playbook(
    playbook_file: Path,
    scenario_file: Path | None,
    flags: BattleFlags,
    settings: dict[str, Any],
    out: Path | None,
    resume: bool,
    threads: int | None,
    as_json: bool,
) -> None:
    if playbook_file.is_dir():
        playbook_file /= PLAYBOOK_FILE
    if resume and out and not scenario_file and (folder := RoundsFolder(out)).holds_rounds():
        scenario_file = folder.scenario_path
    scenario = _scenario(scenario_file, playbook_file, flags)
    stop_cleanly_on_signals()
    heading = f"Playing {playbook_file.name} in {scenario.describe()}"
    with advice_if_stopped(lambda: how_to_go_on(out)), progress_display(heading) as observer:
        result = fireteam.adapt_playbook(
            playbook_file,
            scenario,
            out=out,
            resume=resume,
            threads=threads,
            observer=observer,
            **settings,
        )
    if as_json:
        print(json.dumps(result.summary()))
        return
    tables = (f"{table_text(table.rows)}\n{table.note}" for table in tables_of(result))
    end = "With --out FOLDER, the runs are kept, with a report."
    if out:
        end = f"Saved in {out}, with a report in {out / 'report.html'}."
    print(result.verdict, *tables, end, sep="\n\n")


def _scenario(scenario_file: Path | None, playbook_file: Path, flags: BattleFlags) -> AnyScenario:
    home = home_of(playbook_file)
    if not (scenario_file or home):
        kind = kind_for_team(load_playbook(playbook_file).plays[0].team)
        return validate(kind, flags.changes(), None)
    scenario = read_scenario(scenario_file or home, flags)
    # A win is what it was for the gallery that proposed the playbook, unless the scenario says.
    if scenario_file and home and scenario.gallery.win_score is None:
        return scenario.replace(gallery={"win_score": load_scenario(home).gallery.win_score})
    return scenario
