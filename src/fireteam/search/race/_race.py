"""The default search: a model of the games so far chooses which edits of the best teams play."""

from dataclasses import replace
from functools import partial
from itertools import chain, islice
from random import Random

import pydantic

from fireteam.search._search import Generation, Search, Winner
from fireteam.search._space import Trees
from fireteam.search._trials import Asking
from fireteam.search.race._archive import Archive
from fireteam.search.race._contest import Contest
from fireteam.search.race._fitting import Fit
from fireteam.search.race._frontiers import frontiers, leads
from fireteam.search.race._play_off import EXACT_GAMES, baseline_of, play_off
from fireteam.search.race._rounds import Rounds
from fireteam.search.race._schedule import DEFAULT_BUDGET, HEAT_PLACES, Schedule, play_off_games
from fireteam.search.race._situations import renewed
from fireteam.trees import Team

_MOST_INHERITED, _MOST_LEADS = 30, 100
# A fit is first due after this many games. One that does harm puts off the next until the games
# have grown by this factor.
_FIRST_FIT, _FIT_DELAY = 300, 1.5
# Without noise, a search that can find few new teams ends after this many generations without gain.
_PATIENCE_WHEN_EXHAUSTED = 10


class _Notes(pydantic.BaseModel, allow_inf_nan=False):
    # This says that the generation found fewer new teams than one round has room for.
    is_dry: bool = False
    fit_due: float = 0
    fits_next: bool = False
    reach: dict[str, tuple[float, float]] = {}


class RaceSearch(Search):
    """Bayesian optimisation over the edits of a few parents, which are a generation's teams.

    The first generation plays the obvious teams. Each later one has rounds of new teams and then a
    heat among the best so far, or it fits the leader's numbers.
    """

    def can_follow(self, generation: Generation) -> bool:
        try:
            _notes(generation)
        except pydantic.ValidationError:
            return False
        grouped = [*generation.groups.get("next", ()), *generation.groups.get("leads", ())]
        return (
            generation.archive is not None
            and all(len(trees) == self._space.size for trees in generation.archive.teams)
            and all(len(team.trees) == self._team_size for team in grouped)
            and super().can_follow(generation)
        )

    def goes_on(self, generation: Generation) -> bool:
        return not self._is_exhausted(generation) and super().goes_on(generation)

    def baseline(self, generation: Generation) -> Team | None:
        return next(iter(generation.groups.get("baseline", ())), None)

    def finish(self, generation: Generation) -> Asking[Winner]:
        """Spend what is left of the budget on more rounds, and on a play-off."""
        played = generation.games_played
        schedule = self._schedule(played, generation)
        contest, rounds = self._contest(generation, Random(f"{self._seed} play-off"))
        next_end = self._games_at_end(played + self._games_of_next(played, generation))
        is_spent = next_end > self._budget and not self._is_exhausted(generation)
        end = int(self._budget) if is_spent else self._games_at_end(played)
        if unknown := self._unknown(generation):
            # The archive was emptied when a hazard was found, so these teams need new scores.
            if played + len(unknown) * (1 + schedule.hazards) > self._budget:
                return Winner(self.leader(generation), played)
            yield from contest.play(unknown, 1)
        reserve = play_off_games(played) if self.is_noisy(generation) else EXACT_GAMES
        yield from rounds.until(end - reserve, schedule)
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
        return is_stuck and not self.is_noisy(generation) and _notes(generation).is_dry

    def _default_limits(self) -> tuple[int | None, int | None]:
        return DEFAULT_BUDGET, None

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        schedule = self._schedule(played, previous)
        if (previous or not played) and (unknown := self._unknown(previous)):
            return len(unknown) * (self._opening_games(len(unknown)) + schedule.hazards)
        return schedule.most_games(may_fit=_notes(previous).fits_next)

    def _games_at_end(self, played: int) -> int:
        return played + play_off_games(played)

    def _schedule(self, played: int, previous: Generation | None) -> Schedule:
        archive = (previous and previous.archive) or Archive()
        return Schedule.after(played, archive, self._settings.race)

    def _contest(self, previous: Generation | None, random: Random) -> tuple[Contest, Rounds]:
        archive = (previous and previous.archive) or Archive()
        played, groups = (previous.games_played, previous.groups) if previous else (0, {})
        contest = Contest(self._space, self._settings.race, archive, played, random)
        waiting = ([*map(self._space.trees, groups.get(it, ()))] for it in ("next", "leads"))
        return contest, Rounds(contest, *waiting)

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        (contest, rounds), notes = self._contest(previous, random), _notes(previous)
        schedule, known = self._schedule(contest.played, previous), len(contest.archive.teams)
        if field := (opening := self._unknown(previous)):
            yield from contest.play(field, self._opening_games(len(field)), len(field))
        elif notes.fits_next and (fit := Fit(contest.parts, contest.ranked()[0])).is_possible:
            # The samples are too long to read, so they stay out of the model and can never win.
            sample = partial(contest.sample, games=schedule.sample_games)
            field = yield from fit.run(sample, contest.played)
            yield from contest.play(field, schedule.fitted_games, len(field))
            forecast = contest.forecast(field[0], field[1:])
            if (forecast.gains < -forecast.deviations / 2).all():
                notes.fit_due = _FIT_DELAY * contest.played
        else:
            field = yield from rounds.to_a_heat(schedule)
            notes.is_dry = len(contest.archive.teams) - known < schedule.places
        is_due = contest.played >= max(notes.fit_due, _FIRST_FIT) and not notes.fits_next
        notes.fits_next = is_due and Fit(contest.parts, contest.ranked()[0]).is_possible

        parts, heard = contest.parts, contest.ranked([*contest.readings])
        found = {it: [*frontiers(parts, notes.reach, contest.readings[it])] for it in heard}
        # Most teams of one action meet only situations that no good team does.
        sampled = [it for n, it in enumerate(heard) if found[it] or not opening or n < HEAT_PLACES]
        readings = [reading for trees in sampled for reading in contest.readings[trees]]
        played = {*contest.archive.teams, *rounds.planned}
        waiting = chain(*(leads(parts, *it) for it in found.items()), rounds.leads)
        untried = islice((it for it in waiting if it not in played), _MOST_LEADS)

        leader = contest.ranked(field)[0]
        parents = [*dict.fromkeys([leader, *contest.parents()])]
        champion = next(map(self._space.trees, previous.champions if previous else ()), None)
        is_a_gain = not champion or contest.beats(leader, champion, deviations=1)
        champion = champion if champion and not is_a_gain else leader
        baseline = baseline_of(contest, self._space, self._obvious)
        archive = contest.archive.trimmed(contest.played, [*parents, champion, *self._obvious])
        archive = replace(archive, readings=renewed(archive.readings, readings, random))
        return Generation(
            number,
            contest.played,
            teams=tuple(map(contest.team, parents)),
            fitness=tuple(map(float, range(len(parents)))),
            last_gain=number if is_a_gain or not previous else previous.last_gain,
            champions=(contest.team(champion),),
            archive=archive.with_hazards(),
            groups={
                "baseline": (self._space.simplified(contest.team(baseline)),),
                "next": tuple(map(contest.team, rounds.planned)),
                "leads": tuple(map(contest.team, dict.fromkeys(untried))),
            },
            notes=notes.model_dump(mode="json"),
        )


def _notes(generation: Generation | None) -> _Notes:
    return _Notes.model_validate(generation.notes if generation else {})
