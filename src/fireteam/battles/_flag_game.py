"""Short matches of capture the flag, as a `Game`."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from fireteam.arena._language import WORD_SETS
from fireteam.battles._arena_game import ArenaGame
from fireteam.battles._by_state import MatchesByState
from fireteam.battles._flag_evaluator import BEST_SCORE, FlagEvaluator
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.runs._game import Style
from fireteam.search._trials import Results


class FlagBattle(ArenaGame):
    """The fitness is how far the mean score falls short of the best possible."""

    scenario: FlagScenario
    word_sets, evaluator_kind = WORD_SETS, FlagEvaluator
    worst_fitness = 2 * BEST_SCORE
    styles: ClassVar[Mapping[str, Style]] = {
        "forward": Style("Share of time in their half", "stays at home", "pushes forward"),
        "armed": Style("Share of time with a fetched weapon", "travels light", "arms itself"),
        "possession": Style("Share of time with their flag", "seldom raids", "holds their flag"),
        "spread": Style("Spread of the squad, in pixels", "stays together", "spreads out"),
        "range": Style("Range of fighting, in pixels", "fights close up", "keeps far away"),
    }

    def __init__(self, scenario: FlagScenario) -> None:
        super().__init__(scenario, scenario.search.start, scenario.team)

    def matches_by_state(self) -> MatchesByState:
        return MatchesByState(self.scenario)

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        return [BEST_SCORE - float(results.scores.mean()) for results in batch]

    def _reported_fitness(self, sums: Mapping[str, float], nodes: int) -> float:
        return BEST_SCORE - sums["score"] / sums["games"]
