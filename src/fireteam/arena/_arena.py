"""Playing games: many at a time, on all cores, with results that depend on neither."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._batches import NO_BATCH, Batch, Lineup, Sample, Schedule
from fireteam.arena._behaviour import Behaviour, observe
from fireteam.arena._building import build_world
from fireteam.arena._codes import MAX_UPDATES, TEAM
from fireteam.arena._game import NEVER, new_games
from fireteam.arena._language import OPTIONAL_SETS
from fireteam.arena._map import Map
from fireteam.arena._measures import MEASURES, measures_of
from fireteam.arena._program import INSTRUCTION, flatten
from fireteam.arena._recording import Recorder, Recording
from fireteam.arena._rules import Rules
from fireteam.arena._teams import playable_trees, trees_of
from fireteam.trees import Team

# Raise this with any change to the rules that can change how a game ends. Stored runs record it.
RULES_VERSION = 2

# Compiled code cannot be interrupted, so the thread that asks for games comes back this often.
_UPDATES_IN_A_CALL = 250_000


@dataclass(frozen=True)
class Totals:
    """Sums over games. The two healths are what each side had left at the end."""

    games: int = 0
    wins: int = 0
    losses: int = 0
    updates: int = 0
    team_health: int = 0
    enemy_health: int = 0
    # This is the part of `team_health` that is from games won.
    winning_health: int = 0

    @property
    def draws(self) -> int:
        return self.games - self.wins - self.losses

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(**{name: value + getattr(other, name) for name, value in vars(self).items()})


# These name the rows of what `Arena.play` gives, which has a column for each game.
ENDING = tuple(name for name in vars(Totals()) if name != "games")


class Series(NamedTuple):
    """A team's numbered games. An `opponent` takes the place of the arena's own."""

    team: Team
    numbers: Sequence[int]
    opponent: Team | None = None
    sample: Sample | None = None


class Crew(ThreadPoolExecutor):
    """The threads that play beside the one that asks for games. They take batches in order."""

    def __init__(self, threads: int) -> None:
        super().__init__(max(threads - 1, 1))
        self.helpers = threads - 1


class Arena:
    """One set of rules on one map. Building it checks that the two fit together.

    The script drives the enemy, unless there is an `opponent`. If the games are `measured`,
    their `MEASURES` follow the rows of their `ENDING`.

    It plays battles. Another game overrides the names below, and the four methods that come last.
    """

    _ENDING: tuple[str, ...] = ENDING
    _MEASURES: tuple[str, ...] = (*MEASURES,)
    # These are the sets of words that its trees may use.
    _SETS: tuple[str, ...] = OPTIONAL_SETS

    def __init__(
        self, rules: Rules, layout: Map, opponent: Team | None = None, measured: bool = False
    ) -> None:
        self.rules, self._layout, self._opponent = rules, layout, opponent
        self._is_measured = measured
        self.rows = (*self._ENDING, *(self._MEASURES if measured else ()))
        if opponent:
            playable_trees(opponent, rules.enemy, self._SETS)
        self._worlds = self._build()
        # The memory for each thread's game is made when it is needed, and kept for the next call.
        self._spare: list[NDArray[np.void]] = []

    def compile(self) -> None:
        """Get the engine ready, which the first game otherwise does. It is kept on disk."""
        self._advance(new_games(self._worlds, 0, range(0)), np.zeros(0, INSTRUCTION))

    def start(
        self,
        trials: Sequence[Series],
        seed: int,
        crew: Crew,
        on_games: Callable[[int], None] = lambda _: None,
    ) -> Callable[[], list[NDArray[Any]]]:
        """Set the crew to play each team's numbered games. A seed and a number fix a game.

        The function that this gives joins in, and returns each team's `rows`. It tells `on_games`
        now and then how many more games have ended.
        """
        schedule = Schedule([*map(self._lineup, trials)], self.rules, seed, self._is_measured)
        batches = (self._begun(batch, schedule.instructions, crew) for batch in schedule.batches())
        begun = [*islice(batches, 1)]

        def wait() -> list[NDArray[Any]]:
            endings: list[NDArray[Any]] = [np.empty((len(self.rows), 0), np.int64)]
            for batch, helpers in chain(begun, batches):
                self._play_batch(batch, schedule.instructions, helpers, on_games)
                measures = [self._measures(batch.fixtures)] if self._is_measured else []
                endings.append(np.vstack([self._endings(batch.fixtures), *measures]))
            table = np.hstack(endings)
            ends = accumulate((len(trial.numbers) for trial in trials), initial=0)
            return [table[:, first:end] for first, end in pairwise(ends)]

        return wait

    def play(
        self, trials: Sequence[Series], *, seed: int, threads: int, **options: Any
    ) -> list[NDArray[Any]]:
        with Crew(threads) as crew:
            return self.start(trials, seed, crew, **options)()

    def record(self, team: Team, seed: int, number: int, updates: int) -> Recording:
        """Play one game again, which is known to last for `updates` updates."""
        games, play_until = self._start(team, seed, range(number, number + 1))
        play_until(0)
        recorder = Recorder(self._worlds, games, updates)
        for update in range(1, updates + 1):
            play_until(update)
            recorder.note()
        return recorder.finish()

    def observe(self, team: Team, seed: int, numbers: range) -> Behaviour:
        agents = self.rules.team.size + self.rules.enemy.size
        return observe(
            *self._start(team, seed, numbers), agents, self._layout, "flags" in self._SETS
        )

    def _start(
        self, team: Team, seed: int, numbers: range
    ) -> tuple[NDArray[np.void], Callable[[int], None]]:
        """Return new games, and a function that plays them up to an update."""
        trees, uses_teamwork, *_ = self._lineup(Series(team, numbers))
        instructions, roots = flatten(trees)
        games = new_games(self._worlds, seed, numbers, roots, uses_teamwork)
        return games, partial(self._advance, games, instructions)

    def _lineup(self, trial: Series) -> Lineup:
        opponent = trial.opponent or self._opponent
        sides = [(trial.team, self.rules.team), (opponent, self.rules.enemy)]
        return Lineup(*trees_of(sides, self._SETS), trial.numbers, trial.sample)

    def _begun(
        self, batch: Batch, instructions: NDArray[np.void], crew: Crew
    ) -> tuple[Batch, list[Future[None]]]:
        """Hand the batch to the helpers, which need Python's lock only to begin and to end."""
        play = partial(self._take_fixtures, batch, instructions)
        # Ctrl-C can break into a compilation only if this thread does it.
        if not self._spare:
            play(0)
        helpers = min(crew.helpers, len(batch.fixtures) - 1)
        return batch, [crew.submit(play, NEVER) for _ in range(helpers)]

    def _play_batch(
        self,
        batch: Batch,
        instructions: NDArray[np.void],
        helpers: Sequence[Future[None]],
        on_games: Callable[[int], None],
    ) -> None:
        games, told = len(batch.fixtures), 0
        try:
            while batch.taken[0] < games:
                self._take_fixtures(batch, instructions, _UPDATES_IN_A_CALL)
                if told < (ended := int(batch.taken[0]) - len(helpers)) < games - len(helpers):
                    on_games(ended - told)
                    told = ended
        finally:
            batch.taken[0] = games
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        on_games(games - told)

    def _take_fixtures(self, batch: Batch, instructions: NDArray[np.void], updates: int) -> None:
        try:
            memory = self._spare.pop()
        except IndexError:
            memory = new_games(self._worlds, 0, range(1))
        self._advance(memory, instructions, updates, batch)
        self._spare.append(memory)

    def _build(self) -> NDArray[np.void]:
        return build_world(self.rules, self._layout)

    def _advance(
        self,
        games: NDArray[np.void],
        instructions: NDArray[np.void],
        until: int = MAX_UPDATES,
        batch: Batch = NO_BATCH,
    ) -> None:
        advance(self._worlds, games, instructions, until, batch)

    def _endings(self, fixtures: NDArray[np.void]) -> NDArray[np.int64]:
        team, enemy = fixtures["health"].T
        wins, losses = (team > 0) & (enemy == 0), (team == 0) & (enemy > 0)
        return np.array([wins, losses, fixtures["updates"], team, enemy, team * wins], np.int64)

    def _measures(self, fixtures: NDArray[np.void]) -> NDArray[Any]:
        return measures_of(fixtures, TEAM)


def advance(
    worlds: NDArray[np.void],
    games: NDArray[np.void],
    instructions: NDArray[np.void],
    until: int = MAX_UPDATES,
    batch: Batch = NO_BATCH,
) -> None:
    # Numba is slow to import, and only playing needs it.
    from fireteam.arena._engine import battle

    cast("Any", battle.advance)(worlds, games, instructions, until, *batch)
