"""Recording a game, by playing it one update at a time and reading the engine's own state."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._game import state_bytes, states_in
from fireteam.arena._records import read_column

# This is two minutes of play. A longer battle is recorded at every second update, or less often.
MAX_FRAMES = 7200

_OF_GAME = ("now", "captures", "flag_change")
_OF_AGENTS = (
    *("alive", "health", "position", "facing", "weapon", "rounds"),
    *("choice", "goal", "role", "target", "sensors", "hurt_by", "hurt_with", "died_at"),
    *("patient", "signalled_at"),
)
_OF_MEMORIES = ("sensed_at", "in_view", "located", "position")
_OF_FLAGS = ("place", "position", "carrier")
_OF_ITEMS = ("returns_at", "taken_by")
_OF_SHOTS = ("fired_at", "origin", "position", "weapon", "shooter")
_MOST_SHOTS = 100_000
_BYTES_OF_COPIES = 1_000_000


@dataclass(frozen=True)
class Recording:
    """`frames` holds fields of the engine's records, by frame and then as the engine indexes them.

    `shots` has a column for each of `_OF_SHOTS`, and `ended_at`. Its positions are the last ones.
    """

    frames: dict[str, NDArray[Any]]
    shots: dict[str, NDArray[Any]]
    sides: list[int]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.frames[name]

    def __len__(self) -> int:
        return len(self.frames["now"])

    def signals(self, span: int) -> NDArray[np.bool_]:
        """Say for each frame, agent and signal whether it is raised. One lasts `span` updates."""
        is_fresh = self["now"][:, None, None] - self["signalled_at"] < span
        return np.asarray(is_fresh & self["alive"][..., None])

    def thinned(self) -> "Recording":
        """Return a copy with half the frames and shots, but the same first and last frame."""
        kept = np.unique([*range(0, len(self), 2), len(self) - 1])
        return replace(
            self,
            frames={name: values[kept] for name, values in self.frames.items()},
            shots={name: values[::2] for name, values in self.shots.items()},
        )


class Recorder:
    """A recorder of a game that has started. Call `note` after each later update."""

    def __init__(
        self, worlds: NDArray[np.void], games: NDArray[np.void], updates: int = MAX_FRAMES
    ) -> None:
        self._game = game = games[0]
        self._last = int(game["now"]) + updates
        self._stride = math.ceil(updates / MAX_FRAMES)
        self._agents, self._items = int(game["agent_count"]), int(worlds["item_count"][0])
        self._frames: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._shots: list[tuple[Any, ...]] = []
        # Reading a field costs more than copying them all, so copies are read many at a time.
        self._state, self._copies = state_bytes(games)[0], bytearray()
        game["is_recorded"] = True
        self._take_frame()

    def note(self) -> None:
        game = self._game
        self._take_shots(game["spent"], game["spent_count"])
        game["spent_count"] = 0
        left = self._last - int(game["now"])
        if left % self._stride == 0:
            self._take_frame()
        if left == 0:
            self.close()

    def finish(self) -> Recording:
        self.close()
        self._read_copies()
        columns = zip(*self._shots, strict=True) if self._shots else [()] * (len(_OF_SHOTS) + 1)
        return Recording(
            {name: np.concatenate(values) for name, values in self._frames.items()},
            dict(zip((*_OF_SHOTS, "ended_at"), map(np.array, columns), strict=True)),
            self._game["agents"]["side"][: self._agents].tolist(),
        )

    def close(self) -> None:
        if self._game["is_recorded"]:
            self._take_shots(self._game["projectiles"], self._game["projectile_count"])
            self._game["is_recorded"] = False

    def _take_frame(self) -> None:
        self._copies += self._state.data
        if len(self._copies) > _BYTES_OF_COPIES:
            self._read_copies()

    def _read_copies(self) -> None:
        for name, values in self._fields(states_in(self._copies, self._game.dtype)):
            # Copy it, since a slice would keep its whole column in memory.
            self._frames[name].append(values.copy())
        self._copies = bytearray()

    def _fields(self, states: NDArray[np.void]) -> Iterator[tuple[str, NDArray[Any]]]:
        agents, count, items = states["agents"], self._agents, self._items
        yield from ((name, states[name]) for name in _OF_GAME)
        yield from ((name, read_column(agents, name)[:, :count]) for name in _OF_AGENTS)
        for name in _OF_MEMORIES:
            yield f"memory_{name}", read_column(agents["memories"], name)[:, :count, :count]
        yield from ((f"flag_{name}", states["flag"][name]) for name in _OF_FLAGS)
        yield from ((f"item_{name}", states["items"][name][:, :items]) for name in _OF_ITEMS)
        yield "knows_item", read_column(agents["items"], "known")[:, :count, :items]
        yield "orders_due_at", states["commands"]["due_at"]

    def _take_shots(self, shots: np.void, count: int) -> None:
        if count and len(self._shots) < _MOST_SHOTS:
            columns = (read_column(shots, name)[:count].tolist() for name in _OF_SHOTS)
            self._shots += [(*shot, int(self._game["now"])) for shot in zip(*columns, strict=True)]
