"""A finished gallery, as `gallery.json` holds it and as the library gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import pydantic

from fireteam._errors import InputError, count
from fireteam._tables import table_text
from fireteam.runs._finished import Run, stored_summary
from fireteam.runs._game import Game
from fireteam.storage._files import parse_stored
from fireteam.storage._folder import PLAYBOOK_FILE, Folder
from fireteam.trees import Team
from fireteam.trees._playbook import Play, Playbook
from fireteam.trees._team import for_agents

RECORD_FILE = "gallery.json"
_FORMAT = 1

_Share = Annotated[float, pydantic.Field(ge=0, le=1)]
_MOST_LISTED = 10


class _Record(pydantic.BaseModel, allow_inf_nan=False):
    pass


class AxisRecord(_Record):
    measure: str
    title: str
    low: str
    high: str
    edges: Annotated[list[float], pydantic.Field(min_length=2)]


class TeamRecord(_Record):
    """A team's `text`, and its figures from `games` games that had no part in choosing it."""

    file: str | None = None
    cell: tuple[pydantic.NonNegativeInt, ...] | None = None
    about: str
    games: pydantic.PositiveInt
    win_rate: _Share | None
    score: float
    margin: float | None
    # These are the measures of the map, and any others that describe teams.
    measures: dict[str, float | None]
    # This has the share of wins against each opponent, or else of the range of scores.
    shares: dict[str, _Share]
    text: str


class TierRecord(_Record):
    """A tier that was not reached has no team, but the win rate that came `nearest`, if any."""

    target: _Share
    team: TeamRecord | None = None
    nearest: _Share | None = None

    @property
    def name(self) -> str:
        return f"tier-{100 * self.target:.10g}"


class GalleryRecord(_Record):
    format: int = _FORMAT
    axes: Annotated[list[AxisRecord], pydantic.Field(min_length=1, max_length=2)]
    # The search ranks these, best first, so that no choice rests on their figures.
    teams: list[TeamRecord]
    tiers: list[TierRecord]
    plays: dict[str, TeamRecord]
    score_range: tuple[float, float] | None
    notices: list[str]

    @classmethod
    def read(cls, folder: Folder) -> Self:
        path = folder.path / RECORD_FILE
        damaged = InputError(
            f"{path}: this is missing or damaged; to write it again, delete it and resume"
        )
        if not path.is_file():
            raise damaged
        return parse_stored(path.read_bytes(), cls, _FORMAT, path, damaged)

    def summary(self) -> dict[str, Any]:
        """Return what a gallery adds to `result.json`."""
        return {
            "axes": [{"measure": axis.measure, "edges": axis.edges} for axis in self.axes],
            "teams": [*map(self._listed, self.teams)],
            "tiers": [
                {
                    "target": tier.target,
                    "file": tier.team and tier.team.file,
                    "win_rate": tier.team and tier.team.win_rate,
                }
                for tier in self.tiers
            ],
            "playbook": PLAYBOOK_FILE,
        }

    def _listed(self, team: TeamRecord) -> dict[str, Any]:
        measures = {axis.measure: team.measures.get(axis.measure) for axis in self.axes}
        listed = {"file": team.file, "measures": measures, "win_rate": team.win_rate}
        return listed | ({"score": team.score} if team.win_rate is None else {})


@dataclass(frozen=True)
class GalleryTeam:
    """One team of a `Gallery`, with its figures from games that had no part in choosing it.

    Attributes:
        team: Its trees.
        file: Where it is saved, from the gallery's folder.
        about: How it plays, in words.
        measures: The mean of each of the map's measures, or None if no game gave it.
        win_rate: The share of games that it won, or None if the game does not tell wins.
        score: Its mean score.
        games: How many games these figures rest on.

    Example:
        >>> from fireteam import Scenario, gallery
        >>> first = gallery(Scenario(view=500, search={"budget": 300})).teams[0]
        >>> list(first.measures), first.games
        (['range', 'spread'], 50)
    """

    team: Team = field(repr=False)
    file: str
    about: str
    measures: Mapping[str, float | None] = field(hash=False)
    win_rate: float | None
    score: float
    games: int


@dataclass(frozen=True)
class Gallery:
    """Strong teams that play differently, and a playbook of a few. `print` lists them.

    Attributes:
        teams: The `GalleryTeam` of each cell that has one. The search's best comes first.
        tiers: The `GalleryTeam` for each win rate that was asked for, or None if none was found.
        playbook: The proposed playbook, with each play's wins against each opponent.

    Example:
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     fights = [decide(team.trees[0], {"armed": each}) == ("fight",) for each in (0, 1)]
        ...     return 5 + fights[1] - fights[0], {"fights": sum(fights)}
        >>> found = OwnGame(language, play, processes=1).gallery(validation_games=2)
        >>> sorted((each.measures["fights"], each.score, each.about) for each in found.teams)
        [(0.0, 5.0, 'low fights'), (1.0, 6.0, 'middling fights'), (2.0, 5.0, 'high fights')]
    """

    teams: tuple[GalleryTeam, ...]
    tiers: Mapping[float, GalleryTeam | None] = field(hash=False)
    playbook: Playbook = field(hash=False)
    _record: GalleryRecord = field(repr=False, compare=False)
    _run: Run = field(repr=False, compare=False)

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam gallery --json` prints it."""
        return stored_summary(self._run)

    def __str__(self) -> str:
        record = self._record
        teams = {str(team.file): team for team in record.teams[:_MOST_LISTED]}
        parts = [f"{verdict(record)}\n{_listing(teams)}".rstrip()]
        if record.tiers:
            parts.append("\n".join(["Tiers:", *map(_tier_line, record.tiers)]))
        parts.append(f"The playbook:\n{_listing(record.plays)}")
        return "\n\n".join([*parts, *record.notices])


def gallery_of(run: Run, game: Game) -> Gallery:
    record = GalleryRecord.model_validate_json(run._conclusion.files[RECORD_FILE])

    def shown(team: TeamRecord) -> GalleryTeam:
        assert team.file
        return GalleryTeam(
            _team(team, team.file, game),
            team.file,
            team.about,
            {axis.measure: team.measures[axis.measure] for axis in record.axes},
            team.win_rate,
            team.score,
            team.games,
        )

    tiers = {tier.target: shown(tier.team) if tier.team else None for tier in record.tiers}
    return Gallery((*map(shown, record.teams),), tiers, playbook_of(record, game), record, run)


def playbook_of(record: GalleryRecord, game: Game) -> Playbook:
    plays = [
        Play(
            name,
            _team(play, name, game),
            {opponent: round(share, 3) for opponent, share in play.shares.items()},
            play.about,
        )
        for name, play in record.plays.items()
    ]
    return Playbook(plays, record.score_range)


def _team(record: TeamRecord, name: str, game: Game) -> Team:
    return for_agents(Team.parse(record.text, game.language, name), game.scenario.team_size)


def verdict(record: GalleryRecord) -> str:
    measures = " and ".join(axis.measure for axis in record.axes)
    if not record.teams:
        return f"No strong team's games gave {measures}, so the map is empty."
    found = f"{count(len(record.teams), 'team')}, mapped by {measures}"
    games = count(record.teams[0].games, "unseen game")
    if record.score_range:
        return f"{found}. Each played {games}."
    winners = sum((team.win_rate or 0) > 0.5 for team in record.teams)
    return f"{found}. {winners:,} won over half of {games}."


def strength(team: TeamRecord) -> str:
    return f"scores {team.score:.4g}" if team.win_rate is None else f"wins {team.win_rate:.1%}"


def shortfall(tier: TierRecord) -> str:
    if tier.nearest is None:
        return "not reached"
    return f"not reached; the nearest team that fights won about {tier.nearest:.0%}"


def _tier_line(tier: TierRecord) -> str:
    if not (team := tier.team):
        return f"  {100 * tier.target:g}%: {shortfall(tier)}"
    games = count(team.games, "unseen game")
    return f"  {100 * tier.target:g}%: {team.file} {strength(team)} of {games}"


def _listing(teams: Mapping[str, TeamRecord]) -> str:
    rows = [[f"  {name}", strength(team)] for name, team in teams.items()]
    lines = table_text(rows).splitlines() if rows else []
    return "\n".join(f"{line}  {it.about}" for line, it in zip(lines, teams.values(), strict=True))
