"""Making the replay of a battle or a match."""

from typing import cast, get_args

from fireteam._errors import InputError, quote, require_within
from fireteam.reports._cast import check_size
from fireteam.reports._replay import Recorder, Replay, replay_of
from fireteam.runs._evaluation import in_full
from fireteam.runs._game import Ending, Evaluator, Game
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team

_FIRST_BATCH, _LARGEST_BATCH, _VALIDATIONS_SEARCHED = 8, 128, 5


def watch(
    team: Team,
    scenario: Playable | None = None,
    *,
    game: int = 0,
    pick: Ending | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Replay:
    """Replay one of the games that `evaluate` plays.

    A game of your own is played once more, in its own window if it has a `watch_command`.

    Args:
        team: A team in the game's language.
        scenario: Any game, with the same default as in `evaluate`.
        game: The game's number from 0, which in a game of your own is its seed.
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
    played, observer = game_for(scenario, [team]), observer or Observer()
    team = played.fitted(team)
    require_within("game", game, 0, (played.most_games if played.numbers_games else 2**31) - 1)
    if pick not in (None, *get_args(Ending)):
        raise InputError(f"pick: should be win, loss or draw, not {quote(pick)}")
    if played.is_drawn:
        check_size(team)
    if pick or played.is_drawn:
        with playing(played, threads, observer) as evaluator:
            if not (found := find_game(played, evaluator, team, game, pick)):
                searched = f"{_searched(played):,} games from {game} on"
                raise InputError(f"pick: there is no {pick} in the {searched}")
            game, result = found
            if played.is_drawn:
                return replay_of(
                    cast(Recorder, evaluator).footage(team, game, result), f"Game {game}"
                )
    outcome = in_full(played.evaluation(team, [played.show(team, game)]))
    return Replay(f"Seed {game}", played.scenario.describe(), outcome, packed="")


def find_game(
    game: Game, evaluator: Evaluator, team: Team, first: int, pick: Ending | None
) -> tuple[int, Results] | None:
    """Return the seed and result of the first game from `first` on that ends as `pick` says."""
    seeds = range(first, first + (_searched(game) if pick else 1))
    # A slow game should not be played a hundred times to find its second.
    size = _FIRST_BATCH
    while seeds:
        (results,) = evaluator.play([Trial(team, seeds[:size])])
        endings = game.endings(results)
        if not pick or pick in endings:
            place = endings.index(pick) if pick else 0
            return seeds[place], results[place : place + 1]
        seeds, size = seeds[size:], min(2 * size, _LARGEST_BATCH)
    return None


def _searched(game: Game) -> int:
    return _VALIDATIONS_SEARCHED * game.validation_games
