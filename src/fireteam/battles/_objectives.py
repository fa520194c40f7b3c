"""What a search in the arena strives for. Each objective is a fitness, where 0 is the best."""

from collections.abc import Callable, Mapping
from typing import Any

from fireteam.arena._arena import Totals
from fireteam.arena._rules import Rules, Side
from fireteam.search._search import LENGTH_FACTOR
from fireteam.storage._settings import Number, Settings, setting


class FitnessSettings(Settings):
    """The weights of the paper's fitness, which is reported whatever the objective."""

    enemy_weight: Number = setting(5, "worth of damage done, against health kept", 0, 1e6)
    time_scaling: Number = setting(4, "a game of full length is worth 1 over this", 1e-6, 1e12)
    length_factor: Number = setting(LENGTH_FACTOR, "this many nodes cost 1", 1e-6, 1e12)


def paper_fitness(totals: Totals, rules: Rules, weights: FitnessSettings) -> Any:
    """Section 4.1 of Doherty and O'Riordan, before the cost of the nodes is added."""
    enemy_left = _share(totals.enemy_health, totals, rules.enemy)
    team_left = _share(totals.team_health, totals, rules.team)
    duration = totals.updates / (totals.games * rules.max_updates)
    return (
        weights.enemy_weight * enemy_left + (1 - team_left) + (1 - duration) / weights.time_scaling
    )


def wins_fitness(totals: Totals, rules: Rules, weights: FitnessSettings) -> Any:
    """Wins, with damage to lead the way to them, and health to rank them. Hiding earns nothing."""
    enemy_left = _share(totals.enemy_health, totals, rules.enemy)
    margin = _share(totals.winning_health, totals, rules.team)
    return 1 - totals.wins / totals.games + 2 * enemy_left + (1 - margin) / 2


# Given arrays with an entry for each game in place of totals, they give each game's fitness.
OBJECTIVES: Mapping[str, Callable[[Totals, Rules, FitnessSettings], Any]] = {
    "wins": wins_fitness,
    "paper": paper_fitness,
}


def standardised_fitness(
    totals: Totals, nodes: int, rules: Rules, weights: FitnessSettings
) -> float:
    """The paper's whole fitness, with the cost of the nodes."""
    return float(paper_fitness(totals, rules, weights) + nodes / weights.length_factor)


def _share(health: int, totals: Totals, side: Side) -> float:
    return health / (totals.games * side.full_health)
