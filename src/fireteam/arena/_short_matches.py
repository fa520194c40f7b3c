"""Batches of short matches of capture the flag, in which trees drive red."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam._flags import RED, Routine
from fireteam.arena._arena import Arena
from fireteam.arena._batches import NO_BATCH, Batch
from fireteam.arena._building import build_short_match_world
from fireteam.arena._codes import MAX_UPDATES
from fireteam.arena._flag_game import advance
from fireteam.arena._flag_rules import ShortMatchRules, for_two_sides
from fireteam.arena._language import WORD_SETS
from fireteam.arena._map import Map
from fireteam.arena._measures import FLAG_MEASURES, MEASURES, flag_measures_of
from fireteam.trees import Team


class ShortMatchArena(Arena):
    """Trees or a commander's routine drive blue. No Python runs during a match."""

    # The damage is what red did to blue, and what blue did to red.
    _ENDING = ("wins", "losses", "updates", "captures", "conceded", "damage", "damage_taken")
    _MEASURES = (*MEASURES, *FLAG_MEASURES)
    _SETS = tuple(WORD_SETS)

    def __init__(
        self, rules: ShortMatchRules, layout: Map, opponent: Team | Routine, measured: bool = False
    ) -> None:
        self._match_rules = rules
        self._routine = opponent if isinstance(opponent, Routine) else None
        team = opponent if isinstance(opponent, Team) else None
        super().__init__(for_two_sides(rules), layout, team, measured)

    def _build(self) -> NDArray[np.void]:
        return build_short_match_world(self._match_rules, self._layout, self._routine)

    def _advance(
        self,
        games: NDArray[np.void],
        instructions: NDArray[np.void],
        until: int = MAX_UPDATES,
        batch: Batch = NO_BATCH,
    ) -> None:
        advance(self._worlds, games, instructions, until, batch)

    def _endings(self, fixtures: NDArray[np.void]) -> NDArray[np.int64]:
        (red, blue), damage = fixtures["captures"].T, fixtures["damage"].T
        return np.array([red > blue, red < blue, fixtures["updates"], red, blue, *damage], np.int64)

    def _measures(self, fixtures: NDArray[np.void]) -> NDArray[Any]:
        return np.vstack([super()._measures(fixtures), flag_measures_of(fixtures, RED)])
