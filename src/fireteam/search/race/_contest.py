"""One generation of a race: the model, the teams that it chooses, and their games."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from fireteam.search._settings import RaceSettings
from fireteam.search._space import Space, Trees
from fireteam.search._trials import Ahead, Asking, Probe, Results, Trial, Values
from fireteam.search.race._archive import Archive, Hazard, Record
from fireteam.search.race._edits import Editor
from fireteam.search.race._fitting import Fit
from fireteam.search.race._model import Forecast, Model, on_one_thread
from fireteam.search.race._schedule import Schedule
from fireteam.search.race._situations import Plan, Situations, words_in

# For each round, the model rates this many edits, or at least this share of them.
_EDITS, _LEAST_EFFORT = 200, 0.5
# An edit's promise is its forecast plus some deviations, whose number is drawn for each edit with
# this mean and spread. They are many, since the model undervalues edits of which it has seen few.
_OPTIMISM, _SPREAD = 3, 1.7
# While games are few, most rules that seem to help do so by luck. So a word costs this many times
# `node_cost` at first, and that falls to the second number as the games grow.
_EARLY_COST, _LATE_COST = 50, 4
# New rules are many and most are useless, so in an untried team a word always costs this multiple.
_UNTRIED_COST = 200
# A long leader has many places for an edit to miss, and would soon be all that is left. So each
# further parent is chosen with a higher cost for a word, which rises by this much more each time.
_PARENT_COST = 0.012
# Edits borrow parts from the parents, and from this many of the best teams.
_DONORS = 12
# About this many of the best teams may be chosen to play again.
_CONTENDERS = 30
# A team with few games plays only this many of the hazards, drawn afresh for each round.
_FEW_HAZARDS = 3
# This many of a team's readings are kept from each trial.
_MOST_READINGS = 32


class _Batch(NamedTuple):
    """Teams in play. The first `probes` of them give readings."""

    field: Sequence[Trees]
    games: range
    hazards: Sequence[Hazard]
    probes: int
    results: Sequence[Results]


class Contest:
    """A contest numbers its games from `played` on, and adds their scores to its `archive`.

    It can choose teams while a batch is in play. It learns that batch's scores only when the next
    has been started, however soon they come, so a seed gives one result at any speed.
    """

    def __init__(
        self,
        space: Space,
        settings: RaceSettings,
        archive: Archive,
        played: int,
        random: Random,
    ) -> None:
        self.archive, self.played = archive, played
        self.readings: dict[Trees, list[Mapping[str, float]]] = {}
        self._space, self._settings, self._random = space, settings, random
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._youth = youth = Schedule.after(played, archive, settings).youth
        # Where each team plays more games, time is taken to matter more than games.
        self._effort = min(max(4 / (2 + settings.games), _LEAST_EFFORT), 1)
        # A risky rule that seldom fires may escape every hazard, so there too a word must pay well.
        doubt = 1 if archive.hazards else youth
        self._cost = settings.node_cost * (_LATE_COST + _EARLY_COST * doubt)
        self._in_play: _Batch | None = None
        # A run's history knows the leader by identity, so this gives the same object each time.
        self.team = cache(space.team)
        # The teams that have played, in the model's order.
        self._known: dict[Plan, Trees] = {}
        self._sizes: list[float] = []
        # This has the smallest size with which each phenotype has played.
        self._smallest: dict[bytes, float] = {}

    def start(self, field: Sequence[Trees], games: int, probes: int = 0) -> Asking[None]:
        """Have all play the same fresh seeds and the hazards, and learn from the batch before."""
        numbers, hazards = range(self.played, self.played + games), self.archive.hazards
        if len(hazards) > (most := max(games, _FEW_HAZARDS)):
            hazards = tuple(self._random.sample(hazards, most))
        teams = [*map(self.team, field)]
        trials = [(Probe if n < probes else Trial)(team, numbers) for n, team in enumerate(teams)]
        trials += [Trial(team, [each.game for each in hazards]) for team in teams if hazards]
        results = yield Ahead(trials)
        self.played += len(field) * (games + len(hazards))
        self.wait()
        self._in_play = _Batch(field, numbers, hazards, probes, results)
        self._note_phenotypes(field)

    def wait(self) -> None:
        """Learn from the batch that is in play, if there is one."""
        model = self._model
        if not self._in_play:
            return
        (field, games, hazards, probes, batch), self._in_play = self._in_play, None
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
        record = Record(games.start, tuple(field), tuple(map(tuple, scores.tolist())))
        self._learn(model, [record], steps=0 if self.archive.records else 3)
        records = *self.archive.records, record
        self.archive = replace(self.archive, records=records, variances=model.variances)

    def play(self, field: Sequence[Trees], games: int, probes: int = 0) -> Asking[Values]:
        """Start a batch, and wait for its scores."""
        yield from self.start(field, games, probes)
        self.wait()
        return np.array(self.archive.records[-1].scores)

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
        return [
            *dict.fromkeys(
                [leader, *filter(self._space.allows, (yield from fit.run(play, self.played)))]
            )
        ]

    def ranked(self, among: Sequence[Trees] = ()) -> list[Trees]:
        """Rank teams that have played by their forecasts, less the cost of their words."""
        merits, plan = self._merits(), self._situations.plan
        if among:
            return sorted(among, key=lambda trees: -merits[self._model.known[plan(trees)]])
        known = [*self._known.values()]
        return [known[place] for place in np.argsort(-merits, kind="stable").tolist()]

    def parents(self) -> list[Trees]:
        """Choose the leader, and the best of ever shorter teams."""
        merits, known, kept = self._merits(), [*self._known.values()], list[Trees]()
        for rank in range(1, min(self._settings.parents, len(known)) + 1):
            kept.append(known[best := int(merits.argmax())])
            merits -= rank * _PARENT_COST * np.array(self._sizes)
            merits[best] = -np.inf
        return kept

    @on_one_thread()
    def forecast(self, rival: Trees, teams: Sequence[Trees]) -> Forecast:
        plan = self._situations.plan
        return Forecast(self._model, plan(rival), [*map(plan, teams)])

    def contenders(self, places: int, optimism: float) -> list[Trees]:
        """Choose the leader, and the teams whose forecasts plus some deviations are highest."""
        leader, *others = self.ranked()[: _CONTENDERS + places]
        order = self._by_promise([*map(self._situations.plan, others)], self._cost, optimism)
        return [leader, *(others[place] for place in order[: places - 1])]

    def newcomers(self, places: int) -> list[Trees]:
        """Choose the most promising edits of the parents. There may be too few."""
        mutants = self._mutants([*map(self._situations.plan, self.parents())])
        cost = _UNTRIED_COST * self._settings.node_cost * self._model.variances["team"] ** 0.5
        order = self._by_promise(
            mutants, cost, self._generator.normal(_OPTIMISM, _SPREAD, len(mutants))
        )
        teams = (self._situations.trees(mutants[place]) for place in order)
        return [*dict.fromkeys(islice(filter(self._space.allows, teams), places))]

    @on_one_thread()
    def _by_promise(
        self, plans: Sequence[Plan], cost: float, optimism: float | Values
    ) -> list[int]:
        forecast = Forecast(self._model, self._situations.plan(self.ranked()[0]), plans)
        bounds = forecast.gains + optimism * forecast.deviations
        return [*np.argsort(cost * np.array([*map(words_in, plans)]) - bounds, kind="stable")]

    def _mutants(self, parents: Sequence[Plan]) -> list[Plan]:
        """Make edits that decide in a new way, or that are shorter than any team that did so."""
        weights, count = [1 / (1 + rank) for rank in range(len(parents))], _EDITS * self._effort
        mutants = map(self._editor.mutant, self._random.choices(parents, weights, k=round(count)))
        distinct: dict[bytes, Plan] = {}
        for mutant in sorted(mutants, key=words_in):
            phenotype = self._situations.decisions(mutant).tobytes()
            if words_in(mutant) < self._smallest.get(phenotype, np.inf):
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

    @cached_property
    def _situations(self) -> Situations:
        return Situations(self._space, self.archive.readings, self._random)

    @cached_property
    @on_one_thread()
    def _model(self) -> Model:
        """It is built when first needed, which may be while the first games play."""
        model = Model(self._situations, self.archive.variances)
        if self.archive.records:
            self._learn(model, self.archive.records, steps=1 + int(self._youth))
            self._note_phenotypes(self._known.values())
        return model

    @on_one_thread()
    def _learn(self, model: Model, records: Sequence[Record], steps: int) -> None:
        model.add(records, steps)
        for trees in (trees for record in records for trees in record.teams):
            if (plan := self._situations.plan(trees)) not in self._known:
                self._known[plan] = trees
                self._sizes.append(words_in(plan))

    def _note_phenotypes(self, teams: Iterable[Trees]) -> None:
        for plan in map(self._situations.plan, teams):
            phenotype, size = self._situations.decisions(plan).tobytes(), words_in(plan)
            self._smallest[phenotype] = min(size, self._smallest.get(phenotype, size))
