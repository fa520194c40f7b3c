"""The default search: a model of the games so far chooses which edits of the best teams play."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from fireteam.search._search import Generation, Search, Winner
from fireteam.search._space import Trees
from fireteam.search._trials import Asking
from fireteam.search.race._archive import Archive
from fireteam.search.race._contest import Contest
from fireteam.search.race._play_off import baseline_of, play_off
from fireteam.search.race._situations import renewed
from fireteam.trees import Team

_ROUNDS, _MOST_INHERITED = 4, 30
# A round has about this share of the games so far, and at least this share of `population`.
_GROWTH, _FIRST_SHARE, _FEWEST_NEW, _MOST_NEW = 0.04, 15, 3, 125
# Later gains are smaller, so a new team's games grow with this power of the thousands so far.
_LENGTHENING, _GAMES_IN_A_STAGE = 0.55, 1000
# They grow in step with noise beyond this multiple of the teams' variance, but one team never has
# more than one in this many of the games so far.
_USUAL_NOISE, _LONGEST = 12, 400
# The heat that ends a generation has this many teams, and this share of the rounds' games.
_HEAT_PLACES, _HEAT_SHARE, _AUDIT = 4, 0.2, 4
# The play-off has the first share of the games so far or, once that is less, the second and 100.
_EARLY_PLAY_OFF, _LATE_PLAY_OFF = 0.14, 0.04
# Without noise it needs only this many. It never has fewer than the second number.
_EXACT_PLAY_OFF, _LEAST_PLAY_OFF = 13, 6
# About this many of a round's games give readings.
_PROBES = 9
# Without noise, a search that can find few new teams ends after this many generations without gain.
_PATIENCE_WHEN_EXHAUSTED = 10


class _Sizes(NamedTuple):
    """The new teams in a round, the games of each, and the games of each team in a heat."""

    places: int
    games: int
    heat: int


class RaceSearch(Search):
    """Bayesian optimisation over the edits of a few parents, which are a generation's teams.

    The first generation plays the obvious teams. Each later one has rounds of new teams, and then
    a heat among the best so far.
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
        played, archive = generation.games_played, generation.archive or Archive()
        contest = self._contest(generation, Random(f"{self._seed} play-off"))
        next_end = self._games_at_end(played + self._games_of_next(played, generation))
        is_spent = next_end > self._budget and not self._is_exhausted(generation)
        end = int(self._budget) if is_spent else self._games_at_end(played)
        if unknown := self._unknown(generation):
            # The scores that a play-off rests on are gone, so it can only begin by replacing them.
            if played + len(unknown) * (1 + len(archive.hazards)) > self._budget:
                return Winner(self.leader(generation), played)
            yield from contest.play(unknown, 1)
        places, games, _ = self._sizes(played, archive)
        reserve = self._games_at_end(played) - played if archive.is_noisy else _EXACT_PLAY_OFF
        while (room := (end - reserve - contest.played) // (games + len(archive.hazards))) > 1:
            if not (field := contest.newcomers(min(places, room), games)):
                break
            yield from contest.play(field, games)
        teams = yield from play_off(contest, self._space, self._obvious, end - contest.played)
        winner, baseline = (self._space.simplified(contest.team(trees)) for trees in teams)
        return Winner(winner, contest.played, baseline=baseline)

    @property
    def _obvious(self) -> list[Trees]:
        """The start and the teams of one action, or as many as half of the budget allows."""
        return self._space.obvious[: int(min(self._budget / 2, len(self._space.obvious))) or 1]

    def _unknown(self, previous: Generation | None) -> list[Trees]:
        """The teams that must play before any others, since the archive has no score of them."""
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
        archive = (previous and previous.archive) or Archive()
        extra = len(archive.hazards)
        if (previous or not played) and (unknown := self._unknown(previous)):
            return len(unknown) * (self._opening_games(len(unknown)) + extra)
        places, games, heat = self._sizes(played, archive)
        return _ROUNDS * places * (games + extra) + _HEAT_PLACES * (heat + extra)

    def _games_at_end(self, played: int) -> int:
        games = min(_EARLY_PLAY_OFF * played, 100 + _LATE_PLAY_OFF * played)
        return played + max(int(games), _LEAST_PLAY_OFF)

    def _sizes(self, played: int, archive: Archive) -> _Sizes:
        settings = self._settings.race
        wanted = settings.games / 2 * (1 + played / _GAMES_IN_A_STAGE) ** _LENGTHENING
        if variances := archive.variances:
            noise = (variances["noise"] + variances["shared luck"]) / variances["team"]
            wanted = max(wanted, min(wanted * noise / _USUAL_NOISE, played / _LONGEST))
        games = max(int(wanted + 0.3), 1) if archive.is_noisy else 1
        most = min(max(settings.population // _ROUNDS, _FEWEST_NEW), _MOST_NEW)
        places = max(int(_GROWTH * played / games), settings.population // _FIRST_SHARE)
        places = min(max(places, _FEWEST_NEW), most)
        heat = round(_HEAT_SHARE * _ROUNDS * places * games / _HEAT_PLACES)
        # Only many fresh games show whether the best teams still run a rare risk.
        heat *= _AUDIT if archive.hazards else 1
        return _Sizes(places, games, max(heat, 2) if archive.is_noisy else 1)

    def _contest(self, previous: Generation | None, random: Random) -> Contest:
        archive = (previous and previous.archive) or Archive()
        played = previous.games_played if previous else 0
        return Contest(self._space, self._settings.race, archive, played, random)

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        contest, found = self._contest(previous, random), 0
        places, games, heat = self._sizes(contest.played, contest.archive)
        if field := self._unknown(previous):
            yield from contest.play(field, self._opening_games(len(field)), len(field))
            # Most teams of one action meet only situations that no good team does.
            probed = contest.ranked(field)[:_HEAT_PLACES]
        else:
            for _ in range(_ROUNDS):
                if field := contest.newcomers(places, games):
                    yield from contest.play(field, games, _PROBES // games + 1)
                found += len(field)
            field = contest.contenders(_HEAT_PLACES, heat)
            yield from contest.play(field, heat, len(field))
            probed = [*contest.readings]

        leader = contest.ranked(field)[0]
        parents = [*dict.fromkeys([leader, *contest.parents()])]
        champion = next(map(self._space.trees, previous.champions if previous else ()), None)
        is_a_gain = not champion or _is_ahead(contest, leader, champion)
        champion = champion if champion and not is_a_gain else leader
        readings = [reading for trees in probed for reading in contest.readings[trees]]
        archive = contest.archive.trimmed(contest.played, [*parents, champion, *self._obvious])
        archive = replace(archive, readings=renewed(archive.readings, readings, random))
        baseline = contest.team(baseline_of(contest, self._space, self._obvious))
        return Generation(
            number,
            contest.played,
            teams=tuple(map(contest.team, parents)),
            fitness=tuple(map(float, range(len(parents)))),
            last_gain=number if is_a_gain or not previous else previous.last_gain,
            champions=(contest.team(champion),),
            archive=archive.with_hazards(),
            groups={"baseline": (self._space.simplified(baseline),)},
            notes={"is_dry": found < places},
        )


def _is_ahead(contest: Contest, leader: Trees, champion: Trees) -> bool:
    """Whether the leader beats the last one that counted as a gain by more than one deviation."""
    forecast = contest.forecast(champion, [leader])
    return bool(forecast.gains[0] > forecast.deviations[0] + 0.01)
