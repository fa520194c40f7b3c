"""`fireteam simplify`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam._errors import InputError, count
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import print_team
from fireteam.cli._paths import names_a_game, read_team_and_scenario
from fireteam.cli._progress import progress_display
from fireteam.runs._kinds import find_scenario


def simplify(
    team_file: options.TeamFile,
    scenario_file: options.ScenarioFile = None,
    out: Annotated[
        Path | None, typer.Option(help="A new file to write. [default: print the team]")
    ] = None,
    prune: Annotated[
        bool,
        typer.Option(
            "--prune", help="Also cut what never fires or does not matter in the scenario."
        ),
    ] = False,
    tolerance: Annotated[
        float | None,
        typer.Option(help="The mean score that --prune may cost. [default: 0; 0.02 in the arena]"),
    ] = None,
    language: options.LanguageName = None,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Remove a team's dead code, without changing any decision."""
    if out:
        paths.require_new_file(out)
    # A game file gives the language, and is also a scenario.
    file = scenario_file or (Path(language) if language and names_a_game(language) else None)
    pruning = None
    if prune:
        if language and not (file or team_file.is_dir()):
            raise InputError("--prune plays games: name a game.toml, or use prune in Python")
        team, scenario = read_team_and_scenario(team_file, file, battle_flags)
        with progress_display(f"Pruning {team_file}: {scenario.describe()}") as observer:
            pruning = fireteam.prune(
                team, scenario, tolerance=tolerance, threads=threads, observer=observer
            )
    elif tolerance is not None:
        raise InputError("--tolerance is for --prune")
    elif battle_flags.changes() or (
        file and "language" not in find_scenario(file).kind.model_fields
    ):
        raise InputError("a scenario matters only with --prune; exact simplifying holds in all")
    else:
        team = paths.read_any_team(team_file, str(file) if file else language)
    short = pruning.team if pruning else fireteam.simplify(team)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        short.save(out)
    if as_json:
        sizes = {"nodes_before": team.nodes, "nodes": short.nodes, "team": str(short)}
        print(json.dumps(sizes | (pruning.summary() if pruning else {})))
        return
    if not out:
        print_team(short)
    # Standard output may be the team's file.
    print(
        f"From {count(team.nodes, 'node')} to {short.nodes:,}{f', in {out}' if out else ''}.",
        pruning or "Every decision is the same.",
        file=sys.stdout if out else sys.stderr,
    )
