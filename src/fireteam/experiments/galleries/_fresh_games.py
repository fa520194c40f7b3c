"""The games that follow a gallery's search, none of which any earlier choice has seen."""

from collections.abc import Sequence

from fireteam.runs._task import Task
from fireteam.search._trials import Asking, Results, Trial
from fireteam.trees import Team


class FreshGames:
    """It goes on from the search's own numbers for its games, of which that used so many."""

    def __init__(self, task: Task, played: int) -> None:
        self._task, self._next = task, played

    def seeds(self, games: int) -> Sequence[int]:
        self._next += games
        return self._task.seeds(range(self._next - games, self._next))

    def play(self, teams: Sequence[Team], games: int) -> Asking[Sequence[Results]]:
        """Play all the teams on the same new games."""
        seeds = self.seeds(games)
        return (yield [Trial(team, seeds) for team in teams]) if teams else []
