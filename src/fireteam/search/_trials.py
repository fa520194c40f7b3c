"""What passes between a search and an evaluator. Neither knows the other's kind."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from fireteam.trees import Team

Values = NDArray[np.float64]
Answer = TypeVar("Answer")
# A reading may say whose it is, counting from 0, under this name. No sensor has a capital letter.
AGENT = "Agent"
# A trace holds at most this many decisions of one game, spread evenly over it.
TRACE_LIMIT = 2000


class Trial(NamedTuple):
    """A team, and the seeds of the games that it is to play.

    In a game of two teams, an `opponent` takes the place of the scenario's own.
    """

    team: Team
    seeds: Sequence[int]
    opponent: Team | None = None


class Probe(Trial):
    """A trial from which the search would also like `readings`. An evaluator need give none."""


class OpponentProbe(Trial):
    """The same, where the `readings` are to be those of the opponent's agents."""


class Traced(Trial):
    """A trial whose results should have `traces`. A game that cannot trace gives none."""


class TracedDecision(NamedTuple):
    """One decision in a game.

    `agent` counts from 0. `branch` is the place of the chosen action among the actions of the
    agent's tree, and `readings` has each sensor that the game gave. `tree` is the place of
    that tree in the team, where the agent's number does not give it.
    """

    agent: int
    branch: int
    readings: Mapping[str, float]
    time: float | None = None
    tree: int | None = None

    def place_in(self, team: Team) -> int:
        """Return the place in `team.trees` of the tree that decided."""
        place = self.agent if self.tree is None else self.tree
        return place if place < len(team.trees) else 0


@dataclass(frozen=True, eq=False)
class Results:
    """A score for each game of a trial, where higher is better, and any named measures.

    A measure is NaN for a game that did not give it. A game may also count its `branches`: a row
    for each game, of how often each action of the team's trees was chosen, in the trees' order.
    """

    scores: Values
    measures: Mapping[str, Values] = field(default_factory=dict)
    branches: Values | None = None
    # For a `Probe`, what the team's agents sensed at some of their decisions.
    readings: Sequence[Mapping[str, float]] = ()
    # For a `Traced` trial, the team's decisions in each game.
    traces: Sequence[Sequence[TracedDecision]] = ()
    # What the report should tell, as whole sentences, and how often each was so in these games.
    notes: Mapping[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, games: slice | NDArray[np.intp]) -> Self:
        measures = {name: values[games] for name, values in self.measures.items()}
        branches = None if self.branches is None else self.branches[games]
        return type(self)(self.scores[games], measures, branches)

    @classmethod
    def joined(cls, parts: Sequence["Results"]) -> Self:
        """The games of all the parts, in order."""
        names = sorted({name for part in parts for name in part.measures})
        measures = {
            name: np.concatenate(
                [part.measures.get(name, np.full(len(part), np.nan)) for part in parts]
            )
            for name in names
        }
        counts = [part.branches for part in parts if part.branches is not None]
        all_counted = len(counts) == len(parts) and len({each.shape[1] for each in counts}) == 1
        scores = np.concatenate([part.scores for part in parts])
        readings = [reading for part in parts for reading in part.readings]
        branches = np.concatenate(counts) if all_counted else None
        traces = [trace for part in parts for trace in part.traces]
        notes = sum((Counter(part.notes) for part in parts), Counter[str]())
        return cls(scores, measures, branches, readings, traces, dict(notes))


# A function that waits for some games which have been started, and gives their results.
Waiting = Callable[[], Sequence[Results]]


class Ahead(list[Trial]):
    """Trials whose results are not read at once, so that the search can think while they play."""


class Later(Sequence[Results]):
    """The results of games that may still be in play. The first look at them waits."""

    def __init__(self, wait: Waiting) -> None:
        self._results = cache(wait)

    def __len__(self) -> int:
        return len(self._results())

    def __getitem__(self, index: Any) -> Any:
        return self._results()[index]


# Work that yields trials, is sent their results, and at last returns its answer.
Asking = Generator[Sequence[Trial], Sequence[Results], Answer]


# For each team, by its identity, the team and its results. Equal teams may be judged apart.
Played = dict[int, tuple[Team, list[Results]]]


def relayed(
    work: Asking[Answer],
    seeds: Callable[[Sequence[int]], Sequence[int]] = lambda games: games,
    note: Callable[[Sequence[Results]], object] = lambda _: None,
) -> Asking[tuple[Answer, Played]]:
    """Pass on the work's trials with `seeds` in place of its numbers, and keep their results.

    `note` hears of each batch of results before the work does.
    """
    played: Played = {}

    def kept(trials: Sequence[Trial], batch: Sequence[Results]) -> Sequence[Results]:
        for trial, results in zip(trials, batch := [*batch], strict=True):
            played.setdefault(id(trial.team), (trial.team, []))[1].append(results)
        note(batch)
        return batch

    try:
        trials = next(work)
        while True:
            seeded = [trial._replace(seeds=seeds(trial.seeds)) for trial in trials]
            if isinstance(trials, Ahead):
                trials = work.send(Later(partial(kept, trials, (yield Ahead(seeded)))))
            else:
                trials = work.send(kept(trials, (yield seeded)))
    except StopIteration as end:
        return end.value, played


def answered(work: Asking[Answer], play: Callable[[Sequence[Trial]], Sequence[Results]]) -> Answer:
    """Play whatever the work asks for, until it ends."""
    try:
        results = None
        while True:
            try:
                trials = next(work) if results is None else work.send(results)
            except StopIteration as end:
                answer: Answer = end.value
                return answer
            results = play(trials)
    finally:
        work.close()
