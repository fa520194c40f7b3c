"""The rounds of a race. Each is chosen while the one before it plays."""

import math
from collections.abc import Sequence

from fireteam.search._space import Trees
from fireteam.search._trials import Asking
from fireteam.search.race._contest import Contest
from fireteam.search.race._schedule import HEAT_PLACES, ROUNDS, Schedule

# About this many of a round's games give readings.
_PROBES = 6
# Teams that have played are chosen to play again by their forecasts plus this many deviations.
_OPTIMISM = 1.5
# Leads from the frontiers take up to this share of the places for new teams.
_LEADS_SHARE = 0.45


class Rounds:
    """`planned` has the next round's teams, if they are chosen. The `leads` wait their turn."""

    def __init__(self, contest: Contest, planned: Sequence[Trees], leads: Sequence[Trees]) -> None:
        self._contest, self.planned, self.leads = contest, planned, [*leads]

    def to_a_heat(self, schedule: Schedule) -> Asking[list[Trees]]:
        """Play a generation's rounds and its heat, and give the teams of the heat."""
        contest = self._contest
        for _ in range(ROUNDS):
            yield from self._round(schedule)
        field = contest.contenders(HEAT_PLACES, _OPTIMISM)
        yield from contest.start(field, schedule.heat, len(field))
        # The next generation can then start its games before it has built its model.
        self.planned = self._chosen(schedule)
        if schedule.scouting:
            yield from contest.start([contest.archive.worst], schedule.scouting)
        contest.wait()
        return field

    def until(self, end: int, schedule: Schedule) -> Asking[None]:
        """Play rounds while there is room for them before the game numbered `end`."""
        while (room := (end - self._contest.played) // (schedule.games + schedule.hazards)) > 1:
            if not (yield from self._round(schedule, room)):
                break
        self._contest.wait()

    def _round(self, schedule: Schedule, room: float = math.inf) -> Asking[bool]:
        """Start a round, unless there is no team for it."""
        places = int(min(schedule.places, room))
        field, self.planned = (self.planned or self._chosen(schedule))[:places], []
        if field:
            # A small language has few teams to offer, so those that there are play more.
            games = schedule.games * (places // len(field) if self._contest.archive.is_noisy else 1)
            yield from self._contest.start(field, games, math.ceil(_PROBES / games))
        return bool(field)

    def _chosen(self, schedule: Schedule) -> list[Trees]:
        """Choose some leads, new edits, and old teams that may be underrated."""
        contest, places, room = self._contest, schedule.places, schedule.places - schedule.again
        # The first teams give readings, and a lead's may show the next frontier.
        leads = [self.leads.pop(0) for _ in self.leads[: int(_LEADS_SHARE * room)]]
        field = [*leads, *contest.newcomers(room - len(leads))]
        if contest.archive.is_noisy and len(field) < places:
            field += contest.contenders(places - len(field), _OPTIMISM)
        return [*dict.fromkeys(field)]
