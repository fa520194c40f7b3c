"""A battle, as a `Game`, and its evaluator."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from fireteam._errors import count
from fireteam.arena._arena import ENDING, Arena, Totals
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._language import OPTIONAL_SETS
from fireteam.arena._recording import Recording
from fireteam.battles._arena_game import ArenaEvaluator, ArenaGame, endings_of
from fireteam.battles._scenario import (
    OBJECTIVES,
    Scenario,
    objective_of,
    opposing_team,
    standardised_fitness,
)
from fireteam.reports._cast import battle_cast
from fireteam.reports._footage import Footage
from fireteam.runs._game import Style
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
