"""What a learner is told about a game."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from fireteam._errors import InputError, quote, suggest

MAX_NAMES = 64
MAX_ROLES = 12


@dataclass(frozen=True, init=False)
class Game:
    """A game's states, the events that move it between them, and the roles that agents take.

    For a game that is only one round after another, use `Game.of_rounds`.

    Args:
        states: The situations that may want different splits. A match begins in the first.
        events: Each event's sign: +1 if it is good for our team, and -1 if it is bad.
        scoring: The events that score a point: for us if their sign is +1, or else for them.
        roles: What an agent can be told to be.
        order_delay: How many seconds a new split takes to reach the agents. A split that an
            event replaces sooner was never played, and is not judged. With any delay, `bayes`
            also holds each experiment for a while.

    Raises:
        InputError: A name is missing or repeated, or there are over 12 roles, 64 states or
            64 events.

    Example:
        >>> siege = Game(
        ...     states=["gate_shut", "gate_open"],
        ...     events={"breach": +1, "repair": -1, "keep_taken": +1, "camp_burnt": -1},
        ...     scoring=["keep_taken", "camp_burnt"],
        ...     roles=["ram", "archer", "guard"],
        ... )
        >>> siege.roles
        ('ram', 'archer', 'guard')
    """

    states: tuple[str, ...]
    events: Mapping[str, int]
    scoring: tuple[str, ...]
    roles: tuple[str, ...]
    order_delay: float

    def __init__(
        self,
        *,
        states: Sequence[str],
        events: Mapping[str, int],
        scoring: Sequence[str],
        roles: Sequence[str],
        order_delay: float = 0,
    ) -> None:
        if not isinstance(order_delay, int | float) or not 0 <= order_delay < math.inf:
            raise InputError(f"order_delay: should be 0 or more seconds, not {quote(order_delay)}")
        object.__setattr__(self, "order_delay", order_delay)
        object.__setattr__(self, "states", _names("states", states, MAX_NAMES))
        object.__setattr__(self, "scoring", _names("scoring", scoring, MAX_NAMES))
        object.__setattr__(self, "roles", _names("roles", roles, MAX_ROLES))
        if not isinstance(events, Mapping):
            raise InputError("events: should give each a sign, as in {'goal': +1, 'foul': -1}")
        for event in _names("events", list(events), MAX_NAMES):
            if events[event] not in (1, -1):
                raise InputError(f"events: the sign of {quote(event)} should be +1 or -1")
        object.__setattr__(self, "events", {event: int(sign) for event, sign in events.items()})
        for event in self.scoring:
            require_known("event", event, events)

    @classmethod
    def of_rounds(cls, roles: Sequence[str], *, states: Sequence[str] = ("round",)) -> "Game":
        """A game of plain rounds, with no events or clock. Report each with `end_round`.

        Args:
            roles: What an agent can be told to be.
            states: Kinds of round that may want different splits, such as the maps.

        Returns:
            The game.

        Raises:
            InputError: A name is missing or repeated, or there are too many.

        Example:
            >>> Game.of_rounds(["tank", "healer", "archer"]).states
            ('round',)
        """
        return cls(
            states=states, events={"win": 1, "loss": -1}, scoring=["win", "loss"], roles=roles
        )


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"unknown {kind} {quote(name)}{suggest(str(name), known)}")


def _names(what: str, names: Sequence[str], most: int) -> tuple[str, ...]:
    if isinstance(names, str) or not all(isinstance(name, str) and name for name in names):
        raise InputError(f"{what}: should be a list of names, not {quote(names)}")
    if not 1 <= len(names) <= most:
        raise InputError(f"{what}: there should be from 1 to {most}, not {len(names)}")
    if repeated := [name for name in names if list(names).count(name) > 1]:
        raise InputError(f"{what}: {quote(repeated[0])} is there twice")
    return tuple(names)
