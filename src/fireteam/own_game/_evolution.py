"""Ask and tell: a run whose games the caller plays, in a loop of their own."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

from fireteam._errors import InputError
from fireteam.own_game._answers import Call, Games, checked_answers, games_of, results_of
from fireteam.reports._reporting import report
from fireteam.runs._finished import Run
from fireteam.runs._game import CodeGame
from fireteam.runs._loop import RunLoop
from fireteam.runs._progress import Observer, OnGeneration, told
from fireteam.runs._scenario import Classes, CodeScenario
from fireteam.search._trials import Results, Trial
from fireteam.storage._files import PathLike
from fireteam.storage._folder import RUN, folder_for
from fireteam.trees import Language, Team


class Evolution:
    """A run that asks for games and is told their scores, for a simulator that owns its loop.

    It is the run of `OwnGame.evolve`, with the same result, folder and report. Use it in a `with`
    block if it has a folder and may be left unfinished, so that the folder is unlocked at once.

    Args:
        language: The words of your game.
        team_size: How many agents a team has.
        classes: The classes of agent, which get a tree each. Each is a name, or a table as in a
            game file's `[[team.classes]]`. They take the place of `team_size`.
        out: A new folder, in which the run is saved after each generation and gets a report.
        resume: Go on with the run in `out`, from its last whole generation.
        rules_version: Stored with a run. Another one tells fireteam that the game was edited.
        observer: An `Observer` to tell of progress.
        on_generation: Called with each `GenerationSummary`, in place of an `observer`.
        **settings: `seed`, `search`, a team to `start` from, and `validation_games`, which is how
            many unseen games the last batch has.

    Raises:
        InputError: A setting is wrong, or the folder cannot be used.

    Example:
        >>> from fireteam.own_game import Evolution
        >>> from fireteam.trees import Language, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     armed = seed % 2
        ...     return decide(team.trees[0], {"armed": armed}) == (["hide", "fight"][armed],)
        >>> evolution = Evolution(language, search={"stop_at": 1})
        >>> while not evolution.is_finished:
        ...     teams, seeds = evolution.ask()
        ...     evolution.tell([play(team, seed) for team, seed in zip(teams, seeds)])
        >>> evolution.result.validation.mean
        1.0
    """

    def __init__(
        self,
        language: Language,
        team_size: int = 1,
        *,
        classes: Classes = (),
        out: PathLike | None = None,
        resume: bool = False,
        rules_version: int | str = 1,
        observer: Observer | None = None,
        on_generation: OnGeneration | None = None,
        **settings: Any,
    ) -> None:
        make_game = partial(CodeGame, rules=rules_version)
        game = CodeScenario.of(language, team_size, make_game, classes, **settings)._game()
        observer = observer or told(on_generation).get("observer") or Observer()
        self._team_size, self._folder = game.scenario.team_size, folder_for(out, RUN, resume)
        self._result: Run | None = None
        loop = RunLoop(game, self._folder, resume, observer)
        self._work, self._witness = loop.work(), loop.witness
        self._wait_for(next(self._work))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wait_for(())
        self._work.close()

    @property
    def is_finished(self) -> bool:
        """Whether the run has its `result`, and asks for no more games."""
        return self._result is not None

    @property
    def result(self) -> Run:
        """The finished run. Before it is finished, this raises `InputError`."""
        if not self._result:
            raise InputError("the run has no result yet; ask and tell until is_finished")
        return self._result

    def ask(self) -> tuple[list[Team], list[int]]:
        """Give the games to play next. They stay the same until `tell` accepts their scores.

        Returns:
            A team for each game, with a tree for each agent, and a seed for each game.

        Raises:
            InputError: The run has ended.
        """
        seeds = [game.seed for game in self._games()]
        return [call.team for call in self._calls], seeds

    def tell(self, scores: Any, measures: Mapping[str, Any] | None = None) -> None:
        """Take the results of the games from `ask`. After a refusal, they can be told again.

        Args:
            scores: A list or array with a score for each game, in order. Higher is better.
            measures: Other figures to keep, each with a list or array like `scores`.

        Raises:
            InputError: There is not one value for each game, or the run has ended.
            PlayError: A value is not a finite number.
        """
        answers = checked_answers((scores, measures or {}), self._games())
        self._go_on(results_of(self._trials, [*map(Call.completed, self._calls, answers)]))

    def _games(self) -> Games:
        if not self._trials:
            raise InputError("the run has ended, and wants no more games")
        return self._waiting

    def _wait_for(self, trials: Sequence[Trial]) -> None:
        self._trials, self._waiting = trials, games_of(trials, self._team_size)
        self._calls = [*map(Call, self._waiting)]

    def _go_on(self, results: Sequence[Results]) -> None:
        self._witness.see(self._trials, results)
        self._wait_for(())
        try:
            self._wait_for(self._work.send(results))
        except StopIteration as end:
            self._result = end.value
            if self._folder:
                report(self._folder.path)
