"""One generation of a race: the model, the teams that it chooses, and their games."""

from collections.abc import Mapping, Sequence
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
from fireteam.search.race._model import Forecast, Model
from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import Candidate, Situations

# The model rates this many edits for a round. Where games are quick, it rates half as many.
_EDITS = 400
# An edit's promise is its forecast plus some deviations, whose number is drawn for each edit with
# this mean and spread. They are many, since the model undervalues edits of which it has seen few.
_OPTIMISM, _SPREAD = 2.8, 1.7
# In a team that has played, a word costs this many times `node_cost`. It costs more where there are
# hazards, since a risky rule that seldom fires may escape them all.
_COST, _RISKY_COST = 4, 50
# New rules are many, and luck flatters some. So in an untried team a word costs far more, unless
# the game has no noise.
_UNTRIED_COST, _EXACT_COST = 450, 30
# A long leader has many places for an edit to miss, and would soon be all that is left. So each
# further parent is chosen with a higher cost for a word, which rises by this multiple each time.
_PARENT_COST = 12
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
        self, space: Space, settings: RaceSettings, archive: Archive, played: int, random: Random
    ) -> None:
        self.archive, self.played = archive, played
        self.readings: dict[Trees, list[Mapping[str, float]]] = {}
        self._space, self._settings, self._random = space, settings, random
        self._cost = settings.node_cost * (_RISKY_COST if archive.hazards else _COST)
        self._in_play: _Batch | None = None
        # A run's history knows the leader by identity, so this gives the same object each time.
        self.team = cache(space.team)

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
        self._editor.meet(field)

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
        model.add([record], steps=0 if self.archive.records else 3)
        records = *self.archive.records, record
        self.archive = replace(self.archive, records=records, variances=model.variances)

    def play(self, field: Sequence[Trees], games: int, probes: int = 0) -> Asking[Values]:
        """Start a batch, and wait for its scores."""
        yield from self.start(field, games, probes)
        self.wait()
        return np.array(self.archive.records[-1].scores)

    def sample(self, field: Sequence[Trees], games: int) -> Asking[Values]:
        """Give each team's mean score in fresh games, of which the model is not told."""
        numbers = range(self.played, self.played + games)
        batch = yield [Trial(self._space.team(trees), numbers) for trees in field]
        self.played += len(field) * games
        return np.array([results.scores.mean() for results in batch])

    def ranked(self, among: Sequence[Trees] = ()) -> list[Trees]:
        """Rank teams that have played by their forecasts, less the cost of their words."""
        known, merits = self._model.known, self._merits().tolist()
        return sorted(among or known, key=lambda trees: -merits[known[trees]])

    def parents(self) -> list[Trees]:
        """Choose the leader, and the best of ever shorter teams."""
        merits, known, kept = self._merits(), [*self._model.known], list[Trees]()
        for rank in range(1, min(self._settings.parents, len(known)) + 1):
            kept.append(known[best := int(merits.argmax())])
            merits -= rank * _PARENT_COST * self._settings.node_cost * self._model.words
            merits[best] = -np.inf
        return kept

    def forecast(self, rival: Trees, teams: Sequence[Trees]) -> Forecast:
        return self._model.forecast(rival, [*map(self.parts.situations.candidate, teams)])

    def beats(self, challenger: Trees, rival: Trees, deviations: float) -> bool:
        """Tell whether the challenger is forecast to be the better by so many deviations."""
        forecast = self.forecast(rival, [challenger])
        return bool(forecast.gains[0] > deviations * forecast.deviations[0] + 0.01)

    def contenders(self, places: int, optimism: float) -> list[Trees]:
        """Choose the leader, and the teams whose forecasts plus some deviations are highest."""
        leader, *others = self.ranked()[: _CONTENDERS + places]
        teams = [*map(self.parts.situations.candidate, others)]
        best = self._by_promise(leader, teams, self._cost, optimism)[: places - 1]
        return [leader, *(team.trees for team in best)]

    def newcomers(self, places: int) -> list[Trees]:
        """Choose the most promising edits of the parents. There may be too few."""
        parents = self.parents()
        odds = [1 / (1 + rank) for rank in range(len(parents))]
        edits = self._editor.edits(parents, odds, _EDITS // (1 + (self._settings.games > 2)))
        cost = self._settings.node_cost * self._model.variances["team"] ** 0.5
        cost *= _UNTRIED_COST if self.archive.is_noisy else _EXACT_COST
        optimism = self.parts.generator.normal(_OPTIMISM, _SPREAD, len(edits))
        best = self._by_promise(parents[0], edits, cost, optimism)
        teams = (self.parts.situations.trees(edit.plan()) for edit in best)
        return [*dict.fromkeys(islice(filter(self._space.allows, teams), places))]

    @cached_property
    def parts(self) -> Parts:
        return Parts(Situations(self._space, self.archive.readings, self._random), self._random)

    def _by_promise(
        self, leader: Trees, teams: Sequence[Candidate], cost: float, optimism: float | Values
    ) -> list[Candidate]:
        gains, deviations = self._model.forecast(leader, teams)
        promise = gains + optimism * deviations - cost * np.array([it.words for it in teams])
        return [teams[place] for place in np.argsort(-promise, kind="stable").tolist()]

    def _merits(self) -> Values:
        return np.asarray(self._model.means - self._cost * self._model.words)

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self.parts)

    @cached_property
    def _model(self) -> Model:
        """It is built when first needed, which may be while the first games play."""
        model = Model(self.parts.situations, self.archive.variances)
        if self.archive.records:
            model.add(self.archive.records, steps=1)
            self._editor.meet(model.known)
        return model
