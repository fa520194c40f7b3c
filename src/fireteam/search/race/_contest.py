"""One generation of a race: the model, the teams that it chooses, and their games."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np

from fireteam.search._settings import RaceSettings
from fireteam.search._space import Space, Trees, size_of
from fireteam.search._trials import Asking, Probe, Trial, Values
from fireteam.search.race._archive import Archive, Record
from fireteam.search.race._edits import Editor, Mutant
from fireteam.search.race._model import Forecast, Model, on_one_thread
from fireteam.search.race._situations import Plan, Situations
from fireteam.trees import Team
from fireteam.trees._nodes import CONDITION

# For a round, the model rates this many random edits, the best new rules at this many places, and
# this many edits that came close in the round before.
_EDITS, _PLACES, _RUNNERS_UP = 100, 4, 30
# A new team is chosen by its forecast plus one of these numbers of deviations: its upper bound.
_OPTIMISMS = (1, 2, 3.5, 5)
# After this many games, that optimism falls with their fourth root, as far as this share.
_EARLY_GAMES, _LEAST_BOLDNESS = 300, 0.5
# Changes of numbers are slight, and would seldom be chosen. So by this many games they have up to
# this share of the places, and the model rates more of them, which is that share of this many.
_TUNING_FROM, _TUNING_SHARE, _TUNINGS = 600, 0.65, 140
# An edit that brings in memory is large, and the model knows little of it before some have played.
# So such edits have this share of the places.
_MEMORY_SHARE = 0.2
# While games are few, most rules that seem to help do so by luck. So a node costs this many times
# `node_cost` at first, which falls almost as fast as the games grow, and this many in the end.
_EARLY_COST, _DECAY, _LATE_COST = 30, 0.9, 2
# New rules are many, and most are useless. So in the choice of an edit a node costs twice as much,
# and at least this many times `node_cost`.
_LEAST_EDIT_COST = 25
# The parents are chosen in turn, under these further costs for a node, so some are small.
_PARENTS_COSTS = (0, 0.06, 0.2, 0.02, 0.1, 0.5)
# Teams that are more alike than this share a niche, which has room for one parent. This is the
# clearing of Petrowski (1996).
_NICHE = 0.6
_MOST_READINGS = 32


class Contest:
    """It numbers its games from `played` on, and adds their scores to its `archive`."""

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
        youth = _EARLY_GAMES / max(played, _EARLY_GAMES)
        self._cost = settings.node_cost * (_LATE_COST + _EARLY_COST * youth**_DECAY)
        self._boldness = max(youth**0.25, _LEAST_BOLDNESS)
        self._teams: dict[Trees, Team] = {}
        # The teams that have played, in the model's order, and the smallest size of each phenotype.
        self._known: dict[Plan, Trees] = {}
        self._sizes: list[float] = []
        self._smallest: dict[bytes, float] = {}
        self._runners_up: list[Mutant] = []
        if archive.records:
            self._learn(archive.records, steps=2)

    def team(self, trees: Trees) -> Team:
        """The same object each time, since a run's history knows the leader by its identity."""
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

    def ranked(self, among: Sequence[Trees] = ()) -> list[Trees]:
        """Teams that have played, best first by their forecasts less the cost of their nodes."""
        merits = dict(zip(self._known.values(), self._merits().tolist(), strict=True))
        return sorted(among or merits, key=lambda trees: -merits[trees])

    def parents(self) -> list[Trees]:
        """The leader, and the best teams of other kinds and sizes."""
        merits, sizes, kept = self._merits(), np.array(self._sizes), list[int]()
        while len(kept) < self._settings.parents and merits.max() > -np.inf:
            cost = _PARENTS_COSTS[len(kept) % len(_PARENTS_COSTS)]
            kept.append(int((merits - cost * sizes).argmax()))
            merits[self._model.likeness[kept[-1]] > _NICHE] = -np.inf
        known = [*self._known.values()]
        return [known[place] for place in kept]

    @on_one_thread()
    def forecast(self, rival: Trees, teams: Sequence[Trees]) -> Forecast:
        plan = self._situations.plan
        return Forecast(self._model, plan(rival), [*map(plan, teams)])

    @on_one_thread()
    def contenders(self, places: int, games: int, optimism: float = 1) -> list[Trees]:
        """The leader, and the teams that have played and are likeliest to beat it."""
        leader, *others = self.ranked()
        forecast, field = self.forecast(leader, others), [leader]
        merits = forecast.gains - self._cost * np.array([*map(size_of, others)])
        for _ in range(min(places - 1, len(others))):
            best = int((merits + optimism * forecast.deviations).argmax())
            field.append(others[best])
            merits[best] = -np.inf
            forecast.expect(best, games)
        return field

    @on_one_thread()
    def newcomers(self, places: int, games: int) -> list[Trees]:
        """The edits of the parents with the highest upper bounds. There may be too few."""
        parents = [*map(self._situations.plan, self.parents())]
        tuning_share = _TUNING_SHARE * min(self.played / _TUNING_FROM, 1) * _numeric_share(parents)
        if not (mutants := self._mutants(parents, round(_TUNINGS * tuning_share))):
            return []
        forecast = Forecast(self._model, parents[0], [each.plan for each in mutants])
        sizes = np.array([size_of(each.plan) for each in mutants])
        tunings = np.array([each.is_tuning for each in mutants])
        memories = np.array([each.adds_memory for each in mutants])
        cost = max(2 * self._cost, _LEAST_EDIT_COST * self._settings.node_cost)
        # The slight jitter settles ties, which the last bits of the linear algebra must not do.
        merits = forecast.gains - cost * sizes + 1e-6 * self._generator.random(len(sizes))
        field: dict[Trees, None] = {}
        while len(field) < places and merits.max() > -np.inf:
            bounds = merits + self._random.choice(_OPTIMISMS) * self._boldness * forecast.deviations
            if memories.any() and self._random.random() < _MEMORY_SHARE:
                bounds += 1e3 * memories + (cost - self._cost) * sizes
            elif self._random.random() < tuning_share:
                bounds += 1e3 * tunings + (cost - self._cost) * sizes
            best = int(bounds.argmax())
            merits[best] = -np.inf
            trees = self._situations.trees(mutants[best].plan)
            if self._space.allows(trees) and trees not in field:
                field[trees] = None
                forecast.expect(best, games)
        order = np.argsort(-merits - forecast.deviations, kind="stable")
        close = (order[tunings[order] == kind][: _RUNNERS_UP // 2] for kind in (False, True))
        self._runners_up = [mutants[index] for indices in close for index in indices]
        return [*field]

    def _mutants(self, parents: Sequence[Plan], tunings: int) -> list[Mutant]:
        """Edits that decide in a new way, or that are shorter than any team that decided so."""
        random, model = self._random, self._model
        weights = [(1 + rank) ** -0.5 for rank in range(len(parents))]
        mutants = [*self._runners_up]
        mutants += map(self._editor.mutant, random.choices(parents, weights, k=_EDITS))
        bases = random.choices(parents, [each**3 for each in weights], k=tunings)
        mutants += (self._editor.mutant(plan, only_numbers=True) for plan in bases)
        for parent in random.choices(parents, weights, k=_PLACES):
            advantages = model.phenotypes.advantages(model.slope(parent, self._generator))
            mutants += self._editor.best_rules(parent, advantages)
        mutants = [each._replace(plan=self._situations.fitted(each.plan)) for each in mutants]
        distinct: dict[bytes, Mutant] = {}
        for mutant in sorted(mutants, key=lambda each: size_of(each.plan)):
            phenotype = self._situations.decisions(mutant.plan).tobytes()
            if size_of(mutant.plan) < self._smallest.get(phenotype, np.inf):
                distinct.setdefault(phenotype, mutant)
        return [*distinct.values()]

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._situations, self._random, [*map(self._situations.plan, self.parents())])

    def _merits(self) -> Values:
        return self._model.means - self._cost * np.array(self._sizes)

    @on_one_thread()
    def _learn(self, records: Sequence[Record], steps: int) -> None:
        self._model.add(records, steps)
        for trees in (trees for record in records for trees in record.teams):
            if (plan := self._situations.plan(trees)) not in self._known:
                self._known[plan] = trees
                self._sizes.append(size := size_of(trees))
                phenotype = self._situations.decisions(plan).tobytes()
                self._smallest[phenotype] = min(size, self._smallest.get(phenotype, size))


def _numeric_share(plans: Sequence[Plan]) -> float:
    """The share of the plans' tests that compare numbers."""
    nodes = [node for plan in plans for root in set(plan) for node in root.nodes()]
    tests = [node for node in nodes if node.type == CONDITION and CONDITION not in node.arguments]
    return sum(bool(node.arguments) for node in tests) / max(len(tests), 1)
