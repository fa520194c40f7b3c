"""The flags that change a battle's scenario."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from fireteam._errors import quote
from fireteam.arena._scenario import with_levels_read
from fireteam.cli._options import Seed, given


def _single(text: str) -> str:
    if "," in text and not Path(text).exists():
        raise typer.BadParameter(f"{quote(text)} has a comma; for several values, repeat the flag")
    return text


def _number(text: str) -> float:
    try:
        return float(_single(text))
    except ValueError:
        raise typer.BadParameter(f"{quote(text)} is not a number") from None


def _numbers(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about, parser=_number)


Walls = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LAYER",
        help="A solid layer of a level, or LAYER/KIND. Repeat it for several. [default: as marked]",
    ),
]
Scale = Annotated[
    float | None,
    typer.Option(
        metavar="FACTOR", help="The factor on a level's size. [default: so that agents fit]"
    ),
]


def _opponents(repeating: str) -> Any:
    return typer.Option(
        metavar="TEAM",
        help="What drives the enemy: script, a .team file or, at flags, a commander such as "
        f"veteran. Repeat this, --map, --view or --fov to {repeating}. "
        "[default: script; stock at flags]",
    )


@dataclass(frozen=True)
class BattleFlags:
    seed: Seed = None
    map: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="MAP",
            parser=_single,
            help="The map: open, pillars, rooms, or a TOML, Tiled, LDtk or Raven file. "
            "[default: open]",
        ),
    ] = None
    walls: Walls = None
    scale: Scale = None
    view: Annotated[
        list[float] | None, _numbers("PIXELS", "How far the team sees. [default: 200]")
    ] = None
    fov: Annotated[list[float] | None, _numbers("DEGREES", "The field of view. [default: 180]")] = (
        None
    )
    opponent: Annotated[list[str] | None, _opponents("play a mix")] = None
    shared_perception: Annotated[
        bool | None,
        typer.Option(
            "--shared-perception/--no-shared-perception",
            help="Let team mates pool what they sense. [default: off]",
            show_default=False,
        ),
    ] = None

    def changes(self, table_of_lists: str = "mix") -> dict[str, Any]:
        """Return the settings that the flags set. A repeated flag makes a list."""
        lists = given(map=self.map, view=self.view, fov=self.fov, opponent=self.opponent)
        changes = {name: values[0] for name, values in lists.items() if len(values) == 1}
        changes[table_of_lists] = {name: lists[name] for name in lists if name not in changes}
        changes |= {"walls": self.walls, "scale": self.scale}
        return given(seed=self.seed, shared_perception=self.shared_perception, **changes)


@dataclass(frozen=True)
class StudyFlags(BattleFlags):
    view: Annotated[
        list[float] | None,
        _numbers("PIXELS", "The viewing distances to study. [default: 50, 200, 350, 500]"),
    ] = None
    fov: Annotated[
        list[float] | None, _numbers("DEGREES", "The fields of view to study. [default: 90, 180]")
    ] = None
    opponent: Annotated[list[str] | None, _opponents("vary it")] = None

    def changes(self, table_of_lists: str = "vary") -> dict[str, Any]:
        # A study applies the entries of its lists one by one, apart from the other flags.
        return with_levels_read(super().changes(table_of_lists))
