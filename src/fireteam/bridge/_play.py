"""From a game file's settings to its evaluator, its task and a game to watch."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from fireteam._threads import check_threads
from fireteam.bridge._copy import Copy, Program
from fireteam.bridge._evaluator import results_of, running_copies
from fireteam.bridge._function import NamedFunction
from fireteam.bridge._repeats import checking_repeats
from fireteam.bridge._settings import GameSettings, parsed_team
from fireteam.own_game._evaluator import open_evaluator
from fireteam.runs._cluster_evaluator import on_cluster
from fireteam.runs._evaluator import Evaluator
from fireteam.runs._progress import Observer
from fireteam.runs._task import Task
from fireteam.search._trials import Results, Trial
from fireteam.search.coevolution._coevolution import Opposition
from fireteam.trees import Team


def game_task(game: GameSettings) -> Task:
    return Task(
        game,
        game.language,
        start=parsed_team(game.search.start, game),
        opposition=Opposition(game.team_size) if game.opponent else None,
        rules=game.rules_version,
        validation_games=game.validation_games,
    )


def game_evaluator(
    game: GameSettings, threads: int | None, observer: Observer, scheduler: str | None = None
) -> AbstractContextManager[Evaluator]:
    """Opening this runs the game's command, or imports its function."""
    threads = check_threads(threads)
    if scheduler is None:
        return checking_repeats(partial(_at_home, game, threads), observer)
    on_worker = partial(_at_home, game, 1, Observer())
    return checking_repeats(partial(on_cluster, scheduler, on_worker), observer)


def play_watched(game: GameSettings, team: Team, seed: int) -> Results:
    """One game, with no time limit and no second try. What it prints is shown."""
    if not (command := game.watch_command or game.command):
        with _function_evaluator(game, 1, None) as evaluator:
            return evaluator.play([Trial(team, [seed])])[0]
    program = replace(_program(game, command), time_limit=None)
    with closing(Copy(program, echo=_show)) as copy:
        copy.start()
        return results_of([copy.play_once(team, seed, watch=True)])


@contextmanager
def _at_home(game: GameSettings, threads: int, observer: Observer) -> Iterator[Evaluator]:
    observer.stage_began("starting", 0, None)
    with (
        running_copies(_program(game, game.command), threads, observer)
        if game.command
        else _function_evaluator(game, threads, game.time_limit)
    ) as evaluator:
        yield evaluator


def _program(game: GameSettings, command: tuple[str, ...]) -> Program:
    limits, opponent = (game.time_limit, game.start_limit), parsed_team(game.opponent, game)
    return Program(
        Path(game.folder),
        command,
        game.language,
        game.team_size,
        *limits,
        opponent,
        game.known_errors,
    )


def _function_evaluator(
    game: GameSettings, processes: int, time_limit: float | None
) -> AbstractContextManager[Evaluator]:
    """The file is imported now, so that a fault in it is not blamed on a team."""
    file, _, name = str(game.play).rpartition(":")
    function = NamedFunction(Path(game.folder, file), name)
    function.load()
    opponent = parsed_team(game.opponent, game)
    return open_evaluator(
        function, game.team_size, processes, opponent=opponent, time_limit=time_limit
    )


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
