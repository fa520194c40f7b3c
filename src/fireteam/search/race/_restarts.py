"""How an older race looks for another tactic: by fresh starts beside it, and quick generations.

A race settles on its kind of tactic within a few thousand games, and seldom leaves it. So young
races run apart, where an old and polished leader cannot crowd them out. This is the island model,
with islands divided by age as in Hornby's age-layered population structure (2006).
"""

from dataclasses import replace
from random import Random

from fireteam.search._search import Generation, Winner
from fireteam.search._trials import Asking
from fireteam.search.race._archive import Archive
from fireteam.search.race._race import SLIGHT_NOISE, RaceSearch

# An island lives for so many games. The first begins when the main race is that old.
_LIFE = 4500
# Islands have the first share of the games until so many have been played, and then the second.
_EARLY_SHARE, _EARLY_GAMES, _LATE_SHARE = 0.55, 32_000, 0.15
# With more noise than this, an island's life is too short for it to learn anything.
_MOST_NOISE = 20
# With slight noise a gain is a true one, so islands wait for so many generations without any.
_STALL = 4
# Of so many generations, all but one plan their rungs for this share of the noise.
_CYCLE, _QUICK = 3, 0.25
_HALF_A_GENERATION, _MIGRANTS = 200, 2


class RestartingRace(RaceSearch):
    """A generation's `inner` has the latest generation of the island, if one is alive.

    An island numbers its games from 0, so the main race judges its teams on others.
    """

    def can_follow(self, generation: Generation) -> bool:
        return all(map(super().can_follow, [generation, *generation.inner]))

    def finish(self, generation: Generation) -> Asking[Winner]:
        leaders = [island.best for island in generation.inner]
        return super().finish(replace(generation, champions=(*leaders, *generation.champions)))

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        age, allowance = self._divided(played, previous)
        return super()._games_of_next(age, previous and _as_planned(previous)) + allowance

    def _divided(self, played: int, previous: Generation | None) -> tuple[int, int]:
        """The games by which the main race sizes its next generation, and the island's most."""
        if not (share := _share(played, previous)):
            return played, 0
        age = round(played * (1 - share))
        games = super()._games_of_next(age, previous and _as_planned(previous))
        # An island plays whole generations, so it leaves about half of one unused.
        return age, int(games * share / (1 - share) + _HALF_A_GENERATION)

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        if not previous or not previous.archive:
            return (yield from super()._step(random, number, previous))
        played = previous.games_played
        age, allowance = self._divided(played, previous)
        rungs = self._rungs(age, len(previous.teams), _as_planned(previous).archive or Archive())
        island, games = yield from self._on_island(
            random, next(iter(previous.inner), None), allowance
        )
        migrants = []
        if island and (island.games_played >= _LIFE or self._is_exhausted(island)):
            migrants = [team for team in island.teams[:_MIGRANTS] if team not in previous.teams]
            island = None
        # A migrant comes with no children behind it, and is taken to be as good as the leader.
        joined = replace(
            previous,
            games_played=played + games,
            teams=(*previous.teams, *migrants),
            fitness=(*previous.fitness, *[previous.fitness[0]] * len(migrants)),
            tries=(*previous.tries, *[1] * len(migrants)),
        )
        generation = yield from self._generation(random, joined, rungs, len(migrants))
        return replace(generation, inner=(island,) if island else ())

    def _on_island(
        self, random: Random, island: Generation | None, allowance: int
    ) -> Asking[tuple[Generation | None, int]]:
        """Let the island go on as far as the games allow. Give it, and the games that it took."""
        first = age = island.games_played if island else 0
        while age < _LIFE and age - first + self._games_of_next(age, island) <= allowance:
            if island and self._is_exhausted(island):
                break
            island = yield from super()._step(random, island.number + 1 if island else 1, island)
            age = island.games_played
        return island, age - first


def _as_planned(previous: Generation) -> Generation:
    """The generation, with the noise for which the next one's rungs are to be long enough.

    Long rungs can show a slight gain. Short ones try more teams, which finds the rare large gain.
    """
    archive = previous.archive
    is_quick = previous.games_played >= _LIFE and previous.number % _CYCLE
    if not (archive and is_quick and 2 < archive.noise <= _MOST_NOISE):
        return previous
    return replace(previous, archive=replace(archive, noise=max(archive.noise * _QUICK, 2)))


def _share(played: int, previous: Generation | None) -> float:
    """The islands' share of the next generation's games."""
    if played < _LIFE:
        return 0
    if previous and (archive := previous.archive):
        is_gaining = archive.noise < SLIGHT_NOISE and previous.number - previous.last_gain < _STALL
        # An island would end before it had learned to avoid a rare disaster.
        if is_gaining or archive.noise > _MOST_NOISE or archive.has_dangers:
            return 0
    return _EARLY_SHARE if played < _EARLY_GAMES else _LATE_SHARE
