"""`fireteam draw`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fireteam._errors import InputError, count
from fireteam.arena._map_files import read_map
from fireteam.arena._navigation import wall_area
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import Scale, Walls
from fireteam.cli._options import Json
from fireteam.reports._figures import CREATOR
from fireteam.reports._map_picture import draw_map
from fireteam.storage._files import write_bytes


def draw(
    map_name: Annotated[
        str,
        typer.Argument(
            metavar="MAP", help="A built-in map, or a file: TOML, Tiled, LDtk or Raven."
        ),
    ],
    out: Annotated[
        Path, typer.Option(help="A new .png or .svg file, or an earlier drawing.")
    ] = Path("map.png"),
    walls: Walls = None,
    scale: Scale = None,
    as_json: Json = False,
) -> None:
    """Draw a map as the arena reads it, and check that it can be played."""
    if (file_format := out.suffix.lower()[1:]) not in ("png", "svg"):
        raise InputError(f"{out}: the name should end in .png or .svg")
    paths.require_new_file(out, unless_marked=CREATOR)
    layout, factor, notes, unfinished = read_map(map_name, "", walls or (), scale)
    content, fault = draw_map(layout, file_format, unfinished)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(out, content)
    if as_json:
        about = {"scale": factor, "wall_area": wall_area(layout), "notes": notes}
        about |= {"picture": str(out), "fault": fault and str(fault)}
        print(json.dumps(layout.model_dump() | about))
    else:
        segments, items = len(layout.walls.segments()), len(layout.items.listed())
        print(
            f"Wrote {out}: {layout.width:g} by {layout.height:g}, "
            f"with {count(segments, 'wall segment')}, {count(items, 'item')}, "
            f"and starts for {len(layout.team.starts)} against {len(layout.enemy.starts)}"
        )
    if fault:
        raise fault
