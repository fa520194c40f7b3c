"""Capture the flag as any game of it can tell it: sides, flag events, states and roles."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import IntEnum, auto
from threading import Event
from typing import Any, NamedTuple, Protocol, runtime_checkable

from fireteam.storage._settings import Number, Settings, setting
from fireteam.trees import Team

RED, BLUE = 0, 1
SIDES = ("red", "blue")

# Seen from one side. A dropped flag is still away.
STATES = ("both_home", "theirs_away", "ours_away", "both_away")


def state_index(ours_away: Any, theirs_away: Any) -> Any:
    """Return the place in `STATES`, for two truth values or for arrays of them."""
    return 2 * ours_away + theirs_away


class Role(IntEnum):
    """In the order that they are handed out, from the agent nearest its own base."""

    DEFEND = 0
    ROAM = auto()
    ESCORT = auto()
    ATTACK = auto()


ROLES = tuple(role.name.lower() for role in Role)


class Change(IntEnum):
    """What can happen to a flag that changes the state."""

    TAKEN = 1
    RETURNED = auto()
    CAPTURED = auto()


# Each change, as an event for the side that owns the flag, and for the other side.
_EVENTS = {
    Change.TAKEN: ("they_take", "we_take"),
    Change.RETURNED: ("ours_returns", "theirs_returns"),
    Change.CAPTURED: ("they_capture", "we_capture"),
}
SIGNS = {
    "we_take": 1,
    "ours_returns": 1,
    "we_capture": 1,
    "they_take": -1,
    "theirs_returns": -1,
    "they_capture": -1,
}
CAPTURES = _EVENTS[Change.CAPTURED]


class FlagEvent(NamedTuple):
    """A change to the flag of `owner`, and which flags are away after it."""

    seconds: float
    change: Change
    owner: int
    away: tuple[bool, bool]

    def name_for(self, side: int) -> str:
        return _EVENTS[self.change][side != self.owner]

    def state_for(self, side: int) -> str:
        return STATES[state_index(self.away[side], self.away[1 - side])]


# For a number of agents, how many take each role. Any who are left over keep the role they have.
# No roles at all leaves them to the game's own leader, if it has one.
Splitter = Callable[[int], Mapping[str, int]]


def split_rows(split: Splitter, team_size: int) -> list[list[int]]:
    """List the agents for each role: with no carrier, and with one, who takes no order."""
    splits = split(team_size), split(team_size - 1)
    return [[counts.get(role, 0) for role in ROLES] for counts in splits]


class Routine(NamedTuple):
    """A commander that does not learn, as data, so that a game can follow it without Python.

    In each mood it has a way to split its agents in each state, and it starts in the first mood.
    """

    moods: Sequence[Mapping[str, Splitter]]
    # If no flag is taken for `patience` seconds, it goes on to its next mood by `mood_chance`.
    patience: float = math.inf
    mood_chance: float = 0
    # A restless one instead draws any mood: at the start, after each event, and after such a wait.
    is_restless: bool = False


class OrderRules(Settings):
    order_delay: Number = setting(
        3, "the seconds from a change of the flags to new orders, as in Quake", 0, 600
    )


class GameEndedError(OSError):
    """A match cannot go on, as when its server has crashed."""


class FlagGame(Protocol):
    """One match in progress."""

    def order(self, side: int, split: Splitter) -> None:
        """Hand out roles, after the game's delay, to the side's agents other than a carrier."""

    def next_event(self, until: float) -> FlagEvent | None:
        """Play on to the next event, or return None once the game's time reaches `until`."""


@runtime_checkable
class TreeGame(FlagGame, Protocol):
    """A match whose agents can follow trees."""

    def follow(self, side: int, team: Team) -> None:
        """Have the side follow the team's trees from now on, until it is next given an order."""


class FlagEnvironment(Protocol):
    """A game with its rules and map settled, for any number of matches at once."""

    def prepare(self) -> None:
        """Do whatever slow work all matches share."""

    def match(self, seed: int, number: int, stop: Event) -> AbstractContextManager[FlagGame]:
        """Once `stop` is set, playing it raises `CancelledError`."""
