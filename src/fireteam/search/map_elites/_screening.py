"""Which teams deserve more games: new ones that may improve a cell, and old ones in doubt."""

from collections.abc import Sequence

import numpy as np

from fireteam.search._trials import Values
from fireteam.search.map_elites._archive import EliteArchive, Entry

_DRAWS = 48
# Children differ from their parents by at least this share of one game's deviation.
_LEAST_SPREAD = 0.1
# A weak team is worth this much of the attention that the best one gets.
_LEAST_WEIGHT = 0.1


def expected_gains(
    archive: EliteArchive,
    children: Sequence[Entry],
    parents: Sequence[Entry],
    generator: np.random.Generator,
) -> Values:
    """Each child's expected improvement on the elite of whichever cell it proves to belong to."""
    centres, deviations = _beliefs(archive, children, parents)
    draws = centres + deviations * generator.standard_normal((_DRAWS, 1, centres.shape[1]))
    scores, *measures = np.moveaxis(draws, 2, 0)
    bars = np.full([axis.cells for axis in archive.axes], archive.floor)
    for cell, elite in archive.elites.items():
        bars[cell] = max(elite.score, archive.floor)
    along = [*zip(archive.axes, measures, strict=True)]
    bar = bars[tuple(axis.places(values) for axis, values in along)]
    # A strong team beyond the grid would widen it, whoever holds the outer cell now.
    is_beyond = np.any([axis.is_beyond(values) for axis, values in along], axis=0)
    bar = np.where(is_beyond, np.minimum(bar, archive.strong), bar)
    gains: Values = np.maximum(scores - bar, 0).mean(axis=0)
    return gains


def in_doubt(archive: EliteArchive, places: int) -> list[Entry]:
    """The elites, and their close rivals, that have played least for how good they are."""
    contenders = {entry.trees: entry for entry in (archive.best, *archive.outposts)}
    for elite, *rivals in archive.cells.values():
        close = [rival for rival in rivals[:1] if archive.could_beat(rival, elite)]
        contenders |= {entry.trees: entry for entry in (elite, *close)}
    by_need = sorted(contenders.values(), key=lambda entry: entry.games / weight(archive, entry))
    return by_need[:places]


def weight(archive: EliteArchive, entry: Entry) -> float:
    return max(archive.quality(entry), _LEAST_WEIGHT)


def _beliefs(
    archive: EliteArchive, children: Sequence[Entry], parents: Sequence[Entry]
) -> tuple[Values, Values]:
    """The mean and deviation of each child's true score and measures, by empirical Bayes.

    A few games say little, so a child is first expected to differ from its parent as others do.
    """
    counts = np.array([child.counts for child in children])
    inherited = np.array([parent.means for parent in parents])
    changes = np.array([child.means for child in children]) - inherited
    given = (counts > 0) / np.maximum(np.sum(counts > 0, axis=0), 1)
    usual = np.sum(given * changes, axis=0)
    noise = archive.deviations**2 / np.maximum(counts, 1)
    spread = np.sum(given * ((changes - usual) ** 2 - noise), axis=0)
    spread = np.maximum(spread, (_LEAST_SPREAD * archive.deviations) ** 2)
    trust = (counts > 0) * np.divide(spread, spread + noise, np.ones_like(noise), where=noise > 0)
    return inherited + usual + trust * (changes - usual), np.sqrt((1 - trust) * spread)
