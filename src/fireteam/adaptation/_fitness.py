"""The two fitness equations of Bakkes, Spronck and Postma (2004), section 3.4."""

import math
from collections.abc import Sequence


def scaled_fitness(seconds: float, sign: int) -> float:
    """Apply the TEAM paper's Equation 1: a good event is best soon, and a bad one late."""
    lateness = min((math.sqrt(seconds) - math.sqrt(seconds / 3)) / 10, 1.0)
    return 1.0 - lateness if sign > 0 else lateness


def delayed_fitness(scaled: Sequence[float]) -> float:
    """Apply the TEAM paper's Equation 2: the nth transition from a genome's own counts 1/n."""
    return sum(value / (depth + 1) for depth, value in enumerate(scaled))
