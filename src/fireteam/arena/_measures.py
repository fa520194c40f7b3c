"""Named measures of how a side played each game. They come from samples, four or so a second."""

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import SAMPLE_PERIOD, UPDATES_A_SECOND

MEASURES = {
    "range": "mean pixels to its target when an agent fired; NaN if none did",
    "spread": "mean pixels of the living agents from their centre, while there are two or more",
    "first_contact": "seconds until the side hurt an opponent; the game's length if it never did",
    "moving": "share of the agents' living time in which they moved",
    "fought": "1 if the side hurt an opponent, and otherwise 0",
}
FLAG_MEASURES = {
    "forward": "share of the agents' living time spent nearer the other stand than their own",
    "armed": "share of that time in which they had rounds for a weapon that they had fetched",
    "possession": "share of the match in which the side carried the other's flag",
}


def measures_of(fixtures: NDArray[np.void], side: int) -> NDArray[np.float64]:
    """Return a row for each of `MEASURES`, with a column for each fixture that `is_measured`."""
    tally, updates = fixtures["tallies"][:, side], fixtures["updates"]
    return np.array(
        [
            np.where(tally["firing"], tally["ranges"] / np.maximum(tally["firing"], 1), np.nan),
            tally["spreads"] / np.maximum(tally["accompanied"], 1),
            np.where(tally["contact_at"], tally["contact_at"], updates) / UPDATES_A_SECOND,
            tally["moving"] / np.maximum(tally["living"], 1),
            fixtures["damage"][:, side] > 0,
        ]
    )


def flag_measures_of(fixtures: NDArray[np.void], side: int) -> NDArray[np.float64]:
    """Return the same for `FLAG_MEASURES`, of short matches."""
    tally = fixtures["tallies"][:, side]
    living = np.maximum(tally["living"], 1)
    samples = np.maximum(fixtures["updates"] // SAMPLE_PERIOD, 1)
    return np.array(
        [tally["forward"] / living, tally["armed"] / living, tally["carrying"] / samples]
    )
