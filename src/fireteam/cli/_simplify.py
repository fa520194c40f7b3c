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
from fireteam.cli._progress import progress_display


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
    language: options.LanguageName = None,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Remove a team's dead code, without changing any decision."""
    changes = battle_flags.changes()
    if (scenario_file or changes) and not prune:
        raise InputError("a scenario matters only with --prune; exact simplifying holds in all")
    if language and prune:
        raise InputError("--prune plays in the arena; for your own game, see OwnGame.prune")
    if out:
        paths.require_new_file(out)
    pruning = None
    if not prune:
        team = paths.read_any_team(team_file, language)
    else:
        team, scenario = paths.read_team(team_file, scenario_file, changes)
        with progress_display(f"Pruning {team_file}: {scenario.describe()}") as observer:
            pruning = fireteam.prune(team, scenario, threads=threads, observer=observer)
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
