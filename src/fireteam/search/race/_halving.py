"""Successive halving (Karnin, Koren and Somekh, 2013), with common random numbers.

All the candidates play the same few games, and only the most promising go on to play more.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fireteam.search._space import Trees
from fireteam.search._trials import Asking, Probe, Trial, Values
from fireteam.search.race._archive import Archive, Model, Record
from fireteam.search.race._outliers import tested
from fireteam.search.race._situations import SIZE, count_of
from fireteam.trees import Team

# Each rung has this many times fewer candidates than the last.
_REDUCTION = 3
_MOST_RUNGS, _FEWEST_PLACES = 4, 3
# A candidate goes on by its forecast plus so many deviations, and is at last ranked by its
# forecast less so many. Out of many teams, the one that looks best was partly lucky.
_OPTIMISM, _CAUTION = 1.0, 0.5


class Rung(NamedTuple):
    places: int
    games: int


def plan_rungs(places: int, games: int) -> list[Rung]:
    """By the end of each rung, a candidate has played three times as many games as before it."""
    rungs = [Rung(places, games)]
    while len(rungs) < _MOST_RUNGS and rungs[-1].places > _REDUCTION * (_FEWEST_PLACES - 1):
        played = sum(rung.games for rung in rungs)
        rungs.append(Rung(math.ceil(rungs[-1].places / _REDUCTION), (_REDUCTION - 1) * played))
    return rungs


def games_in(rungs: Sequence[Rung], hazards: int) -> int:
    """The most that a race can take. The leader has a place of its own in the later rungs."""
    first, *later = rungs
    return first.places * (first.games + hazards) + sum((r.places + 1) * r.games for r in later)


class Race:
    """One race among `candidates`, of which the first is the leader, who plays in every rung.

    `penalties` has what each one's size costs, in the units of the model's forecasts.
    """

    def __init__(
        self,
        candidates: Sequence[Trees],
        penalties: Sequence[float],
        team_of: Callable[[Trees], Team],
        model: Model,
        archive: Archive,
        played: int,
    ) -> None:
        self.candidates, self.archive, self.played = candidates, archive, played
        self.model = model
        model.add(candidates)
        self.readings: list[Mapping[str, float]] = []
        self.teams = [*map(team_of, candidates)]
        self.games = np.zeros(len(candidates), int)
        self._penalties, self._hazards = np.array(penalties), np.zeros(len(candidates))
        # A twin of the leader decides as it does in the sample, and has had the same scores.
        self._is_twin = self.model.similarity(candidates)[0] == 1

    def run(self, rungs: Sequence[Rung], parents: int, head_starts: Values) -> Asking[None]:
        """The first so many candidates are `parents`, whose games give readings of the sensors."""
        field = [*range(len(self.candidates))]
        yield from self._play_hazards()
        for number, rung in enumerate(rungs):
            if number:
                promise = self.standings(_OPTIMISM) + head_starts
                idle = self._is_twin & (self.standings(0) <= self.standings(0)[0])
                others = [index for index in field[1:] if not idle[index]]
                field = [0, *sorted(others, key=lambda index: -promise[index])[: rung.places]]
            if len(field) > 1 or not number:
                yield from self.play(field, rung.games, parents)

    def play(self, field: Sequence[int], games: int, parents: int = 0) -> Asking[None]:
        numbers = range(self.played, self.played + games)
        wants_more = count_of(self.archive.readings) + len(self.readings) < SIZE
        batch = yield [
            (Probe if index < parents or wants_more else Trial)(self.teams[index], numbers)
            for index in field
        ]
        scores = tuple(tuple(results.scores.tolist()) for results in batch)
        record = Record(self.played, tuple(self.candidates[index] for index in field), scores)
        self.archive = replace(self.archive, records=(*self.archive.records, record))
        self.readings += [reading for results in batch for reading in results.readings]
        self.played += games * len(field)
        self.games[field] += games
        self._is_twin[field] &= [row == scores[0] for row in scores]
        self.model.fit(self.archive)
        self._forecast = self.model.compare(self.candidates)

    def standings(self, deviations: float = -_CAUTION) -> Values:
        """Each candidate's forecast gain on the leader, with so many deviations, less its size."""
        gains = self._forecast.gains + deviations * self._forecast.deviations
        hazards = self._hazards / (self.model.width * self.model.unit)
        standings: Values = np.where(self._is_twin, 0, gains) + hazards - self._penalties
        return standings

    def _play_hazards(self) -> Asking[None]:
        if not (hazards := self.archive.hazards):
            return
        batch = yield [Trial(team, [each.game for each in hazards]) for team in self.teams]
        self.played += len(hazards) * len(batch)
        self.model.fit(self.archive)
        scores = np.array([results.scores for results in batch])
        similarity = self.model.similarity(self.candidates)[0]
        hazards, self._hazards = tested(hazards, scores, similarity, self.model.width)
        self.archive = replace(self.archive, hazards=hazards)
