"""What is believed about how often each play of a playbook beats the present opponent.

This is Bayesian policy reuse (Rosman, Hawasly and Ramamoorthy, 2016), with a normal distribution
over the plays' win rates in place of a list of opponents, so that a new opponent fits too. A Kalman
filter keeps it. Each runtime in `engines` has the same arithmetic.
"""

import numpy as np

from fireteam.adaptation._regression import Floats
from fireteam.trees._playbook import Playbook

# A new opponent shows this much of the differences between the plays that the known ones showed.
_TRUST = 0.5
# These are the variances of a new opponent's strength, which moves all win rates together, and of
# what the table cannot foresee about each play.
_STRENGTH_VARIANCE, _PLAY_VARIANCE = 0.005, 0.05
# This is the variance of one round's result about its play's win rate.
_RESULT_VARIANCE = 0.12
# This is the chance that the opponent changes before any one round.
_CHANGE = 0.02
# Each round moves the prior win rates this far toward the current ones, to mend a wrong table.
_DRIFT = 0.005
# A play's recent share of the rounds reaches back over about five of them.
_RECENCY = 0.2


class PlayBeliefs:
    """The beliefs for one state. Each array has a place for each play."""

    def __init__(self, playbook: Playbook) -> None:
        table = _filled_table(playbook)
        means = table.mean(axis=1)
        deviations = table - means[:, None]
        # Plays that did well against the same opponents rise and fall together.
        self._usual_covariance = (
            deviations @ deviations.T / table.shape[1]
            + _STRENGTH_VARIANCE
            + _PLAY_VARIANCE * np.eye(len(means))
        )
        self._usual_rates = means.mean() + _TRUST * (means - means.mean())
        self.rates, self.covariance = self._usual_rates.copy(), self._usual_covariance.copy()
        self.recent_shares = np.zeros(len(means))

    def learn(self, play: int, result: float) -> None:
        """Take in one round's result, and then allow for a change of opponent."""
        shared = self.covariance[play].copy()
        gain = shared / (shared[play] + _RESULT_VARIANCE)
        self.rates += gain * (result - self.rates[play])
        self.covariance -= np.outer(gain, shared)
        # These are the mean and covariance of a mixture of the present opponent and a new one.
        gap = self._usual_rates - self.rates
        self.rates += _CHANGE * gap
        self.covariance += _CHANGE * (
            self._usual_covariance - self.covariance + (1 - _CHANGE) * np.outer(gap, gap)
        )
        self._usual_rates -= _DRIFT * gap
        self.recent_shares *= 1 - _RECENCY
        self.recent_shares[play] += _RECENCY


def _filled_table(playbook: Playbook) -> Floats:
    """Return win rates by play and opponent. A missing one gets its opponent's mean."""
    if not (opponents := playbook.opponents):
        return np.full((len(playbook.plays), 1), 0.5)
    table = np.array([[play.wins.get(it, np.nan) for it in opponents] for play in playbook.plays])
    return np.where(np.isnan(table), np.nanmean(table, axis=0), table)
