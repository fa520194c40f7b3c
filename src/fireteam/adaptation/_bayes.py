"""A learner that models the game, and plays by Thompson sampling.

A Markov chain gives each event its surprise: how much it changed the chance that we score next.
A split is credited with the surprises that follow it. For each state, a Bayesian regression
relates that credit to the roles' shares, so each visit is evidence about all splits like its own.
"""

from functools import cache
from random import Random
from typing import Annotated, Any

import numpy as np
import pydantic
from numpy.typing import NDArray

from fireteam._settings import Number, Settings, setting, validate
from fireteam.adaptation._chain import Chain
from fireteam.adaptation._game import Game
from fireteam.adaptation._learner import Learner, Visit
from fireteam.adaptation._shares import Shares, all_splits

Floats = NDArray[np.float64]

# A split is passed over if it is this much likelier to stall than the safest one.
_STALL_MARGIN = 0.15
# A lead of this many points over the target calls for the weakest play, and a lag for the best.
_FULL_CORRECTION = 6
# More than this is written off, so a long spell out of reach of the target is not repaid in full.
_MOST_OWED = 40


class BayesSettings(Settings):
    memory: Number = setting(500, "visits to a state after which a visit has faded to 37%", 2, 1e9)
    credit: Number = setting(0.94, "share of a split's credit that outlasts each event", 0, 0.99)
    exploration: Number = setting(1.41, "in an even match, 1 samples the posterior", 0, 100)
    variety: Number = setting(0.35, "how far a state may differ from the others", 0.01, 100)
    curvature: Number = setting(0.1, "how far a mix of roles may differ from its parts", 0.01, 100)
    sign_weight: Number = setting(0.43, "worth of an event's own sign, beside its surprise", 0, 100)


class _AimedSettings(BayesSettings):
    target_share: Number | None = setting(None, "aim for this share of the points", 0, 1)


# Far beyond what play can reach, and short of what overflows.
_Sum = Annotated[float, pydantic.Field(ge=-1e30, le=1e30)]


class _Learned(pydantic.BaseModel, allow_inf_nan=False):
    chain: list[list[Annotated[_Sum, pydantic.Field(ge=0)]]]
    products: list[list[list[_Sum]]]
    credits: list[list[_Sum]]
    stalls: list[list[_Sum]]
    traces: list[list[_Sum]]
    variance: Annotated[_Sum, pydantic.Field(ge=1e-30)]
    owed: _Sum


class BayesLearner(Learner):
    """Weighs all its evidence together, and can aim for a close match with `target_share`.

    Keyword arguments are `target_share`, and the settings of `[learners.bayes]`.
    """

    name = "bayes"
    settings: _AimedSettings

    def __init__(self, game: Game, team_size: int, *, seed: int = 0, **settings: Any) -> None:
        self.settings = validate(_AimedSettings, settings, None)
        states, terms = len(game.states), len(_terms((1.0,) * len(game.roles)))
        # Precisions of the terms' weights. Little is assumed of the first, the state's own level.
        straight = [1.0] * len(game.roles)
        shape = np.diag([0.1, *straight, *np.divide(straight, self.settings.curvature**2)])
        self._shared_prior, self._prior = shape, shape / self.settings.variety**2
        self._chain = Chain(game)
        # For each state, faded sums over its visits: of the products of their terms, of their
        # terms times their credit, and of the terms of those that were given up.
        self._products = np.zeros((states, terms, terms))
        self._credits = np.zeros((states, terms))
        self._stalls = np.zeros((states, terms))
        # The terms of recent visits, each weighted by its claim on the next surprise.
        self._traces = np.zeros((states, terms))
        self._variance = 0.1
        self._owed = 0.0
        super().__init__(game, team_size, seed)

    def _learn(self, visit: Visit) -> None:
        settings, state = self.settings, self.game.states.index(visit.state)
        terms, kept = np.array(_terms(visit.shares)), 1 - 1 / settings.memory
        if visit.took_effect:
            self._products[state] = kept * self._products[state] + terms[:, None] * terms
            self._credits[state] *= kept
            self._stalls[state] = kept * self._stalls[state] + terms * (visit.event is None)
            self._traces[state] += terms
        if visit.event is not None:
            sign = self.game.events[visit.event]
            surprise = self._chain.observe(state, visit.event, visit.next_state, kept)
            surprise += settings.sign_weight * sign
            self._credits += surprise * self._traces
            self._variance += 0.02 * (surprise**2 + 1e-4 - self._variance)
            if settings.target_share is not None and visit.event in self.game.scoring:
                owed = self._owed + settings.target_share - (sign > 0)
                self._owed = min(max(owed, -_MOST_OWED), _MOST_OWED)
        self._traces *= settings.credit
        # Left to shrink for good, a trace would become a slow, subnormal number.
        self._traces[self._traces < 1e-6] = 0

    def _choose(self, state: str, random: Random) -> Shares:
        # What is owed settles at whatever effort holds the share, against any opponent.
        aiming = self.settings.target_share is not None
        effort = min(max(0.5 + 0.5 * self._owed / _FULL_CORRECTION, 0), 1) if aiming else 1
        # A team that gets what it is after has little to gain by experiments.
        shortfall = abs(effort - self._chain.chances[self.game.states.index(state)])
        noise = [random.gauss(0, self.settings.exploration * 2 * shortfall) for _ in self._prior]
        splits, worth = self._appraise(state, np.array(noise))
        wanted = effort * worth.max() + (1 - effort) * worth.min()
        return tuple(splits[np.abs(worth - wanted).argmin()].tolist())

    def _best(self, state: str) -> Shares:
        if not self._credits.any():
            return (1 / len(self.game.roles),) * len(self.game.roles)
        splits, worth = self._appraise(state, np.zeros(len(self._prior)))
        return tuple(splits[worth.argmax()].tolist())

    def _appraise(self, name: str, noise: Floats) -> tuple[Floats, Floats]:
        """The splits that are unlikely to stall, and a draw of their worths."""
        settings, state = self.settings, self.game.states.index(name)
        splits, terms = _candidates(len(self.game.roles), self.team_size)
        # Credit is measured in its own standard deviations.
        credits = self._credits * ((1 - settings.credit**2) / self._variance) ** 0.5
        # What holds over all states is the starting point for each.
        overall = np.linalg.solve(
            self._shared_prior + self._products.sum(axis=0), credits.sum(axis=0)
        )
        evidence = credits[state] + self._prior @ overall
        root = np.linalg.inv(np.linalg.cholesky(self._prior + self._products[state]))
        stalls = terms @ (root.T @ (root @ self._stalls[state]))
        safe = stalls <= stalls.min() + _STALL_MARGIN
        return splits[safe], terms[safe] @ (root.T @ (root @ evidence + noise))

    def _begin_match(self) -> None:
        self._traces[:], self._owed = 0, 0.0

    def _learned(self) -> dict[str, Any]:
        return _Learned(
            chain=self._chain.counts.tolist(),
            products=self._products.tolist(),
            credits=self._credits.tolist(),
            stalls=self._stalls.tolist(),
            traces=self._traces.tolist(),
            variance=self._variance,
            owed=self._owed,
        ).model_dump()

    def _relearn(self, learned: dict[str, Any]) -> None:
        stored = _Learned.model_validate(learned)
        self._chain.set_counts(np.reshape(stored.chain, self._chain.counts.shape))
        self._products = np.reshape(stored.products, self._products.shape)
        sums = np.reshape([stored.credits, stored.stalls, stored.traces], (3, *self._traces.shape))
        self._credits, self._stalls, self._traces = sums
        self._variance, self._owed = stored.variance, stored.owed
        np.linalg.cholesky(self._prior + self._products)  # This fails unless they are sound.


def _terms(shares: Shares) -> list[float]:
    """A constant, each share, and for each role a term that peaks where it has half the team."""
    return [1.0, *shares, *(2 * share * (1 - share) for share in shares)]


@cache
def _candidates(roles: int, agents: int) -> tuple[Floats, Floats]:
    splits = all_splits(roles, agents)
    return np.array(splits), np.array([_terms(shares) for shares in splits])
