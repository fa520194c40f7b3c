"""`fireteam adapt`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import fireteam
from fireteam._errors import InputError
from fireteam.adaptation._loading import AIMING
from fireteam.cli import _options as options
from fireteam.cli._adapt_playbook import adapt_playbook
from fireteam.cli._adaptation_text import (
    adaptation_text,
    advice_on_runs,
    describe_matches,
    where_it_is,
)
from fireteam.cli._battle_flags import BattleFlags, Scale, Walls
from fireteam.cli._live import host_live
from fireteam.cli._progress import progress_display
from fireteam.cli._stopping import stop_cleanly_on_signals
from fireteam.matches._commander_kinds import NAMES
from fireteam.matches._commander_names import halves
from fireteam.matches._folder import scenario_as_edited
from fireteam.matches._games import DEFAULT_GAME, scenario_kind
from fireteam.matches._scenario import MatchSettings
from fireteam.storage._folder import MATCHES, PLAYBOOK_FILE, ROUNDS, RUN, Folder
from fireteam.storage._settings import validate
from fireteam.storage._toml import read_table

_COMMANDERS = (
    f"{', '.join(NAMES)}, a table (.toml), a saved learner (.json), trees (.team, or a run's "
    "folder), or two as A-then-B"
)


def adapt(
    scenario_file: options.ScenarioFile = None,
    game: options.Game = None,
    learner: Annotated[
        str | None, typer.Option(help=f"Our commander: {_COMMANDERS}. [default: team]")
    ] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(
            help="The other side's commander, as for --learner. With --playbook it is any opponent "
            "of the game, and several take turns. [default: stock, or the scenario's]"
        ),
    ] = None,
    playbook: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Choose among a playbook's plays, in rounds of any game. The scenario is by "
            "default that of the file's folder.",
        ),
    ] = None,
    change_every: Annotated[
        int | None,
        typer.Option(help="With --playbook, the rounds in each opponent's turn. [default: 30]"),
    ] = None,
    variety: Annotated[
        float | None,
        typer.Option(help="With --playbook, the win rate to give up rather than repeat a play."),
    ] = None,
    by_state: Annotated[
        bool,
        typer.Option(
            "--by-state", help="With --playbook, choose a play for each state of the flags."
        ),
    ] = False,
    target_share: Annotated[
        float | None,
        typer.Option(
            help="The share of the captures or rounds to aim for, such as 0.5. "
            "Without --playbook it implies --learner bayes."
        ),
    ] = None,
    captures: Annotated[
        int | None,
        typer.Option(
            "--captures",
            "--rounds",
            help="The length of each run. [default: 300 captures, or 120 rounds]",
        ),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(help="The number of runs, which alternate sides. [default: 10]")
    ] = None,
    team_size: Annotated[
        int | None, typer.Option(help="The number of agents on each side. [default: 4]")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A new folder for each run's captures, decisions and learner."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the runs in --out. More runs extend it.")
    ] = False,
    control: Annotated[
        bool | None,
        typer.Option(
            "--control/--no-control",
            help="Play each run again with random orders, and with the learner's start, frozen, "
            "to tell learning from luck. That takes three times as long. "
            "[default: on in the arena, off in OpenArena]",
            show_default=False,
        ),
    ] = None,
    seed: options.Seed = None,
    map_name: Annotated[
        str | None,
        typer.Option(
            "--map",
            help="The map: canyon, forts, yard or a file. In OpenArena it is one of that game's, "
            "or open_field. [default: canyon, or ctf_gate1]",
        ),
    ] = None,
    walls: Walls = None,
    scale: Scale = None,
    view: Annotated[
        float | None, typer.Option(help="How far the arena's agents see, in pixels. [default: 350]")
    ] = None,
    fov: Annotated[
        float | None, typer.Option(help="The arena's field of view, in degrees. [default: 180]")
    ] = None,
    skill: Annotated[
        float | None, typer.Option(help="The skill of OpenArena's bots, from 1 to 5. [default: 4]")
    ] = None,
    order_delay: Annotated[
        float | None,
        typer.Option(help="The seconds from a change of the flags to new orders. [default: 3]"),
    ] = None,
    live: Annotated[
        bool,
        typer.Option(
            "--live",
            help="Host OpenArena for people. What red learns is kept in --out, or runs/live.",
        ),
    ] = False,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="The address on which --live listens. [default: 127.0.0.1:27960]",
        ),
    ] = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Let a learner adapt a team's roles at capture the flag, or call a playbook's plays."""
    if live and resume:
        raise InputError("--resume does not go with --live, which always goes on from its folder")
    if resume and not out and scenario_file and scenario_file.is_dir():
        scenario_file, out = None, scenario_file
    if resume and not out:
        raise InputError("--resume needs the folder to go on in: give --out")
    of_playbook = options.given(
        change_every=change_every, variety=variety, by_state=by_state or None
    )
    if resume and out and (begun_here := Folder.find(out)) and begun_here.layout is ROUNDS:
        playbook = playbook or out / PLAYBOOK_FILE
    if playbook:
        cause = "does not go with --playbook"
        _refuse(cause, game=game, learner=learner, team_size=team_size, order_delay=order_delay)
        _refuse(cause, skill=skill, live=live or None, listen=listen)
        _refuse(cause, no_control=control is False or None)
        flags = BattleFlags(
            seed=seed,
            walls=walls,
            scale=scale,
            opponent=[half for name in opponent or () for half in halves(name)],
            map=None if map_name is None else [map_name],
            view=None if view is None else [view],
            fov=None if fov is None else [fov],
        )
        of_playbook |= options.given(rounds=captures, runs=runs, target_share=target_share)
        adapt_playbook(playbook, scenario_file, flags, of_playbook, out, resume, threads, as_json)
        return
    _refuse("needs --playbook", **of_playbook)
    changes = options.given(
        learner=_commander(learner),
        opponent=_commander(opponent[-1]) if opponent else None,
        target_share=target_share,
        captures=captures,
        runs=runs,
        team=options.given(size=team_size, skill=skill),
        seed=seed,
        map=map_name,
        walls=walls,
        scale=scale,
        view=view,
        fov=fov,
        order_delay=order_delay,
    )
    folder = Folder(out, MATCHES) if resume and out and not scenario_file else None
    if folder and (folder.was_begun() or not (changes or game)):
        begun = scenario_as_edited(folder)
        _check_game(type(begun), game, folder.path)
        scenario = begun.replace(**_fitting(changes, type(begun)))
    else:
        kind = _kind(game or ("openarena" if live else None), scenario_file)
        changes = _fitting(changes, kind)
        scenario = kind.load(scenario_file, **changes) if scenario_file else kind(**changes)
    if target_share is not None and not learner and scenario.learner == "team":
        scenario = scenario.replace(learner=AIMING[0])
    stop_cleanly_on_signals()
    if live and isinstance(scenario, fireteam.OpenArenaScenario):
        _refuse("does not go with --live", captures=captures, runs=runs, json=as_json or None)
        _refuse("does not go with --live", control=control or None)
        host_live(scenario, out, listen, is_learner_chosen=bool(learner or scenario_file))
    else:
        _refuse("needs --game openarena", live=live or None)
        _refuse("needs --live", listen=listen)
        _play(scenario, out, resume, control, threads, as_json)


def _commander(name: str | None) -> str | None:
    """A run's folder stands for its team."""
    run = Folder(name, RUN) if name and name.lower() not in NAMES else None
    return str(run.team_path) if run and run.has_record() else name


def _kind(game: str | None, scenario_file: Path | None) -> type[MatchSettings]:
    named = read_table(scenario_file).get("game") if scenario_file else None
    kind = scenario_kind(named, scenario_file) if named else scenario_kind(game or DEFAULT_GAME)
    _check_game(kind, game, scenario_file)
    return kind


def _check_game(kind: type[MatchSettings], game: str | None, source: Path | None) -> None:
    if game and kind is not scenario_kind(game):
        raise InputError(f"{source}: this is for another game than {game}")


def _fitting(changes: dict[str, Any], kind: type[MatchSettings]) -> dict[str, Any]:
    """Return the changes, unless a flag is for a setting that this game lacks."""
    defaults = validate(kind, {}, None).model_dump()
    team = changes.get("team", {}).keys() - defaults["team"].keys()
    # These two are used up in reading an arena's map, so they are not among its settings.
    of_map = {"walls", "scale"} if kind is fireteam.MatchScenario else set()
    lacking = sorted((changes.keys() - defaults.keys() - of_map) | team)
    _refuse(f"does not go with --game {defaults['game']}", **dict.fromkeys(lacking, True))
    return changes


def _refuse(cause: str, **flags: object) -> None:
    for name in options.given(**flags):
        raise InputError(f"--{name.replace('_', '-')} {cause}")


def _play(
    scenario: MatchSettings,
    out: Path | None,
    resume: bool,
    control: bool | None,
    threads: int | None,
    as_json: bool,
) -> None:
    with advice_on_runs(out), progress_display(describe_matches(scenario)) as observer:
        result = fireteam.adapt(
            scenario, out=out, resume=resume, control=control, threads=threads, observer=observer
        )
    if as_json:
        print(json.dumps(result.summary()))
    else:
        print(adaptation_text(result), where_it_is(result, out), sep="\n\n")
    matches = [each for run in result.runs for each in (run, run.control, run.frozen) if each]
    if faults := [match.fault for match in matches if match.fault]:
        raise OSError(faults[0])
