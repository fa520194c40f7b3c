"""Choosing a game to replay."""

from typing import Any, Literal, get_args

from fireteam._errors import InputError, quote
from fireteam.battles._arena_evaluator import ArenaEvaluator
from fireteam.runs._evaluation import MAX_GAMES
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team

Ending = Literal["win", "loss", "draw"]

GAMES_SEARCHED = 5000
_GAMES_AT_ONCE = 100


def outcome_of(game: Results) -> Ending:
    return "win" if game.measures["wins"][0] else "loss" if game.measures["losses"][0] else "draw"


def check_choice(game: int, pick: Ending | None) -> None:
    if not 0 <= game < MAX_GAMES:
        raise InputError(f"game: should be from 0 to {MAX_GAMES - 1:,}, not {game}")
    if pick not in (None, *get_args(Ending)):
        raise InputError(f"pick: should be win, loss or draw, not {quote(pick)}")


def find_game(
    evaluator: ArenaEvaluator[Any], team: Team, first: int, pick: Ending | None
) -> tuple[int, Results] | None:
    """The number and result of the first game from `first` on that ends as `pick` says."""
    for start in range(first, first + GAMES_SEARCHED, _GAMES_AT_ONCE):
        numbers = range(start, start + (_GAMES_AT_ONCE if pick else 1))
        trials = [Trial(team, range(number, number + 1)) for number in numbers]
        for number, result in zip(numbers, evaluator.play(trials), strict=True):
            if pick in (None, outcome_of(result)):
                return number, result
    return None
