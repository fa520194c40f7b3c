"""A user's game, and all that can be done with it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, quote, require_type
from fireteam._files import PathLike
from fireteam._settings import Integer, Settings, setting, validate
from fireteam._threads import check_threads
from fireteam.evolution._methods import SEARCHES
from fireteam.evolution._pruning import pruned
from fireteam.evolution._search import Trial
from fireteam.evolution._settings import MAX_GAMES, SearchSettings
from fireteam.experiments._base_scenario import SearchScenario
from fireteam.experiments._checkpoint import RunKind
from fireteam.experiments._fitness import FitnessSettings
from fireteam.experiments._search_folder import SearchFolder
from fireteam.experiments._searching import search_on
from fireteam.own_game._judge import Judge, OwnGeneration
from fireteam.own_game._players import Play, PlayError, Players, players
from fireteam.own_game._scores import Scores
from fireteam.trees import Language, Team

_MAX_AGENTS = 1000
_PAPER_NODE_COST = 1 / FitnessSettings().length_factor


class _Size(Settings):
    size: Integer = setting(..., "agents")


class _OwnScenario(SearchScenario):
    language: str = setting(..., "of a game of your own")
    words: str = setting(..., "of that language")
    team: _Size
    start: str | None = setting(None, "the team to start from")
    search: SearchSettings = SearchSettings()

    @property
    def team_size(self) -> int:
        return self.team.size


@dataclass(frozen=True)
class OwnRun:
    """A finished run. `team` is simplified, and `validation` is from seeds that it never saw."""

    team: Team
    validation: Scores
    games_played: int
    history: tuple[OwnGeneration, ...] = field(repr=False)


@dataclass(frozen=True)
class OwnGame:
    """`play(team, seed)` plays one game and returns a score, where higher is better.

    Its team has a tree for each of `team_size` agents. Games are played in `processes`, by default
    one for each core, so `play` must depend on nothing but its arguments.
    """

    language: Language
    play: Play
    team_size: int = 1
    processes: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.team_size, int) or not 1 <= self.team_size <= _MAX_AGENTS:
            raise InputError(
                f"team_size: should be from 1 to {_MAX_AGENTS:,}, not {quote(self.team_size)}"
            )
        check_threads(self.processes, "processes")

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
    ) -> OwnRun:
        """`search` takes the settings of a scenario's `[search]`, such as `{"budget": 5000}`.

        With `out`, the run is saved there after each generation, and the same call with `resume`
        goes on with it. Only the budget and the generations may then differ.
        """
        if resume and out is None:
            raise InputError("resume needs out, the folder of the run")
        seeds = _evaluation_seeds(validation_games, "validation_games")
        settings = {"seed": seed, "search": search or {}, "team": {"size": self.team_size}}
        settings |= {"language": self.language.name, "start": start and str(self._checked(start))}
        settings["words"] = " ".join(node.name for node in self.language.nodes)
        scenario = validate(_OwnScenario, settings, None)
        kind = RunKind(self.language, _OwnScenario, OwnGeneration)
        folder = None if out is None else SearchFolder(Path(out), kind, resume=resume)
        method = SEARCHES[scenario.search.method]
        with self._players() as play:
            judge = Judge(play, str(seed), 0 if method.weighs_size else _PAPER_NODE_COST)
            searcher = method(
                self.language,
                self.team_size,
                judge.fitness,
                seed=scenario.seed,
                settings=scenario.search,
                start=start,
            )
            with folder.claim(scenario, searcher) if folder else nullcontext() as checkpoint:
                judge.scale = checkpoint.history[-1].scale if checkpoint else 0
                try:
                    end = search_on(searcher, checkpoint, judge.summarise, folder, on_generation)
                    scores = Scores(tuple(play([(end.best, seeds)])[0]))
                except PlayError as error:
                    if folder:
                        error.add_note(f"Nothing in {out} is lost: go on with resume=True.")
                    raise
                if folder:
                    result = {"games": len(seeds), "mean": scores.mean, "margin": scores.margin}
                    folder.save_result({"games_played": end.games_played, "validation": result})
        return OwnRun(end.best, scores, end.games_played, end.history)

    def evaluate(self, team: Team, *, games: int = 1000) -> Scores:
        """Play the seeds 0, 1, 2 and so on, which no search or pruning uses."""
        trial = self._checked(team), _evaluation_seeds(games, "games")
        with self._players() as play:
            return Scores(tuple(play([trial])[0]))

    def prune(self, team: Team, *, tolerance: float, seed: int = 0) -> Team:
        """Simplify, then cut whatever can go for at most `tolerance` of the mean score in all."""
        if not tolerance >= 0:
            raise InputError(f"tolerance: should be at least 0, not {tolerance}")
        with self._players() as play:
            judge = Judge(play, f"pruning {seed}", 0)

            def loss(trials: Sequence[Trial]) -> list[float]:
                return [-mean for mean in judge.means(trials)]

            return pruned(self._checked(team), loss, tolerance)

    def _players(self) -> AbstractContextManager[Players]:
        return players(self.play, self.team_size, check_threads(self.processes))

    def _checked(self, team: Team) -> Team:
        require_type(team, Team, "Team.load")
        if team.language != self.language:
            raise InputError(f"{team.source}: the team is not in the language of this game")
        team.trees_for(self.team_size)
        return team


def _evaluation_seeds(games: int, name: str) -> range:
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"{name}: should be from 1 to {MAX_GAMES:,}, not {games}")
    return range(games)
