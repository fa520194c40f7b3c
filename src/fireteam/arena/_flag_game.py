"""Capture the flag in the compiled arena, played from one flag event to the next."""

import copy
import math
from concurrent.futures import CancelledError
from contextlib import nullcontext
from threading import Event
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fireteam._errors import InputError
from fireteam._flags import Change, FlagEvent, Role, Splitter, split_rows
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._batches import NO_BATCH, Batch
from fireteam.arena._building import build_flag_world
from fireteam.arena._codes import NONE, UPDATES_A_SECOND, Control
from fireteam.arena._flag_rules import FlagRules
from fireteam.arena._game import LAST_UPDATE, FlagPlace, new_games
from fireteam.arena._language import WORD_SETS
from fireteam.arena._map import Map
from fireteam.arena._program import INSTRUCTION
from fireteam.arena._recording import Recorder
from fireteam.arena._teams import program_of
from fireteam.trees import Team

# Compiled code cannot be interrupted, so one call is kept to a fraction of a second.
_UPDATES_IN_A_CALL = 100_000
_NO_TREES = np.zeros(0, INSTRUCTION)


class FlagArena:
    """One set of rules on one map, for any number of matches at once."""

    def __init__(self, rules: FlagRules, layout: Map, version: int = RULES_VERSION) -> None:
        self._rules = rules
        self._worlds = build_flag_world(rules, layout)
        self._worlds["reach_ignores_walls"] = version == 1

    def prepare(self) -> None:
        advance(self._worlds, new_games(self._worlds, 0, range(0)), _NO_TREES, 0)

    def match(self, seed: int, number: int, stop: Event) -> "nullcontext[ArenaFlagGame]":
        return nullcontext(self.start(seed, number, stop))

    def start(self, seed: int, number: int, stop: Event | None = None) -> "ArenaFlagGame":
        games = new_games(self._worlds, seed, range(number, number + 1))
        return ArenaFlagGame(self._worlds, games, self._rules, stop or Event())


class ArenaFlagGame:
    def __init__(
        self, worlds: NDArray[np.void], games: NDArray[np.void], rules: FlagRules, stop: Event
    ) -> None:
        self._worlds, self._games, self._stop = worlds, games, stop
        self._game = games[0]
        self._side, self._delay = rules.team, int(worlds["order_delay"][0])
        self._teams: list[Team | None] = [None, None]
        self._instructions = _NO_TREES
        self._recorded = range(0)
        self.recorder: Recorder | None = None
        self.recorded_teams: list[Team | None] = []

    @property
    def team_size(self) -> int:
        return self._side.size

    @property
    def has_only_trees(self) -> bool:
        return all(self._teams)

    def copy(self) -> "ArenaFlagGame":
        """Return an independent game that goes on from this point. This must not be recording."""
        twin = copy.copy(self)
        twin._games, twin._teams = self._games.copy(), [*self._teams]
        twin._game = twin._games[0]
        return twin

    def record(self, first: int, last: int) -> None:
        """Record the play from update `first` to update `last`, into `recorder`.

        A replay shows one tree for each agent, so the recording ends early if the teams change.
        """
        self._recorded = range(first, last)

    def order(self, side: int, split: Splitter) -> None:
        self.follow(side, None)
        command = self._game["commands"][side]
        # Whether there is a carrier is known only when the orders are given.
        command["splits"] = split_rows(split, self._side.size)
        now = self._game["now"]
        # The first orders take effect at once, with no delay.
        command["due_at"] = now + (self._delay if now else 1)

    def follow(self, side: int, team: Team | None) -> None:
        """Have the side follow trees. With no team, its agents keep their roles until ordered."""
        if team is self._teams[side]:
            return
        if self.recorder:
            self.recorder.close()
            self._recorded = range(0)
        self._teams[side] = team
        program = program_of([(each, self._side) for each in self._teams], WORD_SETS)
        self._instructions, self._game["uses_teamwork"] = (
            program.instructions,
            program.uses_teamwork,
        )
        has_tree = np.repeat([each is not None for each in self._teams], self._side.size)
        control, root, role = (
            self._game["agents"][name][: len(has_tree)] for name in ("control", "root", "role")
        )
        control[:], root[has_tree] = np.where(has_tree, Control.TREE, Control.SCRIPT), program.roots
        role[~has_tree & (role == NONE)] = Role.ROAM
        # Orders that are still on their way must not reach the trees.
        self._game["commands"][side]["splits"] = 0

    def next_event(self, until: float) -> FlagEvent | None:
        game, last = self._game, math.ceil(until * UPDATES_A_SECOND - 1e-6)
        while (now := int(game["now"])) < last:
            if self._stop.is_set():
                raise CancelledError
            if now >= LAST_UPDATE:
                raise InputError(
                    f"a run can last for {LAST_UPDATE // (86_400 * UPDATES_A_SECOND)} days "
                    "of game time; ask for fewer captures"
                )
            self._play(now, last)
            if change := int(game["flag_change"]):
                red, blue = (game["flag"]["place"] != FlagPlace.HOME).tolist()
                seconds = int(game["now"]) / UPDATES_A_SECOND
                return FlagEvent(seconds, Change(change), int(game["changed_flag"]), (red, blue))
        return None

    def _play(self, now: int, last: int) -> None:
        if now not in self._recorded:
            if now < self._recorded.start:
                last = min(last, self._recorded.start)
            self._advance(min(last, now + _UPDATES_IN_A_CALL))
            return
        if not self.recorder:
            self._advance(now)  # A new game must first spawn its agents.
            self.recorder = Recorder(self._worlds, self._games, len(self._recorded))
            self.recorded_teams = [*self._teams]
        self._advance(now + 1)
        self.recorder.note()

    def _advance(self, until: int) -> None:
        advance(self._worlds, self._games, self._instructions, until)


def advance(
    worlds: NDArray[np.void],
    games: NDArray[np.void],
    instructions: NDArray[np.void],
    until: int,
    batch: Batch = NO_BATCH,
) -> None:
    # Numba is slow to import, and only playing needs it.
    from fireteam.arena._engine import flag_match

    cast("Any", flag_match.advance)(worlds, games, instructions, until, *batch)
