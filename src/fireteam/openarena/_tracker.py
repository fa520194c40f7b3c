"""Where the two flags are."""

import math
from dataclasses import dataclass

from fireteam._flags import BLUE, RED, Change, FlagEvent

_RETURN_SECONDS = 30


@dataclass
class Flag:
    carrier: int | None = None
    dropped_at: float = math.inf

    @property
    def is_dropped(self) -> bool:
        return self.dropped_at < math.inf

    @property
    def is_away(self) -> bool:
        return self.carrier is not None or self.is_dropped


class Tracker:
    """The flags' places. Each method returns the events that follow, with any that was missed."""

    def __init__(self) -> None:
        self.flags = [Flag(), Flag()]

    def touch(self, change: Change, owner: int, slot: int | None, now: float) -> list[FlagEvent]:
        if change == Change.RETURNED:
            return self._send_home(owner, now)
        was_away = self.flags[owner].is_away
        self.flags[owner] = Flag(slot)
        events = [] if was_away else [self._event(Change.TAKEN, owner, now)]
        if change == Change.CAPTURED:
            events += self._send_home(1 - owner, now)
            events += self._send_home(owner, now, Change.CAPTURED)
        return events

    def drop(self, slot: int, now: float) -> None:
        self.flags = [Flag(None, now) if flag.carrier == slot else flag for flag in self.flags]

    def expire(self, now: float) -> list[FlagEvent]:
        """Return home a flag that has lain too long, since the server does so without a word."""
        due = [side for side in (RED, BLUE) if now >= self.flags[side].dropped_at + _RETURN_SECONDS]
        return [event for side in due for event in self._send_home(side, now)]

    def reset(self, now: float) -> list[FlagEvent]:
        return self._send_home(RED, now) + self._send_home(BLUE, now)

    def _send_home(self, owner: int, now: float, how: Change = Change.RETURNED) -> list[FlagEvent]:
        was_away, self.flags[owner] = self.flags[owner].is_away, Flag()
        return [self._event(how, owner, now)] if was_away else []

    def _event(self, change: Change, owner: int, now: float) -> FlagEvent:
        return FlagEvent(now, change, owner, (self.flags[RED].is_away, self.flags[BLUE].is_away))
