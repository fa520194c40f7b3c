"""A finished gallery, as `gallery.json` holds it and as the library gives it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import pydantic

from fireteam._errors import InputError, count
from fireteam._tables import table_text
from fireteam.runs._finished import Run, stored_summary
from fireteam.runs._game import Game
from fireteam.statistics._intervals import Interval, telling_form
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
    # The best comes first, and then the search ranks them, so no choice rests on their figures.
    teams: list[TeamRecord]
    tiers: list[TierRecord]
    plays: Annotated[dict[str, TeamRecord], pydantic.Field(min_length=1)]
    score_range: tuple[float, float] | None
    notices: list[str]
    # The search's baseline, in the plays' games, and the best team's lead over it. The paper's
    # search and the folders of earlier releases have none.
    control: TeamRecord | None = None
    gain: Interval | None = None

    @pydantic.model_validator(mode="after")
    def _tell_plays_apart(self) -> Self:
        """Where different plays have the same words, add the figures in which they differ."""
        plays = [*self.plays.values(), *(tier.team for tier in self.tiers if tier.team)]
        alike: dict[str, list[TeamRecord]] = defaultdict(list)
        for play in {id(play): play for play in plays}.values():
            alike[play.about].append(play)
        for group in alike.values():
            if len({play.text for play in group}) > 1:
                for play, figures in zip(group, self._telling_figures(group), strict=True):
                    play.about += f" ({figures})"
        return self

    def _telling_figures(self, group: list[TeamRecord]) -> list[str]:
        """Give as few figures as tell these teams apart, or else number the teams."""
        texts = [*dict.fromkeys(play.text for play in group)]
        columns = [
            [f"{name} {text}" for text in measure_texts(name, group)]
            for name in (axis.measure for axis in self.axes)
        ]
        columns.append([strength(play, self) for play in group])
        columns = [column for column in columns if len({*column}) > 1]
        columns.append([f"variant {texts.index(play.text) + 1}" for play in group])
        tries = (
            [*map(", ".join, zip(*columns[:used], strict=True))]
            for used in range(1, len(columns) + 1)
        )
        return next(figures for figures in tries if len({*figures}) >= len(texts))

    @property
    def best(self) -> TeamRecord:
        return next(iter(self.plays.values()))

    @property
    def score_form(self) -> str:
        """The format in which the teams' scores differ."""
        return telling_form(team.score for team in (*self.teams, *self.plays.values()))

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
        teams: The `GalleryTeam` of each cell that has one. The best comes first.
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
        parts = [f"{verdict(record)}\n{census(record)}\n{_listing(teams, record)}".rstrip()]
        if record.tiers:
            parts.append("\n".join(["Tiers:", *(_tier_line(it, record) for it in record.tiers)]))
        parts.append(f"The playbook:\n{_listing(record.plays, record)}")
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
    """Say whether the search found anything, by its best team and the control."""
    best, control, gain = record.best, record.control, record.gain
    figure = f"{strength(best, record)} in {count(best.games, 'unseen game')}"
    if not (control and gain):
        return f"The best team {figure}, but no control played them."
    finding = {1: "beats", 0: "is not shown to beat", -1: "does worse than"}[gain.sign]
    advice = " Try a larger budget, or start from a good team with --from." * (gain.sign <= 0)
    return (
        f"The best team {finding} its control: it {figure}, "
        f"where {control_name(control)} {strength(control, record)}.{advice}"
    )


def control_name(control: TeamRecord) -> str:
    action, *others = set(re.findall(r"return (.*)", control.text))
    return "the starting team" if others else f"a team of one action ({action})"


def census(record: GalleryRecord) -> str:
    measures = " and ".join(axis.measure for axis in record.axes)
    if not record.teams:
        return f"No strong team's games gave {measures}, so the map is empty."
    found = f"{count(len(record.teams), 'team')}, mapped by {measures}"
    games = count(record.teams[0].games, "unseen game")
    if record.score_range:
        return f"{found}. Each played {games}."
    winners = sum((team.win_rate or 0) > 0.5 for team in record.teams)
    return f"{found}. {winners:,} won over half of {games}."


def strength(team: TeamRecord, record: GalleryRecord) -> str:
    if team.win_rate is None:
        return f"scores {team.score:{record.score_form}}"
    return f"wins {team.win_rate:.1%}"


def measure_texts(name: str, teams: Sequence[TeamRecord]) -> list[str]:
    """Write each team's measure, with the digits in which the teams differ."""
    values = [team.measures.get(name) for team in teams]
    form = telling_form(value for value in values if value is not None)
    return ["not given" if value is None else format(value, form) for value in values]


def shortfall(tier: TierRecord) -> str:
    if tier.nearest is None:
        return "not reached"
    return f"not reached; the nearest team that fights won about {tier.nearest:.0%}"


def _tier_line(tier: TierRecord, record: GalleryRecord) -> str:
    if not (team := tier.team):
        return f"  {100 * tier.target:g}%: {shortfall(tier)}"
    games = count(team.games, "unseen game")
    return f"  {100 * tier.target:g}%: {team.file} {strength(team, record)} of {games}"


def _listing(teams: Mapping[str, TeamRecord], record: GalleryRecord) -> str:
    rows = [[f"  {name}", strength(team, record)] for name, team in teams.items()]
    lines = table_text(rows).splitlines() if rows else []
    return "\n".join(f"{line}  {it.about}" for line, it in zip(lines, teams.values(), strict=True))
