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
from fireteam.reports._battle_replay import battle_replay
from fireteam.reports._cast import check_size
from fireteam.reports._flag_replay import flag_replay
from fireteam.reports._replay import MOST_PACKED_BYTES, Replay
from fireteam.runs._progress import Observer
from fireteam.search._trials import Results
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
