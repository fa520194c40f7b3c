"""`fireteam watch`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import fireteam
from fireteam._errors import InputError, require_within
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._paths import read_team_and_scenario
from fireteam.cli._progress import progress_display
from fireteam.matches._folder import recorded_scenario
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._match_replay import watch_saved_match
from fireteam.reports._replay import Replay
from fireteam.reports._templates import check_page_path
from fireteam.reports._trace_replay import trace_replay
from fireteam.runs._evaluation import in_full
from fireteam.runs._kinds import stored_scenario
from fireteam.runs._replay_traces import RANKS, TRACES_FILE, stored_games
from fireteam.storage._folder import MATCHES, RUN, Folder


def watch(
    subject: Annotated[
        Path, typer.Argument(metavar="TEAM", help="A .team file, or a folder of evolve or adapt.")
    ],
    scenario_file: options.ScenarioFile = None,
    game: Annotated[
        int | None, typer.Option(help="The game's number among those of evaluate. [default: 0]")
    ] = None,
    pick: Annotated[
        Literal["win", "loss", "draw", "best", "typical", "worst"] | None,
        typer.Option(
            help="Show the first win, loss or draw from --game on, or the best, a typical or "
            "the worst of the unseen games.",
            case_sensitive=False,
        ),
    ] = None,
    run: Annotated[
        int | None, typer.Option(help="The run to show, in a folder of adapt. [default: 1]")
    ] = None,
    capture: Annotated[
        int | None, typer.Option(help="The capture of that run to start with. [default: 1]")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The page to write. [default: replay.html]")
    ] = None,
    no_open: options.NoOpen = False,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
) -> None:
    """Replay a game in the browser, and see why each agent acts.

    With no --pick or --out, a game of your own is started in its own window instead.
    """
    changes, wants_page, out = battle_flags.changes(), pick or out, out or Path("replay.html")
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
    elif not (scenario_file or changes or game or of_match) and (kept := _kept(subject, pick)):
        check_page_path(out)
        replay = kept
    else:
        team, scenario = read_team_and_scenario(subject, scenario_file, battle_flags)
        if of_match:
            raise InputError(
                f"{subject}: --run and --capture are for a folder of adapt; try --game"
            )
        played = scenario._game()
        number = played.evaluation_seeds(1, battle_flags.seed).start + (game or 0)
        if not (wants_page or played.is_drawn):
            require_within("game", number, 0, 2**31 - 1)
            print(in_full(played.evaluation(team, [played.show(team, number)])))
            return
        check_page_path(out)
        with progress_display(f"Replaying {subject}: {scenario.describe()}") as observer:
            replay = fireteam.watch(
                team, scenario, game=number, pick=pick, threads=threads, observer=observer
            )
    replay.save(out)
    print(f"{replay.title}: {replay.outcome}.\n{replay.setting}\nWrote {out}")
    open_page(out, no_open)


def _kept(path: Path, pick: str | None) -> Replay | None:
    """Return the replay of a game that a run has stored, for which the game is not needed."""
    if pick not in RANKS or not (path / TRACES_FILE).is_file():
        return None
    folder = Folder(path, RUN)
    team = stored_scenario(folder)._game().read_team(folder.team_path)
    stored = stored_games(folder, team)
    return trace_replay(team, stored[pick], pick) if pick in stored else None
