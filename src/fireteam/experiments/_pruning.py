"""Pruning a team in the arena, and finding out what that cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from fireteam.evolution._pruning import pruned
from fireteam.evolution._search import Trial
from fireteam.experiments._evaluation import Evaluation, judge, venue_for
from fireteam.experiments._fitness import race_fitness
from fireteam.experiments._progress import Observer
from fireteam.experiments._scenario import Scenario
from fireteam.experiments._venue import FIRST_PRUNING_GAME
from fireteam.trees import Team

# Of a race's fitness. It is worth about one win in a hundred.
_TOLERANCE = 0.02
_FRESH_GAMES = 5000


@dataclass(frozen=True)
class Pruning:
    """The pruned team, and how it and the original did on games that the pruning never saw."""

    team: Team
    before: Evaluation
    after: Evaluation

    def summary(self) -> dict[str, Any]:
        return {"before": self.before.summary(), "after": self.after.summary()}

    def __str__(self) -> str:
        before, after, games = self.before.win_rate, self.after.win_rate, self.before.games
        played = f"On {games:,} fresh games"
        if (before, self.before.updates) == (after, self.after.updates):
            return f"{played}, it played just as before, and won {after:.1%}."
        error = math.sqrt((before * (1 - before) + after * (1 - after)) / games)
        margin = NormalDist().inv_cdf(0.975) * error
        return (
            f"{played}, wins went from {before:.1%} to {after:.1%}: "
            f"a change of {100 * (after - before):+.1f} ± {100 * margin:.1f} points."
        )


def prune(
    team: Team,
    scenario: Scenario | None = None,
    *,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Pruning:
    """Simplify, then cut what never fires or does not matter in this scenario."""
    observer = observer or Observer()
    venue = venue_for(team, scenario or Scenario(), threads, observer)

    def score(trials: Sequence[Trial]) -> list[float]:
        results = venue.play(trials, Observer(), FIRST_PRUNING_GAME)
        return [race_fitness(totals, venue.scenario) for totals in results]

    observer.stage_began("pruning", 0, None)
    short = pruned(team, score, _TOLERANCE)
    return Pruning(short, *(judge(each, venue, _FRESH_GAMES, observer) for each in (team, short)))
