"""The actions and tests from which edits are made, drawn many at a time."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam.search.race._comparisons import UNKNOWN, Comparisons, roundest
from fireteam.search.race._situations import CALCULATIONS, SIZE, Mask, Piece, Situations
from fireteam.trees._nodes import CONDITION, NOT, Node

# A number is tested at about these quantiles of its readings.
_QUANTILES = (0.03, 0.1, 0.2, 0.2, 0.35, 0.35, 0.5, 0.5, 0.65, 0.65, 0.8, 0.8, 0.9, 0.97)
_CHANCE_OF_A_PAIR, _FEWEST_SITUATIONS = 0.08, 8


class Drafts(NamedTuple):
    """The values and words of many pieces, with a row for each. `piece` makes one of them."""

    values: NDArray[Any]
    words: NDArray[Any]
    piece: Callable[[int], Piece]


def drafts_of(pieces: Sequence[Piece]) -> Drafts:
    words = np.array([piece.words for piece in pieces])
    return Drafts(np.array([piece.values for piece in pieces]), words, pieces.__getitem__)


class Parts:
    def __init__(self, situations: Situations, random: Random) -> None:
        self.situations, self.random, self.piece = situations, random, situations.piece
        self.generator = np.random.default_rng(random.getrandbits(64))
        self.language, self.comparisons = situations.space.language, Comparisons(situations, random)
        self.actions = [situations.plan(trees)[0] for trees in situations.space.one_action_teams]
        self.sensors = [each for each in situations.sensors if each.node.type == CONDITION]
        for sensor in self.comparisons.sensors:
            self.sensors.append(sensor)
            if (sizes := np.abs(sensor.values)).max() >= UNKNOWN:
                # This asks whether the reading is known at all.
                most = float(sizes[sizes < UNKNOWN].max(initial=0)) + 1
                side = {sensor: float(np.sign(sensor.values[sizes.argmax()]))}
                self.sensors.append(self.comparisons.written(side, roundest(2 * most, 20 * most)))
        self._varying = [it for it in self.sensors if (it.values != it.values[0]).any()]

    def joined(self, node: Node, *arguments: Drafts) -> Drafts:
        return Drafts(
            CALCULATIONS[node.operation](*(each.values for each in arguments)),
            np.sum([each.words for each in arguments], axis=0),
            lambda row: self.piece(node, *(each.piece(row) for each in arguments)),
        )

    def any_actions(self, count: int) -> Drafts:
        return drafts_of(self.random.choices(self.actions, k=count))

    def any_tests(self, here: Mask) -> Drafts:
        """Draw a test that divides each row's situations, most often evenly and by one sensor."""
        count, comparisons = len(here), self.comparisons
        sensors = self.random.choices(self._varying or self.sensors, k=count)
        for row in np.flatnonzero(self.generator.random(count) < _CHANCE_OF_A_PAIR):
            sensors[row] = comparisons.between() if comparisons.alike else sensors[row]
        return self._tests(sensors, here)

    def _tests(self, sensors: Sequence[Piece], here: Mask, share: float = 0) -> Drafts:
        """Test that each sensor, with either sign, is above about a share of its readings `here`.

        A test that divides nothing has endless words, so that it is never chosen.
        """
        count, draw, terms = len(sensors), self.generator, drafts_of(sensors)
        can_turn = NOT in self.language or [it.node.type != CONDITION for it in sensors]
        signs = 1 - 2 * draw.integers(2, size=count) * can_turn
        shares = draw.normal(share or draw.choice(_QUANTILES, count), 0.03, count)
        totals = signs[:, None] * terms.values.astype(float)
        known = np.abs(totals) < UNKNOWN
        here = known & (here | ((here & known).sum(axis=1) < _FEWEST_SITUATIONS)[:, None])
        ordered, rows = np.sort(np.where(here, totals, UNKNOWN)), np.arange(count)
        last, width = here.sum(axis=1) - 1, 0.05 * np.minimum(shares, 1 - shares) + 0.015
        # Many readings may be equal, and the threshold must then go to one side of them.
        under_top = (ordered < ordered[rows, last, None]).sum(axis=1) - 1
        low = ordered[rows, np.minimum(((shares - width) * last).clip(0).astype(int), under_top)]
        above = np.maximum((shares + width) * last + 1, (ordered <= low[:, None]).sum(axis=1))
        high = ordered[rows, np.minimum(above.astype(int), last)]
        thresholds = [*map(threshold_between, low.tolist(), high.tolist())]
        return Drafts(
            totals > np.array(thresholds)[:, None],
            np.where(under_top < 0, np.inf, terms.words),
            lambda row: self.beyond(sensors[row], int(signs[row]), thresholds[row]),
        )

    def beyond(self, sensor: Piece, sign: int, threshold: float) -> Piece:
        if sensor.node.type != CONDITION:
            return self.comparisons.written({sensor: sign}, threshold)
        return self.piece(NOT, sensor) if sign < 0 and NOT in self.language else sensor

    def test(self, sensor: Piece, share: float = 0) -> Piece:
        """Make one test of a sensor, which fails in about that share of all situations."""
        return self._tests([sensor], np.ones((1, SIZE), bool), share).piece(0)


def threshold_between(low: float, high: float) -> float:
    """People say `ammo < 1`, and not `ammo < 0.5`."""
    return low if high - low == 1 and low % 1 == 0 else roundest(low, high)
