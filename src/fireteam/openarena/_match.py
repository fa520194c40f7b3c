"""Capture the flag on a server, played from one flag event to the next."""

from collections import deque
from collections.abc import Callable, Iterable

from fireteam._flags import Change, FlagEvent, Splitter
from fireteam.openarena import _events as events
from fireteam.openarena._clocks import Clock
from fireteam.openarena._roster import Roster
from fireteam.openarena._rules import ServerRules
from fireteam.openarena._squad import Squad
from fireteam.openarena._tracker import Tracker


class ServerMatch:
    """A match on a server. It goes on through changes of map, which only send the flags home.

    `on_unfit` is told why bots cannot play a new map, and gives the commands that mend that.
    """

    def __init__(
        self, clock: Clock, rules: ServerRules, on_unfit: Callable[[str], list[str]] = lambda _: []
    ) -> None:
        self._clock, self._on_unfit = clock, on_unfit
        self._roster = Roster(rules.team)
        self._squads = Squad(rules), Squad(rules)
        self._events: deque[FlagEvent] = deque()
        self._mending: list[str] = []
        self._is_roster_new = True
        # For each side, whether its bots were last told to follow a leader of their own.
        self._own_leaders: dict[int, bool] = {}
        self.tracker = Tracker()

    def order(self, side: int, split: Splitter) -> None:
        self._squads[side].command(split, self._clock.seconds)

    def next_event(self, until: float) -> FlagEvent | None:
        while not self._events and self._clock.seconds < until:
            self.step()
        # A step can pass `until`, and the caller's clock must not go back.
        return self._events.popleft() if self._events and self._events[0].seconds <= until else None

    def step(self, extra: Iterable[str] = ()) -> list[str]:
        before = self._clock.seconds
        prints = self._clock.step([*extra, *self._due_commands(before)])
        now = self._clock.seconds
        for side, squad in enumerate(self._squads):
            squad.move(now - before, self._carrier(side))
        for item in events.read_events(prints):
            self._hear(item, now)
        self._events += self.tracker.expire(now)
        return prints

    def _due_commands(self, now: float) -> list[str]:
        if self._mending:
            commands, self._mending = self._mending, []
            return commands
        if self._is_roster_new:
            self._is_roster_new, self._own_leaders = False, {}
            for squad in self._squads:
                squad.reconsider(now)
            # Bots that are being added would miss orders that were sent in the same step.
            return self._roster.filling()
        commands = []
        for side, squad in enumerate(self._squads):
            if self._own_leaders.get(side) != squad.has_own_leader:
                self._own_leaders[side] = squad.has_own_leader
                commands += squad.appointments(self._roster.bots(side), self._roster.bots(1 - side))
            if squad.due_at <= now:
                commands += squad.orders(self._roster.bots(side), self._carrier(side), now)
        return commands

    def _carrier(self, side: int) -> int | None:
        return self.tracker.flags[1 - side].carrier

    def _hear(self, item: events.ConsoleEvent, now: float) -> None:
        match item:
            case events.FlagTouched(change, owner, slot):
                self._events += self.tracker.touch(change, owner, slot, now)
                if slot is not None and change != Change.RETURNED:
                    self._squads[1 - owner].place(slot, at_home=change == Change.CAPTURED)
                # Picking up a dropped flag is no event, but it calls for new orders.
                for squad in self._squads:
                    squad.reconsider(now)
            case events.Died(slot):
                self.tracker.drop(slot, now)
                for squad in self._squads:
                    squad.place(slot, at_home=True)
            case events.Left(slot):
                self.tracker.drop(slot, now)
                self._roster.remove(slot)
                self._is_roster_new = True
            case events.Described():
                self._is_roster_new |= self._roster.note(item)
            case events.MapBegan():
                self._events += self.tracker.reset(now)
                self._is_roster_new = True
            case events.MapUnfit(cause):
                self._mending = self._mending or self._on_unfit(cause)
