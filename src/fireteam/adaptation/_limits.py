"""What a designer asks of the splits: where they begin, and the least and most of each role."""

import math
from collections.abc import Mapping
from numbers import Real

from fireteam._errors import InputError, count, quote, suggest
from fireteam.adaptation._shares import MAX_TEAM_SIZE, Shares, require_whole, whole_agents


class RoleLimits:
    """The least and the most agents for each role, in the order of the roles."""

    def __init__(
        self,
        roles: tuple[str, ...],
        least: Mapping[str, int] | None,
        most: Mapping[str, int] | None,
    ) -> None:
        self.named_least = _counts("least", roles, least)
        self.named_most = _counts("most", roles, most)
        self.least = tuple(self.named_least.get(role, 0) for role in roles)
        self.most = tuple(self.named_most.get(role, MAX_TEAM_SIZE) for role in roles)
        for role, low, high in zip(roles, self.least, self.most, strict=True):
            if low > high:
                raise InputError(f"least: {quote(role)} needs {low}, but its most is {high}")

    def require_enough(self, agents: int) -> None:
        if sum(self.least) > agents:
            raise InputError(
                f"least: {_listed(self.named_least)} need {count(sum(self.least), 'agent')}, "
                f"and the team has {agents}"
            )

    def require_room(self, agents: int) -> None:
        if sum(self.most) < agents:
            raise InputError(
                f"most: {_listed(self.named_most)} have room for {count(sum(self.most), 'agent')}, "
                f"not {agents}"
            )

    def deal(self, shares: Shares, agents: int) -> list[int]:
        """Return the counts within the limits that are nearest to the shares.

        If the agents are too few for the lower limits, they are dealt in proportion to those.
        """
        counts = whole_agents(shares, agents)
        if not self.named_least and not self.named_most:
            return counts
        if agents < sum(self.least):
            return whole_agents(self.least, agents)
        counts = [*map(min, map(max, counts, self.least), self.most)]
        while spare := agents - sum(counts):
            step, bounds = (1, self.most) if spare > 0 else (-1, self.least)
            wants = {
                role: round(step * (shares[role] * agents - counts[role]), 9)
                for role, bound in enumerate(bounds)
                if counts[role] != bound
            }
            counts[max(wants, key=wants.__getitem__)] += step
        return counts

    def in_units(self, agents: int, units: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the limits, rounded outward, for a team that is dealt out as `units` parts."""
        if agents <= units:
            return self.least, self.most
        return (
            tuple(least * units // agents for least in self.least),
            tuple(math.ceil(most * units / agents) for most in self.most),
        )


def first_shares(roles: tuple[str, ...], weights: Mapping[str, float] | None) -> Shares:
    """Return each role's share in the designer's first split, or else in the even split."""
    if weights is None:
        return (1 / len(roles),) * len(roles)
    _require_roles("first_split", roles, weights)
    for role, weight in weights.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) <= MAX_TEAM_SIZE:
            raise InputError(
                f"first_split: {quote(role)}: should be a number from 0 to {MAX_TEAM_SIZE:,}, "
                f"not {quote(weight)}"
            )
    if not (total := sum(map(float, weights.values()))):
        raise InputError("first_split: give some agents to at least one role")
    return tuple(float(weights.get(role, 0)) / total for role in roles)


def _counts(name: str, roles: tuple[str, ...], given: Mapping[str, int] | None) -> dict[str, int]:
    if given is None:
        return {}
    _require_roles(name, roles, given)
    return {
        role: require_whole(f"{name}: {quote(role)}", agents, MAX_TEAM_SIZE)
        for role, agents in given.items()
    }


def _require_roles(name: str, roles: tuple[str, ...], given: object) -> None:
    if not isinstance(given, Mapping):
        raise InputError(f"{name}: should give roles their numbers, as in {{{roles[0]!r}: 1}}")
    for role in given:
        if role not in roles:
            raise InputError(f"{name}: unknown role {quote(role)}{suggest(str(role), roles)}")


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{quote(role)} ({agents})" for role, agents in counts.items())
