"""Making the replay of one game, of any kind."""

from dataclasses import replace
from typing import cast, get_args

from fireteam._errors import InputError, quote, require_within
from fireteam.reports._replay import Replay
from fireteam.reports._trace_replay import trace_replay
from fireteam.runs._game import Ending, Evaluator, Game
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._replay_traces import (
    RANKS,
    Rank,
    Replayed,
    ranked,
    traced_games,
    with_ranked_games,
)
from fireteam.runs._scenario import Playable
from fireteam.search._trials import Results, Trial, answered
from fireteam.trees import Team

_FIRST_BATCH, _LARGEST_BATCH, _VALIDATIONS_SEARCHED = 8, 32, 5
_NO_TRACE = (
    "the game gave no trace of its decisions, so it has no replay. A program needs the runtime of "
    "this release, and a Python function must ask the trees of the team that it is given"
)


def watch(
    team: Team,
    scenario: Playable | None = None,
    *,
    game: int = 0,
    pick: Ending | Rank | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Replay:
    """Replay one of the games that `evaluate` plays.

    Args:
        team: A team in the game's language.
        scenario: Any game, with the same default as in `evaluate`.
        game: The game's number from 0, which in a game of your own is its seed.
        pick: "win", "loss" or "draw", to show the first such game from `game` on. Or "best",
            "typical" or "worst", of as many games from there on as a run's validation has.
        threads: How many play in the search for that game.
        observer: Is told of progress.

    Returns:
        The replay, which can be saved as a page.

    Raises:
        InputError: The team does not fit the scenario, no game ends as `pick` asks, or the game
            gives no trace.

    Example:
        >>> from fireteam import Scenario, watch
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return attack_target", LANGUAGE)
        >>> watch(team, Scenario(max_updates=10), game=3).outcome
        'Drawn after 0.2 s, with 5 agents left'
    """
    played, observer = game_for(scenario, [team]), observer or Observer()
    team = played.fitted(team)
    require_within("game", game, 0, (played.most_games if played.numbers_games else 2**31) - 1)
    if pick not in (None, *(picks := (*get_args(Ending), *RANKS))):
        raise InputError(f"pick: should be one of {', '.join(picks)}, not {quote(pick)}")
    rank = next((rank for rank in RANKS if rank == pick), None)
    with playing(played, threads, observer) as evaluator:
        if played.is_drawn:
            return _recorded(played, evaluator, team, game, pick)
        if rank:
            seeds = played.evaluation_seeds(None, game)
            traced = answered(with_ranked_games(team, seeds), evaluator.play)[1].get(rank)
        else:
            seed, result = _found(played, evaluator, team, game, pick)
            traced = next(traced_games([seed], result), None)
    if not traced:
        raise InputError(_NO_TRACE)
    return trace_replay(team, traced, rank)


def _recorded(game: Game, evaluator: Evaluator, team: Team, first: int, pick: str | None) -> Replay:
    # Drawing needs the arena, which is slow to import.
    from fireteam.reports._cast import check_size
    from fireteam.reports._footage import Recorder, replay_of

    check_size(team)
    if pick in RANKS:
        numbers = range(first, first + game.validation_games)
        (results,) = evaluator.play([Trial(team, numbers)])
        first, pick = ranked(numbers, results.scores)[pick], None
    number, result = _found(game, evaluator, team, first, pick)
    return replay_of(cast(Recorder, evaluator).footage(team, number, result), f"Game {number}")


def _found(
    game: Game, evaluator: Evaluator, team: Team, first: int, pick: str | None
) -> tuple[int, Results]:
    if not (found := find_game(game, evaluator, team, first, pick)):
        raise InputError(
            f"pick: there is no {pick} in the {_searched(game):,} games from {first} on"
        )
    return found


def find_game(
    game: Game, evaluator: Evaluator, team: Team, first: int, pick: str | None
) -> tuple[int, Results] | None:
    """Return the seed and result of the first game from `first` on that ends as `pick` says."""
    seeds = range(first, first + (_searched(game) if pick else 1))
    # A slow game should not be played a hundred times to find its second.
    size = _FIRST_BATCH
    while seeds:
        (results,) = evaluator.play([(Trial if game.is_drawn else Replayed)(team, seeds[:size])])
        endings: list[str | None] = [*game.endings(results)] if pick else [None]
        if pick in endings:
            one = slice(place := endings.index(pick), place + 1)
            return seeds[place], replace(results[one], traces=results.traces[one])
        seeds, size = seeds[size:], min(2 * size, _LARGEST_BATCH)
    return None


def _searched(game: Game) -> int:
    return _VALIDATIONS_SEARCHED * game.validation_games
