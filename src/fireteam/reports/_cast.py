"""Who plays in a replay: what to call each side and each agent, and the tree that drives it."""

from collections.abc import Sequence
from typing import NamedTuple

from fireteam._errors import InputError
from fireteam._flags import SIDES
from fireteam.arena._codes import TEAM
from fireteam.arena._rules import Member, Rules, Side, members
from fireteam.arena._teams import fitted
from fireteam.trees import Language, Team, Tree
from fireteam.trees._team import function_names

# A replay holds the value of every test at every decision, so it limits a team's size.
MAX_NODES = 20_000


class Lineup(NamedTuple):
    """One side. `title` begins the name of each of its agents, and `team` may drive them."""

    title: str
    colour: str
    team: Team | None


class Function(NamedTuple):
    """A tree, with the name that it has in its team's file."""

    side: int
    name: str
    tree: Tree
    language: Language


class Actor(NamedTuple):
    """One agent. Its `number` is also the key that selects it."""

    side: int
    number: int
    name: str
    badge: str
    body: Member
    function: Function | None


class Cast(NamedTuple):
    """The sides and the agents, both in the engine's order, and which side is ours."""

    sides: Sequence[Lineup]
    agents: Sequence[Actor]
    ours: int


def check_size(team: Team) -> None:
    if team.nodes > MAX_NODES:
        raise InputError(
            f"{team.source}: {team.nodes:,} nodes are over the limit of {MAX_NODES:,} for a replay"
        )


def battle_cast(rules: Rules, team: Team, opponent: Team | None) -> Cast:
    cast = _cast(rules, [Lineup("", "blue", team), Lineup("Enemy", "orange", opponent)], TEAM)
    if rules.enemy.size > 1:
        return cast
    *ours, enemy = cast.agents
    name = f"Enemy {enemy.body.name}".strip()
    return cast._replace(agents=[*ours, enemy._replace(name=name, badge="E")])


def flag_cast(rules: Rules, teams: Sequence[Team | None], ours: int) -> Cast:
    """Cast red and blue. A side with no team has a commander."""
    sides = [Lineup(side.title(), side, team) for side, team in zip(SIDES, teams, strict=True)]
    return _cast(rules, sides, ours)


def _cast(rules: Rules, sides: Sequence[Lineup], ours: int) -> Cast:
    """Number the agents from 1, ours first, so that no two share a badge."""
    settings, agents = (rules.team, rules.enemy), []
    for side, lineup in enumerate(sides):
        first = 1 if side == ours else 1 + settings[ours].size
        functions = _functions(side, lineup.team, settings[side])
        for index, body in enumerate(members(rules, side)):
            number = first + index
            kind = f"{lineup.title} {body.name}".strip().capitalize() or "Agent"
            name = f"{kind} {number}"
            agents.append(Actor(side, number, name, str(number), body, functions[index]))
    return Cast(sides, agents, ours)


def _functions(side: int, team: Team | None, settings: Side) -> Sequence[Function | None]:
    if team is None:
        return [None] * settings.size
    check_size(team)
    team = fitted(team, settings)
    named = zip(function_names(team), team.trees, strict=True)
    functions = [Function(side, name, tree, team.language) for name, tree in named]
    return functions * (settings.size // len(functions))
