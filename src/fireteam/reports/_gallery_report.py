"""The report on a finished gallery: a map of its cells, its tiers and its playbook."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from fireteam._errors import count
from fireteam.experiments.galleries._result import (
    AxisRecord,
    GalleryRecord,
    TeamRecord,
    census,
    control_name,
    measure_texts,
    playbook_of,
    shortfall,
    verdict,
)
from fireteam.reports._figures import Cell, Table
from fireteam.reports._opening import File, Headline, Verdict
from fireteam.reports._tree_listings import Listing, team_listing
from fireteam.runs._game import Game
from fireteam.statistics._estimates import Estimate, wilson_interval
from fireteam.statistics._intervals import Interval, telling_form
from fireteam.storage._folder import PLAYBOOK_FILE
from fireteam.trees import Team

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
    listing: Listing


def gallery_details(record: GalleryRecord, game: Game) -> dict[str, Any]:
    """Return the details for `run_report`."""
    play_of = {play.text: name for name, play in reversed(record.plays.items())}
    teams = [*record.teams, *record.plays.values()]
    scores, form = [team.score for team in teams], record.score_form
    low, width = min(scores), max(scores) - min(scores) or 1
    measures = {name: measure_texts(name, teams) for name in record.best.measures}

    def card(at: int, title: str, file: str) -> _Card:
        team = teams[at]
        wins = team.win_rate
        return _Card(
            title,
            team,
            play_of.get(team.text),
            format(team.score, form) if wins is None else f"{wins:.0%}",
            (team.score - low) / width if wins is None else wins,
            f"{_heading(record)}: {_result(team)} in {count(team.games, 'unseen game')}",
            ", ".join(f"{name} {texts[at]}" for name, texts in measures.items()),
            team_listing(Team.parse(team.text, game.language, title), "Its trees", file),
        )

    cards = [card(at, str(it.file), str(it.file)) for at, it in enumerate(record.teams)]
    plays = [card(at, f"The play {it}", it) for at, it in enumerate(record.plays, len(cards))]
    cells = math.prod(len(axis.edges) - 1 for axis in record.axes)
    shades = f"The shades run from a score of {low:{form}} to {max(scores):{form}}. "
    return {
        "template": "gallery.html",
        "heading": "A gallery of teams",
        "validation": record,
        "verdict": _verdict(record),
        "figures": [
            Headline(f"{len(cards):,}", "team" + "s" * (len(cards) != 1), f"in {cells:,} cells"),
            Headline(f"{len(plays):,}", "in the playbook"),
        ],
        "notices": record.notices,
        "files": [File(PLAYBOOK_FILE, "the plays", str(playbook_of(record, game)))],
        "census": census(record),
        "shades": shades if record.score_range else "",
        "axes": record.axes,
        "ticks": [*map(_ticks, record.axes)],
        "cards": [*cards, *plays],
        "mapped": len(cards),
        "replays": {},
        "tiers": _tier_table(record) if record.tiers else None,
        "playbook": _playbook_table(record),
        "every_team": _team_table(record, cards),
    }


def _verdict(record: GalleryRecord) -> Verdict:
    best, control = record.best, record.control
    form = f"z{_interval(best).precision}" if best.win_rate is None else ".1%"
    label = f"the best team's {_heading(record).lower()}, in {count(best.games, 'unseen game')}"
    controls = (
        [Headline.of(_interval(control), f"for {control_name(control)}", form)] if control else []
    )
    return Verdict(verdict(record), Headline.of(_interval(best), label, form), controls)


def _heading(record: GalleryRecord) -> str:
    return "Mean score" if record.score_range else "Wins"


def _interval(team: TeamRecord) -> Interval:
    if (wins := team.win_rate) is None:
        return Interval.around(Estimate(team.score, team.margin))
    return Interval(wins, *wilson_interval(round(wins * team.games), team.games))


def _result(team: TeamRecord) -> str:
    return format(_interval(team), "" if team.win_rate is None else ".1%")


def _ticks(axis: AxisRecord) -> dict[int, str]:
    """Label some of the edges between cells. The outer cells have no outer edge."""
    inner = [*enumerate(axis.edges)][1:-1]
    labels = {place: format(edge, telling_form(axis.edges, 6, 3)) for place, edge in inner}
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
    names = {axis.measure: measure_texts(axis.measure, record.teams) for axis in record.axes}
    rows = [
        (
            card.title,
            [
                Cell(_result(card.record), card.shade),
                *(Cell(texts[at]) for texts in names.values()),
                Cell(card.record.about),
            ],
        )
        for at, card in enumerate(cards)
    ]
    note = "The order comes from other games than these, which need not bear it out."
    return Table("Every team", ["File", _heading(record), *names, "How it plays"], rows, note)
