"""The evaluator of battles."""

from collections.abc import Mapping
from typing import Any

from fireteam.arena._arena import ENDING, Arena, Totals
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.battles._objectives import OBJECTIVES
from fireteam.battles._scenario import Scenario, objective_of, opposing_team
from fireteam.search._trials import Results, Values

# Evaluations count their games from 0, and can never reach as far as these.
FIRST_PRUNING_GAME, FIRST_SEARCH_GAME = 2**61, 2**62


class BattleEvaluator(ArenaEvaluator[Scenario]):
    """The score is the fitness of the scenario's objective, with its sign changed."""

    def _arena_for(self, environment: Scenario) -> Arena:
        return Arena(environment, environment.map, opposing_team(environment), self.measured)

    def _scores(self, measures: Mapping[str, Values]) -> Values:
        ending: dict[str, Any] = {name: measures[name] for name in ENDING}
        scenario, objective = self.scenario, OBJECTIVES[objective_of(self.scenario)]
        fitness: Values = objective(Totals(games=1, **ending), scenario, scenario.fitness)
        return -fitness


def totals_of(results: Results) -> Totals:
    sums = {name: int(results.measures[name].sum()) for name in ENDING}
    return Totals(games=len(results), **sums)
