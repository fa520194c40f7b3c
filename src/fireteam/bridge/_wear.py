"""Telling when a game's process has grown so slow or large that a new one would be better."""

import time
from collections.abc import Callable
from statistics import fmean

# A process is timed over stretches of this many games, and compared with its first stretch.
_STRETCH_GAMES = 16
_SLOWER = 1.25
# Games also take longer as teams change, so a restart must cost little beside the time lost.
_LOST_STARTS = 10
_LARGER, _LEAST_GROWTH_BYTES = 2, 200_000_000
_SECONDS_BETWEEN_WEIGHINGS = 0.5


class Wear:
    """The record of one process, which took `start_seconds` to start. `memory` gives its bytes."""

    def __init__(self, start_seconds: float, memory: Callable[[], int]) -> None:
        self._start_seconds, self._memory = start_seconds, memory
        self._stretch: list[float] = []
        self._first_seconds = self._lost_seconds = self._next_weighing = 0.0
        self._first_bytes = 0

    def is_worn_after(self, seconds: float) -> bool:
        """Count a game that took this long, and tell whether to replace the process now."""
        return self._has_grown_slow(seconds) or self._has_grown_large()

    def _has_grown_slow(self, seconds: float) -> bool:
        self._stretch.append(seconds)
        if len(self._stretch) < _STRETCH_GAMES:
            return False
        mean, self._stretch = fmean(self._stretch), []
        self._first_seconds = self._first_seconds or mean
        lost = (mean - _SLOWER * self._first_seconds) * _STRETCH_GAMES
        self._lost_seconds = max(self._lost_seconds + lost, 0)
        return self._lost_seconds > _LOST_STARTS * self._start_seconds

    def _has_grown_large(self) -> bool:
        if (now := time.monotonic()) < self._next_weighing:
            return False
        self._next_weighing, size = now + _SECONDS_BETWEEN_WEIGHINGS, self._memory()
        self._first_bytes = self._first_bytes or size
        return size > max(_LARGER * self._first_bytes, self._first_bytes + _LEAST_GROWTH_BYTES)
