"""The evaluator of battles."""

from collections.abc import Mapping
from typing import Any

from fireteam._errors import count
from fireteam.arena._arena import ENDING, Arena, Totals
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._recording import Recording
from fireteam.battles._arena_evaluator import ArenaEvaluator, endings_of
from fireteam.battles._objectives import OBJECTIVES
from fireteam.battles._scenario import Scenario, objective_of, opposing_team
from fireteam.reports._cast import battle_cast
from fireteam.reports._footage import Footage
from fireteam.search._trials import Results, Values
from fireteam.trees import Team


class BattleEvaluator(ArenaEvaluator[Scenario]):
    """The score is the fitness of the scenario's objective, with its sign changed."""

    colours = "blue", "orange"

    def _arena_for(self, environment: Scenario) -> Arena:
        return Arena(environment, environment.map, opposing_team(environment), self.measured)

    def _scores(self, measures: Mapping[str, Values]) -> Values:
        ending: dict[str, Any] = {name: measures[name] for name in ENDING}
        scenario, objective = self.scenario, OBJECTIVES[objective_of(self.scenario)]
        fitness: Values = objective(Totals(games=1, **ending), scenario, scenario.fitness)
        return -fitness

    def _footage(
        self, recording: Recording, team: Team, environment: Scenario, result: Results
    ) -> Footage:
        totals = totals_of(result)
        time = f"{totals.updates / UPDATES_A_SECOND:.1f} s"
        survivors = count(int(recording["alive"][-1, : environment.team.size].sum()), "agent")
        outcome = {
            "win": f"Won in {time}, with {survivors} left",
            "loss": f"Lost in {time}; the enemy has {totals.enemy_health:,} health left",
            "draw": f"Drawn after {time}, with {survivors} left",
        }[endings_of(result)[0]]
        cast = battle_cast(environment, team, opposing_team(environment))
        setting = environment.describe()
        return Footage(recording, environment, environment.map, cast, setting, outcome)


def totals_of(results: Results) -> Totals:
    sums = {name: int(results.measures[name].sum()) for name in ENDING}
    return Totals(games=len(results), **sums)
