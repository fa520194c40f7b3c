"""A game that a `game.toml` describes, and all that can be done with it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from fireteam._errors import InputError, count
from fireteam.bridge._play import game_evaluator, game_task
from fireteam.bridge._settings import GAME_FILE, GameSettings
from fireteam.own_game import OwnGeneration, OwnRun, Scores
from fireteam.own_game._run import check_games, checked_team, own_run
from fireteam.own_game._scores import scores_of
from fireteam.runs._progress import Observer
from fireteam.search._trials import Trial, answered
from fireteam.storage._files import PathLike, checked_path
from fireteam.trees import Team

_SEEDS = range(2**31)


class ExternalGame(GameSettings):
    """A game in any language: its words, its team's size, and the command that starts it.

    Making or loading one runs nothing. Only `evolve` and `evaluate` start the game.

    Args:
        **settings: The settings of a game file. Groups of them take dictionaries, and `language`
            also takes a `Language`.

    Raises:
        InputError: A setting is missing, unknown or out of range.

    Example:
        >>> from pathlib import Path
        >>> from fireteam.bridge import ExternalGame
        >>> _ = Path("guard.py").write_text('''
        ... from fireteam.trees import decide
        ... def play(team, seed):
        ...     return decide(team.trees[0], {"armed": True}) == ("fight",)
        ... ''')
        >>> _ = Path("game.toml").write_text('''
        ... play = "guard.py:play"
        ... language = {name = "guard", actions = ["hide", "fight"], conditions = ["armed"]}
        ... ''')
        >>> game = ExternalGame.load("game.toml", search={"generations": 1})
        >>> game.describe()
        'guard, 1 agent, seed 0'
        >>> team = game.evolve(threads=1).team
        >>> game.evaluate(team, games=10, threads=1).mean
        1.0
    """

    @classmethod
    def load(cls, path: PathLike, **changes: Any) -> Self:
        """Read a game file.

        Args:
            path: The TOML file, or a folder that holds a `game.toml`.
            **changes: Settings that take the place of the file's own.

        Returns:
            The game.

        Raises:
            InputError: The file cannot be read, or a setting is wrong.
        """
        is_folder = checked_path(path).is_dir()
        return super().load(Path(path, GAME_FILE) if is_folder else path, **changes)

    def describe(self) -> str:
        """Return the language's name, the team's size and the seed, in a line."""
        return f"{self.language.name}, {count(self.team_size, 'agent')}, seed {self.seed}"

    def evolve(
        self,
        *,
        out: PathLike | None = None,
        resume: bool = False,
        threads: int | None = None,
        scheduler: str | None = None,
        observer: Observer | None = None,
        on_generation: Callable[[OwnGeneration], object] = lambda _: None,
    ) -> OwnRun:
        """Evolve a team, and judge it on seeds that the search never saw.

        Args:
            out: A new folder, in which the run is saved after each generation and gets a report.
            resume: Go on with the run in `out`. Only the limits of the search and of time, the
                game's folder and `watch_command` may differ.
            threads: How many copies of the game play; by default, one for each core.
            scheduler: The address of a Dask scheduler, whose workers then play.
            observer: An `Observer` to tell of each stage and game.
            on_generation: Called with an `OwnGeneration` after each generation.

        Returns:
            The finished run, which neither `threads` nor `scheduler` changes.

        Raises:
            InputError: The game does not start or has other words, or the folder cannot be used.
            PlayError: A game failed. A run with a folder can be resumed.
        """
        task, observer = game_task(self), observer or Observer()
        # A wrong setting of the search is refused before the game is started.
        task.search()
        with game_evaluator(self, threads, observer, scheduler) as evaluator:
            return answered(own_run(task, out, resume, on_generation, observer), evaluator.play)

    def evaluate(
        self, team: Team, *, games: int | None = None, threads: int | None = None
    ) -> Scores:
        """Play the seeds 0, 1, 2 and so on, which no search uses.

        Args:
            team: A team in the game's language.
            games: How many to play; by default, `validation_games`.
            threads: How many copies of the game play; by default, one for each core.

        Returns:
            Each game's score, and the means of the measures.

        Raises:
            InputError: The team does not fit the game, or the game does not start.
            PlayError: A game failed.
        """
        trial = evaluation(self, team, games)
        with game_evaluator(self, threads, Observer()) as evaluator:
            return scores_of(evaluator.play([trial])[0])


def evaluation(game: ExternalGame, team: Team, games: int | None, first_seed: int = 0) -> Trial:
    """The trial of so many games on seeds in a row, once it is known to fit the game."""
    games = game.validation_games if games is None else games
    check_games(games, "games")
    seeds = seeds_in_a_row(first_seed, games)
    return Trial(checked_team(team, game.language, game.team_size), seeds)


def seeds_in_a_row(first: int, games: int) -> range:
    seeds = range(first, first + games)
    if seeds[0] not in _SEEDS or seeds[-1] not in _SEEDS:
        raise InputError(f"seed: a game's seed should be from 0 to {_SEEDS[-1]:,}")
    return seeds
