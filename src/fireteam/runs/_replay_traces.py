"""The traces that replays are made from, and how a run keeps those of three validation games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pydantic
from numpy.typing import ArrayLike

from fireteam.runs._identity import figures_of
from fireteam.search._trials import Asking, Results, Traced, TracedDecision, Trial
from fireteam.storage._files import read_json
from fireteam.storage._folder import Folder
from fireteam.trees import Language, Team
from fireteam.trees._nodes import Operation

TRACES_FILE = "traces.json"
_FORMAT = 1
# These bound the size of a message, of the file and of a page.
_MOST_ENTRIES, _MOST_READINGS = 10_000, 200_000
# Where every game must be traced, this many are played before most of their traces are dropped.
_GAMES_AT_ONCE = 50

Rank = Literal["best", "typical", "worst"]
RANKS: tuple[Rank, ...] = get_args(Rank)
# A trace has all the changes of branch, or only the first, or is an older runtime's even sample.
Changes = Literal["all", "first", "some"]


class Replayed(Traced):
    """A trial each of whose `traces` should be a `ReplayTrace`."""


class Ranked(Replayed):
    """The same, where only the games that are `ranked` among those played together need one."""


class Place(NamedTuple):
    """Where an agent is, counting from 1, or a thing of another `kind`."""

    number: int
    kind: str
    at: tuple[float, float]
    time: float | None


class Mark(NamedTuple):
    """An event in the game's words, or else the number of an agent that has `left`."""

    text: str
    left: int | None
    time: float | None


@dataclass(frozen=True)
class ReplayTrace(Sequence[TracedDecision]):
    """A game's decisions, with all else that its replay shows. Every entry has a time."""

    decisions: list[TracedDecision]
    places: list[Place]
    marks: list[Mark]
    changes: Changes
    # This is "s", or "decision" if the game gave no times, or empty if it is not known.
    unit: str

    @classmethod
    def of(
        cls, sections: Sequence[Sequence[tuple[int, Any]]], changes: Changes, unit: str = ""
    ) -> "ReplayTrace":
        """Take the decisions, places and marks, each after the number of decisions before it.

        That number serves as the time, unless the game gave one that never goes backwards.
        """
        given = [each.time for _, each in sections[0] if each.time is not None]
        is_timed = given and all(before <= after for before, after in pairwise(given))

        def timed(order: int, entry: Any) -> Any:
            if is_timed and entry.time is not None:
                return entry
            return entry._replace(time=given[0] if is_timed else order)

        decisions, places, marks = ([timed(*each) for each in entries] for entries in sections)
        return cls(decisions, places, marks, changes, unit if is_timed else "decision")

    def __getitem__(self, index: Any) -> Any:
        return self.decisions[index]

    def __len__(self) -> int:
        return len(self.decisions)


class TracedGame(NamedTuple):
    """One game. Its `figures` are its score and its measures."""

    seed: int
    figures: dict[str, float]
    trace: ReplayTrace


class StoredGames(pydantic.BaseModel):
    format: int = _FORMAT
    team: str
    games: dict[Rank, TracedGame]


def most_entries(language: Language) -> int:
    sensors = sum(node.operation is Operation.SENSE for node in language.nodes)
    return min(_MOST_ENTRIES, _MOST_READINGS // max(sensors, 1))


def traced_games(seeds: Sequence[int], results: Results) -> Iterator[TracedGame]:
    """Yield each game that has a trace."""
    for game, trace in enumerate(results.traces):
        if isinstance(trace, ReplayTrace) and trace:
            yield TracedGame(seeds[game], figures_of(results, game), trace)


def ranked(seeds: Sequence[int], scores: ArrayLike, middle: float | None = None) -> dict[Rank, int]:
    """Choose among seeds by their scores. The typical one is the nearest to the median."""
    distances = np.abs(
        np.subtract(scores, np.median(np.asarray(scores)) if middle is None else middle)
    )
    places = np.argmax(scores), np.argmin(distances), np.argmin(scores)
    return {rank: seeds[int(place)] for rank, place in zip(RANKS, places, strict=True)}


def with_ranked_games(
    team: Team, seeds: Sequence[int], *, is_noisy: bool = False
) -> Asking[tuple[Sequence[Results], dict[Rank, TracedGame]]]:
    """Play the seeds, and give the traces of the very games that were best, typical and worst.

    Tracing is slow, so those three are played once more for it, unless that gives other games.
    """
    if is_noisy:
        return (yield from _tracing_all(team, seeds))
    batch = yield [it for it in (Replayed(team, seeds[:1]), Trial(team, seeds[1:])) if it.seeds]
    if not (first := next(traced_games(seeds, batch[0]), None)):
        return batch, {}
    results = Results.joined(batch)
    chosen = ranked(seeds, results.scores)
    wanted = sorted({first.seed, *chosen.values()})
    (again,) = yield [Replayed(team, wanted)]
    games = {game.seed: game for game in traced_games(wanted, again)}
    # Two different games may well have one score, but hardly the same decisions too.
    if _course(games.get(first.seed)) != _course(first) or any(
        figures_of(again, game) != figures_of(results, seeds.index(seed))
        for game, seed in enumerate(wanted)
    ):
        return (yield from _tracing_all(team, seeds))
    return batch, {rank: games[seed] for rank, seed in chosen.items() if seed in games}


def _course(game: TracedGame | None) -> object:
    # An agent's number may be an ID that no two games share.
    return game and [(decision.branch, decision.readings) for decision in game.trace.decisions]


def _tracing_all(
    team: Team, seeds: Sequence[int]
) -> Asking[tuple[Sequence[Results], dict[Rank, TracedGame]]]:
    batch: list[Results] = []
    kept: dict[Rank, TracedGame] = {}
    while seeds:
        # A game that gave no traces at first need not be played in parts.
        size = len(seeds) if batch and not kept else _GAMES_AT_ONCE
        (results,) = yield [Ranked(team, seeds[:size])]
        games = {game.seed: game for game in (*kept.values(), *traced_games(seeds, results))}
        batch.append(replace(results, traces=[] if batch else [*filter(None, results.traces)][:1]))
        if games:
            middle = float(np.median(np.concatenate([part.scores for part in batch])))
            chosen = ranked([*games], [game.figures["score"] for game in games.values()], middle)
            kept = {rank: games[seed] for rank, seed in chosen.items()}
        seeds = seeds[size:]
    return batch, kept


def files_of(team: Team, games: dict[Rank, TracedGame]) -> dict[str, str]:
    stored = StoredGames.model_construct(team=str(team), games=games)
    return {TRACES_FILE: stored.model_dump_json()} if games else {}


def stored_games(folder: Folder, team: Team) -> dict[Rank, TracedGame]:
    """Return the games that a finished run has kept, if they are this team's."""
    path = folder.path / TRACES_FILE
    if not (folder.is_finished and path.is_file()):
        return {}
    stored = read_json(path, StoredGames, _FORMAT, "remove it, and resume the run")
    return stored.games if stored.team == str(team) else {}
