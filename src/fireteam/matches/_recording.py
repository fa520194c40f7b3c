"""Recording a part of a match, for a replay."""

from collections.abc import Sequence
from typing import NamedTuple

from fireteam._errors import InputError, count
from fireteam._flags import FlagGame
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_game import FlagArena
from fireteam.arena._recording import MAX_FRAMES, Recording
from fireteam.matches._adapting import play_run
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchScenario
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
    """Play a run again from its start, and record the play for a capture and the next few.

    Both numbers count from 1.
    """
    for name, number, most in [
        ("run", run, scenario.runs),
        ("capture", capture, scenario.captures),
    ]:
        if not 1 <= number <= most:
            raise InputError(f"{name}: should be from 1 to {most:,}, not {number}")
    commanders_for(scenario, 0)  # A bad name or file is refused before anything is shown.
    arena = FlagArena(scenario, scenario.map)
    observer.stage_began("compiling", 0, None)
    arena.prepare()
    last = min(capture - 1 + CAPTURES_IN_A_REPLAY, scenario.captures)
    # The run is played twice: first to find when the captures fall, and then to record them.
    observer.stage_began("adapting", 0, 2 * last)

    def play(game: FlagGame) -> Match:
        return play_run(
            game, scenario, run - 1, captures=last, on_capture=lambda _: observer.steps_ended(1)
        )[0]

    match = play(arena.start(scenario.seed, run - 1))
    if len(match.scorers) < capture:
        scored = count(len(match.scorers), "capture")
        raise InputError(f"capture: run {run} ended at the time limit, after {scored}")
    game = arena.start(scenario.seed, run - 1)
    game.record(*_updates_to_show(match, capture))
    play(game)
    assert game.recorder, "the same seed gives the same match"
    return Excerpt(game.recorder.finish(), match, game.recorded_teams)


def _updates_to_show(match: Match, capture: int) -> tuple[int, int]:
    """Start at the capture before, or as much later as is needed for this one to fit."""
    times = [round(seconds * UPDATES_A_SECOND) for seconds in (0, *match.capture_seconds)]
    first = max(times[capture - 1], times[capture] - MAX_FRAMES)
    return first, min(first + MAX_FRAMES, times[-1])
