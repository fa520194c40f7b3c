"""Scoring a search's teams in the arena, and summing up its generations."""

from collections.abc import Sequence
from random import Random
from statistics import fmean

from fireteam.arena import LANGUAGE
from fireteam.arena._arena import Totals
from fireteam.evolution._methods import SEARCHES
from fireteam.evolution._search import Generation, Search, Trial
from fireteam.experiments._fitness import race_fitness, standardised_fitness
from fireteam.experiments._progress import GenerationSummary, Observer
from fireteam.experiments._venue import FIRST_SEARCH_GAME, Venue
from fireteam.trees import Team


class Referee:
    def __init__(self, venue: Venue, observer: Observer) -> None:
        self._venue, self._scenario, self._observer = venue, venue.scenario, observer
        self._method = SEARCHES[self._scenario.search.method]
        # By identity, since equal teams in one generation are judged apart.
        self._results: dict[int, tuple[Team, Totals]] = {}

    def search(self) -> Search:
        """The scenario's search, with this as its referee."""
        scenario, settings = self._scenario, self._scenario.search
        return self._method(
            LANGUAGE,
            scenario.team.size,
            self.score,
            seed=scenario.seed,
            settings=settings,
            start=settings.start,
        )

    def score(self, trials: Sequence[Trial]) -> list[float]:
        results = self._venue.play(
            [*map(self._scattered, trials)], self._observer, FIRST_SEARCH_GAME
        )
        scores = []
        for (team, _), totals in zip(trials, results, strict=True):
            _, earlier = self._results.get(id(team), (team, Totals()))
            self._results[id(team)] = team, earlier + totals
            scores.append(
                race_fitness(totals, self._scenario)
                if self._method.weighs_size
                else self._fitness(team, totals)
            )
        return scores

    def summarise(self, generation: Generation) -> GenerationSummary:
        """Of all that was scored since the last call. Fitness is the paper's, for any search."""
        best, results = self._results[id(generation.best)], self._results.values()
        self._results = {}
        return GenerationSummary(
            generation=generation.number,
            games_played=generation.games_played,
            best_fitness=self._fitness(*best),
            mean_fitness=fmean(self._fitness(*result) for result in results),
            best_win_rate=best[1].wins / best[1].games,
            mean_win_rate=fmean(totals.wins / totals.games for _, totals in results),
            best_nodes=generation.best.nodes,
            mean_nodes=fmean(team.nodes for team, _ in results),
        )

    def _scattered(self, trial: Trial) -> Trial:
        """Start in any environment. A search's own numbers step evenly, and would miss some."""
        count, games = len(self._venue.environments), trial.games
        first = games.start * count + Random(games.start).randrange(count)
        return Trial(trial.team, range(first, first + len(games)))

    def _fitness(self, team: Team, totals: Totals) -> float:
        return standardised_fitness(totals, team.nodes, self._scenario, self._scenario.fitness)
