"""A game's identity, by which stored scores are known to be those of the game as it is now.

It is a digest of the game's code, and a few of its games, which can be played again.
"""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pydantic

from fireteam.runs._game import Game
from fireteam.search._trials import Asking, Results, Trial, Values
from fireteam.statistics._inference import Sample, welch

MOST_PROBES = 48
# A probe that differs is played up to this many times, to tell an edit from a rare difference.
_REPLAYS = 4
# A game that does not repeat is taken to be edited only if luck is less likely than this.
_SIGNIFICANT = 0.001
_DIFFERENCES_FOR_AN_EDIT = 3


class ProbeGame(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    """One game that was played. Its teams are text, and its figures are its score and measures."""

    team: str
    opponent: str | None
    seed: int
    figures: dict[str, float]

    @property
    def key(self) -> tuple[int, int, str, str]:
        return rank_of(self.team, self.seed), self.seed, self.team, self.opponent or ""


class Edit(pydantic.BaseModel, frozen=True):
    """A change of the game, before which a run had played these generations."""

    cause: str
    generations: int
    games: int


class Identity(pydantic.BaseModel, allow_inf_nan=False):
    rules: str = "1"
    code: dict[str, str] = {}
    data: dict[str, str] = {}
    probes: list[ProbeGame] = []
    # Whether some game has been seen to give two scores.
    is_noisy: bool = False

    def keep(self, probes: Sequence[ProbeGame]) -> None:
        """Keep those that rank first, which do not depend on the order in which they came."""
        every = {probe.key: probe for probe in (*probes, *self.probes)}
        self.probes = [every[key] for key in sorted(every)[:MOST_PROBES]]

    def contradiction(self, other: "Identity") -> str | None:
        """Say why the two cannot be of one game, if their records alone show that."""
        if self.rules != other.rules:
            return f"its rules_version went from {self.rules} to {other.rules}"
        if changed := changed_files(self.code, other.code):
            return f"{changed} has changed"
        scores = {probe.key: probe.figures["score"] for probe in other.probes}
        shared = [(it.figures["score"], scores[it.key]) for it in self.probes if it.key in scores]
        differing = sum(not math.isclose(*pair) for pair in shared)
        # One or two could be rare differences, even in a game that was never seen to have any.
        if differing >= _DIFFERENCES_FOR_AN_EDIT and not (self.is_noisy or other.is_noisy):
            return "games that were played before now give other scores"
        return None


def rank_of(team: str, seed: int) -> int:
    """Put games in an order that looks random, so that the probes are a fair sample."""
    return zlib.crc32(f"{seed} {team}".encode())


def figures_of(results: Results, game: int) -> dict[str, float]:
    measures = {name: float(values[game]) for name, values in results.measures.items()}
    given = {name: value for name, value in measures.items() if not math.isnan(value)}
    return {"score": float(results.scores[game]), **given}


def changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> str | None:
    """Name what has changed. A file that came or went matters only if another one uses it."""
    names = [name for name in before if now.get(name, before[name]) != before[name]]
    others = f" (with {len(names) - 1:,} more)" * (len(names) > 1)
    return names[0] + others if names else None


def find_edit(game: Game, stored: Identity, now: Identity, had_failed: bool) -> Asking[str | None]:
    """Say how the game differs from the one whose identity was stored, if it does.

    A game that had failed has been mended, which is an edit only if it changes other games too.
    """
    if cause := stored.contradiction(now.model_copy(update={"code": {}}) if had_failed else now):
        return cause
    cause, is_mostly_noise = yield from replay_probes(game, stored)
    # A file that those games changed is the game's own, such as a log.
    changed = changed_files(stored.data, dict(now.data.items() & game.data().items()))
    # Probes say little of a game that hardly ever repeats, so its files must speak for it.
    return f"{changed} has changed" if changed and (cause or is_mostly_noise) else cause


def replay_probes(game: Game, stored: Identity) -> Asking[tuple[str | None, bool]]:
    """Say whether the probes show an edit, and whether most of their scores do not repeat."""
    probes, replays, columns = stored.probes, [], []
    for _ in range(_REPLAYS):
        replays.append((yield from _replayed(game, probes)))
        if not (columns := [*_differences(probes, replays)]):
            return None, False
        if len(replays) == 1:
            continue
        for name, before, after in columns:
            # One lasting difference is an edit, in a game that has always repeated.
            is_certain = len(replays) == _REPLAYS and not (stored.is_noisy or _wavers(after).any())
            if is_certain or _chance_of_luck(before, after) * len(columns) < _SIGNIFICANT:
                figure = "scores" if name == "score" else f"values of {name}"
                return f"games that were played before now give other {figure}", False
        if all(_wavers(after).any() for _, _, after in columns):
            break
    return None, any(name == "score" and _wavers(it).mean() > 0.5 for name, _, it in columns)


def _replayed(game: Game, probes: Sequence[ProbeGame]) -> Asking[list[dict[str, float]]]:
    trials = []
    for probe in probes:
        opponent = game.parse_team(probe.opponent) if probe.opponent else None
        trials.append(Trial(game.parse_team(probe.team), [probe.seed], opponent))
    return [figures_of(results, 0) for results in (yield trials)] if trials else []


def _differences(
    probes: Sequence[ProbeGame], replays: Sequence[Sequence[Mapping[str, float]]]
) -> Iterator[tuple[str, Values, Values]]:
    """For each figure that differs somewhere, yield its stored values and a row for each replay."""
    for name in dict.fromkeys(name for probe in probes for name in probe.figures):
        rows = [[probe.figures for probe in probes], *replays]
        table = np.array([[figures.get(name, np.nan) for figures in row] for row in rows])
        table = table[:, ~np.isnan(table).any(axis=0)]
        # A measure that hardly repeats, such as the time taken, drifts with the machine's load.
        if _wavers(table).any() and (name == "score" or _wavers(table[1:]).mean() < 0.5):
            yield name, table[0], table[1:]


def _wavers(table: Values) -> Values:
    """Mark the columns whose values differ by more than another processor's rounding would."""
    marks: Values = ~np.isclose(table, table[0], rtol=1e-9, atol=0).all(axis=0)
    return marks


def _chance_of_luck(before: Values, after: Values) -> float:
    """Test whether the stored values could be just one more replay, in two ways."""
    from scipy.special import bdtrc

    differing = _wavers(np.vstack([before, after]))
    stands_alone = differing & ~_wavers(after).astype(bool)
    by_count = bdtrc(stands_alone.sum() - 1, int(differing.sum()), 1 / (len(after) + 1))
    by_mean = welch([(1, Sample.of((after.mean(axis=0) - before).tolist()))]).p
    return min(float(by_count), by_mean)
