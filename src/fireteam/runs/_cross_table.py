"""The last stage of co-evolution: leaders of several generations meet, on unseen games."""

from collections.abc import Sequence
from statistics import fmean
from typing import TypeVar

import numpy as np
import pydantic
from numpy.typing import NDArray

from fireteam.runs._finished import Conclusion, Run
from fireteam.runs._game import Game
from fireteam.runs._progress import Observer
from fireteam.search._search import Generation
from fireteam.search._trials import Asking, Trial
from fireteam.search.coevolution._coevolution import Coevolution
from fireteam.statistics._intervals import Interval, difference_of_games, telling_form
from fireteam.trees import Team

OPPONENT_TEAM = "opponent.team"
_MOST_LEADERS = 6
# A cell has this share of the validation's games, so the whole table takes about twice as many.
_SHARE_FOR_A_CELL = 0.05

Item = TypeVar("Item")


class CrossTable(pydantic.BaseModel, allow_inf_nan=False):
    """`means` has a row for each of the `teams`, and a column for each of the `opponents`.

    Those are the numbers of generations, where 0 is the scenario's own opponent. Co-evolution
    helps if evolved opponents find weaknesses, and the team then mends them. So each opponent's
    *contemporary*, the leader that it was bred against, is the control for the final team. The
    three differences are paired by game, and a folder of an earlier release lacks them.
    """

    figure: str
    games: pydantic.PositiveInt
    teams: list[int] = pydantic.Field(min_length=1)
    opponents: list[int] = pydantic.Field(min_length=1)
    means: list[list[float]]
    # The final team's lead over the contemporaries, against their opponents.
    gain: Interval | None = None
    # The most that a contemporary lost by meeting its opponent in place of the scenario's own.
    weakness: Interval | None = None
    # The lead over the final team, against all opponents, of the best of the earlier leaders.
    setback: Interval | None = None

    @pydantic.model_validator(mode="after")
    def _check_shape(self) -> "CrossTable":
        if [*map(len, self.means)] != [len(self.opponents)] * len(self.teams):
            raise ValueError("the table lacks some of its cells")
        return self

    @property
    def contemporaries(self) -> list[tuple[int, int]]:
        """The row and column of each evolved opponent's, unless that is the final team."""
        cells = [
            (max(sum(team <= opponent for team in self.teams) - 1, 0), column)
            for column, opponent in enumerate(self.opponents)
        ]
        return [(row, column) for row, column in cells[1:] if row < len(self.teams) - 1]

    @property
    def before_and_after(self) -> tuple[float, float]:
        """The mean of the contemporaries, and that of the final team against the same opponents."""
        cells = self.contemporaries
        before = fmean(self.means[row][column] for row, column in cells)
        return before, fmean(self.means[-1][column] for _, column in cells)

    @property
    def better_leader(self) -> tuple[int, float] | None:
        """If the team lost ground, the generation of its best leader and that leader's mean."""
        if not (self.setback and self.setback.sign > 0 and self.gain and self.gain.sign >= 0):
            return None
        leaders = zip(self.teams[:-1], map(fmean, self.means), strict=False)
        return max(leaders, key=lambda leader: leader[1])

    @property
    def form(self) -> str:
        """The format of its figures."""
        cells = (mean for row in self.means for mean in row)
        return ".0%" if self.figure == "win_rate" else telling_form(cells)

    def verdict(self) -> str:
        """Say in one sentence whether co-evolution helped."""
        if not self.contemporaries:
            return "The run was too short to tell whether co-evolution helped."
        before, after = (format(mean, self.form) for mean in self.before_and_after)
        verb = "wins" if self.figure == "win_rate" else "scores"
        if self.better_leader:
            generation, mean = self.better_leader
            return (
                f"Co-evolution lost ground after generation {generation}: against all the "
                f"opponents that leader {verb} {mean:{self.form}}, and the final team "
                f"{fmean(self.means[-1]):{self.form}}."
            )
        return (
            f"{self._finding()}: against the evolved opponents the final team {verb} {after}, "
            f"where the leader that each was bred against {verb} {before}."
        )

    def _finding(self) -> str:
        if not (self.gain and self.gain.ends and self.weakness and self.setback):
            return "There is no interval here to tell whether co-evolution helped"
        if self.gain.sign < 0:
            return "Co-evolution went backwards"
        if not self.gain.sign:
            return "Co-evolution is not shown to have helped"
        if self.weakness.sign <= 0:
            return "The team improved, but no rival was shown to be harder than the scenario's own"
        return "Co-evolution helped"


def cross_table(
    game: Game, observer: Observer, search: Coevolution, run: Run, generation: Generation
) -> Asking[Conclusion]:
    opponent, last = search.opponent(generation), generation.number
    ours, theirs = (
        dict(zip(h.generations, h.members, strict=True)) for h in search.halls(generation)
    )
    teams: dict[int, Team] = {n: team for n, team in ours.items() if team} | {last: run.team}
    rows = _spread([*teams])
    opponents = theirs | {last: opponent}
    columns = [0, *_spread([*opponents][1:])]
    seeds = range(max(int(game.validation_games * _SHARE_FOR_A_CELL), 1))
    observer.stage_began("evaluating", 0, len(rows) * len(columns) * len(seeds))
    batch = yield [
        Trial(teams[row], seeds, opponents[column]) for row in rows for column in columns
    ]
    games = np.reshape([*map(game.headlines, batch)], (len(rows), len(columns), len(seeds)))
    table = CrossTable(
        figure=game.headline,
        games=len(seeds),
        teams=rows,
        opponents=columns,
        means=games.mean(axis=2).tolist(),
    )
    summary = with_differences(table, games).model_dump(mode="json")
    return Conclusion({"cross_table": summary}, {OPPONENT_TEAM: str(opponent)})


def with_differences(table: CrossTable, games: NDArray[np.float64]) -> CrossTable:
    """Add the three differences. `games` has each game's figure, by row and column."""
    if not table.contemporaries:
        return table
    rows, columns = map(list, zip(*table.contemporaries, strict=True))
    before, after, overall = games[rows, columns], games[-1, columns], games.mean(axis=1)
    # The largest of several differences is partly luck, so its interval allows for them all.
    weaknesses = [
        difference_of_games(met.tolist(), games[row, 0].tolist(), len(rows))
        for row, met in zip(rows, before, strict=True)
    ]
    *earlier, final = overall.tolist()
    found = {
        "gain": difference_of_games(before.mean(axis=0).tolist(), after.mean(axis=0).tolist()),
        "weakness": max(weaknesses, key=lambda each: (each.sign, each.mean)),
        "setback": difference_of_games(final, max(earlier, key=fmean), len(earlier)),
    }
    return table.model_copy(update=found)


def _spread(items: Sequence[Item]) -> list[Item]:
    """Pick the first item, the last, and some at even steps between."""
    steps = min(len(items), _MOST_LEADERS) - 1
    return [items[round(n * (len(items) - 1) / max(steps, 1))] for n in range(steps + 1)]
