"""The default search: small teams, small changes, and games spent where they tell the most."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from fireteam.search._search import Generation, Search, Winner
from fireteam.search._space import Trees
from fireteam.search._trials import Asking, Values
from fireteam.search.race._archive import Archive, Model
from fireteam.search.race._breeding import Breeder
from fireteam.search.race._halving import Race, Rung, games_in, plan_rungs
from fireteam.search.race._outliers import MOST_HAZARDS, with_new
from fireteam.search.race._parents import last_best, size_of, survivors, tries_after
from fireteam.search.race._situations import Situations, renewed

# Early gains are large and quickly seen, so generations start small. Each has this share of the
# games so far, and its new teams rise from a ninth of `population` to all of it.
_GROWTH, _FIRST_SHARE = 0.08, 9
_FEWEST_NEW, _MOST_NEW = 12, 500
# With less noise than this, the first rung has half of `games`.
SLIGHT_NOISE = 0.5
# Later gains are smaller, so the rungs grow by their first length again in each so many games.
_GAMES_IN_A_STAGE = 60_000
# A child goes on in the race partly by its gain on its own parent, or only the leader's would.
_HEAD_START = 0.7
_CHAMPIONS = 8
_PLAY_OFF_SHARE = 0.04
# `node_cost` is a share of the range of teams' scores, which is about so many deviations. The
# less that a race can show, the more of a gain is luck, so a node also pays for that doubt.
_RANGE, _DOUBT = 3, 40
_HAZARD_FACTOR, _AUDIT = 5, 6
# Without noise, a search that can find few new teams ends after so many generations without gain.
_PATIENCE_WHEN_EXHAUSTED = 10


class RaceSearch(Search):
    """A surrogate-assisted evolution strategy (Jin, 2011), which races its candidates."""

    def can_follow(self, generation: Generation) -> bool:
        records = generation.archive.records if generation.archive else ()
        fit = all(len(trees) == self._space.size for each in records for trees in each.teams)
        is_ours = len(generation.tries) == len(generation.teams)
        return is_ours and fit and super().can_follow(generation)

    def goes_on(self, generation: Generation) -> bool:
        return not self._is_exhausted(generation) and super().goes_on(generation)

    def finish(self, generation: Generation) -> Asking[Winner]:
        """A play-off, on fresh games, among the last parents, earlier leaders and the start."""
        archive, played = generation.archive or Archive(), generation.games_played
        if not archive.is_noisy:
            return Winner(self.leader(generation), played)
        # Only leaders have played enough games to show whether they still run a rare risk.
        parents = generation.teams[:1] if archive.has_dangers else generation.teams
        leader, *others = map(self._space.trees, [*parents, *generation.champions])
        rungs = self._play_off(played)
        finalists = [*dict.fromkeys(filter(None, [leader, self._space.start, *others]))]
        model = Model(self._situations(archive, Random(f"{self._seed} play-off")), archive, [])
        race = self._race(finalists[: rungs[0].places], model, archive, played)
        yield from race.run(rungs, 0, np.zeros(len(race.candidates)))
        winner = race.teams[int(race.standings().argmax())]
        return Winner(self._space.simplified(winner), race.played)

    def _is_exhausted(self, generation: Generation) -> bool:
        archive = generation.archive or Archive()
        if archive.is_noisy or generation.number - generation.last_gain < _PATIENCE_WHEN_EXHAUSTED:
            return False
        found = max(len(record.teams) for record in archive.records[-3:])
        return 3 * found <= self._rungs(generation.games_played, 0, archive)[0].places

    def _default_limits(self) -> tuple[int | None, int | None]:
        return 50_000, None

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        archive = (previous and previous.archive) or Archive()
        parents = len(previous.teams) if previous else 0
        rungs = self._rungs(played, parents, archive)
        return games_in(rungs, len(archive.hazards)) + _audit(rungs, archive)

    def _games_at_end(self, played: int) -> int:
        return played + games_in(self._play_off(played), MOST_HAZARDS)

    def _rungs(self, played: int, parents: int, archive: Archive) -> list[Rung]:
        settings, games = self._settings.race, _GROWTH * played
        fewest = max(settings.population // _FIRST_SHARE, _FEWEST_NEW)

        def new_teams(games_each: float) -> int:
            return min(max(int(games / games_each), fewest), settings.population, _MOST_NEW)

        if not archive.is_noisy:
            # One game says all. A new leader plays again, in case that is not so after all.
            return [Rung(1 + new_teams(1), 1), Rung(1, 2)]
        least = math.ceil(settings.games / (2 if archive.noise < SLIGHT_NOISE and played else 1))
        wanted = max(least, archive.noise) * (1 + played / _GAMES_IN_A_STAGE)
        # The later rungs together take about twice the games of the first. The first generation
        # plays two at least, to find out whether there is noise.
        each = max(int(min(wanted, games / 3 / fewest)), least, 1 if played else 2)
        return plan_rungs(parents + new_teams(3 * each), each)

    def _play_off(self, played: int) -> list[Rung]:
        places = min(self._settings.race.parents + _CHAMPIONS + 1, max(played // 30, 2))
        games = int(played * _PLAY_OFF_SHARE / games_in(plan_rungs(places, 1), 0))
        return plan_rungs(places, games) if games else [Rung(places, 1)]

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        previous = previous or Generation(0, 0, (), ())
        rungs = self._rungs(
            previous.games_played, len(previous.teams), previous.archive or Archive()
        )
        return self._generation(random, previous, rungs)

    def _generation(
        self, random: Random, previous: Generation, rungs: list[Rung], newcomers: int = 0
    ) -> Asking[Generation]:
        """Breed from the previous teams, of which the last so many have not played here yet."""
        archive, played = previous.archive or Archive(), previous.games_played
        parents = [*map(self._space.trees, previous.teams)]
        situations = self._situations(archive, random)
        breeder = Breeder(self._space, situations, archive, parents, random)
        if not parents:
            race = self._race(breeder.first_teams(rungs[0].places), breeder.model, archive, played)
            yield from race.run(rungs, 0, np.zeros(len(race.candidates)))
            return self._next(previous, race, np.zeros(len(race.candidates)), random)
        # Without noise the parents' scores are known, and of them only the leader plays.
        playing = len(parents) if archive.is_noisy else 1 + newcomers
        children = breeder.children(rungs[0].places - playing, previous.tries)
        race, ranks = (
            self._race([*parents, *children], breeder.model, archive, played),
            [*children.values()],
        )
        if archive.is_noisy:
            gaps = [0] * len(parents) + [previous.fitness[n] - previous.fitness[0] for n in ranks]
            # A small language has few new teams to offer, so those that there are play more.
            longer = rungs[0].places // len(race.candidates)
            rungs[0] = rungs[0]._replace(games=rungs[0].games * longer)
            yield from race.run(rungs, len(parents), _HEAD_START * np.array(gaps))
        else:
            unknown = range(len(parents) - newcomers, len(race.candidates))
            yield from race.play([0, *unknown], 1, 1)
            if best := last_best(race.standings()):
                yield from race.play([0, best], rungs[1].games)
        if audit := _audit(rungs, archive):
            yield from race.play(
                [last_best(np.where(race.games, race.standings(), -np.inf))], audit
            )
        tries = tries_after(previous.tries, ranks, race.model.similarity(race.candidates))
        return self._next(previous, race, tries, random)

    def _next(self, previous: Generation, race: Race, tries: Values, random: Random) -> Generation:
        """The generation that a race leaves."""
        standings, similarity = race.standings(), race.model.similarity(race.candidates)
        best = last_best(np.where(race.games, standings, -np.inf))
        places = self._settings.race.parents
        kept = survivors(race.candidates, best, standings, similarity, tries, places)
        scores = race.archive.scores_of(race.candidates[best])
        archive = replace(
            race.archive,
            readings=renewed(race.archive.readings, race.readings, random),
            hazards=with_new(race.archive.hazards, scores, previous.games_played, race.model.width),
            noise=race.model.noise,
        )
        number, is_a_gain = previous.number + 1, self._is_a_gain(race, best, previous)
        return Generation(
            number,
            race.played,
            teams=tuple(race.teams[index] for index in kept),
            fitness=tuple((-race.standings(0)[kept]).tolist()),
            last_gain=number if is_a_gain else previous.last_gain,
            tries=tuple(max(int(tries[index]), 1) for index in kept),
            champions=(*[race.teams[best]] * is_a_gain, *previous.champions)[:_CHAMPIONS],
            archive=archive.trimmed(race.played),
        )

    def _is_a_gain(self, race: Race, leader: int, previous: Generation) -> bool:
        """Whether the leader is ahead of the latest champion by more than one deviation."""
        if not previous.champions:
            return True
        champion = self._space.trees(previous.champions[0])
        # If the archive has forgotten the champion, the last leader stands in for it.
        rival = champion if champion in race.model else race.candidates[0]
        gains, deviations = race.model.compare([rival, race.candidates[leader]])
        return bool(gains[1] > deviations[1] + 0.01)

    def _situations(self, archive: Archive, random: Random) -> Situations:
        space = self._space
        return Situations(space.whole_language, space.size, archive.readings, random, space.owners)

    def _race(
        self, candidates: Sequence[Trees], model: Model, archive: Archive, played: int
    ) -> Race:
        # The finalists play about so many games.
        games = 10 + min(
            _GROWTH * played / 10, 30 * max(archive.noise, 2) * (1 + played / _GAMES_IN_A_STAGE)
        )
        cost = self._settings.race.node_cost * (_RANGE + _DOUBT * (archive.noise / games) ** 0.5)
        # A team could otherwise learn to dodge just the hazards' few games, with tests of its own.
        cost *= _HAZARD_FACTOR if archive.has_dangers else 1
        penalties = [cost * size_of(trees) for trees in candidates]
        return Race(candidates, penalties, self._space.team, model, archive, played)


def _audit(rungs: Sequence[Rung], archive: Archive) -> int:
    """Where there are hazards, the leader plays so many more games, to find those it still runs."""
    return _AUDIT * rungs[0].places * archive.has_dangers
