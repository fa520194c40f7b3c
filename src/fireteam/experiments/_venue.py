"""Playing in all of a scenario's environments, which take its games in turn."""

from collections.abc import Sequence

from fireteam._threads import check_threads
from fireteam.arena._arena import Arena, Totals
from fireteam.evolution._search import Trial
from fireteam.experiments._progress import Observer
from fireteam.experiments._scenario import Scenario, opposing_team
from fireteam.trees import Team

# Evaluations count their games from 0, and can never reach as far as these.
FIRST_PRUNING_GAME, FIRST_SEARCH_GAME = 2**61, 2**62


class Venue:
    """Building it checks that the scenario can be played."""

    def __init__(self, scenario: Scenario, threads: int | None) -> None:
        self.scenario, self._threads = scenario, check_threads(threads)
        self.environments = scenario.environments()
        self._arenas = [Arena(each, each.map, opposing_team(each)) for each in self.environments]

    def check(self, team: Team) -> None:
        self._arenas[0].check(team)

    def compile(self, observer: Observer) -> None:
        observer.stage_began("compiling", 0, None)
        self._arenas[0].compile()

    def of_game(self, number: int) -> tuple[Scenario, Arena]:
        index = number % len(self._arenas)
        return self.environments[index], self._arenas[index]

    def games_like(self, number: int, count: int) -> range:
        """The first so many games in the same environment as this one."""
        step = len(self._arenas)
        return range(number % step, count * step, step)

    def play(self, trials: Sequence[Trial], observer: Observer, first: int = 0) -> list[Totals]:
        """Each trial's totals. `first` is added to the number of every game."""
        return [sum(parts, Totals()) for parts in self.play_apart(trials, observer, first)]

    def play_apart(
        self, trials: Sequence[Trial], observer: Observer, first: int = 0
    ) -> list[tuple[Totals, ...]]:
        """Each trial's totals in each environment."""
        step = len(self._arenas)

        def own(games: range, index: int) -> range:
            start = first + games.start
            return range(start + (index - start) % step, first + games.stop, step)

        results = [
            arena.play(
                [(team, own(games, index)) for team, games in trials],
                seed=self.scenario.seed,
                threads=self._threads,
                on_games=observer.steps_ended,
            )
            for index, arena in enumerate(self._arenas)
        ]
        return list(zip(*results, strict=True))
