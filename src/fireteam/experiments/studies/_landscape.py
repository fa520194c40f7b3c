"""How hard scenarios are for the paper's search, judged without running that search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from fireteam.experiments.studies._findings import Findings, tested_figures
from fireteam.runs._evolving import evolve
from fireteam.runs._game import Evaluator, Game
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.runs._scenario import Playable, RunScenario
from fireteam.search._hardness import (
    Cloud,
    Measure,
    Problem,
    bin_centres,
    fitness_distance_correlation,
    negative_slope_coefficient,
    sample_cloud,
    with_interval,
)
from fireteam.search._space import Space, Trees
from fireteam.search._trials import Trial
from fireteam.search.paper._growing import Grower
from fireteam.search.paper._operators import swap_mutation
from fireteam.statistics._inference import SIGNIFICANT, spearman
from fireteam.storage._settings import Integer, Settings, setting, validate
from fireteam.trees import Team
from fireteam.trees._distance import team_distance

# Without a known worst fitness, it is taken to be the worst of this many random teams.
_TEAMS_FOR_A_SCALE = 20
_FEWEST_TO_RANK = 3


class _Effort(Settings):
    samples: Integer = setting(500, "the number of teams to sample", 20, 100_000)
    mutants: Integer = setting(4, "the mutants of each team", 1, 1000)


@dataclass(frozen=True)
class Landscape:
    """Two measures of how hard a scenario is to search.

    Each has a `value`, and the `low` and `high` of its 95% interval.

    Attributes:
        scenario: The scenario that was sampled.
        negative_slope: The negative slope coefficient. It is 0 if the scenario is easy, but
            also if there is only one of the `bins`, and it then tells nothing.
        fitness_distance: The fitness distance correlation, which is near 1 if it is easy. It is
            None if every team is as far from the best as any other.
        cloud: A row for each team: its fitness, its best mutant's, and its distance from the best.

    Example:
        >>> from fireteam import Scenario, landscape
        >>> scenario = Scenario(max_updates=10, search={"generations": 1, "paper": {"games": 1}})
        >>> found = landscape(scenario, samples=20, mutants=1)
        >>> found.cloud.shape, sorted(found.summary())
        ((20, 3), ['bins', 'cloud', 'fitness_distance', 'negative_slope'])
    """

    scenario: RunScenario = field(repr=False)
    negative_slope: Measure
    fitness_distance: Measure | None
    cloud: Cloud = field(repr=False, compare=False)

    @property
    def bins(self) -> int:
        """How many bins the cloud fills. A slope needs two."""
        return len(bin_centres(self.cloud))

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam landscape --json` prints it."""
        return {
            "negative_slope": self.negative_slope._asdict(),
            "bins": self.bins,
            "fitness_distance": self.fitness_distance and self.fitness_distance._asdict(),
            "cloud": self.cloud.tolist(),
        }


def telling_measures(found: Landscape) -> dict[str, Measure | None]:
    """Return each measure by its name, or None if the cloud cannot tell it."""
    slope = found.negative_slope if found.bins > 1 else None
    return {"negative_slope": slope, "fitness_distance": found.fitness_distance}


def landscape(
    scenario: Playable | None = None,
    *,
    best: Team | None = None,
    samples: int = 500,
    mutants: int = 4,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Landscape:
    """Measure how hard a game is for the paper's search, from random teams and their mutants.

    Args:
        scenario: Any game; by default, the paper's.
        best: The best known team. Without one, the scenario's search first finds one.
        samples: How many teams to sample, by Metropolis-Hastings.
        mutants: How many mutants of each team play.
        threads: How many threads play; by default, one for each core. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        The negative slope coefficient, the fitness distance correlation, and their samples.

    Raises:
        InputError: The scenario cannot be played, or a number is out of range.

    Example:
        >>> from fireteam import Scenario, landscape
        >>> scenario = Scenario(max_updates=10, search={"generations": 1, "paper": {"games": 1}})
        >>> landscape(scenario, samples=20, mutants=1).negative_slope.value <= 0
        True
    """
    game, observer = game_for(scenario, []), observer or Observer()
    validate(_Effort, {"samples": samples, "mutants": mutants}, None)
    best = game.in_own_language(
        best or evolve(game.scenario, threads=threads, observer=observer).team
    )
    random, progress = Random(f"{game.scenario.seed} landscape"), StagesOnly(observer)
    with playing(game, threads, progress) as evaluator:
        observer.stage_began("sampling", 0, samples)
        problem = _problem(game, evaluator, best)
        cloud = sample_cloud(random, problem, samples, mutants, lambda: observer.steps_ended(1))
    return Landscape(
        game.scenario,
        with_interval(random, negative_slope_coefficient, cloud),
        with_interval(random, fitness_distance_correlation, cloud) if np.ptp(cloud[:, 2]) else None,
        cloud,
    )


def _problem(game: Game, evaluator: Evaluator, best: Team) -> Problem[Trees]:
    agents, search = game.scenario.team_size, game.scenario.search
    space = Space(game.language, agents, search, game.start, game.classes, lacks=game.lacks)
    grower = Grower(
        space.language, search.paper.min_creation_depth, search.paper.max_creation_depth
    )
    # All play the same games, or the best mutant would be only the luckiest.
    seeds = game.spare_seeds("landscape", range(search.paper.games))
    # A game with no fitness of its own is measured by how far a team falls behind the best.
    top = None if game.worst_fitness else evaluator.play([Trial(best, seeds)])[0].scores.mean()

    def draw(random: Random) -> Trees:
        return tuple(grower.ramped_tree(random) for _ in range(space.size))

    def fitness(candidates: Sequence[Trees]) -> list[float]:
        teams = [*map(space.team, candidates)]
        batch = zip(teams, evaluator.play([Trial(team, seeds) for team in teams]), strict=True)
        if top is None:
            return [game.figures(team, results)["fitness"] for team, results in batch]
        return [float(top - results.scores.mean()) for _, results in batch]

    scale = Random(f"{game.scenario.seed} scale")
    return Problem(
        draw=draw,
        mutate=lambda random, trees: swap_mutation(random, trees, grower, search.paper.max_depth),
        score=fitness,
        distance_to_best=lambda trees: team_distance(
            space.team(trees).trees, best.trees_for(agents)
        ),
        worst=game.worst_fitness or max(fitness([draw(scale) for _ in range(_TEAMS_FOR_A_SCALE)])),
    )


class Site(NamedTuple):
    name: str
    scenario: RunScenario
    best: Team | None
    # In a game that does not count wins, this is the mean score.
    mean_wins: float | None = None


class Prediction(NamedTuple):
    """The rank correlation of a measure with the mean wins. Both should be higher where easier."""

    measure: str
    correlation: float
    p: float

    @property
    def is_borne_out(self) -> bool:
        return self.correlation > 0 and self.p < SIGNIFICANT


@dataclass(frozen=True)
class Survey:
    sites: Sequence[Site]
    landscapes: Sequence[Landscape]

    @cached_property
    def predictions(self) -> list[Prediction]:
        found = []
        for name in ("negative_slope", "fitness_distance"):
            pairs = [
                (measure.value, site.mean_wins)
                for site, each in zip(self.sites, self.landscapes, strict=True)
                if (measure := telling_measures(each)[name]) and site.mean_wins is not None
            ]
            if len(pairs) >= _FEWEST_TO_RANK:
                values, wins = zip(*pairs, strict=True)
                found.append(Prediction(name, *spearman(values, wins, self.sites[0].scenario.seed)))
        return found

    def summary(self) -> dict[str, Any]:
        return {
            "environments": [
                {"name": site.name, "mean_wins": site.mean_wins, **each.summary()}
                for site, each in zip(self.sites, self.landscapes, strict=True)
            ],
            "predictions": [each._asdict() for each in self.predictions],
        }


def sites_of(findings: Findings) -> list[Site]:
    headlines = findings.values(tested_figures(findings)[-1])
    return [
        Site(each.label, each.scenario, each.game.parse_team(best.team), fmean(values))
        for each, best, values in zip(
            findings.study.environments, findings.best, headlines, strict=True
        )
    ]


def survey(
    sites: Sequence[Site], samples: int, mutants: int, threads: int | None, observer: Observer
) -> Survey:
    effort: dict[str, Any] = {"samples": samples, "mutants": mutants, "threads": threads}
    return Survey(
        sites,
        [landscape(each.scenario, best=each.best, observer=observer, **effort) for each in sites],
    )
