"""Choosing a game, or a part of a match, and recording it."""

from typing import Literal, get_args

from fireteam._errors import InputError, count, quote
from fireteam.arena._arena import Totals
from fireteam.arena._flag_game import FlagArena
from fireteam.arena._recording import Recording
from fireteam.evolution._search import Trial
from fireteam.experiments._adapting import play_run
from fireteam.experiments._evaluation import MAX_GAMES
from fireteam.experiments._match_scenario import MatchScenario
from fireteam.experiments._matches import Match
from fireteam.experiments._progress import Observer
from fireteam.experiments._recruiting import commanders_for
from fireteam.experiments._venue import Venue
from fireteam.trees import Team

Ending = Literal["win", "loss", "draw"]

CAPTURES_IN_A_REPLAY = 3
GAMES_SEARCHED = 5000
_GAMES_AT_ONCE = 100


def outcome_of(game: Totals) -> Ending:
    return "win" if game.wins else "loss" if game.losses else "draw"


def check_choice(game: int, pick: Ending | None) -> None:
    if not 0 <= game < MAX_GAMES:
        raise InputError(f"game: should be from 0 to {MAX_GAMES - 1:,}, not {game}")
    if pick not in (None, *get_args(Ending)):
        raise InputError(f"pick: should be win, loss or draw, not {quote(pick)}")


def find_game(
    venue: Venue, team: Team, first: int, pick: Ending | None
) -> tuple[int, Totals] | None:
    """The number and result of the first game from `first` on that ends as `pick` says."""
    for start in range(first, first + GAMES_SEARCHED, _GAMES_AT_ONCE):
        numbers = range(start, start + (_GAMES_AT_ONCE if pick else 1))
        trials = [Trial(team, range(number, number + 1)) for number in numbers]
        results = venue.play(trials, Observer())
        for number, result in zip(numbers, results, strict=True):
            if pick in (None, outcome_of(result)):
                return number, result
    return None


def record_captures(
    scenario: MatchScenario, run: int, capture: int, observer: Observer
) -> tuple[Recording, Match]:
    """Play a run again from its start, and record the play for a capture and the next few.

    Both numbers count from 1. The match that is returned ends where the recording does, or later.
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
    game = arena.start(scenario.seed, run - 1)
    game.record_after(capture - 1)
    last = min(capture - 1 + CAPTURES_IN_A_REPLAY, scenario.captures)
    observer.stage_began("adapting", 0, last)
    match, _ = play_run(
        game, scenario, run - 1, captures=last, on_capture=lambda _: observer.steps_ended(1)
    )
    if not game.recorder:
        scored = count(len(match.scorers), "capture")
        raise InputError(f"capture: run {run} ended at the time limit, after {scored}")
    return game.recorder.finish(), match
