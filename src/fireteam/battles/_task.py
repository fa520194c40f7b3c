"""What the run loop needs to know of a game in the arena, and of a battle in particular."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._teams import in_language
from fireteam.battles._evaluator import FIRST_SEARCH_GAME, totals_of
from fireteam.battles._mix import MixedScenario, opponent_names
from fireteam.battles._objectives import OBJECTIVES, standardised_fitness
from fireteam.battles._scenario import Scenario, objective_of
from fireteam.runs._evaluation import Evaluation, evaluation_of
from fireteam.runs._task import Finished, Style, Task
from fireteam.search._trials import Results, Values
from fireteam.search.coevolution._coevolution import Opposition
from fireteam.trees import Language, Team


class ArenaTask(Task):
    """A game that is won, lost or drawn, in the environments of a mix."""

    scenario: MixedScenario
    figure_names = ("fitness", "win_rate", "nodes")
    headline = "win_rate"
    # This names what the search strives for.
    objective = "wins"

    def __init__(self, scenario: MixedScenario, language: Language, start: Team | None) -> None:
        start = start and in_language(start, language)
        super().__init__(scenario, language, start=start, rules=RULES_VERSION)
        self._environments = len(scenario.environments())

    @abstractmethod
    def evaluation(self, team: Team, batches: Iterable[Results]) -> Evaluation:
        """Sum up games. Each batch goes round the environments, starting with the first."""

    def seeds(self, games: Sequence[int]) -> Sequence[int]:
        """Start in any environment. A search's own numbers step evenly, and would miss some."""
        count = self._environments
        first = FIRST_SEARCH_GAME + games[0] * count + Random(games[0]).randrange(count)
        return range(first, first + len(games))

    def headlines(self, results: Results) -> Values:
        return results.measures["wins"]

    def opponents(self, seeds: Sequence[int], results: Results) -> list[str]:
        names = opponent_names(self.scenario)
        return [names[seed % len(names)] for seed in seeds]

    def state(self) -> dict[str, float]:
        return {}

    def summary(self, run: Finished) -> dict[str, Any]:
        validation = self.evaluation(run.team, [run.validation]).summary()
        # Without the time, one seed gives one folder, byte for byte.
        del validation["seconds"]
        return super().summary(run) | {"objective": self.objective, "validation": validation}


class BattleTask(ArenaTask):
    scenario: Scenario
    styles: ClassVar[Mapping[str, Style]] = {
        "range": Style("Range of fighting, in pixels", "fights close up", "keeps far away"),
        "spread": Style("Spread of the squad, in pixels", "stays together", "spreads out"),
        "first_contact": Style("Seconds to first contact", "strikes early", "bides its time"),
        "moving": Style("Share of time on the move", "often stands", "keeps moving"),
    }
    efforts = ("fought", "moving")

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario, scenario.language, scenario.search.start)
        self.classes = scenario.team.class_names
        self.opposition = Opposition(scenario.enemy.size, scenario.enemy.class_names)
        self.length_factor = scenario.fitness.length_factor
        self.objective = objective_of(scenario)

    def evaluation(self, team: Team, batches: Iterable[Results]) -> Evaluation:
        return evaluation_of(team, self.scenario, batches)

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        scenario, objective = self.scenario, OBJECTIVES[self.objective]
        return [objective(totals_of(each), scenario, scenario.fitness) for each in batch]

    def figures(self, team: Team, results: Results) -> dict[str, float]:
        """The fitness is the paper's whatever the objective, so that all runs can be compared."""
        totals, scenario = totals_of(results), self.scenario
        return {
            "fitness": standardised_fitness(totals, team.nodes, scenario, scenario.fitness),
            "win_rate": totals.wins / totals.games,
            "nodes": team.nodes,
        }
