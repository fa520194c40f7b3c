"""`fireteam evaluate`."""

import json
from typing import Annotated, Any

import typer

import fireteam
from fireteam.bridge._game import ExternalGame, evaluation
from fireteam.bridge._play import game_evaluator
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._games import read_team_and_scenario, scores_text
from fireteam.cli._progress import progress_display
from fireteam.cli._stopping import game_faults_told
from fireteam.runs._task import VALIDATION_GAMES, results_summary
from fireteam.search._trials import Trial


def evaluate(
    team_file: options.TeamFile,
    scenario_file: options.ScenarioFile = None,
    games: Annotated[
        int | None,
        typer.Option(help="How many to play. [default: 1000, or a game's validation_games]"),
    ] = None,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Play a team against the enemy, and give its win rate, or its score in your own game."""
    team, scenario = read_team_and_scenario(team_file, scenario_file, battle_flags)
    if isinstance(scenario, ExternalGame):
        trial = evaluation(scenario, team, games, battle_flags.seed or 0)
        summary = _played(scenario, trial, threads)
        print(json.dumps(summary) if as_json else scores_text(summary))
        return
    games = VALIDATION_GAMES if games is None else games
    with progress_display(f"Evaluating {team_file}: {scenario.describe()}") as observer:
        result = fireteam.evaluate(team, scenario, games=games, threads=threads, observer=observer)
    print(json.dumps(result.summary()) if as_json else result)


def _played(game: ExternalGame, trial: Trial, threads: int | None) -> dict[str, Any]:
    team, seeds = trial.team, trial.seeds
    heading = f"Evaluating {team.source}: {game.language.name}, seeds {seeds[0]} to {seeds[-1]}"
    with (
        game_faults_told(),
        progress_display(heading) as observer,
        game_evaluator(game, threads, observer) as evaluator,
    ):
        observer.stage_began("evaluating", 0, len(seeds))
        return results_summary(evaluator.play([trial])[0])
