"""`evaluate`, for any game."""

import time
from dataclasses import replace

from fireteam.runs._evaluation import Evaluation
from fireteam.runs._game import Evaluator, Game
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.search._trials import Trial
from fireteam.trees import Team

# Games are summed after this many in each environment, which bounds the memory that they take.
_ROUNDS_AT_ONCE = 5000


def evaluate(
    team: Team,
    scenario: Playable | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Evaluation:
    """Play a team in the games 0, 1, 2 and so on, which no search sees.

    Args:
        team: A team in the game's language.
        scenario: Any game, as for `evolve`. By default it is the paper's or, for a team in the
            language of the flags, `FlagScenario()`.
        games: How many to play; by default, 1,000, or a game's `validation_games`.
        seed: Chooses other games. In a game of your own, it is the first of the seeds.
        threads: How many games are played at once. It never changes the result.
        observer: An `Observer` to tell of progress.

    Returns:
        The mean score or the win rate, with its interval.

    Raises:
        InputError: The team does not fit the game, or the game cannot be played.
        PlayError: A game of your own failed.

    Example:
        >>> from fireteam import Scenario, evaluate
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return get_rockets", LANGUAGE)
        >>> evaluate(team, Scenario(view=500), games=100).win_rate > 0.5
        True
    """
    game, observer = game_for(scenario, [team], seed), observer or Observer()
    team, seeds = game.fitted(team), game.evaluation_seeds(games, seed)
    with playing(game, threads, observer) as evaluator:
        return evaluation_of(team, game, evaluator, seeds, observer)


def evaluation_of(
    team: Team, game: Game, evaluator: Evaluator, seeds: range, observer: Observer
) -> Evaluation:
    observer.stage_began("evaluating", 0, len(seeds))
    step, began = _ROUNDS_AT_ONCE * len(game.environment_names()), time.perf_counter()
    trials = (Trial(team, seeds[first : first + step]) for first in range(0, len(seeds), step))
    evaluation = game.evaluation(team, (evaluator.play([trial])[0] for trial in trials))
    return replace(evaluation, seconds=time.perf_counter() - began)
