"""`fireteam check`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli._progress import progress_display
from fireteam.runs._kinds import find_scenario


def check(
    game: Annotated[Path, typer.Argument(metavar="GAME", help="A game.toml, or its folder.")],
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Try your game for under a minute, and say whether it is fit to evolve in."""
    scenario = find_scenario(game).load()
    with progress_display(f"Checking {game}: {scenario.describe()}") as observer:
        found = fireteam.check(scenario, threads=threads, observer=observer)
    print(json.dumps(found.summary()) if as_json else found)
    raise typer.Exit(0 if found.is_fit else 1)
