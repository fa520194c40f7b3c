"""A Bayesian bandit over splits.

For each state, a linear regression relates the terms of a split to its result, so each visit is
evidence about all similar splits. The learner explores by randomised priors (Osband, Aslanides and
Cassirer, 2018), a cheap form of Thompson sampling. Where a visit does not end in a point, its
result is the lambda-return of temporal-difference learning (Sutton, 1988). In such a game it
also learns what a split does when it is held through every state, which `_holding` explains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Any, Self

import pydantic

from fireteam.adaptation._allocation import best_allocation
from fireteam.adaptation._draws import draws
from fireteam.adaptation._holding import Holding, StoredHolding
from fireteam.adaptation._learner import Learner, Visit
from fireteam.adaptation._regression import Bounded, Floats, Regression, StoredRegression
from fireteam.adaptation._shares import Shares
from fireteam.adaptation._terms import MIXING, Terms
from fireteam.storage._settings import Number, Settings, setting

# A larger team is dealt out in this many equal parts.
_MOST_UNITS = 32
# Where some events score no point, a visit is judged by this many events.
_HORIZON = 4
# An experiment with a held split lasts for this many decisions, so that its orders can work.
_SPELL = 12
# The running means of values and of errors reach back over about this many visits.
_SPAN = 50
# Results that fall this many deviations short, over about 8 rounds, mean that the opponent changed.
_ALARMING_SLUMP = 0.55
# A split that is sure to be given up counts as this much worse than its results.
_STALL_COST = 0.5
# A lead of this many points over the target calls for the weakest play, and a lag for the best.
_FULL_CORRECTION = 2
# The lead or lag is capped at this, so a long spell far from the target is not made up in full.
MOST_OWED = 6
# A pooled start keeps this much of the pool's opinion and of its certainty. With more certainty,
# an opponent who differs from the earlier ones would be followed slowly.
_POOLED_OPINION, _POOLED_CERTAINTY = 0.8, 0.3
# The pool counts as this many visits in the running means, so they soon follow the new opponent.
_POOLED_VISITS = 10


class BayesSettings(Settings):
    memory: Number = setting(
        500, "the visits to a state after which a visit has faded to 37%", 2, 1e9
    )
    credit: Number = setting(
        0.94, "the share of a split's credit that outlasts each event", 0, 0.99
    )
    exploration: Number = setting(
        1.41, "how far the learner strays from the best known split", 0, 100
    )
    variety: Number = setting(0.35, "how far a state may differ from the others", 0.01, 100)
    curvature: Number = setting(0.1, "how firmly a new learner favours its first split", 0.01, 100)
    sign_weight: Number = setting(0.43, "the worth of an event that scores no point", 0, 100)


class _AimedSettings(BayesSettings):
    target_share: Number | None = setting(None, "the share of the points to aim for", 0, 1)


_Share = Annotated[float, pydantic.Field(ge=0, le=1)]


@dataclass
class _Waiting:
    """A visit whose result is still adding up. It gets the share `claim` of the next surprise."""

    state: pydantic.NonNegativeInt
    shares: Shares
    result: Bounded
    stalled: bool
    claim: _Share
    # These foretold its result, less a half: first by its state, and then if the split is held.
    forecasts: tuple[Bounded, Bounded] | None = None


class _Learned(pydantic.BaseModel, allow_inf_nan=False):
    regressions: list[StoredRegression]
    shared: StoredRegression | None
    values: list[_Share]
    visits: list[pydantic.NonNegativeInt]
    waiting: list[_Waiting]
    judged: pydantic.NonNegativeInt
    variance: Annotated[float, pydantic.Field(ge=0, le=1e12)]
    form: _Share
    owed: Bounded
    slump: Bounded
    best: list[Shares] | None = None
    holding: StoredHolding | None = None


class BayesLearner(Learner):
    """Weighs all its evidence together, and can aim for a close match.

    It plays the split that a Bayesian regression rates best, and experiments more while it is
    losing. See `Learner` for the methods.

    Args:
        game: The states, events and roles.
        team_size: How many agents there are to split.
        seed: Fixes all of its choices.
        first_split: The agents, or any weights, for each role in the first round. By default
            the split is even.
        least: The fewest agents that some roles may have.
        most: The most agents that some roles may have.
        **settings: Those of `[learners.bayes]`, and `target_share`, the share of the points to
            aim for in place of as many as it can get.

    Raises:
        InputError: A setting or role is unknown or out of range, or the limits cannot be met.

    Example:
        >>> from fireteam.adaptation import Game
        >>> game = Game.of_rounds(["tank", "healer", "archer"])
        >>> learner = BayesLearner(game, 6, least={"healer": 1})
        >>> for _ in range(60):
        ...     learner.end_round(learner.split()["archer"] / 6)
        >>> learner.best_splits()
        {'round': {'tank': 0, 'healer': 1, 'archer': 5}}
    """

    name = "bayes"
    settings: _AimedSettings
    _SETTINGS = _AimedSettings

    def _set_up(self) -> None:
        game = self.game
        self._terms = Terms(len(game.roles))
        self._prior = self._terms.prior(self._first_shares, self.settings.curvature)
        self._regressions = [Regression(self._terms.size) for _ in game.states]
        # With several states, this regression learns what holds in all of them.
        self._shared = Regression(self._terms.size) if len(game.states) > 1 else None
        self._holding = Holding(len(game.states), self._prior)
        # These hold, for each state, the chance that we score next and the count of ended visits.
        self._values, self._visits = [0.5] * len(game.states), [0] * len(game.states)
        self._waiting: list[_Waiting] = []
        # These are the count of judged visits, and the mean squared error in predicting them.
        self._judged, self._variance = 0, 0.25
        # These are our share of the last few points, and the points by which we trail the target.
        self._form, self._owed = 0.5, 0.0
        # This is how far recent results fell short of their predictions, in standard deviations.
        self._slump = 0.0
        # A loaded file may give the best split for each state, which holds until the next decision.
        self._stated_best: list[Shares] | None = None

    def _learn(self, visit: Visit) -> None:
        state, agents = self.game.states.index(visit.state), sum(visit.counts)
        expected, credit = self._values[state], self.settings.credit
        surprise = 0.0 if visit.result is None else self._surprise(state, visit, visit.result)
        if visit.result is None:
            # An experiment under which nothing happens is held no longer.
            self._decisions += _SPELL
        if self._waiting and not visit.took_effect:
            # The new orders never arrived, so the split before them was still in force.
            self._waiting[-1].result += surprise / 2
        for waiting in self._waiting:
            waiting.result += waiting.claim * surprise
            waiting.claim *= credit
        # Where every event scores and orders work at once, each visit is a round of its own.
        all_score = len(self.game.scoring) == len(self.game.events)
        is_round = visit.is_graded or (all_score and not self.game.order_delay)
        if visit.took_effect and agents:
            shares = tuple([count / agents for count in visit.counts])
            # Later events are mostly the doing of later splits, so they count for half.
            waiting = _Waiting(state, shares, expected + surprise, visit.result is None, credit / 2)
            if not is_round:
                terms = self._terms.of(shares)
                by_state = self._regressions[state].predict(terms, self._state_prior())
                waiting.forecasts = by_state, self._holding.forecast(state, terms)
            self._waiting.append(waiting)
        while len(self._waiting) > (0 if is_round else _HORIZON - 1):
            self._judge(self._waiting.pop(0), is_round=is_round)

    def _surprise(self, state: int, visit: Visit, result: float) -> float:
        """Note how the visit ended, and give how much better that was than expected."""
        target = self.settings.target_share
        if visit.scores:
            after, bonus = result, 0.0
            self._form += 0.2 * (result - self._form)
            if target is not None:
                self._owed = _within(self._owed + target - result, MOST_OWED)
        else:
            after = self._values[self.game.states.index(visit.next_state)]
            bonus = self.settings.sign_weight * (result - 0.5)
        change = after - self._values[state]
        self._visits[state] += 1
        self._values[state] += change / min(self._visits[state] + 2, _SPAN)
        return change + bonus

    def _judge(self, visit: _Waiting, *, is_round: bool) -> None:
        regression, terms = self._regressions[visit.state], self._terms.of(visit.shares)
        result, variance = visit.result - 0.5, self._variance + 0.008
        error = result - regression.predict(terms, self._state_prior())
        memory = self.settings.memory
        kept = 1 - 1 / memory
        # Visits that share events have correlated errors, so only rounds can show a new opponent.
        if is_round:
            self._slump += (_within(-error / variance**0.5, 2) - self._slump) / 8
            kept /= 1 + 4 * max(self._slump - _ALARMING_SLUMP, 0)
        else:
            if visit.forecasts:
                self._holding.compare(visit.forecasts, result, variance, memory)
            self._holding.learn(visit.state, terms, result, variance, memory)
            # A visit that shares its events with others tells less than a round does.
            variance *= 1 if visit.stalled else 2
        regression.learn(terms, result, visit.stalled, 0.65 * variance)
        regression.fade(kept)
        if self._shared:
            self._shared.learn(terms, result, 0, 0.4 * variance)
            self._shared.fade(kept)
        self._judged += 1
        self._variance += (error * error - self._variance) / min(self._judged + 3, _SPAN)

    def _choose(self, state: str) -> Shares:
        self._stated_best = None
        if not self._judged:
            return self._first_shares
        # A team that is getting what it wants has little to gain by experiments.
        if self.settings.target_share is None:
            # The longer a match has lasted, the longer a discovery is likely to pay.
            effort, need = 1.0, (2 - 2 * self._form) ** 3 + self._judged / (self._judged + 100)
        else:
            # This is integral control: the lag settles at whatever effort holds the target.
            effort = _within(self._owed / _FULL_CORRECTION, 1)
            need = 0.5 + (2 - 2 * self._form if effort >= 0 else 2 * self._form) ** 3
        return self._split_for(self.game.states.index(state), effort, need)

    def _best(self, state: str) -> Shares:
        index = self.game.states.index(state)
        if self._stated_best:
            return self._stated_best[index]
        return self._split_for(index, effort=1, need=0) if self._judged else self._first_shares

    def _split_for(self, state: int, effort: float, need: float) -> Shares:
        """Choose a split. An `effort` of 1 seeks the best, -1 the worst, and 0 the first split."""
        regression, held = self._regressions[state], self._holding
        spell, is_slow = self._decisions // _SPELL, self.game.order_delay > 0
        # A target may call for a split unlike any that was tried, so it is sought more boldly.
        is_aiming = self.settings.target_share is not None
        draw = spell if is_slow and not is_aiming else self._decisions
        shift = self._experiment(draw, need, lean=0.7)
        weights = _aimed(regression, self._state_prior(), self._prior, effort, shift)
        if (trust := held.trust_in_states(are_orders_slow=is_slow)) < 1:
            shift = self._experiment(spell, need if is_aiming else bool(need), lean=1.2)
            if_held = _aimed(held.regression, held.prior, held.prior, effort, shift)
            weights = trust * weights + (1 - trust) * if_held
        units = min(max(self.team_size, 1), _MOST_UNITS)
        worths = self._terms.worths(weights - _STALL_COST * regression.stalls, units)
        counts = best_allocation(worths, *self._limits.in_units(self.team_size, units))
        return tuple([count / units for count in counts])

    def _experiment(self, draw: int, need: float, lean: float) -> Floats:
        """Draw a shift of the prior mean, which moves the posterior most where least is known."""
        shift = draws(self.seed, draw, self._terms.size)
        # Experiments lean away from the even split, since splits of few roles tell more.
        shift[MIXING] -= lean
        shift *= 0.4 * self.settings.exploration * need / len(self.game.roles) ** 0.5
        return shift

    def _state_prior(self) -> Floats:
        """Return the prior mean for a state, which includes what holds in all states."""
        if not self._shared:
            return self._prior
        return self._prior + self._shared.results / (1 + 1.5 * self.settings.variety)

    def _begin_match(self) -> None:
        self._waiting.clear()
        self._owed = 0.0

    def _pool(self, others: Sequence[Self]) -> None:
        for state, regression in enumerate(self._regressions):
            regression.combine([each._regressions[state] for each in others])
        if self._shared:
            self._shared.combine([each._shared for each in others if each._shared])
        opinions = [regression.estimate(self._state_prior()) for regression in self._regressions]
        if self._shared:
            self._shared.fade(_POOLED_CERTAINTY)
        for regression, opinion in zip(self._regressions, opinions, strict=True):
            regression.fade(_POOLED_CERTAINTY)
            regression.believe(_POOLED_OPINION * opinion, self._state_prior())
        self._holding.pool([each._holding for each in others], _POOLED_OPINION, _POOLED_CERTAINTY)
        self._values = [*map(fmean, zip(*(each._values for each in others), strict=True))]
        visits = zip(*(each._visits for each in others), strict=True)
        self._visits = [min(sum(counts), _POOLED_VISITS) for counts in visits]
        self._judged = min(sum(each._judged for each in others), _POOLED_VISITS)
        self._variance = fmean(each._variance for each in others)
        self._form = fmean(each._form for each in others)

    def _learned(self) -> dict[str, Any]:
        return _Learned(
            regressions=[each.stored() for each in self._regressions],
            shared=self._shared.stored() if self._shared else None,
            values=self._values,
            visits=self._visits,
            waiting=self._waiting,
            judged=self._judged,
            variance=self._variance,
            form=self._form,
            owed=self._owed,
            slump=self._slump,
            best=self._stated_best,
            holding=self._holding.stored(),
        ).model_dump(exclude_defaults=True)

    def _relearn(self, learned: dict[str, Any]) -> None:
        stored, states = _Learned.model_validate(learned), len(self.game.states)
        for regression, numbers in zip(self._regressions, stored.regressions, strict=True):
            regression.restore(numbers)
        if self._shared and stored.shared:
            self._shared.restore(stored.shared)
        if stored.holding:
            self._holding.restore(stored.holding)
        by_state = stored.values, stored.visits, stored.best or stored.values
        fits = all(len(numbers) == states for numbers in by_state)
        if not fits or any(waiting.state >= states for waiting in stored.waiting):
            raise ValueError("the numbers do not fit the states")
        for waiting in stored.waiting:
            self._checked(waiting.shares)
        self._stated_best = stored.best and [*map(self._checked, stored.best)]
        self._values, self._visits, self._waiting = stored.values, stored.visits, stored.waiting
        self._judged, self._variance = stored.judged, stored.variance
        self._form, self._owed, self._slump = stored.form, stored.owed, stored.slump


def _aimed(
    regression: Regression, prior: Floats, first: Floats, effort: float, shift: Floats
) -> Floats:
    """Return the weights to choose by. Under the weights `first`, the first split is the best."""
    weights = regression.covariance.dot(effort * prior + shift) + effort * regression.results
    aimed: Floats = weights if abs(effort) == 1 else weights + (1 - abs(effort)) * first
    return aimed


def _within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)
