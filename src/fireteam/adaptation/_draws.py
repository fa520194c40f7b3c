"""Random numbers that any language can repeat, by MINSTD (Park, Miller and Stockmeyer, 1993)."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fireteam.adaptation._regression import Floats

_MODULUS, _MULTIPLIER = 2_147_483_647, 48_271


def draws(seed: int, decision: int, count: int) -> Floats:
    """Draw uniform numbers from -1 to 1. The seed and the decision fix them, so none is saved."""
    start = (seed % _MODULUS * _MULTIPLIER + decision) % _MODULUS
    # Squaring keeps the streams of neighbouring decisions from moving in step.
    for _ in range(3):
        start = (start * start + 1_234_567) % _MODULUS
    return _powers(count) * (start or 1) % _MODULUS * (2 / _MODULUS) - 1


@cache
def _powers(count: int) -> NDArray[np.int64]:
    """Return the multipliers that take 1, 2, 3... steps of the generator at once."""
    return np.array([pow(_MULTIPLIER, n + 1, _MODULUS) for n in range(count)], np.int64)
