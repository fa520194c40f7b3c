"""`fireteam evaluate`."""

import json
from typing import Annotated

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._progress import progress_display


def evaluate(
    team_file: options.TeamFile,
    scenario_file: options.ScenarioFile = None,
    games: Annotated[int, typer.Option(help="How many to play.")] = 1000,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Play a team against the enemy, and give its win rate."""
    changes = battle_flags.changes()
    team, scenario = paths.read_team(team_file, scenario_file, changes)
    with progress_display(f"Evaluating {team_file}: {scenario.describe()}") as observer:
        result = fireteam.evaluate(team, scenario, games=games, threads=threads, observer=observer)
    print(json.dumps(result.summary()) if as_json else result)
