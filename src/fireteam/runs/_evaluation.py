"""How a team did in games that no search has seen."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from fireteam.arena._arena import Totals
from fireteam.arena._teams import fitted
from fireteam.battles._evaluator import totals_of
from fireteam.battles._mix import environment_names
from fireteam.battles._objectives import standardised_fitness
from fireteam.battles._scenario import Scenario
from fireteam.search._trials import Results
from fireteam.statistics._estimates import wilson_interval
from fireteam.trees import Team

MAX_GAMES = 10**9


@dataclass(frozen=True)
class Tally:
    name: str
    games: int
    wins: int


@dataclass(frozen=True)
class Evaluation:
    """How a team did in the arena. `print` shows it in a sentence.

    Attributes:
        games: How many were played, which is the sum of `wins`, `losses` and `draws`.
        fitness: Where 0 is the best. In a battle, it is the paper's standardised fitness.
        updates: The length of all the games together.
        seconds: The time spent playing. It alone differs between two runs of one seed.
        environments: The `name`, `games` and `wins` of each environment, if there is a mix.

    Example:
        >>> from fireteam import Scenario, evaluate
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return wait", LANGUAGE)
        >>> result = evaluate(team, Scenario(max_updates=10), games=20)
        >>> result.draws, result.win_rate, round(result.interval[1], 2)
        (20, 0.0, 0.16)
    """

    games: int
    wins: int
    losses: int
    draws: int
    fitness: float
    updates: int
    seconds: float = field(compare=False)
    environments: tuple[Tally, ...] = ()

    @property
    def win_rate(self) -> float:
        """The share of the games that were won."""
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate."""
        return wilson_interval(self.wins, self.games)

    def summary(self) -> dict[str, Any]:
        """The result as plain data, as `fireteam evaluate --json` prints it."""
        return asdict(self) | {
            "environments": [*map(asdict, self.environments)],
            "win_rate": self.win_rate,
            "interval": list(self.interval),
        }

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"Won {self.win_rate:.1%} (95% interval {low:.1%} to {high:.1%}): "
            f"{self.wins:,} won, {self.losses:,} lost, {self.draws:,} drawn. "
            f"Fitness {self.fitness:.3f} (0 is best)."
        ) + "".join(
            f"\n  {each.name}: {each.wins:,} of {each.games:,}" for each in self.environments
        )


def evaluation_of(team: Team, scenario: Scenario, batches: Iterable[Results]) -> Evaluation:
    """Sum up a battle's games. Each batch goes round the environments, starting with the first."""
    names = environment_names(scenario)
    parts = [Totals()] * len(names)
    for results in batches:
        parts = [part + totals_of(results[n :: len(names)]) for n, part in enumerate(parts)]
    totals, team = sum(parts, Totals()), fitted(team, scenario.team)
    nodes = team.nodes if team.classes else sum(map(len, team.trees_for(scenario.team.size)))
    return Evaluation(
        games=totals.games,
        wins=totals.wins,
        losses=totals.losses,
        draws=totals.draws,
        fitness=standardised_fitness(totals, nodes, scenario, scenario.fitness),
        updates=totals.updates,
        seconds=0,
        environments=tuple(
            Tally(name, part.games, part.wins)
            for name, part in zip(names, parts, strict=True)
            if len(parts) > 1
        ),
    )
