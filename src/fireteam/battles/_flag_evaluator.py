"""The evaluator of short matches of capture the flag."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np

from fireteam._flags import RED
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_rules import FlagRules, for_two_sides
from fireteam.arena._recording import Recording
from fireteam.arena._short_matches import ShortMatchArena
from fireteam.battles._arena_evaluator import ArenaEvaluator, endings_of
from fireteam.battles._flag_opponents import NamedTable
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Commander, Trees
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._cast import flag_cast
from fireteam.reports._flag_scene import score_text
from fireteam.reports._footage import Footage
from fireteam.search._trials import Results, Values
from fireteam.storage._differences import word
from fireteam.trees import Team

# The two margins rank games that end alike. They are too small to put a draw above a win.
_FOR_CAPTURES, _FOR_DAMAGE = 0.5, 0.25
BEST_SCORE = 1 + _FOR_CAPTURES + _FOR_DAMAGE


class FlagEvaluator(ArenaEvaluator[FlagScenario]):
    """A win scores 1 and a loss -1, before the margins. The opponent's score is the negative."""

    colours = "red", "blue"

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

    def _footage(
        self, recording: Recording, team: Team, environment: FlagScenario, result: Results
    ) -> Footage:
        opponent, rules = environment.opponent, for_two_sides(environment)
        cast = flag_cast(rules, [team, opponent if isinstance(opponent, Team) else None], RED)
        verb = {"win": "Won", "loss": "Lost", "draw": "Drawn"}[endings_of(result)[0]]
        seconds = result.measures["updates"][0] / UPDATES_A_SECOND
        outcome = f"{verb} {score_text(recording, -1, RED)} in {seconds:.1f} s"
        # A page that is shared should not give folders away.
        leaders = [PurePath(word(leader)).name for leader in (team, opponent)]
        setting = environment.describe()
        return Footage(recording, rules, environment.map, cast, setting, outcome, leaders)


def opposing_commander(environment: FlagScenario, seed: int = 0) -> Commander:
    """Make the very commander that `adapt` would make for the opponent under these rules."""
    opponent = environment.opponent
    if isinstance(opponent, Team):
        return Trees(opponent)
    if isinstance(opponent, NamedTable):
        return opponent.commander()
    rules = {name: getattr(environment, name) for name in FlagRules.model_fields}
    return make_commander(opponent, MatchScenario(map=environment.map, **rules), seed, None)
