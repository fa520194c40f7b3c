"""The evaluator of short matches of capture the flag."""

from collections.abc import Mapping

import numpy as np

from fireteam.arena._flag_rules import FlagRules
from fireteam.arena._short_matches import ShortMatchArena
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.battles._flag_opponents import NamedTable
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Commander, Trees
from fireteam.matches._scenario import MatchScenario
from fireteam.search._trials import Values
from fireteam.trees import Team

# The two margins rank games that end alike. They are too small to put a draw above a win.
_FOR_CAPTURES, _FOR_DAMAGE = 0.5, 0.25
BEST_SCORE = 1 + _FOR_CAPTURES + _FOR_DAMAGE


class FlagEvaluator(ArenaEvaluator[FlagScenario]):
    """A win scores 1 and a loss -1, before the margins. The opponent's score is the negative."""

    def _arena_for(self, environment: FlagScenario) -> ShortMatchArena:
        commander = opposing_commander(environment)
        blue = commander.team or commander.routine()
        assert blue, "a scenario refuses the commanders that learn"
        return ShortMatchArena(environment, environment.map, blue, self.measured)

    def _scores(self, measures: Mapping[str, Values]) -> Values:
        lead = measures["captures"] - measures["conceded"]
        done, taken = measures["damage"], measures["damage_taken"]
        return np.asarray(
            np.sign(lead)
            + _FOR_CAPTURES * lead / self.scenario.capture_limit
            + _FOR_DAMAGE * (done - taken) / np.maximum(done + taken, 1)
        )


def opposing_commander(environment: FlagScenario, seed: int = 0) -> Commander:
    """Make the very commander that `adapt` would make for the opponent under these rules."""
    opponent = environment.opponent
    if isinstance(opponent, Team):
        return Trees(opponent)
    if isinstance(opponent, NamedTable):
        return opponent.commander()
    rules = {name: getattr(environment, name) for name in FlagRules.model_fields}
    return make_commander(opponent, MatchScenario(map=environment.map, **rules), seed, None)
