"""Recording a part of a match, for a replay."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fireteam._errors import InputError, count
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_game import ArenaFlagGame, FlagArena
from fireteam.arena._recording import MAX_FRAMES, Recording
from fireteam.matches._adapting import play_run
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._decisions import Decision
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchScenario
from fireteam.matches._stored_orders import Step, play_steps, stored_steps, verified_steps
from fireteam.runs._progress import Observer
from fireteam.trees import Team

CAPTURES_IN_A_REPLAY = 3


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
    for name, number, most in [
        ("run", run, scenario.runs),
        ("capture", capture, scenario.captures),
    ]:
        if not 1 <= number <= most:
            raise InputError(f"{name}: should be from 1 to {most:,}, not {number}")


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
