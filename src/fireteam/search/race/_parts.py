"""The actions and tests from which edits are made."""

from collections.abc import Sequence
from itertools import compress
from random import Random

import numpy as np

from fireteam.search.race._comparisons import Comparisons
from fireteam.search.race._places import put
from fireteam.search.race._situations import Mask, Piece, Situations
from fireteam.trees._nodes import CONDITION, NOT

# Each number is tested at about these quantiles of its readings.
_QUANTILES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
# A new test compares two sensors this often, and a changed one owes nothing to the old this often.
_CHANCE_OF_A_PAIR, _CHANCE_OF_ANY_TEST = 0.08, 0.25


class Parts:
    def __init__(self, situations: Situations, random: Random) -> None:
        self.situations, self.random, self.piece = situations, random, situations.piece
        self.language = situations.space.language
        self.comparisons = Comparisons(situations, random)
        self.actions = [situations.plan(trees)[0] for trees in situations.space.one_action_teams]
        conditions = [each for each in situations.sensors if each.node.type == CONDITION]
        self.sensors = [*conditions, *self.comparisons.sensors]
        self._table = np.array([sensor.values for sensor in self.sensors], float)
        self._sensors_in: dict[bytes, list[Piece]] = {}

    def action(self) -> Piece:
        return self.random.choice(self.actions)

    def test(self, here: Mask, sensor: Piece | None = None) -> Piece:
        """Draw a test that divides these situations, most often evenly and by one sensor."""
        if not sensor and self.comparisons.alike and self.random.random() < _CHANCE_OF_A_PAIR:
            return self.comparisons.between()
        share = self.random.choice([*_QUANTILES, *_QUANTILES[2:-2]])
        return self.beyond(sensor or self._varying(here), here, share, self.random.choice([1, -1]))

    def beyond(self, sensor: Piece, here: Mask, share: float, sign: int) -> Piece:
        """Test that a condition has this sign, or that a number is past that share of `here`."""
        if sensor.node.type == CONDITION:
            return self._signed(sensor, sign)
        return self.comparisons.dividing(sensor, here, share, sign)

    def test_like(self, old: Piece, here: Mask) -> Piece:
        """Draw a test that most often tends to agree with another, and may be stricter."""
        sensor, holds = self._varying(here), old.values[here]
        if holds.all() or not holds.any() or self.random.random() < _CHANCE_OF_ANY_TEST:
            return self.test(here)
        ranks = np.sort(sensor.values[here]).searchsorted(sensor.values[here])
        sign = 1 if ranks[holds].mean() > ranks[~holds].mean() else -1
        if sensor.node.type == CONDITION:
            return self._signed(sensor, sign)
        odds = (1 / holds.mean() - 1) * 2 ** self.random.gauss(0, 1)
        return self.comparisons.fitted({sensor: sign}, here, odds / (1 + odds), 0.05)

    def put(self, root: Piece, path: Sequence[int], new: Piece) -> Piece:
        return put(self.situations, root, path, new)

    def _varying(self, here: Mask) -> Piece:
        """Draw a sensor that is not the same in all these situations, if there is one."""
        if (key := here.tobytes()) not in self._sensors_in:
            varies = (self._table[:, here] != self._table[:, [here.argmax()]]).any(axis=1)
            self._sensors_in[key] = [*compress(self.sensors, varies)] or self.sensors
        return self.random.choice(self._sensors_in[key])

    def _signed(self, condition: Piece, sign: int) -> Piece:
        return self.piece(NOT, condition) if sign < 0 and NOT in self.language else condition
