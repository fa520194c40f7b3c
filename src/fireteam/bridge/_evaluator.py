"""The evaluator that shares games among several running copies of a game's program."""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from queue import SimpleQueue

import numpy as np

from fireteam._threads import next_from
from fireteam.bridge._copy import Copy, Program
from fireteam.bridge._leaks import LeakCheck
from fireteam.bridge._protocol import Request, Result
from fireteam.runs._game import Evaluator
from fireteam.runs._progress import Observer
from fireteam.runs._replay_traces import Mark, Place, Replayed, ReplayTrace, most_entries
from fireteam.search._trials import (
    AGENT,
    TRACE_LIMIT,
    OpponentProbe,
    Probe,
    Results,
    Traced,
    TracedDecision,
    Trial,
    Waiting,
)

# A probe needs only a sample of each game's readings.
_PROBE_DECISIONS = 48
_DECISIONS_WANTED = {Traced: TRACE_LIMIT, Probe: _PROBE_DECISIONS, OpponentProbe: _PROBE_DECISIONS}
_LEAK = (
    "The game keeps state from one game to the next, so each game now gets a fresh process, which "
    "is slower."
)
_LATE_LEAK = "Some games had been scored before that leak was found, and their scores may be wrong."


@contextmanager
def running_copies(
    program: Program, copies: int, observer: Observer
) -> Iterator["ProgramEvaluator"]:
    """Give an evaluator that runs at most `copies` processes, none of which outlives the block."""
    every = [Copy(program) for _ in range(copies)]
    with ThreadPoolExecutor(copies) as threads:
        try:
            # The first starts alone, since a game may build or import its files when first run.
            every[0].start()
            yield ProgramEvaluator(every, threads, observer)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for copy in every:
                copy.ask_to_stop()
            for copy in every:
                copy.close()


class ProgramEvaluator(Evaluator):
    """Each copy takes the next game as soon as it is free. Results keep the order of the games."""

    def __init__(
        self, copies: Sequence[Copy], threads: ThreadPoolExecutor, observer: Observer
    ) -> None:
        self._copies, self._threads, self._observer = copies, threads, observer
        # The copy that was last freed is taken first, so none starts unless it is needed.
        self._free = deque(reversed(copies))
        self._in_play: list[Future[Result]] = []
        self._leak_check: LeakCheck | None = LeakCheck(copies)
        self._has_reused = False

    def start(self, trials: Sequence[Trial]) -> Waiting:
        requests = [*chain.from_iterable(map(_requests, trials))]
        started, check = self._started(requests), self._leak_check

        def wait() -> list[Results]:
            games = _ended(started, self._observer)
            notes = self._look_for_a_leak(len(games))
            # These games were started before a leak was known, so they are played once more.
            if games and check is not self._leak_check:
                games = _ended(self._started(requests), Observer())
                games[0].notes.update(dict.fromkeys(notes, 1))
            self._has_reused |= any(copy.games > 1 for copy in self._copies)
            in_order = iter(games)
            return [_answer(trial, [*islice(in_order, len(trial.seeds))]) for trial in trials]

        return wait

    def _look_for_a_leak(self, games: int) -> list[str]:
        """If there is one, give each game a fresh process from now on, and say so."""
        if not (games and self._leak_check and self._leak_check.is_due_after(games)):
            return []
        # The check plays on the copies, so it needs them to be free.
        _ended(self._in_play, Observer())
        if not self._leak_check.finds_leak():
            return []
        notes = [_LEAK, _LATE_LEAK] if self._has_reused else [_LEAK]
        logging.getLogger("fireteam").warning(" ".join(notes))
        self._leak_check = None
        for copy in self._copies:
            copy.is_always_fresh = True
        return notes

    def _started(self, requests: Sequence[Request]) -> list[Future[Result]]:
        started = [self._threads.submit(self._on_a_free_copy, each) for each in requests]
        self._in_play = [each for each in self._in_play if not each.done()] + started
        return started

    def _on_a_free_copy(self, request: Request) -> Result:
        copy = self._free.pop()
        try:
            return copy.play_next(request)
        finally:
            self._free.append(copy)


def _ended(games: Sequence[Future[Result]], observer: Observer) -> list[Result]:
    ended: SimpleQueue[Future[Result]] = SimpleQueue()
    for game in games:
        game.add_done_callback(ended.put)
    try:
        for _ in games:
            next_from(ended).result()
            observer.steps_ended(1)
    finally:
        for game in games:
            game.cancel()
    return [game.result() for game in games]


def _requests(trial: Trial) -> list[Request]:
    team, seeds, opponent = trial
    replay = isinstance(trial, Replayed)
    trace = most_entries(team.language) if replay else _DECISIONS_WANTED.get(type(trial), 0)
    return [Request(team, int(seed), opponent, trace, replay=replay) for seed in seeds]


def _answer(trial: Trial, games: Sequence[Result]) -> Results:
    """Return the games' results, with the traces or readings that the trial asked for."""
    traces = [
        [
            TracedDecision(it.agent - 1, it.branch, it.readings, it.time, it.tree)
            for it in game.trace
            if it.opponent == isinstance(trial, OpponentProbe)
        ]
        for game in games
    ]
    if isinstance(trial, Replayed):
        return replace(results_of(games), traces=[*map(_replay_trace, games, traces)])
    if isinstance(trial, Traced):
        return replace(results_of(games), traces=traces)
    readings = [
        {**each.readings, AGENT: each.agent if each.tree is None else each.tree}
        for each in chain.from_iterable(traces)
    ]
    return replace(results_of(games), readings=readings)


def _replay_trace(game: Result, decisions: Sequence[TracedDecision]) -> ReplayTrace:
    ours = (each for each in game.trace if not each.opponent)
    orders = [at if each.order is None else each.order for at, each in enumerate(ours)]
    sections: list[Sequence[tuple[int, object]]] = [
        [*zip(orders, decisions, strict=True)],
        [(it.order or 0, Place(it.number, it.kind, it.at, it.time)) for it in game.places],
        [(it.order or 0, Mark(it.text, it.left, it.time)) for it in game.marks],
    ]
    is_sample = game.decisions > len(game.trace)
    return ReplayTrace.of(sections, game.changes or ("some" if is_sample else "all"), game.unit)


def results_of(games: Sequence[Result]) -> Results:
    names = sorted({name for game in games for name in game.measures})
    # NumPy reads None as NaN, which says that a game did not give the measure.
    measures = {
        name: np.array([game.measures.get(name) for game in games], float) for name in names
    }
    branches = None
    if games and all(game.branches for game in games):
        branches = np.array([[*chain.from_iterable(game.branches)] for game in games], float)
    notes = sum((Counter(game.notes) for game in games if game.notes), Counter[str]())
    return Results(np.array([game.score for game in games]), measures, branches, notes=dict(notes))
