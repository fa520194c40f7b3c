"""A game file's game as the subject of a study."""

from collections.abc import Callable, Sequence
from statistics import fmean

from fireteam.bridge import ExternalGame
from fireteam.bridge._play import game_evaluator, game_task
from fireteam.experiments.studies._subject import RunOutcome, Stored, Subject
from fireteam.runs._progress import Observer
from fireteam.search._trials import Trial
from fireteam.storage._settings import validate
from fireteam.storage._toml import parse_table
from fireteam.trees import Team


class GameOutcome(RunOutcome, frozen=True):
    """A run's team, as text, with its mean score and measures on seeds that it never saw."""

    score: float
    measures: dict[str, float]
    team: str

    def figures(self) -> dict[str, float]:
        return {"score": self.score, **self.measures}


class GameTour(Stored, frozen=True):
    """A team's mean score in each environment, or None where it does not fit the team's size."""

    team: str
    score: tuple[float | None, ...]


def _play_run(game_text: str, *, threads: int, observer: Observer) -> str:
    game = _game(game_text)
    run = game.evolve(threads=threads, observer=observer)
    return GameOutcome(
        seed=game.seed,
        games_played=run.games_played,
        nodes=run.team.nodes,
        score=run.validation.mean,
        measures=dict(run.validation.measures),
        team=str(run.team),
    ).model_dump_json()


def _play_tour(
    team_text: str, game_texts: Sequence[str], *, threads: int, observer: Observer
) -> str:
    games = [*map(_game, game_texts)]
    team = Team.parse(team_text, games[0].language)
    # These seeds follow those of validation, whose luck helped to choose the team.
    first = max(game.validation_games for game in games)

    def score(game: ExternalGame) -> float | None:
        if len(team._written) not in (1, game.team_size):
            return None
        with game_evaluator(game, threads, observer) as evaluator:
            trial = Trial(team, range(first, first + game.validation_games))
            return fmean(evaluator.play([trial])[0].scores)

    return GameTour(team=team_text, score=tuple(map(score, games))).model_dump_json()


def _game(text: str) -> ExternalGame:
    return validate(ExternalGame, parse_table(text, "study"), "study")


def _check(game: ExternalGame, observer: Observer | None) -> Callable[[], object]:
    game_task(game).search()
    if observer:
        # The game is started now, since a study that has begun refuses a corrected command.
        with game_evaluator(game, 1, observer):
            pass
    return lambda: None


GAMES = Subject(
    outcome=GameOutcome,
    tour=GameTour,
    play_run=_play_run,
    play_tour=_play_tour,
    rank=lambda outcome: (-outcome.score, outcome.nodes),
    headline="score",
    tested=("score",),
    rules=lambda game: game.rules_version,
    check=_check,
)
