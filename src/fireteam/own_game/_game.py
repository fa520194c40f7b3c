"""A game that a Python function plays."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from fireteam._errors import InputError, quote
from fireteam._threads import check_threads
from fireteam.experiments.galleries._making import gallery
from fireteam.experiments.galleries._result import Gallery
from fireteam.own_game._calls import Play, code_of
from fireteam.own_game._evaluator import open_evaluator
from fireteam.reports._reporting import reported
from fireteam.runs._evaluating import evaluate
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._evolving import evolve
from fireteam.runs._finished import Run
from fireteam.runs._game import CodeGame, Evaluator
from fireteam.runs._progress import Observer, OnGeneration, told
from fireteam.runs._pruning import prune
from fireteam.runs._scenario import Classes, CodeScenario
from fireteam.trees import Language, Team


@dataclass(frozen=True)
class OwnGame:
    """A game that a Python function plays. Every verb of `fireteam` takes one.

    Args:
        language: The words of the game.
        play: `play(team, seed)` plays one game and returns its score, where higher is better, or
            a pair of the score and a dictionary of measures. The team has a tree for each agent.
            The result must depend on nothing but the two arguments.
        team_size: How many agents have a tree of their own. With 1, a `Squad` takes any number.
        processes: How many processes play. By default there is one for each core or, if
            `batched`, just this one.
        batched: `play` takes a list of teams and a list of seeds, with an entry for each game.
            It returns a list or array in place of each number.
        rules_version: Stored with a run. Another one tells fireteam that the game was edited.
        time_limit: The seconds that one call of `play` may take, after which it is stopped with a
            `PlayError`. With a limit, `play` always runs in another process.
        opponent: With this, it is a game of two teams of one size and language, and `play` takes
            `(team, opponent, seed)` and scores the first. Teams are judged against this one. The
            search setting `coevolve` evolves further opponents.
        classes: The classes of agent, which get a tree each. Each is a name, or a table as in a
            game file's `[[team.classes]]`. They take the place of `team_size`.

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
    classes: Classes = ()

    def __post_init__(self) -> None:
        check_threads(self.processes, "processes")
        self._scenario()._game()
        limit = self.time_limit
        if limit is not None and not (isinstance(limit, int | float) and limit > 0):
            raise InputError(
                f"time_limit: should be a number of seconds above 0, not {quote(limit)}"
            )

    def evolve(self, *, on_generation: OnGeneration | None = None, **options: Any) -> Run:
        """Evolve a team, and judge it on seeds that the search never saw.

        Args:
            on_generation: Called with each `GenerationSummary`, in place of an `observer`.
            **options: Those of `fireteam.evolve`, such as `out` and `resume`. The game's settings
                are `seed`, `search`, a team to `start` from, and `validation_games`.

        Returns:
            The finished run, with its team.
        """
        return reported(evolve)(self, **told(on_generation) | options)

    def gallery(self, *, on_generation: OnGeneration | None = None, **options: Any) -> Gallery:
        """Find strong teams that differ in the measures which `play` gives, and propose a playbook.

        Args:
            on_generation: As for `evolve`.
            **options: Those of `fireteam.gallery`, with the same settings as for `evolve`.

        Returns:
            The teams, the tiers and the playbook.
        """
        return reported(gallery)(self, **told(on_generation) | options)

    def evaluate(self, team: Team, **options: Any) -> Evaluation:
        """Play the seeds 0, 1, 2 and so on, which no search or pruning uses.

        Args:
            team: A team in the game's language.
            **options: Those of `fireteam.evaluate`, such as the number of `games`.

        Returns:
            Each game's score, and the measures.
        """
        return evaluate(team, self, **options)

    def prune(self, team: Team, *, tolerance: float, seed: int = 0) -> Team:
        """Simplify a team, and then cut whatever makes too little difference.

        Args:
            team: A team in the game's language.
            tolerance: How much of the mean score all the cuts together may cost.
            seed: Chooses the games on which cuts are tried.

        Returns:
            The shorter team. `fireteam.prune` also says what the cuts cost on fresh games.
        """
        return prune(team, self._scenario().replace(seed=seed), tolerance=tolerance).team

    def _scenario(self) -> CodeScenario:
        make_game = partial(_FunctionGame, self)
        scenario = CodeScenario.of(self.language, self.team_size, make_game, self.classes)
        if self.opponent is None:
            return scenario
        return scenario.replace(opponent=scenario._game().fitted(self.opponent))


class _FunctionGame(CodeGame):
    def __init__(self, own: OwnGame, scenario: CodeScenario) -> None:
        super().__init__(scenario, own.rules_version)
        self._own = own

    def code(self) -> Mapping[str, str]:
        # Another function, such as a wrapper that logs, may play the same game. The probes tell.
        play = self._own.play
        return code_of(play, f"the code of {getattr(play, '__qualname__', type(play).__name__)}")

    def open(
        self, threads: int | None, observer: Observer, *, measured: bool = False
    ) -> AbstractContextManager[Evaluator]:
        own = self._own
        # Neither the game nor the caller gets more processes than it asked for.
        most = own.processes or (1 if own.batched else None)
        return open_evaluator(
            own.play,
            self.scenario.team_size,
            check_threads(min(filter(None, [most, threads]), default=None)),
            opponent=self.opponent,
            batched=own.batched,
            time_limit=own.time_limit,
        )
