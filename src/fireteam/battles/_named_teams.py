"""Teams as settings. A user names a file, and a stored scenario holds the trees themselves."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import pydantic

from fireteam._errors import quote
from fireteam.arena._teams import parse_team
from fireteam.storage._files import PathLike, checked_path, read_text
from fireteam.storage._folder import BEST_TEAM
from fireteam.trees import Team

SCRIPT: Final = "script"


def load_team(path: PathLike) -> Team:
    """Read a `.team` file in any of the arena's languages.

    Args:
        path: The file.

    Returns:
        The team. Its language has the paper's words, and each further set of words that the
        file names in its first line or uses.

    Raises:
        InputError: The file cannot be read. The message gives the line and the cause.

    Example:
        >>> from pathlib import Path
        >>> from fireteam import load_team
        >>> _ = Path("rockets.team").write_text("def every_agent(): return get_rockets")
        >>> load_team("rockets.team").nodes
        1
    """
    return parse_team(read_text(Path(path)), str(path))


def is_script(given: object) -> bool:
    return isinstance(given, str) and given.strip().lower() == SCRIPT


def read_named_team(given: object) -> Team:
    if isinstance(given, Team):
        return given
    if given and isinstance(given, str | os.PathLike):
        return load_team(Path(given) / BEST_TEAM if checked_path(given).is_dir() else given)
    if isinstance(given, Mapping) and set(given) == {"name", "trees"}:
        return parse_team(str(given["trees"]), str(given["name"]))
    raise ValueError(f"should be the path of a .team file in quotes, not {quote(given)}")


def _read_opponent(given: object) -> Team | str:
    return SCRIPT if is_script(given) else read_named_team(given)


def written(team: Team | str) -> Any:
    if isinstance(team, str):
        return team
    return {"name": team.source, "trees": str(team)}


_WRITER = pydantic.PlainSerializer(written)
NamedTeam = Annotated[Team, pydantic.PlainValidator(read_named_team), _WRITER]
Opponent = Annotated[Team | Literal["script"], pydantic.PlainValidator(_read_opponent), _WRITER]
