"""The search of a gallery: MAP-Elites with adaptive sampling, beside the scenario's own search.

MAP-Elites alone spreads its games too thinly to find the strongest teams. So each generation is one
of the scenario's search, whose teams are offered to the map, and about as many games on the map.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Annotated, Any

import numpy as np
import pydantic

from fireteam.search._methods import SEARCHES
from fireteam.search._search import Generation, Search, Winner
from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space, Trees
from fireteam.search._trials import Asking, Results, Trial, Values, relayed
from fireteam.search.map_elites._archive import EliteArchive, Entry
from fireteam.search.map_elites._screening import expected_gains, in_doubt, weight
from fireteam.search.map_elites._settings import GALLERY
from fireteam.search.map_elites._variation import Variation, simplified
from fireteam.search.race._situations import Readings
from fireteam.trees import Language, Team

DEFAULT_BUDGET = 100_000

# The map gets this share of the games that the scenario's search may take in a generation.
_MAP_SHARE, _FEWEST_GAMES = 0.85, 72
# Those are divided equally among three rungs for new teams, and further games for old ones. A team
# plays so many times the games of the first rung in the second, and then in the last or a retest.
_PARTS, _SECOND_RUNG, _LAST_RUNG = 4, 3, 8
# The first rung is long enough for its standard error to be this share of the range of scores.
_FIRST_ERROR, _MOST_CHILDREN = 0.25, 300
# These shares of the games so far go to the final choice of the best team, and of each elite.
_PLAY_OFF_SHARE, _RETEST_SHARE = 0.04, 0.08
_FINALISTS, _RETEST_ROUNDS = (8, 4, 2), 4
# The sum of the elites' qualities must rise by this much to count as a gain.
_LEAST_GAIN, _PATIENCE_WHEN_EXHAUSTED = 0.1, 10

_Counts = Annotated[list[pydantic.NonNegativeFloat], pydantic.Field(min_length=2)]


class _Notes(pydantic.BaseModel, allow_inf_nan=False):
    """What a generation holds beside its teams."""

    measures: list[str]
    baseline: float
    # The highest sum of the elites' qualities so far, which is their QD score.
    record: float = 0
    # These are the fields of each team's `Entry`.
    entries: list[tuple[_Counts, list[float], _Counts]] = []


class _Games:
    """It plays teams on games that are numbered from `played` on, and gives their new entries."""

    def __init__(self, space: Space, measures: Sequence[str], played: int) -> None:
        self._space, self._measures, self.played = space, measures, played

    def play(self, entries: Sequence[Entry], games: int) -> Asking[list[Entry]]:
        if not (entries and games):
            return []
        firsts = range(self.played, self.played + games * len(entries), games)
        batch = yield [
            Trial(self._space.team(entry.trees), range(first, first + games))
            for entry, first in zip(entries, firsts, strict=True)
        ]
        self.played += games * len(entries)
        return [entry.after(self._table(its)) for entry, its in zip(entries, batch, strict=True)]

    def entry(self, trees: Trees, results: Results | None = None) -> Entry:
        entry = Entry.unplayed(trees, len(self._measures))
        return entry.after(self._table(results)) if results else entry

    def _table(self, results: Results) -> Values:
        missing = np.full(len(results), np.nan)
        measures = (results.measures.get(name, missing) for name in self._measures)
        return np.array([results.scores, *measures], float)


class GallerySearch(Search):
    """`choose_measures` is given the results of the first teams, and names the map's measures."""

    kind = GALLERY
    always_finishes, is_judged_by_baseline = True, False

    def __init__(
        self,
        language: Language,
        team_size: int,
        fitness: Callable[[Sequence[Results]], list[float]],
        *,
        settings: SearchSettings,
        choose_measures: Callable[[Sequence[Results]], Sequence[str]],
        most_cells: int,
        **others: Any,
    ) -> None:
        self._choose_measures, self._most_cells = choose_measures, most_cells
        endless = settings.model_copy(update={"budget": 10**15, "generations": None})
        make = SEARCHES[settings.method]
        self._inner = make(language, team_size, fitness, settings=endless, **others)
        super().__init__(language, team_size, fitness, settings=settings, **others)

    @property
    def space(self) -> Space:
        return self._space

    def archive(self, generation: Generation) -> EliteArchive:
        notes = _Notes(**generation.notes)
        entries = (
            Entry(self._space.trees(team), *np.array(fields))
            for team, fields in zip(generation.groups["entries"], notes.entries, strict=True)
        )
        return EliteArchive(entries, notes.baseline, self._most_cells)

    def measures(self, generation: Generation) -> list[str]:
        return _Notes(**generation.notes).measures

    def readings(self, generation: Generation) -> Readings:
        return _readings(generation.inner[0])

    def can_follow(self, generation: Generation) -> bool:
        try:
            notes = _Notes.model_validate(generation.notes)
        except ValueError:
            return False
        teams = generation.groups.get("entries", ())
        return (
            len(teams) == len(notes.entries) > 0
            and all(len(team.trees) == self._team_size for team in teams)
            and all(
                {*map(len, fields)} == {1 + len(notes.measures)} and fields[0][0] >= 1
                for fields in notes.entries
            )
            and len(generation.inner) == 1
            and self._inner.can_follow(generation.inner[0])
            and super().can_follow(generation)
        )

    def goes_on(self, generation: Generation) -> bool:
        is_stuck = generation.number - generation.last_gain >= _PATIENCE_WHEN_EXHAUSTED
        if is_stuck and not self._inner.goes_on(generation.inner[0]):
            return False
        return super().goes_on(generation)

    def survivors(self, generation: Generation) -> list[Team]:
        elites = (self._space.team(each.trees) for each in self.archive(generation).elites.values())
        return [*dict.fromkeys([*self._inner.survivors(generation.inner[0]), *elites])]

    def control(self, generation: Generation) -> Team | None:
        """The baseline of the scenario's own search, which a gallery's last stage plays."""
        return self._inner.baseline(generation.inner[0])

    def is_noisy(self, generation: Generation) -> bool:
        return self._inner.is_noisy(generation.inner[0])

    def finish(self, generation: Generation) -> Asking[Winner]:
        """Give more games to the strongest teams, and then to any whose cell is in doubt."""
        notes, archive = _Notes(**generation.notes), self.archive(generation)
        played, leader = generation.games_played, self._leader_of(generation.inner[0])
        games = _Games(self._space, notes.measures, played)
        if archive.is_noisy:
            # The leader is new, so it has few games here, but many in the scenario's search.
            finalists = sorted(archive.entries, key=lambda entry: entry.trees != leader)
            for places in _FINALISTS:
                each = int(played * _PLAY_OFF_SHARE / len(_FINALISTS) / places)
                finalists = yield from games.play(finalists[:places], each)
                archive = archive.updated(finalists)
                finalists.sort(key=lambda entry: -entry.score)
            for _ in range(_RETEST_ROUNDS):
                doubtful = in_doubt(archive, len(archive.cells) // 2 + 1)
                each = int(played * _RETEST_SHARE / _RETEST_ROUNDS / len(doubtful))
                archive = archive.updated((yield from games.play(doubtful, each)))
        final = replace(generation, **self._stored(archive.entries, notes))
        best = self._space.simplified(self._space.team(archive.best.trees))
        return Winner(best, games.played, replace(final, games_played=games.played))

    def _default_limits(self) -> tuple[int | None, int | None]:
        return DEFAULT_BUDGET, None

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        inner = previous and previous.inner[0]
        planned = self._inner._games_of_next(inner.games_played if inner else played // 2, inner)
        return planned + _games_on_the_map(planned)

    def _games_at_end(self, played: int) -> int:
        return played + math.ceil(played * (_PLAY_OFF_SHARE + _RETEST_SHARE))

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        before = previous and previous.inner[0]
        inner_played = before.games_played if before else 0
        allowance = _games_on_the_map(self._inner._games_of_next(inner_played, before))
        inner, overheard = yield from relayed(self._inner.step(before))
        offered = {self._space.trees(team): Results.joined(its) for team, its in overheard.values()}
        if known := inner.archive and inner.archive.teams.keys() & offered:
            # A race also plays samples that it never ranks, and that are too long to read.
            offered = {trees: results for trees, results in offered.items() if trees in known}
        played = (previous.games_played if previous else 0) + inner.games_played - inner_played
        notes = _Notes(**previous.notes) if previous else self._first_notes([*offered.values()])
        games, leader = _Games(self._space, notes.measures, played), self._leader_of(inner)
        newcomers = [games.entry(trees, results) for trees, results in offered.items()]
        if previous:
            archive = yield from self._improved(
                self.archive(previous), newcomers, inner, games, allowance // _PARTS, random
            )
        else:
            newcomers.sort(key=lambda entry: -entry.score)
            first = self._entrants(leader, newcomers, games)[: allowance // _LAST_RUNG]
            entries = yield from games.play(first, _LAST_RUNG)
            archive = EliteArchive(entries, notes.baseline, self._most_cells)
        quality = sum(map(archive.quality, archive.elites.values()))
        if has_gained := quality > notes.record + _LEAST_GAIN:
            notes = notes.model_copy(update={"record": quality})
        last_gain = number if has_gained or not previous else previous.last_gain
        return Generation(
            number,
            games.played,
            teams=(inner.best,),
            fitness=(0,),
            last_gain=max(last_gain, inner.last_gain),
            inner=(inner,),
            **self._stored(archive.worth_keeping(leader), notes),
        )

    def _first_notes(self, batch: Sequence[Results]) -> _Notes:
        scores = sorted(fmean(results.scores) for results in batch)
        return _Notes(measures=[*self._choose_measures(batch)], baseline=scores[len(scores) // 4])

    def _improved(
        self,
        archive: EliteArchive,
        offered: Sequence[Entry],
        inner: Generation,
        games: _Games,
        part: int,
        random: Random,
    ) -> Asking[EliteArchive]:
        """Screen the elites' mutants and the `offered` teams, with `part` games for each rung."""
        wanted = round((archive.deviations[0] / archive.span / _FIRST_ERROR) ** 2)
        first = max(min(wanted, part // (2 * _LAST_RUNG)), part // _MOST_CHILDREN, 1)
        last = first * _LAST_RUNG if archive.is_noisy else 2
        known = {entry.trees for entry in archive.entries}
        breeders = [archive.best, *archive.outposts, *archive.elites.values()]
        variation = Variation(
            self._space, _readings(inner), (entry.trees for entry in archive.entries), random
        )
        weights = [weight(archive, entry) for entry in breeders]
        children = variation.children([entry.trees for entry in breeders], weights, part // first)
        field = yield from games.play([*map(games.entry, children)], first)
        parents = [breeders[index] for index in children.values()]
        field += [entry for entry in offered if entry.trees not in known]
        parents += [archive.best] * (len(field) - len(parents))

        generator = np.random.default_rng(random.getrandbits(64))

        def most_promising(among: Sequence[int], places: int) -> list[int]:
            gains = expected_gains(archive, field, parents, generator) if field else np.empty(0)
            return sorted((n for n in among if gains[n] > 0), key=lambda n: -gains[n])[:places]

        running = [*range(len(field))]
        if archive.is_noisy:
            running = most_promising(running, part // (first * _SECOND_RUNG))
            again = yield from games.play([field[n] for n in running], first * _SECOND_RUNG)
            for index, entry in zip(running, again, strict=True):
                field[index] = entry
        chosen = [field[index] for index in most_promising(running, part // last)]
        entrants = self._entrants(self._leader_of(inner), chosen, games)
        entrants = [entry for entry in entrants if entry.trees not in known][: part // last]
        retests = in_doubt(archive, part // last) if archive.is_noisy else []
        return archive.updated((yield from games.play([*entrants, *retests], last)))

    def _entrants(self, leader: Trees, chosen: Sequence[Entry], games: _Games) -> list[Entry]:
        """The games that got a team chosen flatter it, so it enters the archive without them."""
        teams = [leader, *(simplified(self._space, entry.trees) for entry in chosen)]
        return [*map(games.entry, dict.fromkeys(teams))]

    def _leader_of(self, inner: Generation) -> Trees:
        return self._space.trees(self._inner.leader(inner))

    def _stored(self, entries: Sequence[Entry], notes: _Notes) -> Mapping[str, Any]:
        fields = [[array.tolist() for array in entry[1:]] for entry in entries]
        return {
            "groups": {"entries": tuple(self._space.team(entry.trees) for entry in entries)},
            "notes": notes.model_dump(exclude={"entries"}) | {"entries": fields},
        }


def _games_on_the_map(planned: int) -> int:
    return max(int(planned * _MAP_SHARE), _FEWEST_GAMES)


def _readings(inner: Generation) -> Readings:
    return inner.archive.readings if inner.archive else {}
