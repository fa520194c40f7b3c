"""Arguments and flags that several commands share, alone or as a dataclass of flags."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from fireteam.matches._games import DEFAULT_GAME, GAMES

TeamFile = Annotated[
    Path,
    typer.Argument(
        metavar="TEAM", help="A .team file, or a run's folder for its team and scenario."
    ),
]
ScenarioFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="[SCENARIO]",
        help="A scenario file, or your own game's game.toml. Flags override its settings.",
    ),
]
Seed = Annotated[
    int | None, typer.Option(help="The number that fixes all that is random. [default: 0]")
]
Threads = Annotated[
    int | None,
    typer.Option(
        help="How many games to play at once. It never changes the result. [default: all cores]"
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="A Dask scheduler whose workers play the games. [default: this machine plays]",
    ),
]
LanguageName = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="GAME",
        help="Your game's folder or game.toml, or its Language as MODULE:NAME or FILE.py:NAME, "
        "which is run. [default: that of the file's folder, or else the arena's]",
    ),
]
Game = Annotated[
    str | None,
    typer.Option(
        help=f"Where to play capture the flag: {' or '.join(GAMES)}. [default: {DEFAULT_GAME}]"
    ),
]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open the page in a browser.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def given(**flags: Any) -> dict[str, Any]:
    """Return the flags that the user set."""
    return {name: value for name, value in flags.items() if value not in (None, {}, [])}


def with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command as Typer wants it, with a parameter for each flag."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def spread(**flags: Any) -> None:
        for name, group in groups.items():
            flags[name] = group(**{field.name: flags.pop(field.name) for field in fields(group)})
        command(**flags)

    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])
    vars(spread)["__signature__"] = signature
    spread.__annotations__ = {each.name: each.annotation for each in parameters}
    return spread
