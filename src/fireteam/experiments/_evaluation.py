"""Judging one team on games that no search has seen."""

import math
import time
from dataclasses import asdict, dataclass, field
from statistics import NormalDist
from typing import Any

from fireteam._errors import InputError, require_type
from fireteam.arena._arena import Totals
from fireteam.evolution._search import Trial
from fireteam.experiments._fitness import standardised_fitness
from fireteam.experiments._progress import Observer
from fireteam.experiments._scenario import Scenario, label
from fireteam.experiments._venue import Venue
from fireteam.trees import Team

MAX_GAMES = 10**9


@dataclass(frozen=True)
class Tally:
    name: str
    games: int
    wins: int


@dataclass(frozen=True)
class Evaluation:
    """How a team did. `fitness` is the paper's standardised fitness, where 0 is the best."""

    games: int
    wins: int
    losses: int
    draws: int
    fitness: float
    updates: int
    # Spent playing, without start-up. It alone differs between two runs of one seed.
    seconds: float = field(compare=False)
    # The wins in each environment, if the scenario mixes several.
    environments: tuple[Tally, ...] = ()

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate."""
        spread = NormalDist().inv_cdf(0.975) ** 2
        centre = self.wins + spread / 2
        margin = math.sqrt(spread * (self.wins * (1 - self.win_rate) + spread / 4))
        total = self.games + spread
        return max((centre - margin) / total, 0), min((centre + margin) / total, 1)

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


def evaluate(
    team: Team,
    scenario: Scenario | None = None,
    *,
    games: int = 1000,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Evaluation:
    """Play games 0, 1, 2... of the scenario's seed. Searches never play these."""
    scenario = scenario or Scenario()
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"games: should be from 1 to {MAX_GAMES:,}, not {games}")
    observer = observer or Observer()
    return judge(team, venue_for(team, scenario, threads, observer), games, observer)


def venue_for(team: Team, scenario: Scenario, threads: int | None, observer: Observer) -> Venue:
    """The scenario's venue, compiled, once the team is known to fit it."""
    require_type(team, Team, "load_team")
    require_type(scenario, Scenario, "Scenario.load")
    venue = Venue(scenario, threads)
    venue.check(team)
    venue.compile(observer)
    return venue


def judge(team: Team, venue: Venue, games: int, observer: Observer) -> Evaluation:
    observer.stage_began("evaluating", 0, games)
    start, scenario = time.perf_counter(), venue.scenario
    (parts,) = venue.play_apart([Trial(team, range(games))], observer)
    seconds, totals = time.perf_counter() - start, sum(parts, Totals())
    nodes = sum(map(len, team.trees_for(scenario.team.size)))
    return Evaluation(
        games=games,
        wins=totals.wins,
        losses=totals.losses,
        draws=totals.draws,
        fitness=standardised_fitness(totals, nodes, scenario, scenario.fitness),
        updates=totals.updates,
        seconds=seconds,
        environments=tuple(
            Tally(label(scenario, environment), part.games, part.wins)
            for environment, part in zip(venue.environments, parts, strict=True)
            if len(parts) > 1
        ),
    )
