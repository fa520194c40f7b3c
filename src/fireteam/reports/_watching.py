"""Making the replay of a battle or a match."""

from typing import Any

from fireteam._errors import InputError, require_type
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.battles._evaluator import BattleEvaluator
from fireteam.battles._flag_evaluator import FlagEvaluator
from fireteam.battles._game_choice import (
    GAMES_SEARCHED,
    Ending,
    check_choice,
    find_game,
)
from fireteam.games._kinds import ArenaGame, evaluator_for
from fireteam.matches._folder import MatchFolder
from fireteam.matches._recording import record_captures
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._battle_replay import battle_replay
from fireteam.reports._cast import check_size
from fireteam.reports._flag_replay import flag_replay
from fireteam.reports._match_replay import match_replay
from fireteam.reports._replay import MOST_PACKED_BYTES, Replay
from fireteam.runs._progress import Observer
from fireteam.search._trials import Results
from fireteam.storage._csv import CSV_DECIMALS
from fireteam.trees import Team


def watch(
    team: Team,
    scenario: ArenaGame | None = None,
    *,
    game: int = 0,
    pick: Ending | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Replay:
    """Replay one of the games that `evaluate` plays.

    Args:
        team: A team in the arena's language.
        scenario: A `Scenario` or a `FlagScenario`, with the same default as in `evaluate`.
        game: The game's number, from 0.
        pick: "win", "loss" or "draw", to show the first such game from `game` on.
        threads: How many play in the search for that game.
        observer: Is told of progress.

    Returns:
        The replay, which can be saved as a page.

    Raises:
        InputError: The team does not fit the scenario, or no game ends as `pick` asks.

    Example:
        >>> from fireteam import Scenario, watch
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return attack_target", LANGUAGE)
        >>> watch(team, Scenario(max_updates=10), game=3).outcome
        'Drawn after 0.2 s, with 5 agents left'
    """
    require_type(team, Team, "load_team")
    check_size(team)
    check_choice(game, pick)
    evaluator = evaluator_for(team, scenario, threads, observer or Observer())
    found = find_game(evaluator, team, game, pick)
    if not found:
        raise InputError(f"pick: there is no {pick} in the {GAMES_SEARCHED:,} games from {game} on")
    return game_replay(team, evaluator, *found)


def game_replay(
    team: Team,
    evaluator: ArenaEvaluator[Any],
    number: int,
    result: Results,
    most_bytes: int = MOST_PACKED_BYTES,
) -> Replay:
    """Replay what `find_game` found, in either game of the arena."""
    if isinstance(evaluator, FlagEvaluator):
        return flag_replay(team, evaluator, number, result, most_bytes)
    assert isinstance(evaluator, BattleEvaluator)
    return battle_replay(team, evaluator, number, result, most_bytes)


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
    folder: MatchFolder, scenario: MatchScenario, run: int, capture: int, observer: Observer
) -> Replay:
    """Play a run again from its seed, and check it against what was saved."""
    excerpt = record_captures(scenario, run, capture, observer)
    if run in folder.run_numbers():
        played = [round(seconds, CSV_DECIMALS) for seconds in excerpt.match.capture_seconds]
        if folder.read_run(run, scenario).capture_seconds[: len(played)] != played:
            raise InputError(
                f"{folder.path}: run {run} no longer plays out as it did; "
                "the rules, its scenario or a commander's file has changed"
            )
    return match_replay(excerpt, scenario, run, capture)
