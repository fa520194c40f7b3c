"""Recording a part of a match for a replay, by playing it again from its stored orders.

No commander is asked, so any of them may change.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fireteam._errors import InputError, count, require_within
from fireteam._flags import ROLES, SIDES, Change
from fireteam.adaptation._shares import whole_agents
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_game import ArenaFlagGame, FlagArena
from fireteam.arena._recording import MAX_FRAMES, Recording
from fireteam.matches._adapting import play_run
from fireteam.matches._commander_kinds import commanders_for, read_team
from fireteam.matches._commander_names import halves
from fireteam.matches._decisions import Decision, in_role_order
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchScenario
from fireteam.runs._progress import Observer
from fireteam.storage._csv import CSV_DECIMALS
from fireteam.trees import Team

# The search gives up after this many trials that get no further than an earlier one.
_MOST_FAILED_TRIALS = 5000
# A wrong guess changes the time of an event within this many steps, if it ever does.
_STEPS_KEPT = 30
CAPTURES_IN_A_REPLAY = 3


@dataclass
class Step:
    """An update in which orders were given or a flag was captured. Sides are red's and blue's."""

    update: int
    # For each side, a decision or the trees that take over.
    orders: dict[int, Decision | Team] = field(default_factory=dict)
    scorer: int | None = None


def stored_steps(
    scenario: MatchScenario, match: Match, decisions: Sequence[Decision], captures: int
) -> list[Step]:
    """List a run's steps, up to the last of its first `captures` captures."""
    ours = SIDES.index(match.side)
    orders: dict[int, dict[int, Decision | Team]] = defaultdict(dict)
    for decision in decisions:
        orders[_update(decision.seconds)][ours if decision.ours else 1 - ours] = decision
    times = [*map(_update, match.capture_seconds[:captures])]
    scorers = dict(zip(times, (ours if our else 1 - ours for our in match.scorers), strict=False))
    # Trees give no orders. The folder has a copy of their file, and they start at 0 or halfway.
    starts = [0, *times[scenario._halfway - 1 : scenario._halfway]]
    for side, name in [(ours, scenario.learner), (1 - ours, scenario.opponent)]:
        for start, half in zip(starts, halves(name), strict=False):
            if half.lower().endswith(".team"):
                orders[start][side] = read_team(half, scenario)
    updates = sorted(update for update in {*orders, *times} if update <= max(times, default=0))
    return [Step(update, orders[update], scorers.get(update)) for update in updates]


def play_steps(game: ArenaFlagGame, steps: Sequence[Step]) -> None:
    """Play the steps that `verified_steps` returned."""
    for step in steps:
        _reach(game, step)
        _give_orders(game, step)


def verified_steps(
    game: ArenaFlagGame, steps: Sequence[Step], on_capture: Callable[[], None]
) -> list[Step]:
    """Return the steps for as long as the game's events fall just as they were stored.

    Where a file lacks the split for a side with a carrier, the split that leads to the stored
    events is filled in. The search is the stack algorithm of sequential decoding (Jelinek, 1969):
    it extends the sequence of guesses that has come furthest with the fewest unlikely guesses.
    """
    order, failed = itertools.count(), 0
    longest: tuple[Step, ...] = ()
    # Each entry has a priority, a tie-breaker, the steps so far, and the game before the last one.
    heap: list[tuple[int, int, tuple[Step, ...], ArenaFlagGame]] = []
    if steps and _reach(game, steps[0]):
        heap.append((0, next(order), (steps[0],), game))
    while heap and len(longest) < len(steps) and failed < _MOST_FAILED_TRIALS:
        priority, _, taken, before = heapq.heappop(heap)
        failed += 1
        if len(taken) > len(longest):
            longest, failed = taken, 0
            heap = sorted(entry for entry in heap if len(entry[2]) > len(taken) - _STEPS_KEPT)
            if taken[-1].scorer is not None:
                on_capture()
        game = before.copy()
        _give_orders(game, taken[-1])
        if len(taken) < len(steps) and _reach(game, steps[len(taken)]):
            for cost, guess in _guesses(steps[len(taken)], game.team_size):
                heapq.heappush(heap, (priority + cost - 1, next(order), (*taken, guess), game))
    return [*longest]


def _update(seconds: float) -> int:
    return math.ceil((seconds - 0.1**CSV_DECIMALS) * UPDATES_A_SECOND)


def _reach(game: ArenaFlagGame, step: Step) -> bool:
    """Play on to the step, and say whether the events on the way are the stored ones."""
    seconds, found = step.update / UPDATES_A_SECOND, None
    while event := game.next_event(seconds):
        if event.seconds == seconds:
            found = event
        # Between two teams of trees, only the captures were stored.
        elif event.change == Change.CAPTURED or not game.has_only_trees:
            return False
    scorer = 1 - found.owner if found and found.change == Change.CAPTURED else None
    return scorer == step.scorer and all(
        order.event in ("start", "quiet", found and found.name_for(side))
        for side, order in step.orders.items()
        if isinstance(order, Decision)
    )


def _give_orders(game: ArenaFlagGame, step: Step) -> None:
    for side, order in sorted(step.orders.items()):
        if isinstance(order, Team):
            game.follow(side, order)
        else:
            splits = {game.team_size: order.split, game.team_size - 1: order.with_carrier or {}}
            game.order(side, splits.__getitem__)


def _guesses(step: Step, team_size: int) -> Iterator[tuple[int, Step]]:
    """Yield each way to fill in what the step's decisions lack, and how unlikely that way is."""
    choices = [_completions(order, team_size) for order in step.orders.values()]
    for choice in itertools.product(*choices):
        costs, orders = zip(*choice, strict=True) if choice else ((), ())
        yield sum(costs), replace(step, orders=dict(zip(step.orders, orders, strict=True)))


def _completions(order: Decision | Team, team_size: int) -> list[tuple[int, Decision | Team]]:
    if isinstance(order, Team) or order.with_carrier or order.state in ("both_home", "ours_away"):
        return [(0, order)]
    whole = in_role_order(order.split)
    agents = min(sum(whole), team_size - 1)
    likeliest = tuple(whole_agents(whole, agents)) if agents else (0,) * len(ROLES)
    found: list[tuple[int, Decision | Team]] = []
    # Rounding for one agent fewer moves no role's count by more than one, and seldom upward.
    for counts in itertools.product(*(range(max(own - 1, 0), own + 2) for own in whole)):
        if sum(counts) == agents:
            cost = (counts != likeliest) + 3 * any(map(int.__gt__, counts, whole))
            found.append((cost, order._replace(with_carrier=dict(zip(ROLES, counts, strict=True)))))
    return found


class Excerpt(NamedTuple):
    """A part of a match. `match` goes from its start to the end of that part, or further."""

    recording: Recording
    match: Match
    # These are the trees that drove red and blue, where a commander did not.
    teams: Sequence[Team | None]


def record_captures(scenario: MatchScenario, run: int, capture: int, observer: Observer) -> Excerpt:
    """Play a run from its start, and record the play for a capture and the next few.

    Both numbers count from 1.
    """
    _check_numbers(scenario, run, capture)
    commanders_for(scenario, 0)  # A bad name or file is refused before anything is shown.
    arena = _prepared(scenario, observer)
    last = min(capture - 1 + CAPTURES_IN_A_REPLAY, scenario.captures)
    observer.stage_began("adapting", 0, last)
    match, decisions = play_run(
        arena.start(scenario.seed, run - 1),
        scenario,
        run - 1,
        captures=last,
        on_capture=lambda _: observer.steps_ended(1),
        keep_decisions=True,
    )
    _check_reached(match, run, capture)
    steps = stored_steps(scenario, match, decisions, last)
    return _recorded(arena.start(scenario.seed, run - 1), steps, match, capture)


def record_stored_captures(
    scenario: MatchScenario,
    match: Match,
    decisions: Sequence[Decision],
    run: int,
    capture: int,
    observer: Observer,
) -> Excerpt:
    """Record as `record_captures` does, but from the orders that a folder holds for the run."""
    _check_numbers(scenario, run, capture)
    _check_reached(match, run, capture)
    last = capture - 1 + CAPTURES_IN_A_REPLAY
    # One capture more is played, since a wrong guess at an order may show only in later events.
    steps = stored_steps(scenario, match, decisions, last + 1)
    tried = []
    # A folder may have been resumed under later rules, so only the events can tell a run's version.
    for version in range(RULES_VERSION, 0, -1):
        arena = _prepared(scenario, observer, version)
        observer.stage_began("adapting", 0, min(last + 1, len(match.scorers)))
        game = arena.start(scenario.seed, run - 1)
        tried.append((verified_steps(game, steps, lambda: observer.steps_ended(1)), arena))
        if len(tried[-1][0]) == len(steps):
            break
    steps, arena = max(tried, key=lambda each: len(each[0]))
    last = min(last, sum(step.scorer is not None for step in steps))
    if last < capture:
        raise InputError(
            f"run {run} no longer plays out as it did, from capture {last + 1} on; "
            "a file in the folder has changed, or an older release stored too little of its orders"
        )
    match = replace(
        match, scorers=match.scorers[:last], capture_seconds=match.capture_seconds[:last]
    )
    return _recorded(arena.start(scenario.seed, run - 1), steps, match, capture)


def _check_numbers(scenario: MatchScenario, run: int, capture: int) -> None:
    require_within("run", run, 1, scenario.runs)
    require_within("capture", capture, 1, scenario.captures)


def _check_reached(match: Match, run: int, capture: int) -> None:
    if len(match.scorers) < capture:
        scored = count(len(match.scorers), "capture")
        raise InputError(f"capture: run {run} ended at the time limit, after {scored}")


def _prepared(
    scenario: MatchScenario, observer: Observer, version: int = RULES_VERSION
) -> FlagArena:
    arena = FlagArena(scenario, scenario.map, version)
    observer.stage_began("compiling", 0, None)
    arena.prepare()
    return arena


def _recorded(game: ArenaFlagGame, steps: Sequence[Step], match: Match, capture: int) -> Excerpt:
    game.record(*_updates_to_show(match, capture))
    play_steps(game, steps)
    assert game.recorder, "the steps reach the capture"
    return Excerpt(game.recorder.finish(), match, game.recorded_teams)


def _updates_to_show(match: Match, capture: int) -> tuple[int, int]:
    """Return the first and last update to record, so that the capture fits in the replay."""
    times = [round(seconds * UPDATES_A_SECOND) for seconds in (0, *match.capture_seconds)]
    first = max(times[capture - 1], times[capture] - MAX_FRAMES)
    return first, min(first + MAX_FRAMES, times[-1])
