"""The game of a game file, as a `Game`: a program, or a function in a Python file."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from fireteam._threads import check_threads
from fireteam.bridge import ExternalGame
from fireteam.bridge._copy import Copy, Program
from fireteam.bridge._evaluator import results_of, running_copies
from fireteam.bridge._files import CODE, DATA, PROGRAMS, code_digests, digests
from fireteam.bridge._function import NamedFunction
from fireteam.bridge._godot import find_project, risky_calls
from fireteam.own_game._calls import code_of
from fireteam.own_game._evaluator import open_evaluator
from fireteam.runs._game import Evaluator, UsersGame
from fireteam.runs._progress import Observer
from fireteam.search._trials import Results, Trial
from fireteam.trees import Team

# A game that hangs is tried twice, and `check` must still end within a minute.
_SECONDS_IN_A_CHECK = 20


class FileGame(UsersGame):
    scenario: ExternalGame
    # Its games are always played in other processes, since they have a time limit.
    is_thread_safe = True

    def __init__(self, scenario: ExternalGame) -> None:
        super().__init__(
            scenario,
            scenario.language,
            rules=scenario.rules_version,
            validation_games=scenario.validation_games,
        )
        stored = scenario.search.start, scenario.opponent
        self.take_teams(scenario.team, *((it.trees, it.name) if it else None for it in stored))

    @contextmanager
    def open(
        self, threads: int | None, observer: Observer, *, measured: bool = False
    ) -> Iterator[Evaluator]:
        observer.stage_began("starting", 0, None)
        command, copies = self.scenario.command, check_threads(threads)
        with (
            running_copies(self._program(command), copies, observer)
            if command
            else self._function(copies, self.scenario.time_limit)
        ) as evaluator:
            yield evaluator

    def show(self, team: Team, seed: int) -> Results:
        """Play with no time limit and no second try, and show what the game prints."""
        if not (command := self.scenario.watch_command or self.scenario.command):
            with self._function(1, None) as evaluator:
                return evaluator.play([Trial(team, [seed])])[0]
        program = replace(self._program(command), time_limit=None)
        with closing(Copy(program, echo=_show)) as copy:
            copy.start()
            return results_of([copy.play_once(team, seed, watch=True)])

    def code(self) -> Mapping[str, str]:
        if command := self.scenario.command:
            return code_digests(Path(self.scenario.folder), command)
        return code_of(self._named_function(), f"the code of {self.scenario.play}")

    def data(self) -> Mapping[str, str]:
        # The game's own file is left out, since its settings are compared one by one.
        command = self.scenario.command or ()
        kinds = DATA | CODE | PROGRAMS if command else DATA
        found = digests(Path(self.scenario.folder), kinds, command)
        others = {self.scenario.file, *(self.code() if command else ())}
        return {name: digest for name, digest in found.items() if name not in others}

    def findings_in_code(self) -> list[str]:
        project = find_project(Path(self.scenario.folder), self.scenario.command or ())
        return risky_calls(project) if project else []

    def for_checking(self) -> "FileGame":
        limit = self.scenario.time_limit
        is_default = limit == ExternalGame.model_fields["time_limit"].default
        return (
            FileGame(self.scenario.replace(time_limit=_SECONDS_IN_A_CHECK)) if is_default else self
        )

    def _named_function(self) -> NamedFunction:
        file, _, name = str(self.scenario.play).rpartition(":")
        return NamedFunction(Path(self.scenario.folder, file), name)

    def _program(self, command: tuple[str, ...]) -> Program:
        file = self.scenario
        limits = file.time_limit, file.start_limit
        return Program(
            Path(file.folder),
            command,
            file.language,
            file.team_size,
            *limits,
            self.opponent,
            file.known_errors,
        )

    def _function(
        self, processes: int, time_limit: float | None
    ) -> AbstractContextManager[Evaluator]:
        function, agents = self._named_function(), self.scenario.team_size
        return open_evaluator(
            function, agents, processes, opponent=self.opponent, time_limit=time_limit
        )


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
