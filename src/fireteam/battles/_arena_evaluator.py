"""What the evaluators of both games in the arena share. Environments take the games in turn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic

import numpy as np

from fireteam._threads import check_threads
from fireteam.arena._arena import Arena, Series
from fireteam.arena._batches import Sample
from fireteam.arena._codes import ENEMY, SENSORS, TEAM
from fireteam.battles._mix import Mixed
from fireteam.runs._progress import Observer
from fireteam.search._trials import AGENT, OpponentProbe, Probe, Results, Trial, Values
from fireteam.trees import Team

_SAMPLED_SIDES: dict[type[Trial], int] = {Probe: TEAM, OpponentProbe: ENEMY}


class ArenaEvaluator(ABC, Generic[Mixed]):
    """Building it checks that the scenario can be played.

    A seed is the number of a game, and the measures are its arena's `rows`. If the games are
    `measured`, those include measures of how the team played.
    """

    def __init__(
        self,
        scenario: Mixed,
        threads: int | None,
        observer: Observer | None = None,
        *,
        measured: bool = False,
    ) -> None:
        self.scenario, self._threads = scenario, check_threads(threads)
        self.observer, self.measured = observer or Observer(), measured
        self.environments = scenario.environments()
        self._arenas = [*map(self._arena_for, self.environments)]
        self._rows = self._arenas[0].rows
        self._sensors = [name for name in SENSORS if name in scenario.language.by_name]
        rules = self._arenas[0].rules
        self._sensors += [AGENT] * bool(rules.team.classes or rules.enemy.classes)

    @abstractmethod
    def _arena_for(self, environment: Mixed) -> Arena: ...

    @abstractmethod
    def _scores(self, measures: Mapping[str, Values]) -> Values: ...

    def play(self, trials: Sequence[Trial]) -> list[Results]:
        numbers = [np.asarray(trial.seeds, np.int64) for trial in trials]
        endings = [np.empty((len(self._rows), len(each))) for each in numbers]
        sides = [_SAMPLED_SIDES.get(type(trial)) for trial in trials]
        samples = [None if side is None else Sample(side, []) for side in sides]
        for index, arena in enumerate(self._arenas):
            here = [each % len(self._arenas) == index for each in numbers]
            played = arena.play(
                [
                    Series(team, numbers[n][here[n]].tolist(), opponent, samples[n])
                    for n, (team, _, opponent) in enumerate(trials)
                ],
                seed=self.scenario.seed,
                threads=self._threads,
                on_games=self.observer.steps_ended,
            )
            for whole, games, part in zip(endings, here, played, strict=True):
                whole[:, games] = part
        return [*map(self._results, endings, samples)]

    def check(self, team: Team) -> None:
        self._arenas[0].check(team)

    def compile(self, observer: Observer) -> None:
        observer.stage_began("compiling", 0, None)
        self._arenas[0].compile()

    def of_game(self, number: int) -> tuple[Mixed, Arena]:
        index = number % len(self._arenas)
        return self.environments[index], self._arenas[index]

    def games_like(self, number: int, count: int) -> range:
        """The first so many games in the same environment as this one."""
        step = len(self._arenas)
        return range(number % step, count * step, step)

    def _results(self, endings: Values, sample: Sample | None) -> Results:
        measures = dict(zip(self._rows, endings, strict=True))
        columns = [*map([*SENSORS, AGENT].index, self._sensors)] if sample else []
        rows = (
            row for table in (sample.tables if sample else ()) for row in table[:, columns].tolist()
        )
        readings = [dict(zip(self._sensors, row, strict=True)) for row in rows]
        return Results(self._scores(measures), measures, readings=readings)
