"""A playbook: a few named teams, how each fared against known opponents, and their TOML file."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any, Self

import tomlkit

from fireteam._errors import InputError, quote, require_type
from fireteam.storage._files import PathLike, read_text, write_text
from fireteam.storage._settings import Number, Settings, plain_number, validate
from fireteam.storage._toml import FORMAT, parse_table
from fireteam.trees._language import Language
from fireteam.trees._team import Team

MAX_PLAYS, MAX_OPPONENTS = 32, 256
_DATA_FORMAT = 1
# These are control characters, line breaks, and lone surrogates.
_UNFIT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_HEADING = """\
# A fireteam playbook. Each [[plays]] block stands alone, so add, rename or remove them freely.
#   team: the text of a .team file, or the path of one.
#   wins: the share of games won against each known opponent. Leave out what was not measured.
"""


@dataclass(frozen=True)
class Play:
    """A named team, and what is known of it.

    Args:
        name: What the game and the reports call it.
        team: Its trees.
        wins: The share of games that it won, from 0 to 1, against each opponent that it met.
            Opponents' names are kept in lower case.
        about: A description for people.

    Raises:
        InputError: The name is not a line of text, or a share is not from 0 to 1.

    Example:
        >>> language = Language("duel", actions=["charge", "hide"], conditions=["hurt"])
        >>> Play("rush", Team.parse("def a(): return charge", language), {"Sniper": 0.8}).wins
        {'sniper': 0.8}
    """

    name: str
    team: Team = field(repr=False)
    wins: Mapping[str, float] = field(default_factory=dict, hash=False)
    about: str = ""

    def __post_init__(self) -> None:
        require_type(self.team, Team, "Team.load")
        if not isinstance(self.name, str) or not self.name.strip() or _UNFIT.search(self.name):
            raise InputError(f"a play's name should be a line of text, not {quote(self.name)}")
        wins: dict[str, float] = {}
        for opponent, share in self.wins.items():
            place = f"play {quote(self.name)}: wins: {quote(opponent)}"
            if not isinstance(share, Real) or not 0 <= float(share) <= 1:
                raise InputError(f"{place} should be a share from 0 to 1, not {quote(share)}")
            if opponent.lower() in wins:
                raise InputError(f"{place} is there twice, in other letter case")
            wins[opponent.lower()] = float(share)
        object.__setattr__(self, "wins", wins)


class _PlayTable(Settings):
    name: str
    team: str
    wins: dict[str, Number] = {}  # noqa: RUF012
    about: str = ""


class _PlaybookTable(Settings):
    plays: tuple[_PlayTable, ...]
    score_range: tuple[Number, Number] | None = None


@dataclass(frozen=True)
class Playbook:
    """A few plays, among which a `PlaybookLearner` chooses. `str(playbook)` is its file's text.

    Args:
        plays: From 1 to 32 plays, in one language.
        score_range: For a game that gives a score in place of a win or a loss: the scores that
            count as a sure loss and a sure win. Each share in `wins` is then the mean place of
            the play's scores between the two.

    Raises:
        InputError: There are no plays or too many, two share a name, or their languages differ.

    Example:
        >>> language = Language("duel", actions=["charge", "hide"], conditions=["hurt"])
        >>> charge = Team.parse("def every_agent(): return charge", language)
        >>> hide = Team.parse("def every_agent(): return hide", language)
        >>> playbook = Playbook([
        ...     Play("rush", charge, wins={"sniper": 0.8, "brawler": 0.3}),
        ...     Play("ambush", hide, wins={"sniper": 0.2, "brawler": 0.7}),
        ... ])
        >>> playbook.opponents
        ('brawler', 'sniper')
        >>> playbook.save("duel.toml")
        >>> Playbook.load("duel.toml", language) == playbook
        True
        >>> playbook.to_dict()["plays"][0]["wins"]
        [0.3, 0.8]
    """

    plays: Sequence[Play]
    score_range: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "plays", tuple(self.plays))
        if not 1 <= len(self.plays) <= MAX_PLAYS:
            raise InputError(f"there should be from 1 to {MAX_PLAYS} plays, not {len(self.plays)}")
        if len(self.opponents) > MAX_OPPONENTS:
            raise InputError(f"the plays name over {MAX_OPPONENTS} opponents, which is the limit")
        names = [play.name for play in self.plays]
        for play in self.plays:
            if names.count(play.name) > 1:
                raise InputError(f"two plays are named {quote(play.name)}; rename one")
            if _family(play.team.language) != _family(self.plays[0].team.language):
                raise InputError(f"play {quote(play.name)} is in another language than the first")
        if self.score_range is not None:
            low, high = map(float, self.score_range)
            if not 0 < high - low < math.inf:
                raise InputError("score_range: should be a low score and a higher one, as [0, 20]")
            object.__setattr__(self, "score_range", (low, high))

    @classmethod
    def load(cls, path: PathLike, language: Language) -> Self:
        """Read a playbook's file. Nothing in it is executed.

        Args:
            path: The TOML file. Any team file that it names is read from the same folder.
            language: The words that its teams may use.

        Returns:
            The playbook.

        Raises:
            InputError: The file cannot be read. The message gives the play, or the line.
        """
        text = read_text(Path(path)).replace("\r\n", "\n")
        table = parse_table(text, path)
        if not table.keys() & {"plays", "play"}:
            raise InputError(f"{path}: this is not a playbook: it has no [[plays]]")
        file = validate(_PlaybookTable, table, path)
        teams = [_read_team(play, language, Path(path), text) for play in file.plays]
        try:
            plays = [
                Play(play.name.strip(), team, play.wins, play.about)
                for play, team in zip(file.plays, teams, strict=True)
            ]
            return cls(plays, file.score_range)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def save(self, path: PathLike) -> None:
        """Write the playbook's file, with every team in it.

        Args:
            path: The file. One that is there is replaced in a single step.

        Raises:
            OSError: The file cannot be written.
        """
        write_text(Path(path), str(self))

    @property
    def opponents(self) -> tuple[str, ...]:
        """The names of the opponents that any play has met, sorted."""
        return tuple(sorted({opponent for play in self.plays for opponent in play.wins}))

    def to_dict(self) -> dict[str, Any]:
        """The playbook as plain data for a game to load, which `export` writes as JSON.

        Returns:
            The format's number, `score_range`, `opponents` and `plays`. A play's `wins` is a list
            in the opponents' order, with None for one that it has not met. Its `team` is what
            `Team.to_dict` gives.
        """
        opponents = self.opponents
        return {
            "format": _DATA_FORMAT,
            "score_range": self.score_range and list(self.score_range),
            "opponents": list(opponents),
            "plays": [
                {
                    "name": play.name,
                    "about": play.about,
                    "wins": [play.wins.get(opponent) for opponent in opponents],
                    "team": play.team.to_dict(),
                }
                for play in self.plays
            ],
        }

    def __str__(self) -> str:
        text = f"{_HEADING}format = {FORMAT}\n"
        if self.score_range:
            scores = [plain_number(score) for score in self.score_range]
            text += f"score_range = {scores} # the scores of a sure loss and a sure win\n"
        return "\n".join([text, *map(_play_text, self.plays)])


def _family(language: Language) -> str:
    """Return the name's first word. Plays in `arena` and `arena_teamwork` may thus be mixed."""
    return language.name.partition("_")[0]


def _play_text(play: Play) -> str:
    wins = tomlkit.inline_table()
    wins.update(play.wins)
    values = {"name": play.name, "about": play.about, "wins": wins}
    lines = [f"{key} = {tomlkit.item(value).as_string()}" for key, value in values.items() if value]
    # The team comes last, so that a file which is cut off within a play is refused.
    return "\n".join(["[[plays]]", *lines, f"team = '''\n{play.team}'''\n"])


def _read_team(play: _PlayTable, language: Language, path: Path, file_text: str) -> Team:
    if "\n" not in play.team and play.team.lower().endswith(".team"):
        try:
            return Team.load(path.parent / play.team, language)
        except InputError as error:
            raise InputError(f"{path}: play {quote(play.name)}: {error}") from None
    # Blank lines in front make a message give the line's number in the whole file.
    lines_before = file_text.count("\n", 0, max(file_text.find(play.team), 0))
    text = "\n" * lines_before + textwrap.dedent(play.team)
    return Team.parse(text, language, f"{path}: play {quote(play.name)}")
