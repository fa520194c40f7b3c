"""`fireteam compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam._errors import InputError
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._paths import read_scenario
from fireteam.cli._progress import progress_display
from fireteam.runs._kinds import is_game_folder, read_lone_team
from fireteam.runs._scenario import RunScenario
from fireteam.storage._folder import RUN, Folder


def compare(
    given: Annotated[
        list[Path],
        typer.Argument(
            metavar="FIRST SECOND... [SCENARIO]",
            help="Team files and runs' folders, or folders of adapt. Teams play the scenario or "
            "game.toml that is named, or else the first run's.",
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(
            help="How many games each team plays. [default: 1000, or a game's validation_games]"
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("comparison.html"),
    no_open: options.NoOpen = False,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Compare teams on the same unseen games, or compare the runs of adapt."""
    files = [path for path in given if _is_scenario(path)]
    entries = [path for path in given if path not in files]
    if len(files) > 1:
        raise InputError(
            f"{files[0]} and {files[1]} are both scenarios; the teams all play one game, "
            "so name one, or vary it in a study"
        )
    scenario = _scenario(entries, files, battle_flags)
    heading = f"Comparing {', '.join(map(str, entries))}"
    with progress_display(heading) as observer:
        result = fireteam.compare(
            entries,
            scenario,
            games=games,
            seed=battle_flags.seed,
            out=out,
            threads=threads,
            observer=observer,
        )
    if as_json:
        print(json.dumps(result.summary()))
        return
    print(f"{result}\n\nThe page is {out}.")
    open_page(out, no_open)


def _scenario(entries: list[Path], files: list[Path], flags: BattleFlags) -> RunScenario | None:
    """Return the scenario that the command line names, or None to let `compare` choose."""
    if not (files or flags.changes().keys() - {"seed"}):
        return None
    if sources := files + [path for path in entries if Folder(path, RUN).was_begun()]:
        return read_scenario(sources[0], flags)
    teams = (read_lone_team(path) for path in entries if path.is_file())
    return read_scenario(None, flags, teams=teams)


def _is_scenario(path: Path) -> bool:
    return is_game_folder(path) if path.is_dir() else path.suffix.lower() == ".toml"
