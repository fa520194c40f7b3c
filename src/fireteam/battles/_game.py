"""A battle, as a `Game`."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from fireteam.arena._arena import ENDING, Totals
from fireteam.arena._language import OPTIONAL_SETS
from fireteam.battles._arena_game import ArenaGame
from fireteam.battles._evaluator import BattleEvaluator, totals_of
from fireteam.battles._objectives import OBJECTIVES, standardised_fitness
from fireteam.battles._scenario import Scenario, objective_of
from fireteam.runs._game import Style
from fireteam.search._trials import Results


class Battle(ArenaGame):
    scenario: Scenario
    objective: str
    word_sets, evaluator_kind = OPTIONAL_SETS, BattleEvaluator
    styles: ClassVar[Mapping[str, Style]] = {
        "range": Style("Range of fighting, in pixels", "fights close up", "keeps far away"),
        "spread": Style("Spread of the squad, in pixels", "stays together", "spreads out"),
        "first_contact": Style("Seconds to first contact", "strikes early", "bides its time"),
        "moving": Style("Share of time on the move", "often stands", "keeps moving"),
    }

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario, scenario.search.start, scenario.enemy)
        weights = scenario.fitness
        self.length_factor, self.objective = weights.length_factor, objective_of(scenario)
        self.worst_fitness = weights.enemy_weight + 1 + 1 / weights.time_scaling
        self.sight = scenario.fov, scenario.view

    def is_the_papers(self) -> bool:
        free = {"fov", "view", "seed", "search", "objective"}
        return self.scenario.model_dump(exclude=free) == Scenario().model_dump(exclude=free)

    def for_pruning(self) -> "Battle":
        return Battle(self.scenario.replace(objective="wins"))

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        scenario, objective = self.scenario, OBJECTIVES[self.objective]
        return [objective(totals_of(each), scenario, scenario.fitness) for each in batch]

    def _reported_fitness(self, sums: Mapping[str, float], nodes: int) -> float:
        """This is the paper's fitness whatever the objective, so that all runs can be compared."""
        totals = Totals(**{name: int(sums[name]) for name in ("games", *ENDING)})
        return standardised_fitness(totals, nodes, self.scenario, self.scenario.fitness)
