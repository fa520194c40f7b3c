"""A split as each role's share of the team, which suits a team of any size."""

import itertools
import math
from collections.abc import Sequence
from functools import cache
from numbers import Integral

from fireteam._errors import InputError, quote

Shares = tuple[float, ...]

MAX_TEAM_SIZE = 10_000
_MOST_SPLITS = 300


def require_whole(name: str, value: object, most: int) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise InputError(f"{name}: should be a whole number from 0 to {most:,}, not {quote(value)}")
    return int(value)


def whole_agents(shares: Sequence[float], agents: int) -> list[int]:
    """Round by largest remainder. Of equal remainders, the later role's wins."""
    total = sum(shares)
    exact = [share * agents / total for share in shares]
    counts = [math.floor(value + 1e-9) for value in exact]
    if sum(counts) == agents:
        return counts
    by_remainder = sorted(range(len(exact)), key=lambda role: round(exact[role] - counts[role], 9))
    for role in by_remainder[::-1][: agents - sum(counts)]:
        counts[role] += 1
    return counts


@cache
def all_splits(roles: int, agents: int) -> tuple[Shares, ...]:
    """List every way to split the agents or, if there are over 300, to split a smaller team."""
    agents = max(agents, 1)
    while agents > 1 and math.comb(agents + roles - 1, agents) > _MOST_SPLITS:
        agents -= 1
    return tuple(
        tuple(choice.count(role) / agents for role in range(roles))
        for choice in itertools.combinations_with_replacement(range(roles), agents)
    )
