"""Pruning a team in the arena, and finding out what that cost."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from fireteam.arena._teams import fitted
from fireteam.battles._evaluator import FIRST_PRUNING_GAME
from fireteam.battles._scenario import Scenario
from fireteam.games._evaluating import evaluate_with
from fireteam.games._kinds import ArenaGame, evaluator_for
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._progress import Observer
from fireteam.search._pruning import pruned
from fireteam.trees import Team

# This is in the units of the objective `wins`, and is worth about one win in a hundred.
_TOLERANCE = 0.02
_FRESH_GAMES = 5000


@dataclass(frozen=True)
class Pruning:
    """The result of `prune`. `print` says what the cuts cost.

    Attributes:
        team: The pruned team.
        before: How the original team did on games that the pruning never saw.
        after: How the pruned team did on the same games.

    Example:
        >>> from fireteam import Scenario, prune
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return wait", LANGUAGE)
        >>> print(prune(team, Scenario(max_updates=10)))
        On 5,000 fresh games, it played just as before, and won 0.0%.
    """

    team: Team
    before: Evaluation
    after: Evaluation

    def summary(self) -> dict[str, Any]:
        """Return both evaluations as plain data."""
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
    scenario: ArenaGame | None = None,
    *,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Pruning:
    """Simplify a team, and then cut what never fires or does not matter in a scenario.

    Args:
        team: A team in the arena's language.
        scenario: The game, with the same default as in `evaluate`.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        The shorter team, and how both teams did on fresh games.

    Raises:
        InputError: The team does not fit the scenario, or has too many nodes.

    Example:
        >>> from fireteam import Scenario, prune
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return flee if health < 5 else wait", LANGUAGE)
        >>> prune(team, Scenario(max_updates=10)).team.nodes
        1
    """
    observer = observer or Observer()
    if isinstance(scenario, Scenario):
        scenario = scenario.replace(objective="wins")
    evaluator = evaluator_for(team, scenario, threads, observer)
    observer.stage_began("pruning", 0, None)
    short = pruned(
        fitted(team, evaluator.scenario.team),
        evaluator.play,
        lambda games: [FIRST_PRUNING_GAME + n for n in games],
        _TOLERANCE,
    )
    evaluator.observer = observer
    return Pruning(short, *(evaluate_with(evaluator, each, _FRESH_GAMES) for each in (team, short)))
