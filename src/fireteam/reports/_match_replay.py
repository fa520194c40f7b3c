"""The replay of a few captures of a run of `adapt`."""

from dataclasses import replace

import numpy as np

from fireteam._errors import require_type
from fireteam._flags import RED, SIDES
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_rules import for_two_sides
from fireteam.arena._recording import Recording
from fireteam.matches._commander_names import short_name
from fireteam.matches._decisions import read_decisions
from fireteam.matches._folder import read_match
from fireteam.matches._recording import Excerpt, record_captures, record_stored_captures
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._cast import flag_cast
from fireteam.reports._footage import Footage, replay_of
from fireteam.reports._replay import Replay
from fireteam.reports._scene import score_text
from fireteam.runs._progress import Observer
from fireteam.storage._folder import Folder


def watch_match(
    scenario: MatchScenario | None = None,
    *,
    run: int = 1,
    capture: int = 1,
    observer: Observer | None = None,
) -> Replay:
    """Replay part of a run of `adapt` in the arena: three captures, or two minutes at most.

    If the first of them took longer than that, the replay is of its last two minutes.

    Args:
        scenario: The match's settings, if not the defaults.
        run: The run's number, from 1.
        capture: The first capture to show, from 1.
        observer: Is told of progress.

    Returns:
        The replay, which can be saved as a page.

    Raises:
        InputError: The scenario has no such run or capture.

    Example:
        >>> from fireteam import MatchScenario, watch_match
        >>> watch_match(MatchScenario(runs=2, captures=1), run=2).title
        'Run 2, from capture 1'
    """
    scenario = scenario or MatchScenario()
    require_type(scenario, MatchScenario, "MatchScenario.load")
    excerpt = record_captures(scenario, run, capture, observer or Observer())
    return match_replay(excerpt, scenario, run, capture)


def watch_saved_match(
    folder: Folder, scenario: MatchScenario, run: int, capture: int, observer: Observer
) -> Replay:
    """Replay a run from its stored orders. A run that has not ended yet is played afresh."""
    if run in folder.run_numbers():
        match, decisions = read_match(folder, run, scenario), read_decisions(folder.run_path(run))
        excerpt = record_stored_captures(scenario, match, decisions, run, capture, observer)
    else:
        excerpt = record_captures(scenario, run, capture, observer)
    return match_replay(excerpt, scenario, run, capture)


def match_replay(excerpt: Excerpt, scenario: MatchScenario, run: int, capture: int) -> Replay:
    """Make the replay of what `record_captures` gave. Our side comes first, as in the tables."""
    side, rules = excerpt.match.side, for_two_sides(scenario)
    ours = SIDES.index(side)
    cast, whole = flag_cast(rules, excerpt.teams, ours), _with_prompt_orders(excerpt.recording)
    names = [short_name(scenario.learner), short_name(scenario.opponent)]
    leaders = names if ours == RED else names[::-1]
    before, after = (score_text(whole, frame, ours) for frame in (0, -1))
    outcome = f"{names[0]} plays {side}, from {before} to {after} (ours first)"
    outcome += _what_is_left_out(excerpt, capture)
    footage = Footage(whole, rules, scenario.map, cast, scenario.describe(), outcome, leaders)
    return replay_of(footage, f"Run {run}, from capture {capture}", is_excerpt=True)


def _with_prompt_orders(recording: Recording) -> Recording:
    """Show a wait for orders from the very event that starts it.

    Commanders answer an event after its frame is taken, so their orders are in the next one.
    """
    due = recording["orders_due_at"]
    due = np.where(recording["flag_change"][:, None], np.vstack([due[1:], due[-1:]]), due)
    return replace(recording, frames=recording.frames | {"orders_due_at": due})


def _what_is_left_out(excerpt: Excerpt, capture: int) -> str:
    start, end = [0, *excerpt.match.capture_seconds][capture - 1 : capture + 1]
    first_update = excerpt.recording["now"][0]
    if first_update <= round(start * UPDATES_A_SECOND):
        return ""
    shown = end - first_update / UPDATES_A_SECOND
    return f"; capture {capture} took {end - start:,.1f} s, and these are its last {shown:.0f} s"
