"""`fireteam evaluate`."""

import json
from typing import Annotated

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._paths import read_team_and_scenario
from fireteam.cli._progress import progress_display
from fireteam.runs._evaluation import in_full


def evaluate(
    team_file: options.TeamFile,
    scenario_file: options.ScenarioFile = None,
    games: Annotated[
        int | None,
        typer.Option(help="How many games to play. [default: 1000, or a game's validation_games]"),
    ] = None,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Play a team, and give its win rate or, in your own game, its score."""
    team, scenario = read_team_and_scenario(team_file, scenario_file, battle_flags)
    seed, game = battle_flags.seed, scenario._game()
    heading = f"Evaluating {team_file}: {game.describe_games(game.evaluation_seeds(games, seed))}"
    with progress_display(heading) as observer:
        result = fireteam.evaluate(
            team, scenario, games=games, seed=seed, threads=threads, observer=observer
        )
    print(json.dumps(result.summary()) if as_json else in_full(result))
