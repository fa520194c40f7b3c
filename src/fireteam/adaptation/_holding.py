"""What a split does when it is held through every state, and when to go by that.

Where states are quick and orders slow, a split bears its fruit in the states after its own, and
any one visit shows little of it. One cautious regression over all visits then forecasts better than
those of the states. The two forecasts are weighed by stacking (Wolpert, 1992).
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Annotated

import pydantic

from fireteam.adaptation._regression import Bounded, Floats, Regression, StoredRegression

# A visit's error is taken to have this many times its variance, since the effects sought are small.
_CAUTION = 20
# For the same reason, the prior's pull toward the first split is this much as strong.
_PULL = 0.07
# A cautious regression needs this many times as long a memory.
_PATIENCE = 100
# The states' own regressions start with full trust, which rests on this much imagined evidence.
# There is less of it in a game that says that its orders take time.
_FIRST_EVIDENCE, _FIRST_EVIDENCE_IF_SLOW = 20, 6
# A state's usual result reaches back over about this many visits.
_SPAN = 400


class StoredHolding(pydantic.BaseModel):
    regression: StoredRegression
    usual: list[Bounded]
    visits: list[pydantic.NonNegativeInt]
    claimed: Annotated[float, pydantic.Field(ge=0, le=1e15)]
    confirmed: Annotated[float, pydantic.Field(ge=-1e15, le=1e15)]


class Holding:
    """Relates a split, in any state, to how far its result lies from that state's usual one."""

    def __init__(self, states: int, prior: Floats) -> None:
        self.prior = _PULL * prior
        self.regression = Regression(len(prior))
        self._usual, self._visits = [0.0] * states, [0] * states
        # These faded sums tell how far the states' forecasts have departed from this one's, and
        # how far the results bore that out.
        self._claimed = self._confirmed = 0.0

    def trust_in_states(self, *, are_orders_slow: bool) -> float:
        """Return the weight, from 0 to 1, that the states' own regressions have earned."""
        imagined = _FIRST_EVIDENCE_IF_SLOW if are_orders_slow else _FIRST_EVIDENCE
        share = (imagined + self._confirmed) / (imagined + self._claimed)
        # Their weights are much the larger, so a small share of them would still drown these.
        return min(max(share, 0), 1) ** 2

    def forecast(self, state: int, terms: Floats) -> float:
        return self._usual[state] + self.regression.predict(terms, self.prior)

    def learn(
        self, state: int, terms: Floats, result: float, variance: float, memory: float
    ) -> None:
        error = result - self._usual[state]
        self.regression.learn(terms, error, 0, _CAUTION * variance)
        self.regression.fade(1 - 1 / (_PATIENCE * memory))
        self._visits[state] += 1
        self._usual[state] += error / min(self._visits[state] + 2, _SPAN)

    def compare(
        self, forecasts: tuple[float, float], result: float, variance: float, memory: float
    ) -> None:
        """Note how a result bore out its two forecasts: that of its state, and that if held."""
        (by_state, if_held), kept = forecasts, 1 - 1 / memory
        claim = by_state - if_held
        self._claimed = kept * self._claimed + claim * claim / variance
        self._confirmed = kept * self._confirmed + claim * (result - if_held) / variance

    def pool(self, others: Sequence["Holding"], opinion: float, certainty: float) -> None:
        """Start from the others' evidence, keeping these shares of its opinion and certainty."""
        if not any(any(each._visits) for each in others):
            return
        self.regression.combine([each.regression for each in others])
        weights = self.regression.estimate(self.prior)
        self.regression.fade(certainty)
        self.regression.believe(opinion * weights, self.prior)
        self._usual = [*map(fmean, zip(*(each._usual for each in others), strict=True))]
        visits = zip(*(each._visits for each in others), strict=True)
        self._visits = [math.ceil(certainty * min(fmean(counts), _SPAN)) for counts in visits]
        self._claimed = fmean(each._claimed for each in others)
        self._confirmed = fmean(each._confirmed for each in others)

    def stored(self) -> StoredHolding | None:
        """Return the numbers, or None if there is nothing to keep, as in a game of rounds."""
        if not any(self._visits):
            return None
        return StoredHolding(
            regression=self.regression.stored(),
            usual=self._usual,
            visits=self._visits,
            claimed=self._claimed,
            confirmed=self._confirmed,
        )

    def restore(self, stored: StoredHolding) -> None:
        """Take the stored numbers, or raise `ValueError` if they do not fit."""
        if not len(stored.usual) == len(stored.visits) == len(self._usual):
            raise ValueError("the numbers do not fit the states")
        self.regression.restore(stored.regression)
        self._usual, self._visits = stored.usual, stored.visits
        self._claimed, self._confirmed = stored.claimed, stored.confirmed
