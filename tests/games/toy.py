"""A fifth kind of game, which the package knows nothing of. Every verb must work on it."""

from contextlib import nullcontext

import numpy as np

from fireteam.runs._game import CodeGame, Evaluator
from fireteam.runs._scenario import CodeScenario
from fireteam.search._trials import Results
from fireteam.trees import Language, decide

LANGUAGE = Language("weather", actions=["walk", "shelter"], conditions=["raining"])


class Weather(CodeGame):
    """Two walkers win if both get home dry. It rains on the odd seeds."""

    def open(self, threads, observer, *, measured=False):
        return nullcontext(Walks(self.scenario.team_size))


class Walks(Evaluator):
    def __init__(self, walkers):
        self._walkers = walkers

    def start(self, trials):
        return lambda: [self._results(trial.team, np.array(trial.seeds) % 2) for trial in trials]

    def _results(self, team, rain):
        walks = np.array(
            [
                [decide(tree, {"raining": is_raining}) == ("walk",) for is_raining in rain]
                for tree in team.trees_for(self._walkers)
            ]
        )
        is_won = (walks != rain).all(axis=0)
        return Results(is_won.astype(float), {"walkers": walks.sum(axis=0).astype(float)})


TOY = CodeScenario.of(LANGUAGE, 2, Weather)
