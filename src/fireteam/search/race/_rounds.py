"""The rounds of a race. Each is chosen while the one before it plays."""

import math
from collections.abc import Callable, Sequence

from fireteam.search._space import Trees
from fireteam.search._trials import Asking
from fireteam.search.race._contest import Contest
from fireteam.search.race._play_off import beats
from fireteam.search.race._schedule import HEAT_PLACES, ROUNDS, Schedule

# About this many of a round's games give readings.
_PROBES = 6
# Leads from the frontiers take up to this share of the places for new teams.
_LEADS_SHARE = 0.45
# After this many games, the baseline joins each heat until the leader surely beats it. The play-off
# alone is too short to show a small gain.
_GAMES_BEFORE_DOUBT = 1000


class Rounds:
    """`planned` has the next round's teams, if they are chosen. The `leads` wait their turn."""

    def __init__(self, contest: Contest, planned: Sequence[Trees], leads: Sequence[Trees]) -> None:
        self._contest, self.planned, self.leads = contest, planned, [*leads]

    def to_a_heat(self, schedule: Schedule, baseline: Callable[[], Trees]) -> Asking[list[Trees]]:
        """Play a generation's rounds and its heat, and give the teams of the heat."""
        contest = self._contest
        for _ in range(ROUNDS):
            yield from self._round(schedule)
        field = contest.contenders(HEAT_PLACES, schedule.heat, optimisms=(1, 2))
        if contest.played > _GAMES_BEFORE_DOUBT and not beats(contest, field[0], baseline()):
            field = [*dict.fromkeys([field[0], baseline(), *field])][:HEAT_PLACES]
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
            places = min(schedule.places, room)
            again = schedule.again * places // schedule.places
            if not (yield from self._round(schedule._replace(places=places, again=again))):
                break
        self._contest.wait()

    def _round(self, schedule: Schedule) -> Asking[bool]:
        """Start a round, unless there is no team for it."""
        field, self.planned = (self.planned or self._chosen(schedule))[: schedule.places], []
        if field:
            # A small language has few teams to offer, so those that there are play more.
            times = schedule.places // len(field) if self._contest.archive.is_noisy else 1
            games = times * schedule.games
            yield from self._contest.start(field, games, math.ceil(_PROBES / games))
        return bool(field)

    def _chosen(self, schedule: Schedule) -> list[Trees]:
        """Choose some leads, new edits, and old teams that may be underrated."""
        contest, room = self._contest, schedule.places - schedule.again
        leads = [self.leads.pop(0) for _ in self.leads[: int(_LEADS_SHARE * room)]]
        new = [*dict.fromkeys([*leads, *contest.newcomers(room - len(leads), schedule.games)])]
        if not (contest.archive.is_noisy and (again := schedule.places - len(new))):
            return new
        leader, *others = contest.contenders(again + 1, schedule.games, optimisms=(1.5, 2.5, 4))
        # The first teams give readings, and a lead's may show the next frontier.
        return [*dict.fromkeys([*leads, *others, *new])] or [leader]
