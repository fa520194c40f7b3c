"""Showing things to a person: a team in the terminal, and a page in the browser."""

import sys
import webbrowser
from pathlib import Path

from rich.console import Console
from rich.text import Text

from fireteam.trees import Team
from fireteam.trees._colouring import tokens

_STYLES = {
    "keyword": "magenta",
    "action": "bold green",
    "sensor": "cyan",
    "number": "yellow",
    "comment": "dim",
}


def print_team(team: Team) -> None:
    """Print a team: in colour on a terminal, and elsewhere as the exact text of its file."""
    parts = [(text, _STYLES.get(kind, "")) for text, kind in tokens(str(team), team.language)]
    Console().print(Text.assemble(*parts), end="", soft_wrap=True)


def open_page(path: Path, no_open: bool) -> None:
    """Open the page for a person at a terminal. A script should start no browser."""
    if sys.stdout.isatty() and not no_open:
        webbrowser.open(path.resolve().as_uri())
