"""`fireteam watch`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import fireteam
from fireteam._errors import InputError
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._paths import read_team_and_scenario
from fireteam.cli._progress import progress_display
from fireteam.matches._folder import recorded_scenario
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._match_replay import watch_saved_match
from fireteam.reports._templates import check_page_path
from fireteam.storage._folder import MATCHES, Folder


def watch(
    subject: Annotated[
        Path, typer.Argument(metavar="TEAM", help="A .team file, or a folder of evolve or adapt.")
    ],
    scenario_file: options.ScenarioFile = None,
    game: Annotated[
        int | None, typer.Option(help="Which game of evaluate with this seed. [default: 0]")
    ] = None,
    pick: Annotated[
        Literal["win", "loss", "draw"] | None,
        typer.Option(help="The first such game, from --game on.", case_sensitive=False),
    ] = None,
    run: Annotated[int | None, typer.Option(help="Which run of adapt. [default: 1]")] = None,
    capture: Annotated[
        int | None, typer.Option(help="The capture of that run to start with. [default: 1]")
    ] = None,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("replay.html"),
    no_open: options.NoOpen = False,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
) -> None:
    """Replay a game in the browser, and see why each agent acts. A game of your own is started."""
    changes = battle_flags.changes()
    of_battle, of_match = (
        options.given(game=game, pick=pick),
        options.given(run=run, capture=capture),
    )
    if (folder := Folder(subject, MATCHES)).was_begun():
        check_page_path(out)
        if scenario_file or changes or of_battle:
            raise InputError(f"{subject}: a match is replayed as it was; give --run and --capture")
        match = recorded_scenario(folder)
        if not isinstance(match, MatchScenario):
            raise InputError(f"{subject}: matches in OpenArena have no replays; see its report")
        with progress_display(f"Replaying {match.describe()}") as observer:
            numbers = {"run": 1, "capture": 1} | of_match
            replay = watch_saved_match(folder, match, observer=observer, **numbers)
    else:
        team, scenario = read_team_and_scenario(subject, scenario_file, battle_flags)
        if of_match:
            raise InputError(
                f"{subject}: --run and --capture are for a folder of adapt; try --game"
            )
        if (played := scenario._game()).is_drawn:
            check_page_path(out)
        number = played.evaluation_seeds(1, battle_flags.seed).start + (game or 0)
        with progress_display(f"Replaying {subject}: {scenario.describe()}") as observer:
            replay = fireteam.watch(
                team, scenario, game=number, pick=pick, threads=threads, observer=observer
            )
    if not replay.packed:
        print(f"{replay.title}:", file=sys.stderr)
        print(replay.outcome)
        return
    replay.save(out)
    print(f"{replay.title}: {replay.outcome}.\n{replay.setting}\nWrote {out}")
    open_page(out, no_open)
