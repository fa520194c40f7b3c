"""`fireteam init`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from fireteam._errors import InputError
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._scenario import Scenario
from fireteam.cli._paths import require_new_file, shown
from fireteam.engines._engines import ENGINES
from fireteam.engines._projects import GAME_FILE, runtime_place, write_project
from fireteam.experiments.studies._study_file import study_file
from fireteam.matches._games import DEFAULT_GAME, FLAGS, GAMES, scenario_kind
from fireteam.storage._files import write_text
from fireteam.storage._scenario import BaseScenario, template_text
from fireteam.storage._settings import validate

_NAME = "scenario.toml"


def init(
    name: Annotated[
        str, typer.Argument(metavar="[FILE]", help="A new file or, with --engine, a folder.")
    ] = _NAME,
    for_study: Annotated[
        bool, typer.Option("--study", help="Write a file for fireteam study.")
    ] = False,
    for_adapt: Annotated[
        bool, typer.Option("--adapt", help="Write a file for fireteam adapt.")
    ] = False,
    game: Annotated[
        str | None,
        typer.Option(
            help=f"The game: {FLAGS} for trees at capture the flag, "
            f"or {' or '.join(GAMES)} for adapt."
        ),
    ] = None,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(ENGINES),
            help="Write a starter game for this engine, or add its runtime to a project.",
        ),
    ] = None,
) -> None:
    """Write a scenario to edit, with a comment on every setting, or a game for an engine."""
    if engine is not None:
        if for_study or for_adapt or game:
            raise InputError("--engine writes a game, so it takes no --study, --adapt or --game")
        if name == _NAME:
            raise InputError("--engine needs a folder, as in: fireteam init --engine godot mygame")
        _init_project(engine, Path(name))
        return
    if (for_adapt or game) and for_study:
        raise InputError("a scenario is for capture the flag or for a study, not both")
    path = Path(name, _NAME) if name.endswith(("/", os.sep)) or Path(name).is_dir() else Path(name)
    command, kind = _kind(game, for_adapt, for_study)
    require_new_file(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, template_text(validate(kind, {}, None), command))
    print(f"Wrote {path}. Edit it, then run: fireteam {command} {shown(path)}")


def _kind(game: str | None, for_adapt: bool, for_study: bool) -> tuple[str, type[BaseScenario]]:
    """Return the kind of scenario that the flags ask for, after the command that takes it."""
    if game and game.lower() == FLAGS and not for_adapt:
        return "evolve", FlagScenario
    if game or for_adapt:
        return "adapt", scenario_kind(game or DEFAULT_GAME)
    return ("study", study_file(Scenario)) if for_study else ("evolve", Scenario)


def _init_project(name: str, folder: Path) -> None:
    is_starter = write_project(name, folder)
    engine, game_file = ENGINES[name], folder / GAME_FILE
    if is_starter:
        print(f"Wrote a starter game in {folder}. Its README.md says what is where. Run:")
        if engine.build and sys.platform == "win32":
            # Windows seldom has make.
            print(f"  cd {shown(folder)}\n  {engine.build}", end="")
            game_file = Path(GAME_FILE)
        elif engine.build:
            print(f"  make -C {shown(folder)}")
    else:
        print(f"Added {folder / runtime_place(name, folder)} to your project.")
        print(f"Use it in your game, put your words and command in {game_file}, and run:")
        print(f"  fireteam check {shown(game_file)}")
    print(f"  fireteam evolve {shown(game_file)}")
