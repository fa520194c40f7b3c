"""Converting the learners that earlier releases saved. No other module knows their form.

In format 1, `bayes` saved the sums of a regression that had other terms than today's.
"""

import math
from collections.abc import Mapping
from statistics import fmean
from typing import Annotated, Any

import numpy as np
import pydantic

from fireteam.adaptation._bayes import MOST_OWED, BayesLearner
from fireteam.adaptation._game import Game
from fireteam.adaptation._learner import Learner, Stored
from fireteam.adaptation._regression import Floats, Regression
from fireteam.adaptation._shares import Shares, all_splits
from fireteam.adaptation._terms import Terms

# A split was passed over if it was this much likelier to stall than the safest one.
_STALL_MARGIN = 0.15
# The old evidence was noisier and less even, so an old visit counts as this much of a new one.
_VISIT_WEIGHT = 0.3
_PRIOR_VISITS = 10

_Sum = Annotated[float, pydantic.Field(ge=-1e30, le=1e30)]


def converted(stored: Stored, blank: Learner) -> Stored:
    """Return a file's contents in today's form. `blank` is a new learner with its settings.

    Raises `ValueError` if the old numbers do not fit the learner's game.
    """
    # The format's number is no guide, since these sums were also saved again as format 2.
    if not isinstance(blank, BayesLearner) or "chain" not in stored.learned:
        return stored
    old = _OldBeliefs(stored.learned, blank.game, blank.settings.model_dump())
    states, agents = range(len(blank.game.states)), blank.team_size
    regressions = [old.regression(state, blank._terms, blank._prior, agents) for state in states]
    learned = blank._learned() | {
        "regressions": [regression.stored() for regression in regressions],
        "values": old.values,
        "visits": old.visits,
        "judged": sum(old.visits),
        "form": fmean(old.values),
        "owed": min(max(old.owed, -MOST_OWED), MOST_OWED),
        "best": [old.best(state, agents) or blank._first_shares for state in states],
    }
    return stored.model_copy(update={"learned": learned})


class _OldSums(pydantic.BaseModel, allow_inf_nan=False):
    """For each state, faded sums over its visits.

    `chain` counts how they ended: in each state, in our point, or in theirs. The others add up the
    products of their terms, their terms times their credit, and the terms of those given up.
    """

    chain: list[list[Annotated[_Sum, pydantic.Field(ge=0)]]]
    products: list[list[list[_Sum]]]
    credits: list[list[_Sum]]
    stalls: list[list[_Sum]]
    traces: list[list[_Sum]]
    variance: Annotated[_Sum, pydantic.Field(ge=1e-30)]
    owed: _Sum


class _OldBeliefs:
    """The posterior weights and the values of states that the old sums imply."""

    def __init__(self, learned: dict[str, Any], game: Game, settings: Mapping[str, Any]) -> None:
        stored = _OldSums.model_validate(learned)
        self.owed = stored.owed
        states, self._roles = len(game.states), len(game.roles)
        size = 1 + 2 * self._roles
        chain = np.reshape(stored.chain, (states, states + 2))
        products = np.reshape(stored.products, (states, size, size))
        credits, stalls = np.reshape([stored.credits, stored.stalls], (2, states, size))
        self._is_blank = not credits.any()

        overall = np.diag([0.1, *[1] * self._roles, *[settings["curvature"] ** -2] * self._roles])
        prior = overall / settings["variety"] ** 2
        np.linalg.cholesky(prior + products)  # This fails unless the sums are sound.
        in_all = np.linalg.solve(overall + products.sum(axis=0), credits.sum(axis=0))
        covariances = np.linalg.inv(prior + products)
        # An event's credit was its change in the chance of scoring next, plus its weighted sign.
        evidence = (credits + prior @ in_all) / (1 + 2 * settings["sign_weight"])
        self._weights = np.einsum("sij,sj->si", covariances, evidence)
        self._stalls = np.einsum("sij,sj->si", covariances, stalls)
        self._sums = products[:, 0]

        # Each state had half an imagined point for each side, so that the chain always ended.
        chances = np.linalg.solve(
            np.diag(chain.sum(axis=1) + 1) - chain[:, :-2], chain[:, -2] + 0.5
        )
        self.values: list[float] = chances.clip(0, 1).tolist()
        self.visits = [math.ceil(max(visits, 0)) for visits in self._sums[:, 0]]

    def best(self, state: int, agents: int) -> Shares | None:
        """Return the split that the saved learner held to be best, if it had learned anything."""
        if self._is_blank:
            return None
        splits, terms = self._candidates(agents)
        stalls = terms @ self._stalls[state]
        is_safe = stalls <= stalls.min() + _STALL_MARGIN
        return splits[int(np.where(is_safe, terms @ self._weights[state], -np.inf).argmax())]

    def regression(self, state: int, terms: Terms, prior: Floats, agents: int) -> Regression:
        """Make a regression that holds the saved beliefs, as firmly as their evidence warrants."""
        regression = Regression(terms.size)
        if not (visits := self.visits[state]):
            return regression
        splits, old_terms = self._candidates(agents)
        stalls = (old_terms @ self._stalls[state]).clip(0, 1)
        noise = 0.25 * len(splits) / (_VISIT_WEIGHT * min(visits, 1000))
        for shares, stalled in zip(splits, stalls, strict=True):
            regression.learn(terms.of(shares), 0, stalled, noise)
        saved, even = self._weights[state], 1 / self._roles
        even_terms = np.repeat([1, even, 2 * even * (1 - even)], [1, self._roles, self._roles])
        level = self.values[state] - 0.5 + (even_terms - self._sums[state] / visits) @ saved
        weights = terms.weights(level, saved[1 : 1 + self._roles], 2 * saved[1 + self._roles :])
        # Today's prior keeps a say where the evidence is thin.
        weights += prior * _PRIOR_VISITS / (_PRIOR_VISITS + visits)
        regression.believe(weights.clip(-1e3, 1e3), prior)
        return regression

    def _candidates(self, agents: int) -> tuple[tuple[Shares, ...], Floats]:
        """List the splits, and the old terms of each: a constant, the shares and their curves."""
        splits = all_splits(self._roles, agents)
        shares = np.array(splits)
        return splits, np.c_[np.ones(len(splits)), shares, 2 * shares * (1 - shares)]
