"""What teams have in common: their agents grouped into roles, and their likeness by setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._jobs import Habits

_MOST_ROLES = 8
_SHARE_TO_EXPLAIN = 0.75
_SHARE_TO_NAME = 0.1
_SHUFFLES = 999


@dataclass(frozen=True)
class Role:
    name: str
    # Each member is its environment's index, its run, and its number in the team.
    members: list[tuple[int, int, int]]
    habits: Habits


class Likeness(NamedTuple):
    """The share of the variance in teams' habits that a setting explains, and that luck would."""

    setting: str
    explained: float
    by_chance: float
    p: float


def mean_habits(agents: Sequence[Habits]) -> Habits:
    spacings = [each.spacing for each in agents if each.spacing is not None]
    return Habits(
        goals={goal: fmean(each.goals.get(goal, 0) for each in agents) for goal in GOALS},
        damage={name: fmean(each.damage.get(name, 0) for each in agents) for name in WEAPONS},
        spacing=fmean(spacings) if spacings else None,
    )


def find_roles(findings: Findings) -> list[Role]:
    """Group the agents by k-means into the fewest roles that explain enough, commonest first."""
    from scipy.cluster.vq import kmeans, vq

    agents = {
        (index, run, number): habits
        for index, runs in enumerate(findings.outcomes)
        for run, outcome in runs.items()
        for number, habits in enumerate(outcome.agents, 1)
    }
    points = np.array([*map(_point, agents.values())])
    random, labels = np.random.default_rng(findings.study.scenario.seed), np.zeros(len(points), int)
    for count in range(2, min(_MOST_ROLES, len(np.unique(points, axis=0))) + 1):
        labels = vq(points, kmeans(points, count, rng=random)[0])[0]
        if _explained(points, labels) >= _SHARE_TO_EXPLAIN:
            break
    groups = [
        [member for member, own in zip(agents, labels, strict=True) if own == label]
        for label in np.unique(labels)
    ]
    roles = []
    for number, members in enumerate(sorted(groups, key=len, reverse=True), 1):
        habits = mean_habits([agents[member] for member in members])
        roles.append(Role(f"{number}. {_describe(habits)}", members, habits))
    return roles


def find_likeness(findings: Findings) -> list[Likeness]:
    """Measure how far each setting makes teams alike, with a p-value by permutation."""
    teams = [
        (environment.settings, _point(mean_habits(outcome.agents)))
        for environment, runs in zip(findings.study.environments, findings.outcomes, strict=True)
        for outcome in runs.values()
    ]
    points = np.array([point for _, point in teams])
    random, found = np.random.default_rng(findings.study.scenario.seed), []
    for key in (key for key, values in findings.study.vary.items() if len(values) > 1):
        labels = np.unique([settings[key] for settings, _ in teams], return_inverse=True)[1]
        explained = _explained(points, labels)
        shuffled = [_explained(points, random.permutation(labels)) for _ in range(_SHUFFLES)]
        p = (1 + sum(each >= explained - 1e-12 for each in shuffled)) / (_SHUFFLES + 1)
        found.append(Likeness(key, explained, fmean(shuffled), p))
    return found


def damage_shares(habits: Habits) -> dict[str, float]:
    total = sum(habits.damage.values()) or 1
    return {name: habits.damage.get(name, 0) / total for name in WEAPONS}


def _point(habits: Habits) -> list[float]:
    """Return an agent's shares of time and of damage, which are on one scale."""
    return [habits.goals.get(goal, 0) for goal in GOALS] + [*damage_shares(habits).values()]


def _explained(points: NDArray[np.float64], labels: NDArray[np.integer]) -> float:
    centred = points - points.mean(axis=0)
    between = sum(
        np.sum(centred[labels == label].sum(axis=0) ** 2) / np.sum(labels == label)
        for label in np.unique(labels)
    )
    return float(between / (np.sum(centred**2) or 1))


def _describe(habits: Habits) -> str:
    first, second, *_ = sorted(habits.goals, key=lambda goal: -habits.goals[goal])
    # Most agents mostly explore, so it is often the second goal that tells them apart.
    goals = f"{first} and {second}" if habits.goals[second] >= _SHARE_TO_NAME else first
    weapon = max(habits.damage, key=habits.damage.__getitem__)
    return f"{goals}, with {weapon}" if habits.damage[weapon] else goals
