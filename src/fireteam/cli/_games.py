"""The scenario and team that a command line names, in any game, and a game file's results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam._tables import table_text
from fireteam.arena._teams import fitted
from fireteam.battles._named_teams import load_team
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._search_flags import SearchFlags
from fireteam.games._kinds import kind_for_team, task_for
from fireteam.games._loading import AnyScenario, game_file, load_scenario, read_team
from fireteam.statistics._estimates import Estimate
from fireteam.storage._settings import validate
from fireteam.trees import Team


def read_scenario(
    path: Path | None, battle_flags: BattleFlags, search_flags: SearchFlags | None = None
) -> AnyScenario:
    """Read a scenario of any kind, and apply the flags to it."""
    changes = battle_flags.changes()
    if game_file(path):
        refuse_arena_flags(changes)
    return load_scenario(path, **changes, **(search_flags.changes() if search_flags else {}))


def read_team_and_scenario(
    team_file: Path, scenario_file: Path | None, battle_flags: BattleFlags
) -> tuple[Team, AnyScenario]:
    """A run's folder stands for its team and, unless another is named, for its scenario."""
    if not scenario_file and not team_file.is_dir():
        team = load_team(team_file)
        in_arena = validate(kind_for_team(team), battle_flags.changes(), None)
        return fitted(team, in_arena.team), in_arena
    run = paths.run_folder(team_file) if team_file.is_dir() else None
    scenario = read_scenario(scenario_file or (run.scenario_path if run else None), battle_flags)
    team = read_team(team_file, scenario)
    if run:
        run.note_other_rules(task_for(scenario).rules)
    return team, scenario


def refuse_arena_flags(changes: Mapping[str, Any]) -> None:
    """Of the flags that change a battle, only the seed means anything to another game."""
    for key, value in changes.items():
        if key != "seed":
            name = next(iter(value)) if key in ("mix", "vary") else key
            raise InputError(
                f"--{name.replace('_', '-')} is for the arena, and not for a game of your own"
            )


def scores_text(summary: Mapping[str, Any]) -> str:
    """From what `results_summary` gives."""
    figures = {"Score": summary} | {f"  {name}": its for name, its in summary["measures"].items()}
    rows = [[name, f"{Estimate(its['mean'], its['margin']):.4g}"] for name, its in figures.items()]
    if summary["games"] > 1:
        rows.insert(0, ["", "Mean, with its 95% interval"])
    return table_text(rows)
