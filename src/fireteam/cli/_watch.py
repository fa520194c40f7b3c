"""`fireteam watch`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import fireteam
from fireteam._errors import InputError
from fireteam.bridge._game import ExternalGame, evaluation
from fireteam.bridge._play import play_watched
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._games import read_team_and_scenario, refuse_arena_flags, scores_text
from fireteam.cli._progress import progress_display
from fireteam.cli._stopping import game_faults_told
from fireteam.matches._folder import MatchFolder
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._match_replay import watch_saved_match
from fireteam.reports._templates import check_page_path
from fireteam.runs._task import results_summary
from fireteam.trees import Team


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
    if subject.is_dir() and (folder := MatchFolder(subject)).was_begun():
        check_page_path(out)
        if scenario_file or changes or of_battle:
            raise InputError(f"{subject}: a match is replayed as it was; give --run and --capture")
        match = folder.scenario()
        folder.note_other_rules()
        if not isinstance(match, MatchScenario):
            raise InputError(f"{subject}: matches in OpenArena have no replays; see its report")
        with progress_display(f"Replaying {match.describe()}") as observer:
            numbers = {"run": 1, "capture": 1} | of_match
            replay = watch_saved_match(folder, match, observer=observer, **numbers)
    else:
        team, scenario = read_team_and_scenario(subject, scenario_file, battle_flags)
        if isinstance(scenario, ExternalGame):
            refuse_arena_flags(options.given(pick=pick) | of_match)
            _watch_game(team, scenario, seed=(battle_flags.seed or 0) + (game or 0))
            return
        check_page_path(out)
        if of_match:
            raise InputError(
                f"{subject}: --run and --capture are for a folder of adapt; try --game"
            )
        with progress_display(f"Replaying {subject}: {scenario.describe()}") as observer:
            replay = fireteam.watch(team, scenario, **of_battle, threads=threads, observer=observer)
    replay.save(out)
    print(f"{replay.title}: {replay.outcome}.\n{replay.setting}\nWrote {out}")
    open_page(out, no_open)


def _watch_game(team: Team, game: ExternalGame, seed: int) -> None:
    evaluation(game, team, 1, seed)
    print(f"Playing {team.source}: {game.language.name}, seed {seed}", file=sys.stderr)
    with game_faults_told():
        print(scores_text(results_summary(play_watched(game, team, seed))))
