"""The report on a finished gallery: a map of its cells, its tiers and its playbook."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from fireteam._errors import count
from fireteam.experiments.galleries._result import (
    AxisRecord,
    GalleryRecord,
    TeamRecord,
    shortfall,
    verdict,
)
from fireteam.reports._figures import Cell, Table
from fireteam.reports._tree_listings import tree_listings
from fireteam.statistics._estimates import Estimate, wilson_interval
from fireteam.statistics._intervals import Interval
from fireteam.storage._folder import PLAYBOOK_FILE
from fireteam.trees import Language, Team

_MOST_TICKS, _MOST_OPPONENTS = 8, 12


class _Card(NamedTuple):
    """What the page shows of a team once it is chosen. `play` names the play that it is, if any."""

    title: str
    record: TeamRecord
    play: str | None
    brief: str
    shade: float
    result: str
    measures: str
    trees: list[tuple[str, Any]]


def gallery_details(record: GalleryRecord, language: Language) -> dict[str, Any]:
    """Return the details for `run_report`."""
    play_of = {play.text: name for name, play in reversed(record.plays.items())}
    scores = [team.score for team in (*record.teams, *record.plays.values())]
    low, width = min(scores), max(scores) - min(scores) or 1

    def card(title: str, team: TeamRecord) -> _Card:
        wins = team.win_rate
        return _Card(
            title,
            team,
            play_of.get(team.text),
            f"{team.score:.3g}" if wins is None else f"{wins:.0%}",
            (team.score - low) / width if wins is None else wins,
            f"{_heading(record)}: {_result(team)} in {count(team.games, 'unseen game')}",
            ", ".join(f"{name} {_number(value)}" for name, value in team.measures.items()),
            tree_listings(Team.parse(team.text, language, title)),
        )

    cards = [card(str(team.file), team) for team in record.teams]
    plays = [card(f"The play {name}", play) for name, play in record.plays.items()]
    return {
        "template": "gallery.html",
        "validation": record,
        "verdict": verdict(record),
        "axes": record.axes,
        "ticks": [*map(_ticks, record.axes)],
        "cards": [*cards, *plays],
        "mapped": len(cards),
        "best": plays[0],
        "replays": {},
        "tiers": _tier_table(record) if record.tiers else None,
        "playbook": _playbook_table(record),
        "every_team": _team_table(record, cards),
    }


def _heading(record: GalleryRecord) -> str:
    return "Mean score" if record.score_range else "Wins"


def _result(team: TeamRecord) -> str:
    if (wins := team.win_rate) is None:
        return f"{Interval.around(Estimate(team.score, team.margin))}"
    return f"{Interval(wins, *wilson_interval(round(wins * team.games), team.games)):.1%}"


def _number(value: float | None) -> str:
    if value is None:
        return "not given"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def _ticks(axis: AxisRecord) -> dict[int, str]:
    """Label some of the edges between cells. The outer cells have no outer edge."""
    inner = [*enumerate(axis.edges)][1:-1]
    labels = {place: f"{edge:.6g}" for place, edge in inner}
    room = _MOST_TICKS if max(map(len, labels.values()), default=0) <= 4 else _MOST_TICKS // 2
    return dict([*labels.items()][:: math.ceil(len(labels) / room) or 1])


def _tier_table(record: GalleryRecord) -> Table:
    rows = [
        [f"{100 * tier.target:g}%", _result(team), str(team.file), team.about]
        if (team := tier.team)
        else [f"{100 * tier.target:g}%", shortfall(tier), "", ""]
        for tier in record.tiers
    ]
    return Table.of_texts(
        "A team for each win rate",
        [["Asked for", "Wins, with the 95% interval", "File", "How it plays"], *rows],
    )


def _playbook_table(record: GalleryRecord) -> Table:
    opponents = sorted({name for play in record.plays.values() for name in play.shares})
    shown = opponents[:_MOST_OPPONENTS] if len(opponents) > 1 else []

    def against(play: TeamRecord, opponent: str) -> Cell:
        share = play.shares.get(opponent)
        return Cell("") if share is None else Cell(f"{share:.0%}", share)

    rows = [
        (name, [Cell(_result(play)), *([against(play, it) for it in shown] or [Cell(play.about)])])
        for name, play in record.plays.items()
    ]
    games = count(next(iter(record.plays.values())).games, "unseen game")
    note = f"Each played {games}; the 95% interval is in brackets."
    if shown and record.score_range:
        note += " Under each opponent is the mean place of the scores from {:g} to {:g}.".format(
            *record.score_range
        )
    elif shown:
        note += " Under each opponent are the wins in its share of those games."
    if len(opponents) > _MOST_OPPONENTS:
        note += " The file has the other opponents."
    columns = ["Play", _heading(record), *(shown or ["How it plays"])]
    return Table(PLAYBOOK_FILE, columns, rows, note)


def _team_table(record: GalleryRecord, cards: Sequence[_Card]) -> Table:
    names = [axis.measure for axis in record.axes]
    rows = [
        (
            card.title,
            [
                Cell(_result(card.record), card.shade),
                *(Cell(_number(card.record.measures.get(name))) for name in names),
                Cell(card.record.about),
            ],
        )
        for card in cards
    ]
    note = "The order is the search's own ranking, which the unseen games need not bear out."
    return Table("Every team", ["File", _heading(record), *names, "How it plays"], rows, note)
