"""The games that follow a gallery's search, none of which any earlier choice has seen."""

from collections.abc import Sequence

from fireteam.runs._game import Game
from fireteam.search._trials import Asking, Results, Trial
from fireteam.trees import Team


class FreshGames:
    """It numbers its games on from the search's own, of which there were `played`."""

    def __init__(self, game: Game, played: int) -> None:
        self._game, self._next = game, played

    def seeds(self, games: int) -> Sequence[int]:
        self._next += games
        return self._game.seeds(range(self._next - games, self._next))

    def play(self, teams: Sequence[Team], games: int) -> Asking[Sequence[Results]]:
        """Play all the teams on the same new games."""
        seeds = self.seeds(games)
        return (yield [Trial(team, seeds) for team in teams]) if teams else []
