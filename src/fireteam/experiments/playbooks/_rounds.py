"""Playing one run of rounds, through any game's evaluator."""

from collections import defaultdict
from dataclasses import replace
from itertools import count, pairwise
from random import Random
from typing import Any

import numpy as np

from fireteam._errors import InputError
from fireteam.adaptation import Playbook, PlaybookLearner
from fireteam.experiments.playbooks._result import PlaybookRun, RoundSettings
from fireteam.runs._game import Evaluator, Game, unseen_seeds
from fireteam.runs._grid import MAX_COMBINATIONS
from fireteam.runs._outcomes import Outcomes
from fireteam.runs._scenario import RunScenario
from fireteam.search._trials import Results, Trial
from fireteam.storage._csv import CSV_DECIMALS

# These first games show who the opponents are, and how the game tells a win. They reach every
# combination of a mix.
_SURVEY_GAMES = MAX_COMBINATIONS
# The search for an opponent's seeds gives up after this many games for each round.
_MOST_TRIES = 200


class Rounds:
    """Every play plays every round's game, and the learner is told the result of the one it calls.

    So the games need not wait for one another, and the learner, the control and each single play
    are compared on the same seeds. Only a learner that calls plays by state has games of its own.
    """

    def __init__(
        self,
        playbook: Playbook,
        game: Game,
        settings: RoundSettings,
        evaluator: Evaluator,
        matches_by_state: Any = None,
    ) -> None:
        self._playbook, self._game, self._settings = playbook, game, settings
        self._evaluator, self._matches = evaluator, matches_by_state
        ends = np.linspace(0, _SURVEY_GAMES, len(playbook.plays) + 1).astype(int).tolist()
        parts = zip(playbook.plays, pairwise(ends), strict=True)
        survey = Results.joined(evaluator.play([Trial(it.team, range(*at)) for it, at in parts]))
        self._outcomes = _outcomes(playbook, game.scenario, survey)
        self._opponents = [*dict.fromkeys(self._game.opponents(range(_SURVEY_GAMES), survey))]

    def play(self, run: int) -> tuple[PlaybookRun, PlaybookLearner]:
        """Runs count from 0."""
        settings, plays = self._settings, self._playbook.plays
        opponents = self._schedule(run)
        seeds = self._seeds(run, opponents)
        batch = self._evaluator.play([Trial(play.team, seeds) for play in plays])
        # A run is rounded as its files are, so that a resumed folder gives the same figures.
        alone = {
            play.name: self._outcomes.shares(results).round(CSV_DECIMALS).tolist()
            for play, results in zip(plays, batch, strict=True)
        }
        learner = PlaybookLearner(
            replace(self._playbook, score_range=None),
            seed=Random(f"{self._game.scenario.seed} {run}").getrandbits(31),
            target_share=settings.target_share,
            variety=settings.variety,
        )
        calls, results = [], []
        for at, seed in enumerate(seeds):
            if self._matches:
                called, result = self._matches.play(learner, seed)
            else:
                name = learner.choose().name
                called, result = {"": name}, alone[name][at]
            calls.append(called)
            results.append(result)
            learner.end_round(result)
        return PlaybookRun(opponents, calls, results, alone), learner

    def _schedule(self, run: int) -> list[str]:
        """Name each round's opponent. They take turns, and each run goes on from the one before."""
        rounds, length = self._settings.rounds, self._settings.change_every
        first = run * -(-rounds // length)
        turns = (first + at // length for at in range(rounds))
        return [self._opponents[turn % len(self._opponents)] for turn in turns]

    def _seeds(self, run: int, opponents: list[str]) -> list[int]:
        """A seed fixes its game's opponent, so try fresh ones until each opponent has enough."""
        stream, size = f"rounds {self._game.scenario.seed} {run}", len(opponents)
        if len(self._opponents) == 1:
            return unseen_seeds(stream, range(size))
        found: dict[str, list[int]] = defaultdict(list)
        for first in count(0, size):
            lacking = [it for it in self._opponents if len(found[it]) < opponents.count(it)]
            if not lacking:
                break
            if first >= _MOST_TRIES * size:
                raise InputError(
                    f"too few games are against {lacking[0]}; the measure 'opponent' should number "
                    "a few opponents, among which the seed chooses"
                )
            seeds = unseen_seeds(stream, range(first, first + size))
            (results,) = self._evaluator.play([Trial(self._playbook.plays[0].team, seeds)])
            for name, seed in zip(self._game.opponents(seeds, results), seeds, strict=True):
                found[name].append(seed)
        return [found[name].pop() for name in opponents]


def _outcomes(playbook: Playbook, scenario: RunScenario, survey: Results) -> Outcomes:
    if playbook.score_range:
        return Outcomes(score_range=playbook.score_range)
    outcomes = Outcomes.of(survey, scenario.gallery.win_score)
    if not outcomes.score_range:
        return outcomes
    if np.all((survey.scores >= 0) & (survey.scores <= 1)):
        return Outcomes(score_range=(0, 1))
    low, high = outcomes.score_range
    raise InputError(
        "this game gives scores, and does not say which are wins; put the scores of a sure loss "
        f"and a sure win at the top of the playbook, such as score_range = [{low:g}, {high:g}], "
        "or give the game a measure 'wins' that is 1 or 0"
    )
