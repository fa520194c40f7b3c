"""How a race shares out its games. That follows from the games so far, and never from the budget.

A longer search therefore passes through a shorter one, and a run can go on with a larger budget.
"""

from typing import NamedTuple, Self

from fireteam.search._settings import RaceSettings, SearchSettings
from fireteam.search.race._archive import Archive
from fireteam.search.race._fitting import SAMPLES, STEPS

# A generation has this many rounds, and then a heat among this many teams.
ROUNDS, HEAT_PLACES = 4, 4
# After a fit, this many teams play this many times a round's games.
_FITTED_PLACES, _FITTED_GAMES = 3, 12
# A round has about this share of the games so far, within these limits on its teams.
_GROWTH, _FEWEST_PLACES, _MOST_PLACES = 0.04, 3, 125
# A team plays more games where noise is over this multiple of the variance between teams.
_USUAL_NOISE = 12
# The heat has this share of the rounds' games.
_HEAT_SHARE = 0.15
# A team can learn to escape a few old hazards, and yet take the risk in other games. So a team that
# runs the risk looks for new ones, in this many times the games of a team in the heat.
_SCOUTING = 12
# With quick games, a unit has one more game for each so many in the budget, up to a limit.
_BUDGET_FOR_A_UNIT, _LARGEST_UNIT = 15_000, 3
DEFAULT_BUDGET = 50_000
# After the early games, up to this share of a round's places go to teams that have played before.
_EARLY_GAMES, _SHARE_AGAIN = 300, 0.3


class Schedule(NamedTuple):
    """A round has `places` for teams, of which `again` are for old ones. Each team plays `games`.

    Each team in a heat plays `heat` games. Every team also plays up to `hazards` more.
    """

    places: int
    games: int
    heat: int
    hazards: int
    again: int = 0

    @classmethod
    def after(cls, played: float, archive: Archive, settings: RaceSettings) -> Self:
        noise, hazards = archive.noise, len(archive.hazards)
        # A search with more games for each team takes the same course in larger units.
        unit = settings.games / 2 if archive.is_noisy else 1
        played /= unit
        # Later gains are smaller, and take more games to show.
        wanted = (1 + played / 1000) ** 0.55
        wanted = max(wanted, min(wanted * noise / unit / _USUAL_NOISE, played / 400))
        games = max(int(unit * wanted + 0.3), 1) if archive.is_noisy else 1
        places = max(int(_GROWTH * played * unit / games), settings.population // 15)
        places = max(min(places, settings.population // ROUNDS, _MOST_PLACES), _FEWEST_PLACES)
        if not archive.is_noisy:
            return cls(places, 1, 1, hazards)
        heat = round(_HEAT_SHARE * ROUNDS * places * games / HEAT_PLACES)
        again = round(_SHARE_AGAIN * places * (1 - _EARLY_GAMES / max(played, _EARLY_GAMES)))
        return cls(places, games, max(heat, 2), hazards, again)

    @property
    def scouting(self) -> int:
        """The games in which a generation looks for new hazards."""
        return _SCOUTING * self.heat if self.hazards else 0

    @property
    def sample_games(self) -> int:
        """The games of each sample in a fit."""
        return (self.games + 1) // 2

    @property
    def fitted_games(self) -> int:
        return _FITTED_GAMES * self.games

    def most_games(self, *, may_fit: bool) -> int:
        """Return the most games that a generation can take."""
        rounds = ROUNDS * self.places * (self.games + self.hazards)
        usual = rounds + HEAT_PLACES * (self.heat + self.hazards) + self.scouting + self.hazards
        fitted = _FITTED_PLACES * (self.fitted_games + self.hazards)
        return max(usual, STEPS * SAMPLES * self.sample_games + fitted) if may_fit else usual


def for_quick_games(settings: SearchSettings) -> SearchSettings:
    """With many games that are cheaper than thinking, choose fewer teams and play each more."""
    budget = settings.budget or (0 if settings.generations else DEFAULT_BUDGET)
    games = settings.race.games * min(max(budget // _BUDGET_FOR_A_UNIT, 1), _LARGEST_UNIT)
    return settings.model_copy(update={"race": settings.race.model_copy(update={"games": games})})


def play_off_games(played: int) -> int:
    """The play-off has 14% of a small search's games, and 4% of a large one's."""
    return max(int(min(0.14 * played, 100 + 0.04 * played)), 6)
