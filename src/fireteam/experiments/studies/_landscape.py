"""How hard a scenario is for the paper's search, judged without running that search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from fireteam._errors import require_type
from fireteam.arena._teams import fitted, in_language
from fireteam.battles._evaluator import FIRST_SEARCH_GAME, BattleEvaluator, totals_of
from fireteam.battles._objectives import standardised_fitness
from fireteam.battles._scenario import Scenario
from fireteam.battles._task import BattleTask
from fireteam.games._run import evolve
from fireteam.runs._progress import Observer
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
from fireteam.storage._settings import Integer, Settings, setting, validate
from fireteam.trees import Team
from fireteam.trees._distance import team_distance


class _Effort(Settings):
    samples: Integer = setting(500, "teams", 20, 100_000)
    mutants: Integer = setting(4, "of each team", 1, 1000)


@dataclass(frozen=True)
class Landscape:
    """Two measures of how hard a scenario is to search. Each has a `value` and a 95% interval.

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

    scenario: Scenario = field(repr=False)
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
    """Each measure by its name, or None if the cloud cannot tell it."""
    slope = found.negative_slope if found.bins > 1 else None
    return {"negative_slope": slope, "fitness_distance": found.fitness_distance}


def landscape(
    scenario: Scenario | None = None,
    *,
    best: Team | None = None,
    samples: int = 500,
    mutants: int = 4,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Landscape:
    """Measure how hard a battle is for the paper's search, from random teams and their mutants.

    Args:
        scenario: The game; by default, the paper's.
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
    scenario, observer = scenario or Scenario(), observer or Observer()
    require_type(scenario, Scenario, "Scenario.load")
    validate(_Effort, {"samples": samples, "mutants": mutants}, None)
    best = best or evolve(scenario, threads=threads, observer=observer).team
    require_type(best, Team, "load_team")
    evaluator = BattleEvaluator(scenario, threads)
    evaluator.check(best)
    evaluator.compile(observer)
    problem = _problem(evaluator, best)
    observer.stage_began("sampling", 0, samples)
    random = Random(f"{scenario.seed} landscape")
    cloud = sample_cloud(random, problem, samples, mutants, lambda: observer.steps_ended(1))
    return Landscape(
        scenario,
        with_interval(random, negative_slope_coefficient, cloud),
        with_interval(random, fitness_distance_correlation, cloud) if np.ptp(cloud[:, 2]) else None,
        cloud,
    )


def _problem(evaluator: BattleEvaluator, best: Team) -> Problem[Trees]:
    scenario, weights = evaluator.scenario, evaluator.scenario.fitness
    settings = scenario.search.paper
    task, best = BattleTask(scenario), in_language(fitted(best, scenario.team), scenario.language)
    space = Space(task.language, scenario.team.size, scenario.search, task.start, task.classes)
    grower = Grower(space.language, settings.min_creation_depth, settings.max_creation_depth)

    def score(candidates: Sequence[Trees]) -> list[float]:
        # All play the same games, or the best mutant would be only the luckiest.
        teams = [*map(space.team, candidates)]
        trials = [
            Trial(team, range(FIRST_SEARCH_GAME, FIRST_SEARCH_GAME + settings.games))
            for team in teams
        ]
        return [
            standardised_fitness(totals, team.nodes, scenario, weights)
            for team, totals in zip(teams, map(totals_of, evaluator.play(trials)), strict=True)
        ]

    return Problem(
        draw=lambda random: tuple(grower.ramped_tree(random) for _ in range(space.size)),
        mutate=lambda random, trees: swap_mutation(random, trees, grower, settings.max_depth),
        score=score,
        distance_to_best=lambda trees: team_distance(
            space.team(trees).trees, best.trees_for(scenario.team.size)
        ),
        worst=weights.enemy_weight + 1 + 1 / weights.time_scaling,
    )
