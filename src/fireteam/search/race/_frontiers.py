"""Following teams into situations that no other team has reached.

In a chain such as "go to the mine, dig, go home", nothing scores until every link is there. But
each link takes a sensor to new readings, so every action is tried at that point. This is the
novelty of width-based search (Lipovetzky and Geffner, 2012).
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from fireteam.search._space import Space, Trees
from fireteam.search.race._comparisons import UNKNOWN
from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import SIZE, Situations, renewed
from fireteam.trees._nodes import IF, Node, Operation

Heard = Sequence[Mapping[str, float]]
# Each sensor's lowest and highest readings so far.
Reach = dict[str, tuple[float, float]]

# A reading is new if it is outside its sensor's range so far by this share of that range. A team
# is at a frontier if this share of its readings of a sensor are new.
_MARGIN, _SHARE = 0.15, 0.08
# A sensor has either sign if this share of its range is on each side of 0.
_SIGNED = 0.03


class Frontiers:
    """It takes what some teams `heard`, best first, and widens `reach` to each sensor's new range.

    The `pioneers` are the teams that went beyond it.
    """

    def __init__(
        self, space: Space, reach: Reach, heard: Mapping[Trees, Heard], random: Random
    ) -> None:
        self._space, self._reach, self._heard, self._random = space, reach, heard, random
        sensors = [it for it in space.language.nodes if it.operation is Operation.SENSE]
        found = {
            trees: [side for it in sensors if not it.is_memory for side in self._new(it, own)]
            for trees, own in heard.items()
        }
        # A sensor of either sign is an offset or a speed, which any bad team drives to extremes.
        signed = {
            it for it, (low, high) in reach.items() if min(-low, high) > _SIGNED * (high - low)
        }
        self._found = {
            trees: [side for side in sides if side[0].name not in signed]
            for trees, sides in found.items()
        }
        self.pioneers = [trees for trees, sides in self._found.items() if sides]

    def leads(self) -> Iterator[Trees]:
        """Give each pioneer with a rule for each action, at each of its frontiers."""
        random, everywhere = self._random, np.ones(SIZE, bool)
        for trees in self.pioneers:
            situations = Situations(self._space, renewed({}, self._heard[trees], random), random)
            parts, plan = Parts(situations, random), situations.plan(trees)
            for node, sign, share in self._found[trees]:
                if (sensor := situations.piece(node)) not in parts.sensors:
                    continue
                test = parts.beyond(sensor, everywhere, 1 - share / 2, sign)
                for action in random.sample(parts.actions, len(parts.actions)):
                    lead = situations.fitted(
                        tuple(parts.piece(IF, test, action, it) for it in plan)
                    )
                    is_new = (situations.decisions(lead) != situations.decisions(plan)).any()
                    if is_new and self._space.allows(written := situations.trees(lead)):
                        yield written

    def _new(self, sensor: Node, heard: Heard) -> Iterator[tuple[Node, int, float]]:
        """Give each direction in which many of a sensor's readings are new, and their share."""
        known = [it for each in heard if abs(it := each.get(sensor.name, UNKNOWN)) < UNKNOWN]
        if known:
            low, high = self._reach.get(sensor.name, (min(known), max(known)))
            self._reach[sensor.name] = min(low, *known), max(high, *known)
            for sign, edge in ((-1, low), (1, high)):
                new = sum(sign * (each - edge) > _MARGIN * (high - low) for each in known)
                if new >= _SHARE * len(known):
                    yield sensor, sign, new / len(known)
