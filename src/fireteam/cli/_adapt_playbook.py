"""`fireteam adapt --playbook`."""

import json
from pathlib import Path
from typing import Any

import fireteam
from fireteam._errors import InputError
from fireteam._tables import table_text
from fireteam.arena._teams import load_playbook
from fireteam.cli._adaptation_text import advice_on_runs
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._paths import home_of, read_scenario, shown
from fireteam.cli._progress import progress_display
from fireteam.cli._stopping import stop_cleanly_on_signals
from fireteam.experiments.playbooks._result import tables_of
from fireteam.runs._kinds import find_scenario, stored_scenario
from fireteam.runs._scenario import RunScenario
from fireteam.storage._folder import PLAYBOOK_FILE, ROUNDS, RUN, Folder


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
    if resume and out and not scenario_file and Folder(out, ROUNDS).was_begun():
        scenario_file = out
    if playbook_file.is_dir():
        playbook_file /= PLAYBOOK_FILE
        scenario_file = scenario_file or home_of(playbook_file)
    scenario = _scenario(scenario_file, playbook_file, flags)
    stop_cleanly_on_signals()
    heading = f"Playing {playbook_file.name} in {scenario.describe()}"
    with advice_on_runs(out), progress_display(heading) as observer:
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


def _scenario(scenario_file: Path | None, playbook_file: Path, flags: BattleFlags) -> RunScenario:
    home = home_of(playbook_file)
    if not (scenario_file or home):
        return read_scenario(None, flags, teams=[load_playbook(playbook_file).plays[0].team])
    if home and not scenario_file and find_scenario(home).kind._STARTS_A_PROGRAM:
        raise InputError(
            f"{playbook_file}: the game beside this file starts a program, so it must be named: "
            f"fireteam adapt {shown(home)} --playbook {shown(playbook_file)}"
        )
    scenario = read_scenario(scenario_file or home, flags)
    # A win is what it was for the gallery that proposed the playbook, unless the scenario says.
    if (
        made := Folder(playbook_file.parent, RUN)
    ).has_record() and scenario.gallery.win_score is None:
        return scenario.replace(gallery={"win_score": stored_scenario(made).gallery.win_score})
    return scenario
