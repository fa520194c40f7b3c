"""`fireteam export`."""

from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._paths import read_playbook
from fireteam.exports._code import MARK
from fireteam.exports._exporting import TARGETS
from fireteam.storage._files import write_text


def export(
    team_file: Annotated[
        Path,
        typer.Argument(metavar="TEAM", help="A .team file, a run's folder, or a playbook (.toml)."),
    ],
    to: Annotated[str, typer.Option(metavar="TARGET", help=f"One of {', '.join(TARGETS)}.")],
    out: Annotated[
        Path | None, typer.Option(help="A new file, or an earlier export. [default: print it]")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(help="Starts each name in the code. [default: that of --out or the language]"),
    ] = None,
    language: options.LanguageName = None,
) -> None:
    """Write a team or a playbook for your own game, or a team as a drawing."""
    is_playbook = team_file.suffix.lower() == ".toml"
    team = (read_playbook if is_playbook else paths.read_any_team)(team_file, language)
    text = fireteam.export(team, to, name=name or (out.stem if out else None))
    if not out:
        print(text, end="")
        return
    paths.require_new_file(out, unless_marked=MARK)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_text(out, text)
    print(f"Wrote {out}")
