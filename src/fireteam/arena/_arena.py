"""Playing games: many at a time, on all cores, with results that depend on neither."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._batches import MOST_GAMES_IN_A_BATCH, Batch, Lineup, Sample, batches
from fireteam.arena._behaviour import Behaviour, observe
from fireteam.arena._building import build_world
from fireteam.arena._codes import MAX_UPDATES, TEAM, Phase
from fireteam.arena._game import new_games, set_up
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

# Every third game gives 20 samples of readings. They depend on the game, and not on its batch.
_GAMES_FOR_A_SAMPLE, _SAMPLES_IN_A_GAME = 3, 20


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
        self._spare: list[NDArray[np.void]] = []

    def compile(self) -> None:
        """Get the engine ready, which the first game otherwise does. It is kept on disk."""
        self._advance(new_games(self._worlds, 0, range(0)), np.zeros(0, INSTRUCTION))

    def play(
        self,
        trials: Sequence[Series],
        *,
        seed: int,
        threads: int,
        on_games: Callable[[int], None] | None = None,
    ) -> list[NDArray[Any]]:
        """Return the `rows` of each team's numbered games. A seed and a number fix a game.

        `on_games` is told how many games have ended, as each batch does.
        """
        self.compile()
        lineups = [*map(self._lineup, trials)]
        endings: list[NDArray[Any]] = [np.empty((len(self.rows), 0), np.int64)]
        running: deque[Future[NDArray[Any]]] = deque()

        def collect() -> None:
            endings.append(running.popleft().result())
            if on_games:
                on_games(endings[-1].shape[1])

        pool = ThreadPoolExecutor(threads)
        try:
            for batch in batches(lineups, self.rules.max_updates, threads) if lineups else ():
                running.append(pool.submit(self._play_batch, seed, batch))
                # Only enough batches to keep every thread busy wait in memory.
                if len(running) > 8 * threads:
                    collect()
            while running:
                collect()
        finally:
            pool.shutdown(cancel_futures=True)
        table, ends = np.hstack(endings), accumulate((len(t.numbers) for t in trials), initial=0)
        return [table[:, first:end] for first, end in pairwise(ends)]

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

    def _play_batch(self, seed: int, batch: Batch) -> NDArray[Any]:
        # Fresh memory costs more than clearing what a game needs cleared.
        try:
            memory = self._spare.pop()
        except IndexError:
            memory = new_games(self._worlds, 0, range(MOST_GAMES_IN_A_BATCH))
        count = len(batch.numbers)
        games = set_up(memory[:count], seed, batch.numbers, batch.roots, batch.uses_teamwork)
        games["is_measured"], games["skips_unused_sensors"] = self._is_measured, True
        if any(batch.samples):
            self._take_samples(games, batch)
        self._advance(games, batch.instructions)
        ending = self._endings(games)
        ending = np.vstack([ending, self._measures(games)]) if self._is_measured else ending
        self._spare.append(memory)
        return ending

    def _take_samples(self, games: NDArray[np.void], batch: Batch) -> None:
        """Play the games that are sampled, and now and then note the living agents' readings."""
        size, step = self.rules.team.size, max(self.rules.max_updates // _SAMPLES_IN_A_GAME, 20)
        for index in np.flatnonzero(batch.numbers % _GAMES_FOR_A_SAMPLE == 0).tolist():
            if not (sample := batch.samples[index]):
                continue
            game = games[index : index + 1]
            game["skips_unused_sensors"] = False
            side = slice(size) if sample.side == TEAM else slice(size, size + self.rules.enemy.size)
            phase, agents = game["phase"], game["agents"]
            health, sensors = agents["health"][0, side], agents["sensors"][0, side]
            for until in range(step, self.rules.max_updates, step):
                self._advance(game, batch.instructions, until)
                if phase[0] == Phase.OVER:
                    break
                (living,) = health.nonzero()
                sample.tables.append(np.column_stack([sensors[living], living]))

    def _build(self) -> NDArray[np.void]:
        return build_world(self.rules, self._layout)

    def _advance(
        self, games: NDArray[np.void], instructions: NDArray[np.void], until: int = MAX_UPDATES
    ) -> None:
        advance(self._worlds, games, instructions, until)

    def _endings(self, games: NDArray[np.void]) -> NDArray[np.int64]:
        health = games["agents"]["health"]
        team = health[:, : self.rules.team.size].sum(axis=1)
        enemy = health[:, self.rules.team.size :].sum(axis=1)
        wins, losses = (team > 0) & (enemy == 0), (team == 0) & (enemy > 0)
        return np.array([wins, losses, games["now"], team, enemy, team * wins], np.int64)

    def _measures(self, games: NDArray[np.void]) -> NDArray[Any]:
        return measures_of(games, TEAM)


def advance(
    worlds: NDArray[np.void],
    games: NDArray[np.void],
    instructions: NDArray[np.void],
    until: int = MAX_UPDATES,
) -> None:
    # Numba is slow to import, and only playing needs it.
    from fireteam.arena._engine import battle

    cast("Any", battle.advance)(worlds, games, instructions, until)
