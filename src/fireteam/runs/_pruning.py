"""`prune`, for any game: cutting a team down, and finding out what that cost."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from fireteam._errors import InputError, count
from fireteam.runs._evaluating import evaluation_of
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.search._pruning import pruned
from fireteam.statistics._intervals import difference_of_games
from fireteam.trees import Team
from fireteam.trees._team import for_agents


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
        before, after = self.before, self.after
        played = f"On {count(before.games, 'fresh game')}"
        is_same = (before.values, before.updates) == (after.values, after.updates)
        change = difference_of_games(before.values, after.values)
        if after.wins is None and is_same:
            return f"{played}, it scored just as before, with a mean of {after.mean:.4g}."
        if after.wins is None:
            went = f"the mean score went from {before.mean:.4g} to {after.mean:.4g}"
            return f"{played}, {went}: a change of {change.describe()}."
        if is_same:
            return f"{played}, it played just as before, and won {after.mean:.1%}."
        went = f"wins went from {before.mean:.1%} to {after.mean:.1%}"
        return f"{played}, {went}: a change of {change.scaled(100):+.1f} points."


def prune(
    team: Team,
    scenario: Playable | None = None,
    *,
    tolerance: float | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Pruning:
    """Simplify a team, and then cut what never fires or does not matter in a game.

    Args:
        team: A team in the game's language.
        scenario: Any game, with the same default as in `evaluate`.
        tolerance: How much of the mean score all the cuts together may cost. By default that is
            none or, in the arena, about one win in a hundred.
        threads: How many games are played at once. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        The shorter team, and how both teams did on fresh games.

    Raises:
        InputError: The team does not fit the game, or has too many nodes.
        PlayError: A game of your own failed.

    Example:
        >>> from fireteam import Scenario, prune
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return flee if health < 5 else wait", LANGUAGE)
        >>> prune(team, Scenario(max_updates=10)).team.nodes
        1
    """
    game, observer = game_for(scenario, [team]).for_pruning(), observer or Observer()
    team, tolerance = game.fitted(team), game.pruning_tolerance if tolerance is None else tolerance
    if not tolerance >= 0:
        raise InputError(f"tolerance: should be at least 0, not {tolerance}")
    with playing(game, threads, observer) as evaluator:
        observer.stage_began("pruning", 0, None)
        seeds = partial(game.spare_seeds, "pruning")
        short = pruned(team, evaluator.play, seeds, tolerance, game.validation_games)
        fresh = range(game.fresh_games)
        judged = [evaluation_of(each, game, evaluator, fresh, observer) for each in (team, short)]
    return Pruning(for_agents(short, game.scenario.team_size), *judged)
