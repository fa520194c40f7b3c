"""What a finished gallery measured, as `gallery.json` holds it for the result and the report."""

from typing import Annotated, Any, Self

import pydantic

from fireteam._errors import InputError
from fireteam.storage._files import parse_stored
from fireteam.storage._folder import PLAYBOOK_FILE, Folder

RECORD_FILE = "gallery.json"
_FORMAT = 1

_Share = Annotated[float, pydantic.Field(ge=0, le=1)]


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
        """What a gallery adds to `result.json`."""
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
