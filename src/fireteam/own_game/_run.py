"""A run in a user's game: its settings, its way through the loop, and its result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, quote, require_type
from fireteam.experiments.galleries._result import Gallery
from fireteam.experiments.galleries._run import gallery_run
from fireteam.own_game._scores import Scores, scores_of
from fireteam.reports._gallery_page import gallery_report
from fireteam.reports._run_report import run_report
from fireteam.reports._templates import save_page
from fireteam.runs._folder import RunFolder
from fireteam.runs._loop import run
from fireteam.runs._progress import Observer
from fireteam.runs._task import Row, RunScenario, Task
from fireteam.search._settings import MAX_GAMES, SearchSettings
from fireteam.search._trials import Asking
from fireteam.search.coevolution._coevolution import Opposition
from fireteam.storage._files import PathLike
from fireteam.storage._settings import Integer, Settings, setting, validate
from fireteam.trees import Language, Team

_MAX_AGENTS = 1000


class _Size(Settings):
    size: Integer = setting(..., "agents")


class OwnScenario(RunScenario):
    language: str = setting(..., "of a game of your own")
    words: str = setting(..., "of that language")
    team: _Size
    start: str | None = setting(None, "the team to start from")
    opponent: str | None = setting(None, "the other team, in a game of two")
    search: SearchSettings = SearchSettings()

    @property
    def team_size(self) -> int:
        return self.team.size


@dataclass(frozen=True)
class OwnGeneration:
    """One generation of a run: a row of its `history.csv`.

    Each `best_` figure is from the leading team's own few games, so it flatters that team. Each
    `mean_` figure is over all the teams that played.

    Attributes:
        generation: Its number, from 1.
        games_played: The games of the search so far.
        best_score: The leader's mean score.
        mean_score: The same, over all the teams.
        best_nodes: The leader's size.
        mean_nodes: The same, over all the teams.
        scale: The standard deviation of the run's first scores that differed.
        best_measures: The leader's mean for each measure that `play` gave.
        mean_measures: The same, over all the teams.
        team: The leading team. The callback is given it, and a run's history does not keep it.

    Example:
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> game = OwnGame(language, lambda team, seed: (1, {"shots": 3}), processes=1)
        >>> run = game.evolve(search={"generations": 1}, on_generation=lambda row: print(
        ...     row.generation, row.best_score, row.best_measures, row.team.nodes))
        1 1.0 {'shots': 3.0} 1
    """

    generation: int
    games_played: int
    best_score: float
    mean_score: float
    best_nodes: int
    mean_nodes: float
    scale: float
    best_measures: Mapping[str, float] = field(default_factory=dict, hash=False)
    mean_measures: Mapping[str, float] = field(default_factory=dict, hash=False)
    team: Team | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class OwnRun:
    """A finished run in a game of your own.

    Attributes:
        team: The search's final choice, simplified.
        validation: Its scores on seeds that the search never saw.
        games_played: How many games the search played.
        history: A summary of each generation.
        stopped_by: Why the search ended: "limit" (its budget or generations), "score",
            "patience", "time" or "callback".

    Example:
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> play = lambda team, seed: decide(team.trees[0], {"armed": True}) == ("fight",)
        >>> run = OwnGame(language, play, processes=1).evolve(search={"generations": 1})
        >>> run.validation.mean, run.team.nodes, len(run.history)
        (1.0, 1, 1)
    """

    team: Team
    validation: Scores
    games_played: int
    history: tuple[OwnGeneration, ...] = field(repr=False)
    stopped_by: str = "limit"


def own_task(
    language: Language,
    team_size: int,
    *,
    seed: int,
    search: Mapping[str, Any] | None,
    start: Team | None,
    validation_games: int,
    rules_version: int | str,
    opponent: Team | None = None,
    gallery: Mapping[str, Any] | None = None,
) -> Task:
    check_games(validation_games, "validation_games")
    settings = {
        "seed": seed,
        "search": search or {},
        "gallery": gallery or {},
        "team": {"size": team_size},
        "language": language.name,
        "words": " ".join(node.name for node in language.nodes),
        "start": start and str(checked_team(start, language, team_size)),
        "opponent": opponent and str(opponent),
    }
    scenario = validate(OwnScenario, settings, None)
    return Task(
        scenario,
        language,
        start=start,
        opposition=Opposition(team_size) if opponent else None,
        rules=rules_version,
        validation_games=validation_games,
    )


def own_run(
    task: Task,
    out: PathLike | None,
    resume: bool,
    on_generation: Callable[[OwnGeneration], object],
    observer: Observer | None = None,
) -> Asking[OwnRun]:
    end = yield from run(
        task,
        out=out,
        resume=resume,
        observer=observer,
        on_generation=told_of_generations(on_generation),
    )
    if out is not None:
        folder = RunFolder(Path(out))
        save_page(folder.report_path, run_report(folder, language=task.language))
    history = tuple(map(_generation, end.history))
    return OwnRun(end.team, scores_of(end.validation), end.games_played, history, end.stopped_by)


def own_gallery(
    task: Task,
    out: PathLike | None,
    resume: bool,
    on_generation: Callable[[OwnGeneration], object],
) -> Asking[Gallery]:
    found = yield from gallery_run(
        task,
        out=out,
        resume=resume,
        observer=Observer(),
        on_generation=told_of_generations(on_generation),
    )
    if out is not None:
        folder = RunFolder(Path(out))
        save_page(folder.report_path, gallery_report(folder))
    return found


def told_of_generations(
    callback: Callable[[OwnGeneration], object],
) -> Callable[[Row, Team], object]:
    return lambda row, leader: callback(_generation(row, leader))


def check_team_size(team_size: object) -> None:
    if not isinstance(team_size, int) or not 1 <= team_size <= _MAX_AGENTS:
        raise InputError(f"team_size: should be from 1 to {_MAX_AGENTS:,}, not {quote(team_size)}")


def check_games(games: int, name: str) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"{name}: should be from 1 to {MAX_GAMES:,}, not {games}")


def checked_team(team: Team, language: Language, team_size: int) -> Team:
    require_type(team, Team, "Team.load")
    if team.language != language:
        raise InputError(f"{team.source}: the team is not in the language of this game")
    team.trees_for(team_size)
    return team


def _generation(row: Row, leader: Team | None = None) -> OwnGeneration:
    fields: dict[str, Any] = {"best_measures": {}, "mean_measures": {}, "team": leader}
    for column, value in row.items():
        which, _, name = column.partition("_")
        if which in ("best", "mean") and name not in Task.figure_names:
            fields[f"{which}_measures"][name] = value
        else:
            fields[column] = value
    return OwnGeneration(**fields)
