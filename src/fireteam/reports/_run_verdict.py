"""The verdict on a run: beside its baseline or, if both sides evolved, by its cross-table."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from fireteam._errors import count
from fireteam.reports._figures import Cell, Table
from fireteam.reports._opening import Headline, Verdict
from fireteam.runs._cross_table import CrossTable
from fireteam.runs._finished import BaselineRecord
from fireteam.runs._game import Game
from fireteam.statistics._intervals import Interval


class Standing(NamedTuple):
    """A team's win rate or mean score in so many unseen games."""

    mean: Interval
    games: int


def run_verdict(
    game: Game,
    standing: Standing | None,
    baseline: BaselineRecord | None,
    first_generation: Mapping[str, float],
) -> Verdict:
    """Without a baseline, the teams that the search began with are the nearest to a control."""
    if not standing:
        return Verdict("There is no verdict yet, since the team has played no unseen games.")
    in_wins, games = game.headline == "win_rate", count(standing.games, "unseen game")
    form = ".1%" if in_wins else f"z{standing.mean.precision}"
    label = f"of {games} won" if in_wins else f"mean score in {games}"
    label += ", against the scenario's own opponent" * game.scenario.search.coevolve
    result = Headline.of(standing.mean, label, form)
    text = f"The team won {result.value} of" if in_wins else f"The team scored {result.value} in"
    if baseline:
        name = "the starting team" if baseline.is_start else "the best team of one action"
        mean = format(standing.mean.mean - baseline.gain, form)
        control = Headline(mean, f"for {name}", "in the same games")
        return Verdict(f"{text} {games}. {baseline.describe(in_wins=in_wins)}", result, [control])
    if game.scenario.search.coevolve or f"mean_{game.headline}" not in first_generation:
        return Verdict(f"{text} {games}, but no control played them.", result)
    mean = format(first_generation[f"mean_{game.headline}"], form)
    return Verdict(
        f"{text} {games}. No control played those, but its first generation averaged {mean}.",
        result,
        [Headline(mean, "for the first generation", "in the search's own games")],
    )


def coevolution_verdict(table: CrossTable) -> Verdict:
    if not table.contemporaries:
        return Verdict(table.verdict())
    if table.better_leader:
        generation, best = table.better_leader
        final = format(fmean(table.means[-1]), table.form)
        return Verdict(
            table.verdict(),
            Headline(final, "for the final team, against all the opponents"),
            [Headline(format(best, table.form), f"for the leader of generation {generation}")],
        )
    before, after = (format(mean, table.form) for mean in table.before_and_after)
    opponents = count(len(table.contemporaries), "evolved opponent")
    lead = f"a lead of {_difference(table, table.gain)}" if table.gain else ""
    return Verdict(
        table.verdict(),
        Headline(after, f"for the final team, against {opponents}", lead),
        [Headline(before, "for the leaders that they were bred against")],
    )


def _difference(table: CrossTable, found: Interval) -> str:
    return f"{found.scaled(100):z.0f} points" if table.figure == "win_rate" else f"{found}"


def shown_cross_table(found: CrossTable) -> Table:
    is_share = found.figure == "win_rate"
    cells = [mean for row in found.means for mean in row]
    low, high = (0, 1) if is_share else (min(cells), max(cells))

    def cell(row: int, column: int, mean: float) -> Cell:
        text = f"{100 * mean:.0f}" if is_share else format(mean, found.form)
        return Cell(text, (mean - low) / (high - low or 1), (row, column) in found.contemporaries)

    rows = [
        (str(number), [cell(row, *each) for each in enumerate([*means, fmean(means)])])
        for row, (number, means) in enumerate(zip(found.teams, found.means, strict=True))
    ]
    note = (
        "Each row is the team's leader of that generation, and the last is the final team. Each "
        "column is the other side's, and “own” is the scenario's opponent. A cell is the team's "
        f"{'percentage of wins' if is_share else 'mean score'} in "
        f"{count(found.games, 'unseen game')}, and a stronger shade is better for the team."
    )
    if is_share:
        note += f" A cell is good to {98 / found.games**0.5:.0f} points or better, at 95%."
    columns = ["Team", *(str(number or "own") for number in found.opponents), "Mean"]
    return Table("Cross-table of generations", columns, rows, note, is_grid=True)
