"""The reasons for which a search ends, apart from its budget and its generations."""

import math
import time
from dataclasses import replace
from statistics import NormalDist, fmean, pstdev
from typing import Literal

from fireteam.runs._game import Game
from fireteam.runs._progress import Row
from fireteam.search._search import Generation, Search
from fireteam.search._trials import Asking, Trial

Stop = Literal["limit", "score", "patience", "time", "callback"]

# A leader that seems to have reached the score plays these numbers of fresh games, in turn.
_CONFIRMATION = (100, 200, 400)
_ONE_SIDED_95 = NormalDist().inv_cdf(0.95)


class StopSearch(Exception):  # noqa: N818 (Like StopIteration, it is no error.)
    """Raise this in an observer's `generation_ended` to end the search there.

    The run then finishes as usual: it chooses its team, judges it, and writes its folder.

    Example:
        >>> from fireteam import Observer, Scenario, StopSearch, evolve
        >>> class Impatient(Observer):
        ...     def generation_ended(self, summary):
        ...         if summary.generation == 2:
        ...             raise StopSearch
        >>> run = evolve(Scenario(max_updates=10), observer=Impatient())
        >>> len(run.history), run.stopped_by
        (2, 'callback')
    """


class Stops:
    """The clock starts when this is made, so a resumed run has its time afresh."""

    def __init__(self, game: Game, search: Search) -> None:
        self._game, self._search, self._settings = game, search, game.scenario.search
        self._deadline = time.monotonic() + (self._settings.seconds or math.inf)

    def reason(self, generation: Generation) -> Stop | None:
        """Why no generation is to follow this one, if none is."""
        if generation.number - generation.last_gain >= (self._settings.patience or math.inf):
            return "patience"
        if not self._search.goes_on(generation):
            return "limit"
        return "time" if time.monotonic() >= self._deadline else None

    def confirm(self, generation: Generation, row: Row) -> Asking[tuple[Generation, bool]]:
        """Whether the leader has reached `stop_at`, and the generation with those games counted.

        The search's own games flatter the leader, so they only decide whether to try fresh ones.
        """
        target = self._settings.stop_at
        if target is None or row[f"best_{self._game.headline}"] < target - 1e-9 * abs(target):
            return generation, False
        leader = self._search.leader(generation)
        values: list[float] = []
        for games in _CONFIRMATION if self._search.is_noisy(generation) else (2,):
            played = generation.games_played
            if not self._search.allows(generation.number, played + games):
                break
            (results,) = yield [Trial(leader, self._game.seeds(range(played, played + games)))]
            generation = replace(generation, games_played=played + games)
            values += self._game.headlines(results).tolist()
            margin = _ONE_SIDED_95 * pstdev(values) / math.sqrt(len(values))
            if min(values) >= target or fmean(values) - margin >= target:
                return generation, True
            if fmean(values) < target:
                break
        return generation, False
