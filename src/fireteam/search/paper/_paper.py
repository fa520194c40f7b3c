"""The genetic program of Doherty and O'Riordan (2008), for any language and any game."""

import math
from dataclasses import replace
from functools import cached_property
from random import Random
from statistics import fmean

from fireteam.search._search import Generation, Search
from fireteam.search._space import Trees
from fireteam.search._trials import Asking, Trial
from fireteam.search.paper._growing import Grower
from fireteam.search.paper._operators import (
    intra_team_mutation,
    roulette,
    swap_mutation,
    team_crossover,
)

_TRIES = 20


class PaperSearch(Search):
    """Strongly typed genetic programming (Montana, 1995), with a whole team as one individual."""

    def can_follow(self, generation: Generation) -> bool:
        is_ours = min(generation.fitness) >= 0 and not generation.archive
        return is_ours and super().can_follow(generation)

    def _default_limits(self) -> tuple[int | None, int | None]:
        return None, 100

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        return self._settings.paper.population * self._settings.paper.games

    def _step(self, random: Random, number: int, parents: Generation | None) -> Asking[Generation]:
        population = self._breed(random, parents) if parents else self._first_population(random)
        if self._space.is_limited:
            population = [self._within_limits(random, trees, parents) for trees in population]
        teams, games = tuple(map(self._space.team, population)), self._settings.paper.games
        # No game is played twice in a run, so elites must earn their place again.
        first = parents.games_played if parents else 0
        trials = [
            Trial(team, range(first + index * games, first + (index + 1) * games))
            for index, team in enumerate(teams)
        ]
        batch = yield trials
        fitness = tuple(
            value + team.nodes / self._length_factor
            for team, value in zip(teams, self._fitness(batch), strict=True)
        )
        generation = Generation(number, first + len(teams) * games, teams, fitness, number)
        score = fmean(batch[generation.ranking[0]].scores)
        if parents and parents.best_score is not None and score <= parents.best_score:
            return replace(generation, last_gain=parents.last_gain, best_score=parents.best_score)
        return replace(generation, best_score=score)

    @cached_property
    def _grower(self) -> Grower:
        settings = self._settings.paper
        return Grower(
            self._space.language, settings.min_creation_depth, settings.max_creation_depth
        )

    def _first_population(self, random: Random) -> list[Trees]:
        """Random teams. A team to start from takes half of the places, with its mutants."""
        settings, start = self._settings.paper, self._space.start
        population = [start] if start else []
        population += self._space.inherited[: settings.population // 2]
        while start and len(population) < settings.population // 2:
            population.append(swap_mutation(random, start, self._grower, settings.max_depth))
        return population + [
            self._new_team(random) for _ in range(settings.population - len(population))
        ]

    def _breed(self, random: Random, parents: Generation) -> list[Trees]:
        settings, candidates = self._settings.paper, [*map(self._space.trees, parents.teams)]
        population = [
            candidates[index]
            for index, copies in zip(parents.ranking, settings.elites, strict=False)
            for _ in range(copies)
        ]
        for _ in range(settings.population - len(population)):
            if random.random() < settings.creation_rate:
                population.append(self._new_team(random))
        pairs = math.ceil((settings.population - len(population)) / 2)
        chosen = [candidates[index] for index in roulette(random, parents.fitness, 2 * pairs)]
        for couple in zip(chosen[::2], chosen[1::2], strict=True):
            if random.random() < settings.crossover_rate:
                couple = team_crossover(random, *couple, settings.max_depth)
            population += [self._mutate(random, child) for child in couple]
        return population[: settings.population]

    def _within_limits(self, random: Random, trees: Trees, parents: Generation | None) -> Trees:
        """A team over the user's limits gives way to a parent or, at first, to a smaller team."""
        if parents and not self._space.allows(trees):
            return self._space.trees(parents.teams[roulette(random, parents.fitness, 1)[0]])
        for _ in range(_TRIES):
            if self._space.allows(trees):
                return trees
            trees = (self._grower.ramped_tree(random),) * self._space.size
        return self._space.smallest(random)

    def _mutate(self, random: Random, team: Trees) -> Trees:
        settings = self._settings.paper
        if random.random() < settings.intra_team_mutation_rate:
            team = intra_team_mutation(random, team, settings.max_depth)
        if random.random() < settings.swap_mutation_rate:
            team = swap_mutation(random, team, self._grower, settings.max_depth)
        return team

    def _new_team(self, random: Random) -> Trees:
        return tuple(self._grower.ramped_tree(random) for _ in range(self._space.size))
