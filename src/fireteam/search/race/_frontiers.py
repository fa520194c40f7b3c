"""Following teams into situations that no other team has reached.

In a chain such as "go to the mine, dig, go home", nothing scores until every link is there. But
each link takes a sensor to new readings, so every action is tried at that point. This is the
novelty of width-based search (Lipovetzky and Geffner, 2012).
"""

from collections.abc import Iterator, Mapping, Sequence

from fireteam.search._space import Trees
from fireteam.search.race._comparisons import UNKNOWN
from fireteam.search.race._parts import Parts, threshold_between
from fireteam.search.race._situations import Piece
from fireteam.trees._nodes import IF

Heard = Sequence[Mapping[str, float]]
# Each sensor's lowest and highest readings so far.
Reach = dict[str, tuple[float, float]]

# A reading is new if it is outside its sensor's range so far by this share of that range. A team
# is at a frontier if this share of its readings of a sensor are new.
_MARGIN, _SHARE = 0.15, 0.08
# A sensor has either sign if this share of its range is on each side of 0.
_SIGNED = 0.03


def frontiers(parts: Parts, reach: Reach, heard: Heard) -> Iterator[Piece]:
    """Give a test for each frontier in what one team heard, and widen `reach` to its readings."""
    for sensor in parts.sensors:
        name = sensor.node.name
        known = [it for each in heard if abs(it := each.get(name, UNKNOWN)) < UNKNOWN]
        if not known or sensor.node.is_memory:
            continue
        low, high = reach.get(name, (min(known), max(known)))
        reach[name] = least, most = min(low, *known), max(high, *known)
        # A sensor of either sign is an offset or a speed, which any bad team drives to extremes.
        if min(-least, most) > _SIGNED * (most - least):
            continue
        for sign, edge in ((-1, -low), (1, high)):
            new = sorted(sign * it for it in known if sign * it - edge > _MARGIN * (high - low))
            if len(new) >= _SHARE * len(known):
                middle = new[len(new) // 2]
                below = max([edge, *(it for it in new if it < middle)])
                yield parts.beyond(sensor, sign, threshold_between(below, middle))


def leads(parts: Parts, trees: Trees, tests: Sequence[Piece]) -> Iterator[Trees]:
    """Give a team with a rule for each action, at each of its frontiers."""
    situations = parts.situations
    for test in tests:
        for action in parts.random.sample(parts.actions, len(parts.actions)):
            plan = tuple(parts.piece(IF, test, action, root) for root in situations.plan(trees))
            lead = situations.trees(situations.fitted(plan))
            if lead != trees and situations.space.allows(lead):
                yield lead
