"""The best way to deal units out among roles, by dynamic programming (Bellman, 1957)."""

import threading
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fireteam.adaptation._regression import Floats

# Later roles pay this much more for a unit, so that rounding errors never settle a tie.
_TIE_BREAK = 1e-9
# Each unit beyond a limit costs more than any split is worth.
_FORBIDDEN = 1e9


def best_allocation(worths: Floats, least: tuple[int, ...], most: tuple[int, ...]) -> list[int]:
    """Return the counts within the limits that have the highest total worth.

    `worths[role, count]` is one role's part of the total. The counts add up to the last column's.
    """
    return _table(worths.shape[1] - 1, least, most, threading.get_ident()).solve(worths)


class _Table:
    """The working arrays of the dynamic programme, which are reused since they are slow to make."""

    def __init__(self, units: int, least: tuple[int, ...], most: tuple[int, ...]) -> None:
        roles, counts = len(least), np.arange(units + 1)
        outside = np.abs(counts - counts.clip(np.c_[list(least)], np.c_[list(most)]))
        self._costs = _TIE_BREAK * np.outer(range(roles), counts) + _FORBIDDEN * outside
        self._worths = np.zeros_like(self._costs)
        # Row r ends with the best totals of roles 0 to r, for 0, 1, 2... units.
        best = np.full((roles, 2 * units + 1), -np.inf)
        self._first = best[0, units:]
        # At [role, given, total] is the best worth of `total` units, if that role gets `given`.
        self._options = np.zeros((roles, units + 1, units + 1))
        self._steps = [
            (
                sliding_window_view(best[role - 1], units + 1)[::-1],
                self._worths[role, :, None],
                self._options[role],
                best[role, units:],
            )
            for role in range(1, roles)
        ]

    def solve(self, worths: Floats) -> list[int]:
        np.subtract(worths, self._costs, self._worths)
        gains = self._worths[:, 1:] - self._worths[:, :-1]
        # Where each role's returns diminish, taking the greatest gains is exact, and much quicker.
        if (gains[:, 1:] <= gains[:, :-1]).all():
            roles, units = gains.shape
            greatest = gains.ravel().argpartition(-units)[-units:]
            counts: list[int] = np.bincount(greatest // units, minlength=roles).tolist()
            return counts
        return self._search()

    def _search(self) -> list[int]:
        self._first[:] = self._worths[0]
        for earlier, own, options, best in self._steps:
            np.add(earlier, own, options)
            np.maximum.reduce(options, out=best)
        counts, left = [0] * len(self._worths), len(self._first) - 1
        for role in range(len(counts) - 1, 0, -1):
            counts[role] = int(self._options[role, :, left].argmax())
            left -= counts[role]
        counts[0] = left
        return counts


@lru_cache(maxsize=128)
def _table(units: int, least: tuple[int, ...], most: tuple[int, ...], thread: int) -> _Table:
    """Return the table for this thread. Threads cannot share one, since solving writes into it."""
    return _Table(units, least, most)
