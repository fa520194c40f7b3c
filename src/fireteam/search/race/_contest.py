"""One generation of a race: the model, the teams that it chooses, and their games."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np

from fireteam.search._settings import RaceSettings
from fireteam.search._space import Space, Trees
from fireteam.search._trials import Asking, Probe, Trial, Values
from fireteam.search.race._archive import Archive, Record
from fireteam.search.race._edits import Editor, Mutant
from fireteam.search.race._fitting import Fit
from fireteam.search.race._model import Forecast, Model, on_one_thread
from fireteam.search.race._schedule import youth
from fireteam.search.race._situations import Plan, Situations, words_in
from fireteam.trees import Team

# For each round, the model rates this many random edits, and every new rule at this many places.
_EDITS, _RULE_PLACES = 150, 5
# A new team's upper bound is its forecast plus some deviations. Each choice draws their number.
_OPTIMISMS = (0.7, 1.3, 2.3, 4)
# The model undervalues edits of which it has seen few. So up to this share of the choices is among
# the edits of one kind or, for the second share of those, among the edits of one parent.
_NARROWED, _BY_PARENT = 0.7, 0.3
# While games are few, most rules that seem to help do so by luck. So a word costs this many times
# `node_cost` at first, and that falls to the second number as the games grow.
_EARLY_COST, _LATE_COST = 50, 4
# Each further parent is chosen with this much more cost for a word, so that some are small.
_PARENTS_COST = 0.04
# Teams that are more alike than this share a niche, which has room for one parent. This is the
# clearing of Petrowski (1996).
_NICHE = 0.7
# Edits borrow parts from the parents, and from this many of the best teams.
_DONORS = 12
# This many of a team's readings are kept from each trial.
_MOST_READINGS = 32


class Contest:
    """A contest numbers its games from `played` on, and adds their scores to its `archive`."""

    @on_one_thread()
    def __init__(
        self, space: Space, settings: RaceSettings, archive: Archive, played: int, random: Random
    ) -> None:
        self.archive, self.played = archive, played
        self.readings: dict[Trees, list[Mapping[str, float]]] = {}
        self._space, self._settings, self._random = space, settings, random
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._situations = Situations(space, archive.readings, random)
        self._model = Model(self._situations, archive.variances)
        self._youth = youth(played)
        self._cost = settings.node_cost * (_LATE_COST + _EARLY_COST * self._youth)
        self._teams: dict[Trees, Team] = {}
        # The teams that have played, in the model's order, and the smallest size of each phenotype.
        self._known: dict[Plan, Trees] = {}
        self._sizes: list[float] = []
        self._smallest: dict[bytes, float] = {}
        if archive.records:
            self._learn(archive.records, steps=2)

    def team(self, trees: Trees) -> Team:
        """Give the same object each time, since a run's history knows the leader by identity."""
        if trees not in self._teams:
            self._teams[trees] = self._space.team(trees)
        return self._teams[trees]

    def play(self, field: Sequence[Trees], games: int, probes: int = 0) -> Asking[Values]:
        """Play all on the same fresh seeds and the hazards. The first `probes` give readings."""
        numbers, hazards = range(self.played, self.played + games), self.archive.hazards
        teams = [*map(self.team, field)]
        trials = [(Probe if n < probes else Trial)(team, numbers) for n, team in enumerate(teams)]
        trials += [Trial(team, [each.game for each in hazards]) for team in teams if hazards]
        batch = yield trials
        scores = np.array([results.scores for results in batch[: len(field)]], float)
        for row, results in zip(scores, batch[len(field) :], strict=False):
            # A team that meets a hazard's disaster pays its average cost in every game.
            pairs = zip(hazards, results.scores, strict=True)
            struck = [each.cost for each, score in pairs if min(score, row.min()) < each.bar]
            row -= max(struck, default=0)
        for trees, results in zip(field, batch[:probes], strict=False):
            # Their order depends on how the games were shared out, which must change nothing.
            readings = sorted(results.readings, key=lambda each: ([*each.values()], [*each]))
            readings = self._random.sample(readings, min(len(readings), _MOST_READINGS))
            self.readings.setdefault(trees, []).extend(readings)
        record = Record(self.played, tuple(field), tuple(map(tuple, scores.tolist())))
        self._learn([record], steps=0 if self.archive.records else 3)
        self.archive = replace(
            self.archive, records=(*self.archive.records, record), variances=self._model.variances
        )
        self.played += len(field) * (games + len(hazards))
        return scores

    def can_fit(self) -> bool:
        return self._fit().is_possible

    def fitted(self, games: int) -> Asking[list[Trees]]:
        """Fit the leader's numbers, and give the leader with its fitted forms, if it has any.

        The model is not told of the samples, since they are too long to read and must never win.
        """
        leader, fit = self.ranked()[0], self._fit()

        def play(field: Sequence[Trees]) -> Asking[Values]:
            numbers = range(self.played, self.played + games)
            field = [trees if self._space.allows(trees) else leader for trees in field]
            batch = yield [Trial(self._space.team(trees), numbers) for trees in field]
            self.played += len(field) * games
            return np.array([results.scores.mean() for results in batch])

        if not fit.is_possible:
            return []
        return [*dict.fromkeys([leader, *filter(self._space.allows, (yield from fit.run(play)))])]

    def ranked(self, among: Sequence[Trees] = ()) -> list[Trees]:
        """Rank teams that have played by their forecasts, less the cost of their words."""
        merits = dict(zip(self._known.values(), self._merits().tolist(), strict=True))
        return sorted(among or merits, key=lambda trees: -merits[trees])

    def parents(self) -> list[Trees]:
        """Choose the leader, and the best teams of other kinds and sizes."""
        merits, sizes, kept = self._merits(), np.array(self._sizes), list[int]()
        while len(kept) < self._settings.parents and merits.max() > -np.inf:
            cost = _PARENTS_COST * len(kept)
            kept.append(int((merits - cost * sizes).argmax()))
            merits[self._model.likeness[kept[-1]] > _NICHE] = -np.inf
        known = [*self._known.values()]
        return [known[place] for place in kept]

    @on_one_thread()
    def forecast(self, rival: Trees, teams: Sequence[Trees]) -> Forecast:
        plan = self._situations.plan
        return Forecast(self._model, plan(rival), [*map(plan, teams)])

    @on_one_thread()
    def contenders(self, places: int, games: int, optimisms: Sequence[float]) -> list[Trees]:
        """Choose the leader, and the teams that have played and are likeliest to beat it."""
        leader, *others = self.ranked()
        forecast, field = self.forecast(leader, others), [leader]
        merits = forecast.gains - self._cost * np.array(
            [words_in(self._situations.plan(trees)) for trees in others]
        )
        for _ in range(min(places - 1, len(others))):
            best = int((merits + self._random.choice(optimisms) * forecast.deviations).argmax())
            field.append(others[best])
            merits[best] = -np.inf
            forecast.expect(best, games)
        return field

    @on_one_thread()
    def newcomers(self, places: int, games: int) -> list[Trees]:
        """Choose the edits of the parents with the highest upper bounds. There may be too few."""
        parents, random = [*map(self._situations.plan, self.parents())], self._random
        if not (mutants := self._mutants(parents)):
            return []
        forecast = Forecast(self._model, parents[0], [each.plan for each in mutants])
        sizes = np.array([words_in(each.plan) for each in mutants])
        kinds = np.array([mutant.kind.__name__ for mutant in mutants])
        lines = np.array([parents.index(mutant.parent) for mutant in mutants])
        # New rules are many and most are useless, so here a word always has a high cost.
        cost = 2 * _EARLY_COST * self._settings.node_cost * self._model.variances["team"] ** 0.5
        # The slight jitter settles ties, which the last bits of the linear algebra must not do.
        merits = forecast.gains - cost * sizes + 1e-6 * self._generator.random(len(sizes))
        field: dict[Trees, None] = {}
        while len(field) < places and len(rivals := np.flatnonzero(merits > -np.inf)):
            if random.random() < _NARROWED * (1 - self._youth):
                groups = lines if random.random() < _BY_PARENT else kinds
                rivals = rivals[groups[rivals] == groups[random.choice(rivals)]]
            optimism = random.choice(_OPTIMISMS) * (1 + self._youth / 2)
            bounds = merits + optimism * forecast.deviations
            best = int(rivals[bounds[rivals].argmax()])
            merits[best] = -np.inf
            trees = self._situations.trees(mutants[best].plan)
            if self._space.allows(trees) and trees not in field:
                field[trees] = None
                forecast.expect(best, games)
        return [*field]

    def _mutants(self, parents: Sequence[Plan]) -> list[Mutant]:
        """Make edits that decide in a new way, or that are shorter than any team that did so."""
        random, model = self._random, self._model
        weights = [1 / (1 + rank) for rank in range(len(parents))]
        mutants = [*map(self._editor.mutant, random.choices(parents, weights, k=_EDITS))]
        for parent in random.choices(parents, weights, k=_RULE_PLACES):
            advantages = model.phenotypes.advantages(model.slope(parent, self._generator))
            mutants += self._editor.best_rules(parent, advantages)
        mutants = [each._replace(plan=self._situations.fitted(each.plan)) for each in mutants]
        distinct: dict[bytes, Mutant] = {}
        for mutant in sorted(mutants, key=lambda each: words_in(each.plan)):
            phenotype = self._situations.decisions(mutant.plan).tobytes()
            if words_in(mutant.plan) < self._smallest.get(phenotype, np.inf):
                distinct.setdefault(phenotype, mutant)
        return [*distinct.values()]

    @cached_property
    def _editor(self) -> Editor:
        donors = [*self.parents(), *self.ranked()[:_DONORS]]
        return Editor(self._situations, self._random, [*map(self._situations.plan, donors)])

    def _fit(self) -> Fit:
        return Fit(self._situations, self._situations.plan(self.ranked()[0]), self._random)

    def _merits(self) -> Values:
        return self._model.means - self._cost * np.array(self._sizes, np.float64)

    @on_one_thread()
    def _learn(self, records: Sequence[Record], steps: int) -> None:
        self._model.add(records, steps)
        for trees in (trees for record in records for trees in record.teams):
            if (plan := self._situations.plan(trees)) not in self._known:
                self._known[plan] = trees
                self._sizes.append(size := words_in(plan))
                phenotype = self._situations.decisions(plan).tobytes()
                self._smallest[phenotype] = min(size, self._smallest.get(phenotype, size))
