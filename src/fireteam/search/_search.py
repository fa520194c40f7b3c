"""What every search shares: its generations and its limits."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, NamedTuple

from fireteam._errors import InputError
from fireteam.search._settings import SearchSettings
from fireteam.search._space import Space
from fireteam.search._trials import Asking, Results
from fireteam.search.race._archive import Archive
from fireteam.trees import Language, Team
from fireteam.trees._lacking import Lacks

# In the paper's fitness, this many nodes cost 1.
LENGTH_FACTOR = 5000
_MOST_PLANNED = 10**12


@dataclass(frozen=True)
class Generation:
    """Judged teams: all that a search needs in order to go on. The first is number 1.

    A race's fitness is only each team's rank.
    """

    number: int
    games_played: int
    teams: tuple[Team, ...]
    fitness: tuple[float, ...]
    # The number of the latest generation that the search counts as better than those before.
    last_gain: int = 1
    # The paper's search tells that by the highest mean score of any leader so far.
    best_score: float | None = None
    # A race keeps the leader of its latest gain, and its scores.
    champions: tuple[Team, ...] = ()
    archive: Archive | None = None
    # A search may keep the latest generations of searches that it drives, named lists of teams,
    # and any plain JSON. A checkpoint stores all three, and `can_follow` checks them.
    inner: tuple["Generation", ...] = ()
    groups: Mapping[str, tuple[Team, ...]] = field(default_factory=dict, hash=False)
    notes: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def ranking(self) -> list[int]:
        """Indices of the teams, best first."""
        return sorted(range(len(self.teams)), key=self.fitness.__getitem__)

    @property
    def best(self) -> Team:
        return self.teams[self.ranking[0]]


class Winner(NamedTuple):
    """A search's final team, simplified, and all the games that it took to find."""

    team: Team
    games_played: int
    # What else the search learned while it finished, for a run's last stage.
    generation: Generation | None = None
    # The obvious team that the winner had to beat, if the search knows it better by now.
    baseline: Team | None = None


class Search(ABC):
    """Turns one generation into the next.

    `step` and `finish` ask for trials, whose seeds are the search's own numbers for its games.
    `fitness` turns a batch's results into standardised fitness, where 0 is the best.
    A search keeps no state: each generation draws from its own stream of the seed.
    `inherited` teams come from an earlier version of the game, best first. The first generation
    plays as many of them as it has room for, beside the start.
    """

    # The command that makes such a run. No other can resume it.
    kind: ClassVar[str] = "evolve"
    # A team that is confirmed to have reached `stop_at` needs no play-off, so `finish` is skipped
    # unless it has other work to do.
    always_finishes: ClassVar[bool] = False
    # Whether the run states its gain over a baseline. A gallery's last stage rates its teams.
    is_judged_by_baseline: ClassVar[bool] = True

    def __init__(
        self,
        language: Language,
        team_size: int,
        fitness: Callable[[Sequence[Results]], list[float]],
        *,
        seed: int,
        settings: SearchSettings | None = None,
        start: Team | None = None,
        length_factor: float = LENGTH_FACTOR,
        classes: Sequence[str] = (),
        inherited: Sequence[Team] = (),
        lacks: Lacks | None = None,
    ) -> None:
        self._fitness, self._seed, self._length_factor = fitness, seed, length_factor
        self._team_size = team_size
        self._settings = settings = settings or SearchSettings()
        self._space = Space(language, team_size, settings, start, classes, inherited, lacks)
        limits = settings.budget, settings.generations
        self._budget, self._generations = (
            limit or math.inf for limit in (limits if any(limits) else self._default_limits())
        )
        if self._budget < (least := self._games_at_end(self._games_of_next(0, None))):
            raise InputError(
                f"search.budget: {self._budget:,} games are too few; one generation needs {least:,}"
            )

    def can_follow(self, generation: Generation) -> bool:
        """Whether a generation that was read from a file has all that a step needs."""
        teams = (*generation.teams, *generation.champions)
        return all(len(team.trees) == self._team_size for team in teams)

    def step(self, parents: Generation | None = None) -> Asking[Generation]:
        """Breed and judge the generation after `parents`, or the first if there are none."""
        number = parents.number + 1 if parents else 1
        return self._step(Random(f"{self._seed} {number}"), number, parents)

    def goes_on(self, generation: Generation) -> bool:
        """Whether the limits leave room for another."""
        number, played = generation.number + 1, generation.games_played
        return self.allows(number, played + self._games_of_next(played, generation))

    def has_overrun(self, generation: Generation) -> bool:
        """Whether it was reached under wider limits than these."""
        return not self.allows(generation.number, generation.games_played)

    def finish(self, generation: Generation) -> Asking[Winner]:
        """Choose the final team, if this is to be the last generation."""
        yield from ()
        return Winner(self.leader(generation), generation.games_played)

    def leader(self, generation: Generation) -> Team:
        """The generation's best team, simplified."""
        return self._space.simplified(generation.best)

    def baseline(self, generation: Generation) -> Team | None:
        """The obvious team that the result is held against: the start, or the best one action."""
        start = self._space.start
        return self._space.simplified(self._space.team(start)) if start else None

    def survivors(self, generation: Generation) -> list[Team]:
        """The teams that a search of a changed game should inherit, best first."""
        ranked = [generation.teams[index] for index in generation.ranking]
        return [*dict.fromkeys([*ranked, *generation.champions])]

    @property
    def planned_games(self) -> int:
        """About how many games the whole search will play."""
        if self._generations == math.inf:
            return int(self._budget)
        played = 0
        for _ in range(int(self._generations)):
            played = min(played + self._games_of_next(played, None), _MOST_PLANNED)
        return int(min(self._budget, self._games_at_end(played)))

    def is_noisy(self, generation: Generation) -> bool:
        """False if the search has found that a team scores the same in every game."""
        return not generation.archive or generation.archive.is_noisy

    def allows(self, generations: int, played: int) -> bool:
        """Whether these generations and games are within the limits, and leave room to finish."""
        return generations <= self._generations and self._games_at_end(played) <= self._budget

    def _games_at_end(self, played: int) -> int:
        """The games played by the end, if the search were to finish after `played` games."""
        return played

    @abstractmethod
    def _default_limits(self) -> tuple[int | None, int | None]:
        """The budget and the number of generations, for settings that give neither."""

    @abstractmethod
    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        """The most games that the next generation can take, after `played` games."""

    @abstractmethod
    def _step(
        self, random: Random, number: int, parents: Generation | None
    ) -> Asking[Generation]: ...
