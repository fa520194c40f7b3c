"""What the evaluators of both games in the arena share. Environments take the games in turn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, Self

import numpy as np

from fireteam._threads import check_threads
from fireteam.arena._arena import Arena, Series
from fireteam.arena._batches import Sample
from fireteam.arena._codes import ENEMY, SENSORS, TEAM
from fireteam.arena._recording import Recording
from fireteam.battles._arena_scenario import Mixed
from fireteam.reports._footage import Footage, Observation
from fireteam.runs._game import Ending
from fireteam.runs._progress import Observer
from fireteam.search._trials import AGENT, OpponentProbe, Probe, Results, Trial, Values
from fireteam.trees import Team

_SAMPLED_SIDES: dict[type[Trial], int] = {Probe: TEAM, OpponentProbe: ENEMY}


class ArenaEvaluator(ABC, Generic[Mixed]):
    """Building it checks that the scenario can be played, and entering it compiles the engine.

    A seed is the number of a game, and the measures are its arena's `rows`. If the games are
    `measured`, those include measures of how the team played.
    """

    # The colours of the team and of its opponent in a replay.
    colours: tuple[str, str]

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

    @abstractmethod
    def _footage(
        self, recording: Recording, team: Team, environment: Mixed, result: Results
    ) -> Footage: ...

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

    def __enter__(self) -> Self:
        self.observer.stage_began("compiling", 0, None)
        self._arenas[0].compile()
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def footage(self, team: Team, number: int, result: Results) -> Footage:
        """Play a game again, and record it. `result` is how it is known to end."""
        place, updates = number % len(self._arenas), int(result.measures["updates"][0])
        recording = self._arenas[place].record(team, self.scenario.seed, number, updates)
        return self._footage(recording, team, self.environments[place], result)

    def observe(self, team: Team, place: int, games: int) -> Observation:
        """Watch the first games in one of the environments."""
        step = len(self._arenas)
        numbers = range(place, games * step, step)
        behaviour = self._arenas[place].observe(team, self.scenario.seed, numbers)
        return Observation(behaviour, self.environments[place].map, self.colours)

    def _results(self, endings: Values, sample: Sample | None) -> Results:
        measures = dict(zip(self._rows, endings, strict=True))
        columns = [*map([*SENSORS, AGENT].index, self._sensors)] if sample else []
        rows = (
            row for table in (sample.tables if sample else ()) for row in table[:, columns].tolist()
        )
        readings = [dict(zip(self._sensors, row, strict=True)) for row in rows]
        return Results(self._scores(measures), measures, readings=readings)


def endings_of(results: Results) -> list[Ending]:
    pairs = zip(results.measures["wins"], results.measures["losses"], strict=True)
    return ["win" if is_won else "loss" if is_lost else "draw" for is_won, is_lost in pairs]
