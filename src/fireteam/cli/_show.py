"""`fireteam show`."""

from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._display import print_team


def show(team_file: options.TeamFile, language: options.LanguageName = None) -> None:
    """Print a team's trees as the engine reads them, in colour."""
    print_team(paths.read_any_team(team_file, language))
