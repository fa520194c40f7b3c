"""`fireteam report`."""

from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli._display import open_page
from fireteam.cli._progress import progress_display


def report(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="A folder that evolve, gallery, study or adapt wrote."
        ),
    ],
    no_open: options.NoOpen = False,
    threads: options.Threads = None,
) -> None:
    """Write a folder's report.html afresh, even if its run is unfinished, and open it."""
    with progress_display(f"Reporting on {folder}") as observer:
        page = fireteam.report(folder, threads=threads, observer=observer)
    print(f"Wrote {page}")
    open_page(page, no_open)
