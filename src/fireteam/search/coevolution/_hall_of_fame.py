"""The past leaders of one side, and how often the other side is to meet each of them.

The hall of fame is that of Rosin and Belew (1997). Opponents that do best against the present
leader are met most, as in the prioritised fictitious self-play of Vinyals and others (2019).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fireteam.search._trials import Values
from fireteam.trees import Team

# The other side's present leader has this share of the games, and so has the scenario's own
# opponent, beside what it earns by being hard.
_FIXED_SHARE = 0.15
# A leader changes, so in each generation its earlier games count this much less.
_FADING = 0.8
# Steps of this size spread any run of game numbers evenly from 0 to 1.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class HallOfFame:
    """A member that is None is the scenario's own opponent.

    `totals` and `games` are the other side's leader's recent score and games against each member.
    """

    members: tuple[Team | None, ...] = ()
    generations: tuple[int, ...] = ()
    totals: tuple[float, ...] = ()
    games: tuple[float, ...] = ()

    def admitted(self, team: Team | None, generation: int) -> Self:
        if team in self.members:
            return self
        return type(self)(
            (*self.members, team),
            (*self.generations, generation),
            (*self.totals, 0),
            (*self.games, 0),
        )

    def told(self, totals: Values, games: Values) -> Self:
        """Take in a generation's scores against each member."""
        return replace(
            self,
            totals=tuple((_FADING * np.array(self.totals) + totals).tolist()),
            games=tuple((_FADING * np.array(self.games) + games).tolist()),
        )

    def shares(self) -> Values:
        """The share of the games for each member, and last for the side's present leader.

        The hardest member has twice the games of the second, and three times those of the third.
        One that has not been met counts as the hardest.
        """
        means = [t / n if n else -np.inf for t, n in zip(self.totals, self.games, strict=True)]
        weights = 1 / (1 + np.argsort(np.argsort(means, kind="stable")))
        fixed = _FIXED_SHARE * np.array([*(each is None for each in self.members), True])
        shares = fixed + (1 - fixed.sum()) * np.append(weights / weights.sum(), 0)
        return np.asarray(shares / shares.sum())


def drawn(shares: Values, games: Sequence[int]) -> NDArray[np.intp]:
    """An opponent's index for each numbered game, so that all who play it meet the same one."""
    places = np.asarray(games) * _GOLDEN_RATIO % 1
    return np.asarray(np.searchsorted(np.cumsum(shares)[:-1], places, side="right"))
