"""The scenario and the team that a command line names, in any game."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._search_flags import SearchFlags
from fireteam.runs._kinds import find_scenario, read_lone_team
from fireteam.runs._scenario import RunScenario
from fireteam.trees import Team


def read_scenario(
    path: Path | None,
    battle_flags: BattleFlags,
    search_flags: SearchFlags | None = None,
    teams: Iterable[Team] = (),
) -> RunScenario:
    """Read a scenario of any kind, and apply the flags to it. With no path, the teams choose."""
    source, changes = find_scenario(path, teams), battle_flags.changes()
    refuse_foreign_flags(source.kind, changes)
    return source.load(**changes, **(search_flags.changes() if search_flags else {}))


def read_team_and_scenario(
    team_file: Path, scenario_file: Path | None, battle_flags: BattleFlags
) -> tuple[Team, RunScenario]:
    """A run's folder stands for its team and, unless another is named, for its scenario."""
    run = paths.run_folder(team_file) if team_file.is_dir() else None
    if not (source := scenario_file or (run and run.path)):
        team = read_lone_team(team_file)
        game = read_scenario(None, battle_flags, teams=[team])._game()
        return game.fitted(team), game.scenario
    game = read_scenario(source, battle_flags)._game()
    if run:
        run.note_other_rules(game.rules)
    return game.read_team(run.team_path if run else team_file), game.scenario


def refuse_foreign_flags(kind: type[RunScenario], changes: Mapping[str, Any]) -> None:
    """Refuse the flags for the arena's settings in a game that has no map."""
    for key, value in changes.items():
        if key not in kind.model_fields and "map" not in kind.model_fields:
            name = next(iter(value)) if key in ("mix", "vary") else key
            raise InputError(
                f"--{name.replace('_', '-')} is for the arena, and not for a game of your own"
            )
