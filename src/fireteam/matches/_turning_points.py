"""When a team began to win, from section 4.1 of Bakkes, Spronck and Postma.

`scorers` has a 1 for each of our captures and a 0 for each of theirs. Captures count from 1.
"""

import math
import statistics
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

WINDOW, WINS = 20, 15


class TurningPoints(NamedTuple):
    """The rows of the TEAM paper's Table 1, and how many runs never turned.

    Those runs count in the median as later than any other, and it is None if it falls among
    them. The other figures are of the runs that turned.
    """

    never: int
    median: float | None
    mean: float | None
    deviation: float | None
    error: float | None
    minimum: int | None
    maximum: int | None


def absolute_turning_point(scorers: Sequence[int]) -> int | None:
    """Return the first capture at which we have 15 of the last 20."""
    points = enumerate(recent_points(scorers), WINDOW)
    return next((capture for capture, ours in points if ours >= WINS), None)


def relative_turning_point(scorers: Sequence[int]) -> int | None:
    """Return the last capture at which the score is level, if we lead from there to the end."""
    course = leads(scorers)
    if course[-1] <= 0:
        return None
    return max(capture for capture, lead in enumerate(course) if lead == 0)


def worst_deficit(scorers: Sequence[int]) -> int:
    return -min(leads(scorers))


def recent_points(scorers: Sequence[int]) -> list[int]:
    """Count our captures among the last 20, at each capture from the 20th on."""
    return [sum(scorers[end - WINDOW : end]) for end in range(WINDOW, len(scorers) + 1)]


def leads(scorers: Sequence[int]) -> list[int]:
    """List our lead at the start, and after each capture."""
    return list(accumulate((1 if ours else -1 for ours in scorers), initial=0))


def summarise_turning_points(points: Sequence[int | None]) -> TurningPoints:
    turned = [point for point in points if point is not None]
    median = statistics.median(math.inf if point is None else point for point in points)
    deviation = statistics.stdev(turned) if len(turned) > 1 else None
    return TurningPoints(
        never=len(points) - len(turned),
        median=None if median == math.inf else median,
        mean=statistics.fmean(turned) if turned else None,
        deviation=deviation,
        error=None if deviation is None else deviation / math.sqrt(len(turned)),
        minimum=min(turned, default=None),
        maximum=max(turned, default=None),
    )
