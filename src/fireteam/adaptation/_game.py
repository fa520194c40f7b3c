"""What a learner is told about a game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fireteam._errors import InputError, quote, suggest

MAX_NAMES = 64
MAX_ROLES = 12


@dataclass(frozen=True, init=False)
class Game:
    """A game's states, the events that move it between them, and the roles that agents take.

    `events` gives each a sign: +1 if it is good for our team, and -1 if it is bad. `scoring`
    names those that score a point: for us if their sign is +1, and for them if it is -1.
    `order_delay` is how many seconds a new split takes to reach the agents. A split that an
    event replaces sooner was never played, and is not judged.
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
            require_known("event", event, list(events))


def require_known(kind: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise InputError(f"unknown {kind} {quote(name)}{suggest(str(name), known)}")


def _names(what: str, names: Sequence[str], most: int) -> tuple[str, ...]:
    if isinstance(names, str) or not all(isinstance(name, str) and name for name in names):
        raise InputError(f"{what}: should be a list of names, not {quote(names)}")
    if not 1 <= len(names) <= most:
        raise InputError(f"{what}: there should be from 1 to {most}, not {len(names)}")
    if repeated := [name for name in names if list(names).count(name) > 1]:
        raise InputError(f"{what}: {quote(repeated[0])} is there twice")
    return tuple(names)
