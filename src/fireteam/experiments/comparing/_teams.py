"""Playing several teams on the same unseen games."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import numpy as np

from fireteam._errors import InputError, count
from fireteam.battles._mix import short_environment_names
from fireteam.bridge import ExternalGame
from fireteam.bridge._game import seeds_in_a_row
from fireteam.experiments.comparing._comparison import Comparison
from fireteam.experiments.comparing._contrasts import Contrast, of_games
from fireteam.experiments.comparing._entries import TeamEntry, kind_of_arena, scenario_of
from fireteam.experiments.comparing._run_notes import notes_on_runs
from fireteam.games._kinds import ArenaGame, arena_evaluator, open_evaluator, task_for
from fireteam.games._loading import AnyScenario, read_team
from fireteam.games._run import Run
from fireteam.own_game import OwnGame, OwnRun
from fireteam.own_game._run import checked_team
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.runs._task import VALIDATION_GAMES
from fireteam.search._trials import Results, Trial, Values
from fireteam.trees import Team

Game = AnyScenario | OwnGame

MAX_GAMES = 100_000
_MOST_MEASURES = 24


class Contest(NamedTuple):
    """The teams by their names, the game, and the seeds that they all play."""

    teams: dict[str, Team]
    game: Game
    seeds: range


def plan_contest(
    entries: Mapping[str, TeamEntry], game: Game | None, games: int | None, seed: int | None
) -> Contest:
    """Check all the input. This plays and starts nothing."""
    game = game or _game_of_first_run(entries)
    if games is None:
        usual = game.validation_games if isinstance(game, ExternalGame) else VALIDATION_GAMES
        games = min(usual, MAX_GAMES)
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"games: should be from 1 to {MAX_GAMES:,}, not {games}")
    teams = {name: _team(entry, game) for name, entry in entries.items()}
    if isinstance(game, ExternalGame | OwnGame):
        for team in teams.values():
            checked_team(team, game.language, game.team_size)
        return Contest(teams, game, seeds_in_a_row(seed or 0, games))
    evaluator = arena_evaluator(game, 1)
    for team in teams.values():
        evaluator.check(team)
    return Contest(teams, game if seed is None else game.replace(seed=seed), range(games))


def compare_teams(
    entries: Mapping[str, TeamEntry], contest: Contest, threads: int | None, observer: Observer
) -> Comparison:
    teams, game, seeds = contest
    notes = [*notes_on_runs(entries, teams, game)]
    with _evaluator(game, threads, observer) as evaluator:
        observer.stage_began("evaluating", 0, len(teams) * len(seeds))
        played = evaluator.play([Trial(team, seeds) for team in teams.values()])
    results, games = dict(zip(teams, played, strict=True)), count(len(seeds), "unseen game")
    if isinstance(game, ExternalGame | OwnGame):
        measure, noun, contrasts = "score", "seed", _of_scores(results)
        setting = f"{game.language.name}, seeds {seeds[0]} to {seeds[-1]}"
        outcomes = [each.scores for each in played]
    else:
        measure, noun, contrasts = "win_rate", "game", _of_wins(results, game)
        setting, outcomes = game.describe(), [each.measures["wins"] for each in played]
    if len(teams) == 2:
        notes.insert(0, _where_they_differ([*teams][1], outcomes[1] - outcomes[0], noun, seeds))
    main, *details = filter(None, contrasts)
    setting = f"Each played the same {games}: {setting}"
    return Comparison(measure, setting, tuple(notes), main, tuple(details))


def _game_of_first_run(entries: Mapping[str, TeamEntry]) -> Game:
    for name, entry in entries.items():
        if isinstance(entry, RunFolder | Run | OwnRun):
            if scenario := scenario_of(entry):
                return scenario
            raise InputError(
                f"{name}: this run does not hold its game; name a game file too or, in Python, "
                "pass the game"
            )
    return kind_of_arena(entries.values())()


def _team(entry: TeamEntry, game: Game) -> Team:
    if isinstance(entry, Team | Run | OwnRun):
        return entry if isinstance(entry, Team) else entry.team
    path = entry.team_path if isinstance(entry, RunFolder) else entry
    return Team.load(path, game.language) if isinstance(game, OwnGame) else read_team(path, game)


def _evaluator(
    game: Game, threads: int | None, observer: Observer
) -> AbstractContextManager[Evaluator]:
    if isinstance(game, OwnGame):
        return game._evaluator()
    if isinstance(game, ExternalGame):
        return open_evaluator(game, threads, observer)
    evaluator = arena_evaluator(game, threads, observer, measured=True)
    evaluator.compile(observer)
    return nullcontext(evaluator)


def _of_scores(results: Mapping[str, Results]) -> Iterator[Contrast | None]:
    """The score, and then each measure that every team gave."""
    scores = {name: each.scores for name, each in results.items()}
    yield of_games("Mean score", scores, is_share=False)
    names = [*next(iter(results.values())).measures][:_MOST_MEASURES]
    yield from (_of_measure(name, name, results) for name in names)


def _of_wins(results: Mapping[str, Results], scenario: ArenaGame) -> Iterator[Contrast | None]:
    """The wins, those in each environment of a mix, the losses, and how the teams play."""
    wins = {name: each.measures["wins"] for name, each in results.items()}
    yield of_games("Win rate", wins, is_share=True)
    places = short_environment_names(scenario)
    for index, place in enumerate(places if len(places) > 1 else ()):
        here = {name: its[index :: len(places)] for name, its in wins.items()}
        yield of_games(f"Win rate with {place}", here, is_share=True)
    losses = {name: each.measures["losses"] for name, each in results.items()}
    yield of_games("Loss rate", losses, is_share=True)
    for name, style in task_for(scenario).styles.items():
        yield _of_measure(style.title, name, results)


def _of_measure(title: str, measure: str, results: Mapping[str, Results]) -> Contrast | None:
    if not all(measure in each.measures for each in results.values()):
        return None
    values = {name: each.measures[measure] for name, each in results.items()}
    return of_games(title, values, is_share=False)


def _where_they_differ(second: str, changes: Values, noun: str, seeds: range) -> str:
    """Name a game of each kind, which the user can then watch."""
    parts = [
        f"{word} in {count(len(found), 'game')} (such as {noun} {seeds[found[0]]})"
        for word, found in [
            ("better", np.flatnonzero(changes > 0)),
            ("worse", np.flatnonzero(changes < 0)),
        ]
        if len(found)
    ]
    return f"{second} did {' and '.join(parts)}." if parts else "They did alike in every game."
