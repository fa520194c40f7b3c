"""The last stage of co-evolution: leaders of several generations meet, on unseen games."""

from collections.abc import Sequence
from typing import TypeVar

import pydantic

from fireteam.runs._finished import Conclusion, Run
from fireteam.runs._game import Game
from fireteam.runs._progress import Observer
from fireteam.search._search import Generation
from fireteam.search._trials import Asking, Trial
from fireteam.search.coevolution._coevolution import Coevolution
from fireteam.trees import Team

OPPONENT_TEAM = "opponent.team"
_MOST_LEADERS = 6
# A cell has this share of the validation's games, so the whole table takes about twice as many.
_SHARE_FOR_A_CELL = 0.05

Item = TypeVar("Item")


class CrossTable(pydantic.BaseModel, allow_inf_nan=False):
    """`means` has a row for each of the `teams`, and a column for each of the `opponents`.

    Those are the numbers of generations, where 0 is the scenario's own opponent.
    """

    figure: str
    games: pydantic.PositiveInt
    teams: list[int] = pydantic.Field(min_length=1)
    opponents: list[int] = pydantic.Field(min_length=1)
    means: list[list[float]]

    @pydantic.model_validator(mode="after")
    def _check_shape(self) -> "CrossTable":
        if [*map(len, self.means)] != [len(self.opponents)] * len(self.teams):
            raise ValueError("the table lacks some of its cells")
        return self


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
    means = (float(game.headlines(results).mean()) for results in batch)
    table = CrossTable(
        figure=game.headline,
        games=len(seeds),
        teams=rows,
        opponents=columns,
        means=[[next(means) for _ in columns] for _ in rows],
    )
    return Conclusion({"cross_table": table.model_dump()}, {OPPONENT_TEAM: str(opponent)})


def _spread(items: Sequence[Item]) -> list[Item]:
    """Pick the first item, the last, and some at even steps between."""
    steps = min(len(items), _MOST_LEADERS) - 1
    return [items[round(n * (len(items) - 1) / max(steps, 1))] for n in range(steps + 1)]
