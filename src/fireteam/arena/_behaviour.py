"""What a team does over many games: its goals, its damage, its spacing and its whereabouts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import NONE, Goal, Phase
from fireteam.arena._map import Map
from fireteam.arena._records import read_column

# Between two samples, an agent seldom changes its goal or crosses a square of the heat map.
_UPDATES_BETWEEN_SAMPLES = 7
_SQUARES_ON_THE_LONGER_SIDE = 82
_SAMPLED = ("alive", "position", "side", "choice", "goal", "role")
_SAMPLES_AT_ONCE = 32


@dataclass(frozen=True)
class Behaviour:
    """Each array is indexed first by agent, with the enemy last. Time counts only while alive."""

    games: int
    # This is the share of its time that it spent on each goal.
    time_by_goal: NDArray[np.float64]
    # This is the damage that it did to opponents with each weapon, in an average game.
    damage_by_weapon: NDArray[np.float64]
    # This is the mean distance to its nearest living team mate, or NaN if it never had one.
    spacing: NDArray[np.float64]
    # These count the samples that found it in each square of the map, by row and column.
    visits: NDArray[np.int64]


def observe(
    games: NDArray[np.void],
    advance: Callable[[int], None],
    agent_count: int,
    layout: Map,
    has_roles: bool,
) -> Behaviour:
    """Sample new games, as `advance` plays them all up to each update that it is given."""
    square = max(layout.width, layout.height) / _SQUARES_ON_THE_LONGER_SIDE
    shape = math.ceil(layout.height / square), math.ceil(layout.width / square)
    goals = np.zeros((agent_count, len(Goal)), np.int64)
    visits = np.zeros((agent_count, *shape), np.int64)
    gaps, gap_counts = np.zeros(agent_count), np.zeros(agent_count)
    for samples in _samples(games, advance, agent_count):
        in_play, positions, sides = samples["alive"], samples["position"], samples["side"]
        nearest = np.full(in_play.shape, np.inf, np.float32)
        for one, other in combinations(range(agent_count), 2):
            mates = in_play[one] & in_play[other] & (sides[one] == sides[other])
            distances = np.where(mates, abs(positions[one] - positions[other]), np.inf)
            nearest[[one, other]] = np.minimum(nearest[[one, other]], distances)
        gaps += nearest.sum(axis=1, dtype=float, where=np.isfinite(nearest))
        gap_counts += np.isfinite(nearest).sum(axis=1)
        agent, points = in_play.nonzero()[0], positions[in_play] / square
        choice, goal, role = (samples[name][in_play] for name in ("choice", "goal", "role"))
        # A compound choice counts as itself, unless it was not possible.
        goal = np.where((choice > Goal.GO_TO_POST) & (goal != Goal.EXPLORE), choice, goal)
        _count(goals, agent, np.where(has_roles & (role != NONE), Goal.DEFEND + role, goal))
        _count(visits, agent, points.imag.astype(int), points.real.astype(int))
    return Behaviour(
        len(games),
        goals / np.maximum(goals.sum(axis=1, keepdims=True), 1),
        games["agents"]["damage_dealt"][:, :agent_count].mean(axis=0),
        np.divide(gaps, gap_counts, out=np.full(agent_count, np.nan), where=gap_counts > 0),
        visits,
    )


def _samples(
    games: NDArray[np.void], advance: Callable[[int], None], agent_count: int
) -> Iterator[dict[str, NDArray[Any]]]:
    """Yield the agents' fields in many samples at a time, with a column for each sample."""
    taken, playing, until = [], np.arange(len(games)), 1
    agents, phases = games["agents"], games["phase"]
    while len(playing):
        advance(until)
        until += _UPDATES_BETWEEN_SAMPLES
        playing = playing[phases[playing] != Phase.OVER]
        taken.append([read_column(agents, name, playing) for name in _SAMPLED])
        if len(taken) == _SAMPLES_AT_ONCE or not len(playing):
            columns = zip(_SAMPLED, zip(*taken, strict=True), strict=True)
            yield {name: np.concatenate(parts).T[:agent_count] for name, parts in columns}
            taken = []


def _count(counts: NDArray[np.int64], *indices: NDArray[Any]) -> None:
    places = np.ravel_multi_index(indices, counts.shape)
    counts += np.bincount(places, minlength=counts.size).reshape(counts.shape)
