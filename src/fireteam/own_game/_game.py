"""A user's game, and all that can be done with it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any

from fireteam._errors import InputError, quote
from fireteam._threads import check_threads
from fireteam.experiments.galleries._result import Gallery
from fireteam.own_game._answers import PlayError
from fireteam.own_game._calls import Play
from fireteam.own_game._evaluator import open_evaluator
from fireteam.own_game._run import (
    OwnGeneration,
    OwnRun,
    check_games,
    check_team_size,
    checked_team,
    own_gallery,
    own_run,
    own_task,
)
from fireteam.own_game._scores import Scores, scores_of
from fireteam.runs._cluster_evaluator import on_cluster
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._progress import Observer
from fireteam.runs._task import unseen_seeds
from fireteam.search._pruning import pruned
from fireteam.search._trials import Answer, Asking, Trial, answered
from fireteam.storage._files import PathLike
from fireteam.trees import Language, Team


@dataclass(frozen=True)
class OwnGame:
    """A game that a Python function plays.

    Args:
        language: The words of the game.
        play: `play(team, seed)` plays one game and returns its score, where higher is better, or
            a pair of the score and a dictionary of measures. The team has a tree for each agent.
            The result must depend on nothing but the two arguments.
        team_size: How many agents a team has.
        processes: How many processes play. By default there is one for each core or, if
            `batched`, just this one.
        batched: `play` takes a list of teams and a list of seeds, with an entry for each game.
            It returns a list or array in place of each number.
        rules_version: Stored with each run. Resuming under another one logs a warning.
        time_limit: The seconds that one call of `play` may take, after which it is stopped with a
            `PlayError`. With a limit, `play` always runs in another process.
        opponent: With this, it is a game of two teams of one size and language, and `play` takes
            `(team, opponent, seed)` and scores the first. Teams are judged against this one. The
            search setting `coevolve` evolves further opponents.

    Raises:
        InputError: `team_size`, `processes` or `time_limit` is out of range, or the opponent
            does not fit.

    Example:
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     armed = seed % 2
        ...     return decide(team.trees[0], {"armed": armed}) == (["hide", "fight"][armed],)
        >>> game = OwnGame(language, play, processes=1)
        >>> team = game.evolve(search={"stop_at": 1}).team
        >>> game.evaluate(team, games=10).mean, game.prune(team, tolerance=0.01).nodes
        (1.0, 4)
    """

    language: Language
    play: Play
    team_size: int = 1
    processes: int | None = None
    _: KW_ONLY
    batched: bool = False
    rules_version: int | str = 1
    time_limit: float | None = None
    opponent: Team | None = None

    def __post_init__(self) -> None:
        check_team_size(self.team_size)
        check_threads(self.processes, "processes")
        if self.opponent is not None:
            checked_team(self.opponent, self.language, self.team_size)
        limit = self.time_limit
        if limit is not None and not (isinstance(limit, int | float) and limit > 0):
            raise InputError(
                f"time_limit: should be a number of seconds above 0, not {quote(limit)}"
            )

    def evolve(
        self,
        *,
        seed: int = 0,
        search: Mapping[str, Any] | None = None,
        start: Team | None = None,
        out: PathLike | None = None,
        resume: bool = False,
        validation_games: int = 1000,
        on_generation: Callable[[OwnGeneration], object] = lambda _: None,
        scheduler: str | None = None,
    ) -> OwnRun:
        """Evolve a team, and judge it on seeds that the search never saw.

        Args:
            seed: Fixes all that is random.
            search: Settings of the search, such as `{"budget": 5000}`.
            start: A team to start from.
            out: A new folder, in which the run is saved after each generation and gets a report.
            resume: Go on with the run in `out`. Only the search's limits may differ.
            validation_games: How many games judge the final team.
            on_generation: Called with an `OwnGeneration` after each generation.
            scheduler: The address of a Dask scheduler, whose workers then play, to the same result.

        Returns:
            The finished run, with its team.

        Raises:
            InputError: A setting is wrong, or the folder cannot be used.
            PlayError: A game failed. A run with a folder can be resumed.
        """
        task = own_task(
            self.language,
            self.team_size,
            seed=seed,
            search=search,
            start=start,
            validation_games=validation_games,
            rules_version=self.rules_version,
            opponent=self.opponent,
        )
        return self._answered(own_run(task, out, resume, on_generation), scheduler, out)

    def gallery(
        self,
        *,
        seed: int = 0,
        search: Mapping[str, Any] | None = None,
        start: Team | None = None,
        out: PathLike | None = None,
        resume: bool = False,
        validation_games: int = 1000,
        on_generation: Callable[[OwnGeneration], object] = lambda _: None,
        scheduler: str | None = None,
        **settings: Any,
    ) -> Gallery:
        """Find strong teams that differ in the measures which `play` gives, and propose a playbook.

        Args:
            seed: Fixes all that is random.
            search: Settings of the search, such as `{"budget": 5000}`.
            start: A team to start from.
            out: A new folder, for the run, the teams, the playbook and a report.
            resume: Go on with the gallery in `out`. Only the search's limits, and the settings
                `tiers`, `plays`, `win_score` and `effort`, may differ.
            validation_games: How many games judge each tier and play. Other teams may get fewer.
            on_generation: Called with an `OwnGeneration` after each generation.
            scheduler: The address of a Dask scheduler, whose workers then play, to the same result.
            **settings: Those of a scenario's `[gallery]` table, such as `tiers=[0.25, 0.5]`.

        Returns:
            The teams, the tiers and the playbook.

        Raises:
            InputError: A setting is wrong, `play` gives no measures, or the folder cannot be used.
            PlayError: A game failed. A gallery with a folder can be resumed.
        """
        task = own_task(
            self.language,
            self.team_size,
            seed=seed,
            search=search,
            start=start,
            validation_games=validation_games,
            rules_version=self.rules_version,
            opponent=self.opponent,
            gallery=settings,
        )
        return self._answered(own_gallery(task, out, resume, on_generation), scheduler, out)

    def evaluate(self, team: Team, *, games: int = 1000) -> Scores:
        """Play the seeds 0, 1, 2 and so on, which no search or pruning uses.

        Args:
            team: A team in the game's language.
            games: How many to play.

        Returns:
            Each game's score, and the measures.

        Raises:
            InputError: The team does not fit the game.
            PlayError: A game failed.
        """
        check_games(games, "games")
        trial = Trial(checked_team(team, self.language, self.team_size), range(games))
        with self._evaluator() as evaluator:
            return scores_of(evaluator.play([trial])[0])

    def prune(self, team: Team, *, tolerance: float, seed: int = 0) -> Team:
        """Simplify a team, and then cut whatever makes too little difference.

        Args:
            team: A team in the game's language.
            tolerance: How much of the mean score all the cuts together may cost.
            seed: Chooses the games on which cuts are tried.

        Returns:
            The shorter team. Some cuts pass by luck, so judge it afresh.

        Raises:
            InputError: The team does not fit the game, or the tolerance is below 0.
            PlayError: A game failed.
        """
        if not tolerance >= 0:
            raise InputError(f"tolerance: should be at least 0, not {tolerance}")
        checked_team(team, self.language, self.team_size)
        with self._evaluator() as evaluator:
            return pruned(team, evaluator.play, partial(unseen_seeds, f"pruning {seed}"), tolerance)

    def _answered(
        self, work: Asking[Answer], scheduler: str | None, out: PathLike | None
    ) -> Answer:
        with self._evaluator(scheduler) as evaluator:
            try:
                return answered(work, evaluator.play)
            except PlayError as error:
                if out is not None:
                    error.add_note(f"Nothing in {out} is lost: go on with resume=True.")
                raise

    def _evaluator(self, scheduler: str | None = None) -> AbstractContextManager[Evaluator]:
        if scheduler is not None:
            return on_cluster(scheduler, replace(self, processes=1)._evaluator, Observer())
        processes = check_threads(self.processes or (1 if self.batched else None))
        return open_evaluator(
            self.play,
            self.team_size,
            processes,
            opponent=self.opponent,
            batched=self.batched,
            time_limit=self.time_limit,
        )
