"""The default search: a model of the games so far chooses which edits of the best teams play."""

import math
from dataclasses import replace
from random import Random

from fireteam.search._search import Generation, Search, Winner
from fireteam.search._space import Trees
from fireteam.search._trials import Asking
from fireteam.search.race._archive import Archive
from fireteam.search.race._contest import Contest
from fireteam.search.race._play_off import EXACT_GAMES, baseline_of, play_off
from fireteam.search.race._schedule import (
    FITTED_GAMES,
    HEAT_PLACES,
    ROUNDS,
    Schedule,
    is_fit_due,
    play_off_games,
)
from fireteam.search.race._situations import renewed
from fireteam.trees import Team

_MOST_INHERITED = 30
# About this many of a round's games give readings.
_PROBES = 6
# Without noise, a search that can find few new teams ends after this many generations without gain.
_PATIENCE_WHEN_EXHAUSTED = 10


class RaceSearch(Search):
    """Bayesian optimisation over the edits of a few parents, which are a generation's teams.

    The first generation plays the obvious teams. Each later one has rounds of new teams and then a
    heat among the best so far, or it fits the leader's numbers.
    """

    def can_follow(self, generation: Generation) -> bool:
        if not generation.archive:
            return False
        fit = all(len(trees) == self._space.size for trees in generation.archive.teams)
        return fit and super().can_follow(generation)

    def goes_on(self, generation: Generation) -> bool:
        return not self._is_exhausted(generation) and super().goes_on(generation)

    def baseline(self, generation: Generation) -> Team | None:
        return next(iter(generation.groups.get("baseline", ())), None)

    def finish(self, generation: Generation) -> Asking[Winner]:
        """Spend what is left of the budget on more rounds, and on a play-off."""
        played, schedule = (
            generation.games_played,
            self._schedule(generation.games_played, generation),
        )
        contest = self._contest(generation, Random(f"{self._seed} play-off"))
        next_end = self._games_at_end(played + self._games_of_next(played, generation))
        is_spent = next_end > self._budget and not self._is_exhausted(generation)
        end = int(self._budget) if is_spent else self._games_at_end(played)
        if unknown := self._unknown(generation):
            # The archive was emptied when a hazard was found, so these teams need new scores.
            if played + len(unknown) * (1 + schedule.hazards) > self._budget:
                return Winner(self.leader(generation), played)
            yield from contest.play(unknown, 1)
        reserve = play_off_games(played) if self.is_noisy(generation) else EXACT_GAMES
        while (room := (end - reserve - contest.played) // (schedule.games + schedule.hazards)) > 1:
            places = min(schedule.places, room)
            last = schedule._replace(
                places=places, again=schedule.again * places // schedule.places
            )
            if not (yield from _round(contest, last)):
                break
        teams = yield from play_off(contest, self._space, self._obvious, end - contest.played)
        winner, baseline = (self._space.simplified(contest.team(trees)) for trees in teams)
        return Winner(winner, contest.played, baseline=baseline)

    @property
    def _obvious(self) -> list[Trees]:
        """The start and the teams of one action, or as many as half of the budget allows."""
        return self._space.obvious[: int(min(self._budget / 2, len(self._space.obvious))) or 1]

    def _unknown(self, previous: Generation | None) -> list[Trees]:
        """List the teams that must play first, since the archive has no score of them."""
        known = previous.archive.teams if previous and previous.archive else {}
        parents = [*map(self._space.trees, previous.teams)] if previous else self._space.inherited
        room = None if previous else int(min(self._budget / 8, _MOST_INHERITED)) + 1
        teams = dict.fromkeys([*self._obvious, *parents[:room]])
        return [trees for trees in teams if trees not in known]

    def _opening_games(self, teams: int) -> int:
        """Two games show whether there is noise, if the budget has room for them."""
        return 2 if 4 * teams <= self._budget else 1

    def _is_exhausted(self, generation: Generation) -> bool:
        is_stuck = generation.number - generation.last_gain >= _PATIENCE_WHEN_EXHAUSTED
        return is_stuck and not self.is_noisy(generation) and generation.notes.get("is_dry", False)

    def _default_limits(self) -> tuple[int | None, int | None]:
        return 50_000, None

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        schedule = self._schedule(played, previous)
        if (previous or not played) and (unknown := self._unknown(previous)):
            return len(unknown) * (self._opening_games(len(unknown)) + schedule.hazards)
        return schedule.most_games(may_fit=_fits_next(previous))

    def _games_at_end(self, played: int) -> int:
        return played + play_off_games(played)

    def _schedule(self, played: int, previous: Generation | None) -> Schedule:
        archive = (previous and previous.archive) or Archive()
        return Schedule.after(played, archive, self._settings.race)

    def _contest(self, previous: Generation | None, random: Random) -> Contest:
        archive = (previous and previous.archive) or Archive()
        played = previous.games_played if previous else 0
        return Contest(self._space, self._settings.race, archive, played, random)

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        contest, found = self._contest(previous, random), math.inf
        began, schedule = contest.played, self._schedule(contest.played, previous)
        if field := self._unknown(previous):
            yield from contest.play(field, self._opening_games(len(field)), len(field))
            # Most teams of one action meet only situations that no good team does.
            best = contest.ranked(field)[:HEAT_PLACES]
            contest.readings = {trees: contest.readings[trees] for trees in best}
        elif _fits_next(previous) and (field := (yield from contest.fitted(schedule.games))):
            yield from contest.play(field, FITTED_GAMES * schedule.games, len(field))
        else:
            found = 0
            for _ in range(ROUNDS):
                found += yield from _round(contest, schedule)
            field = contest.contenders(HEAT_PLACES, schedule.heat, optimisms=(1, 2))
            yield from contest.play(field, schedule.heat, len(field))
            if schedule.scouting:
                yield from contest.play([contest.archive.worst], schedule.scouting)

        leader = contest.ranked(field)[0]
        parents = [*dict.fromkeys([leader, *contest.parents()])]
        champion = next(map(self._space.trees, previous.champions if previous else ()), None)
        is_a_gain = not champion or _is_ahead(contest, leader, champion)
        champion = champion if champion and not is_a_gain else leader
        readings = [reading for own in contest.readings.values() for reading in own]
        archive = contest.archive.trimmed(contest.played, [*parents, champion, *self._obvious])
        archive = replace(archive, readings=renewed(archive.readings, readings, random))
        baseline = contest.team(baseline_of(contest, self._space, self._obvious))
        is_due = is_fit_due(began, contest.played) and not _fits_next(previous)
        return Generation(
            number,
            contest.played,
            teams=tuple(map(contest.team, parents)),
            fitness=tuple(map(float, range(len(parents)))),
            last_gain=number if is_a_gain or not previous else previous.last_gain,
            champions=(contest.team(champion),),
            archive=archive.with_hazards(),
            groups={"baseline": (self._space.simplified(baseline),)},
            notes={"is_dry": found < schedule.places, "fits_next": is_due and contest.can_fit()},
        )


def _round(contest: Contest, schedule: Schedule) -> Asking[int]:
    """Play new teams beside old ones that may be underrated, and return the number of the new."""
    new, games = contest.newcomers(schedule.places - schedule.again, schedule.games), schedule.games
    field = new
    if contest.archive.is_noisy and (again := schedule.places - len(new)):
        leader, *others = contest.contenders(again + 1, games, optimisms=(1.5, 2.5, 4))
        field = [*dict.fromkeys([*others, *new])] or [leader]
        # A small language has few teams to offer, so those that there are play more.
        games *= schedule.places // len(field)
    if field:
        yield from contest.play(field, games, math.ceil(_PROBES / games))
    return len(new)


def _fits_next(previous: Generation | None) -> bool:
    return bool(previous and previous.notes.get("fits_next"))


def _is_ahead(contest: Contest, leader: Trees, champion: Trees) -> bool:
    """Tell whether the leader beats the last one that counted as a gain by over one deviation."""
    forecast = contest.forecast(champion, [leader])
    return bool(forecast.gains[0] > forecast.deviations[0] + 0.01)
