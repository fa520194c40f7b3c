"""The cross-table of a co-evolution, as a report shows it."""

from statistics import fmean

from fireteam._errors import count
from fireteam.reports._figures import Cell, Table
from fireteam.runs._cross_table import CrossTable


def shown_cross_table(found: CrossTable) -> Table:
    is_share = found.figure == "win_rate"
    cells = [mean for row in found.means for mean in row]
    low, high = (0, 1) if is_share else (min(cells), max(cells))

    def cell(mean: float) -> Cell:
        return Cell(f"{mean:.0%}" if is_share else f"{mean:z.3g}", (mean - low) / (high - low or 1))

    headings = [f"Opponent {n}" if n else "The scenario's" for n in found.opponents]
    rows = [
        (f"Team {number}", [*map(cell, [*means, fmean(means), min(means)])])
        for number, means in zip(found.teams, found.means, strict=True)
    ]
    note = (
        f"Each cell is the team's {'share of wins' if is_share else 'mean score'} in "
        f"{count(found.games, 'unseen game')}, and a stronger shade is better for the team. "
        "The numbers are generations. The last row is the final team."
    )
    if is_share:
        note += f" A cell is good to {98 / found.games**0.5:.0f} points or better, at 95%."
    return Table("Cross-table of generations", ["Leader", *headings, "Mean", "Worst"], rows, note)
