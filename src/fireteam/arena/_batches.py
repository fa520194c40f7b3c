"""The games of many teams, laid out as one list of fixtures, which the engine plays by itself.

A race asks for a few games of each of many teams. A call of the engine for each team would spend
longer in Python, and waiting for its lock, than in play.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import MAX_AGENTS, NONE, TEAM, Sensor
from fireteam.arena._game import Fixture
from fireteam.arena._program import flatten
from fireteam.arena._records import record_type
from fireteam.arena._rules import Rules
from fireteam.trees import Tree

# This bounds the memory that the fixtures take.
_GAMES_IN_A_BATCH = 4096
# Every third game gives 20 samples of readings. They depend on the game, and not on its batch.
_GAMES_FOR_A_SAMPLE, _SAMPLES_IN_A_GAME, _SHORTEST_SAMPLE_PERIOD = 3, 20, 20


class Sample(NamedTuple):
    """`tables` gets what the agents of a side sense in play, in any order.

    A row has each of the `SENSORS`, and then the agent's place in its side.
    """

    side: int
    tables: list[NDArray[np.float64]]


class Lineup(NamedTuple):
    """The trees of the first agents, and the numbers of the games that they are to play."""

    trees: Sequence[Tree]
    uses_teamwork: bool
    numbers: Sequence[int]
    sample: Sample | None


class Batch(NamedTuple):
    """Games that any number of threads play together, as `_engine/fixtures.py` describes."""

    fixtures: NDArray[np.void]
    # Its one number counts the fixtures that threads have taken.
    taken: NDArray[np.int64]
    readings: NDArray[np.float64]

    @classmethod
    def of(cls, fixtures: NDArray[np.void], rows_of_readings: int) -> "Batch":
        return cls(fixtures, np.zeros(1, np.int64), np.empty((rows_of_readings, len(Sensor) + 1)))


NO_BATCH = Batch.of(np.zeros(0, record_type(Fixture)), 0)


class Schedule:
    """Every game of the line-ups, in order."""

    def __init__(self, lineups: Sequence[Lineup], rules: Rules, seed: int, measured: bool) -> None:
        self.instructions, places = flatten([tree for each in lineups for tree in each.trees])
        self._samples = [each.sample for each in lineups]
        self._period = max(rules.max_updates // _SAMPLES_IN_A_GAME, _SHORTEST_SAMPLE_PERIOD)
        self._rows = rules.max_updates // self._period * max(rules.team.size, rules.enemy.size)
        # This has a fixture for each line-up, with all that its games have in common.
        self._models = models = np.zeros(len(lineups), NO_BATCH.fixtures.dtype)
        models["seed"], models["is_measured"], models["roots"] = seed, measured, NONE
        agents = np.array([len(each.trees) for each in lineups], int)
        models["roots"][np.arange(MAX_AGENTS) < agents[:, None]] = places
        models["uses_teamwork"] = [each.uses_teamwork for each in lineups]
        models["sampled_side"] = [each.side if each else TEAM for each in self._samples]
        models["sample_period"] = [self._period if each else 0 for each in self._samples]
        numbers = [np.asarray(each.numbers, np.uint64) for each in lineups]
        self._numbers = np.concatenate([np.zeros(0, np.uint64), *numbers])
        self._owners = np.repeat(np.arange(len(lineups)), np.array([*map(len, numbers)], int))

    def batches(self) -> Iterator[Batch]:
        """Yield each batch to be played, and afterwards hand its readings to their samples."""
        for first in range(0, len(self._numbers), _GAMES_IN_A_BATCH):
            games = slice(first, first + _GAMES_IN_A_BATCH)
            fixtures = self._models[owners := self._owners[games]]
            fixtures["number"] = self._numbers[games]
            fixtures["sample_period"] *= fixtures["number"] % _GAMES_FOR_A_SAMPLE == 0
            (sampled,) = fixtures["sample_period"].nonzero()
            fixtures["next_row"][sampled] = starts = self._rows * np.arange(len(sampled))
            yield (batch := Batch.of(fixtures, self._rows * len(sampled)))
            ends = fixtures["next_row"][sampled]
            for owner, start, end in np.column_stack([owners[sampled], starts, ends]).tolist():
                if sample := self._samples[owner]:
                    sample.tables.append(batch.readings[start:end])
