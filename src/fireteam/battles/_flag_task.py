"""What the run loop needs to know of short matches of capture the flag."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from fireteam.battles._flag_evaluator import BEST_SCORE
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._mix import environment_names
from fireteam.battles._task import ArenaTask
from fireteam.runs._evaluation import Evaluation, Tally
from fireteam.runs._task import Style
from fireteam.search._trials import Results
from fireteam.search.coevolution._coevolution import Opposition
from fireteam.trees import Team


class FlagTask(ArenaTask):
    """The fitness is how far the mean score falls short of the best possible."""

    scenario: FlagScenario
    styles: ClassVar[Mapping[str, Style]] = {
        "forward": Style("Share of time in their half", "stays at home", "pushes forward"),
        "armed": Style("Share of time with a fetched weapon", "travels light", "arms itself"),
        "possession": Style("Share of time with their flag", "seldom raids", "holds their flag"),
        "spread": Style("Spread of the squad, in pixels", "stays together", "spreads out"),
        "range": Style("Range of fighting, in pixels", "fights close up", "keeps far away"),
    }
    efforts = ("fought", "moving")

    def __init__(self, scenario: FlagScenario) -> None:
        super().__init__(scenario, scenario.language, scenario.search.start)
        self.classes = scenario.team.class_names
        self.opposition = Opposition(scenario.team.size, self.classes)

    def evaluation(self, team: Team, batches: Iterable[Results]) -> Evaluation:
        names = environment_names(self.scenario)
        sums = np.zeros((len(names), 5))
        for results in batches:
            outcomes = (results.measures[name] for name in ("wins", "losses", "updates"))
            table = np.column_stack([np.ones(len(results)), *outcomes, results.scores])
            np.add.at(sums, np.arange(len(results)) % len(names), table)
        games, wins, losses, updates, score = sums.sum(axis=0).tolist()
        return Evaluation(
            games=int(games),
            wins=int(wins),
            losses=int(losses),
            draws=int(games - wins - losses),
            fitness=BEST_SCORE - score / games,
            updates=int(updates),
            seconds=0,
            environments=tuple(
                Tally(name, int(played), int(won))
                for name, (played, won, *_) in zip(names, sums, strict=True)
                if len(names) > 1
            ),
        )

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        return [BEST_SCORE - float(results.scores.mean()) for results in batch]

    def figures(self, team: Team, results: Results) -> dict[str, float]:
        return {
            "fitness": self.fitness([results])[0],
            "win_rate": float(results.measures["wins"].mean()),
            "nodes": team.nodes,
        }
