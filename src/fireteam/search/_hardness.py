"""Two measures of how hard a problem is to search, for any kind of candidate.

They are the negative slope coefficient of Vanneschi and others (2004), and the fitness distance
correlation of Jones and Forrest (1995). A fitness of 0 is the best.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Candidate = TypeVar("Candidate")
Cloud = NDArray[np.float64]

_BINS = 10
_FEWEST_IN_A_BIN = 10
_RESAMPLES = 1000
_PROPOSALS_AT_A_TIME = 50
# So that the chain can leave a rare good candidate in bounded time.
_LEAST_CHANCE = 0.05


class Measure(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, form: str) -> str:
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})"


@dataclass(frozen=True)
class Problem(Generic[Candidate]):
    """`worst` is the fitness of a candidate that achieves nothing."""

    draw: Callable[[Random], Candidate]
    mutate: Callable[[Random, Candidate], Candidate]
    score: Callable[[Sequence[Candidate]], Sequence[float]]
    distance_to_best: Callable[[Candidate], float]
    worst: float


def sample_cloud(
    random: Random,
    problem: Problem[Candidate],
    samples: int,
    mutants: int,
    on_sample: Callable[[], None] = lambda: None,
) -> Cloud:
    """A row for each sample: its fitness, its best mutant's, and its distance to the best."""
    rows = []
    for candidate, fitness in islice(_metropolis_hastings(random, problem), samples):
        neighbours = problem.score([problem.mutate(random, candidate) for _ in range(mutants)])
        rows.append((fitness, min(neighbours), problem.distance_to_best(candidate)))
        on_sample()
    return np.array(rows)


def bin_centres(cloud: Cloud) -> Cloud:
    """The mean point in each bin of equal width. A bin with too few points joins the next."""
    points = cloud[np.argsort(cloud[:, 0], kind="stable"), :2]
    edges = np.linspace(points[0, 0], points[-1, 0], _BINS + 1)[1:-1]
    cuts = [0]
    for cut in np.searchsorted(points[:, 0], edges):
        if min(cut - cuts[-1], len(points) - cut) >= _FEWEST_IN_A_BIN:
            cuts.append(cut)
    return np.array([part.mean(axis=0) for part in np.split(points, cuts[1:])])


def negative_slope_coefficient(cloud: Cloud) -> float:
    """0 says easy. Below that, there are places where better candidates have worse mutants."""
    across, up = np.diff(bin_centres(cloud), axis=0).T
    return float(np.minimum(up / across, 0).sum())


def fitness_distance_correlation(cloud: Cloud) -> float:
    """Near 1, fitness leads toward the best. Near 0 it says nothing, and below 0 it misleads."""
    fitness, _, distance = cloud.T
    if np.ptp(fitness) == 0 or np.ptp(distance) == 0:
        return 0
    return float(np.corrcoef(fitness, distance)[0, 1])


def with_interval(random: Random, statistic: Callable[[Cloud], float], cloud: Cloud) -> Measure:
    """By the bootstrap's percentiles."""
    generator = np.random.default_rng(random.getrandbits(64))
    values = [statistic(generator.choice(cloud, len(cloud))) for _ in range(_RESAMPLES)]
    return Measure(statistic(cloud), *np.quantile(values, [0.025, 0.975]).tolist())


def _metropolis_hastings(
    random: Random, problem: Problem[Candidate]
) -> Iterator[tuple[Candidate, float]]:
    """Random candidates, each taken with a chance of its merit over the last taken one's."""
    merit = 0.0
    while True:
        proposals = [problem.draw(random) for _ in range(_PROPOSALS_AT_A_TIME)]
        for candidate, fitness in zip(proposals, problem.score(proposals), strict=True):
            own = max(problem.worst - fitness, 0)
            if random.random() * merit <= max(own, _LEAST_CHANCE * merit):
                merit = own
                yield candidate, fitness
