"""Scores far beyond the rest, such as a penalty of -1,000 in a game that pays 0 to 1.

They are drawn in before teams are compared, so that they cannot drown the other differences.
A rare one that teams can avoid must still count in full, so its game is kept and played again.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fireteam.search._trials import Values

# Scores count in full up to so many small differences away from their game's median.
_WIDTH = 16
# A score is an outlier beyond doubt at so many widths.
_FAR = 10
_SINGLE_PRECISION = 2e-6
MOST_HAZARDS, _MOST_NEW = 6, 3
# An outlier is a hazard if it is this rare, and then comes again for this share of the teams.
_RARE, _REPEATED = 0.2, 0.3


class Hazard(NamedTuple):
    """A game in which the leader had an outlying score, and how often it had such games."""

    game: int
    score: float
    frequency: float
    is_confirmed: bool = False


def centred(scores: Values) -> Values:
    """Each game's scores, less their median. That takes out whatever the seed gives to all."""
    differences: Values = scores - np.sort(scores, axis=0)[len(scores) // 2]
    # Games often count in single precision, and its rounding must not pass for their finest scale.
    # Where all the differences are that fine, the scores only have a large offset.
    rounding = _SINGLE_PRECISION * np.median(np.abs(scores))
    if np.abs(differences).max() > 1000 * rounding:
        differences[np.abs(differences) < rounding] = 0
    return differences


def width_of(differences: Sequence[Values]) -> float:
    """How far from its game's median a score may be, and still count in full."""
    sizes = np.abs(np.concatenate([each.ravel() for each in differences]))
    # Smaller differences than this come only from rounding.
    sizes = sizes[sizes > 1e-13 * sizes.max()]
    if not len(sizes):
        return 1
    width = _WIDTH * float(np.quantile(sizes, 0.25, method="lower"))
    # Even when drawn in, frequent outliers are noise. So where there are any, the width shrinks.
    return float(np.quantile(sizes[sizes <= width], 0.85)) if sizes.max() > _FAR * width else width


def drawn_in(differences: Values, width: float) -> Values:
    """In units of `width`. Beyond it they keep their order, but never pass 2."""
    sizes = np.abs(differences) / width
    beyond = 2 - 1 / np.maximum(sizes, 1)
    result: Values = np.sign(differences) * np.minimum(sizes, beyond)
    return result


def comparable(differences: Values, width: float) -> Values:
    """A rung's centred scores, drawn in. The first row is the leader's.

    Where most teams meet a disaster, it is the others that lie far from the median. They must
    still be told apart, so such a game is centred on the leader.
    """
    leaders = differences[0]
    return drawn_in(differences - np.where(leaders > _FAR * width, leaders, 0), width)


def with_new(
    hazards: Sequence[Hazard], results: Mapping[int, float], recent: int, width: float
) -> tuple[Hazard, ...]:
    """Add the worst outliers in the leader's games from `recent` on, if they are rare for it."""
    games, scores = [*results], np.array([*results.values()])
    low, median, high = np.quantile(scores, [0.25, 0.5, 0.75])
    sizes = np.abs(scores - median)
    outlying = sizes > max(_FAR * width, 10 * (high - low))
    sizes[~outlying | (np.array(games) < recent)] = 0
    # Once a danger is known to be real, several of its games are harder to dodge than one.
    worst = np.argsort(-sizes, kind="stable")[: _MOST_NEW if hazards else 1]
    frequency = float(outlying.mean())
    new = [Hazard(games[n], float(scores[n]), frequency) for n in worst if sizes[n]]
    return (*hazards, *new * (frequency <= _RARE))[-MOST_HAZARDS:]


def tested(
    hazards: Sequence[Hazard], scores: Values, similarity: Values, width: float
) -> tuple[tuple[Hazard, ...], Values]:
    """The hazards that stand, and what they add to each team's mean score.

    `scores` has a row for each team and a column for each hazard. A new hazard stands if some
    teams escape it, and yet it strikes many of those with the least `similarity` to the leader.
    An accident would strike again only those that play just as the leader did.
    """
    differences = centred(scores)
    surplus = differences - width * drawn_in(differences, width)
    is_struck = np.abs(scores - [each.score for each in hazards]) < np.ptp(scores, axis=0) / 2
    unlike = is_struck[similarity <= np.median(similarity)].mean(axis=0)
    is_shown = (unlike >= _REPEATED) & (np.abs(surplus).max(axis=0) > width)
    kept = [n for n, each in enumerate(hazards) if each.is_confirmed or is_shown[n]]
    frequencies = np.array([hazards[n].frequency / len(kept) for n in kept])
    standing = tuple(hazards[n]._replace(is_confirmed=True) for n in kept)
    return standing, surplus[:, kept] @ frequencies
