"""A fifth kind of game, which the package knows nothing of. Every verb must work on it."""

from contextlib import nullcontext

import numpy as np

from fireteam.runs._game import CodeGame
from fireteam.runs._scenario import CodeScenario
from fireteam.search._trials import Results
from fireteam.trees import Language, decide

LANGUAGE = Language("weather", actions=["walk", "shelter"], conditions=["raining"])


class Weather(CodeGame):
    """Two walkers win if both get home dry. It rains on the odd seeds."""

    def open(self, threads, observer, *, measured=False):
        return nullcontext(self)

    def play(self, trials):
        return [self._results(trial.team, np.array(trial.seeds) % 2) for trial in trials]

    def _results(self, team, rain):
        walks = np.array(
            [
                [decide(tree, {"raining": is_raining}) == ("walk",) for is_raining in rain]
                for tree in team.trees_for(self.scenario.team_size)
            ]
        )
        is_won = (walks != rain).all(axis=0)
        return Results(is_won.astype(float), {"walkers": walks.sum(axis=0).astype(float)})


TOY = CodeScenario.of(LANGUAGE, 2, Weather)
