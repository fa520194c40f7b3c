"""The games of capture the flag, by the names that scenarios give them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fireteam._errors import InputError, quote, suggest
from fireteam._flags import FlagEnvironment
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._flag_game import FlagArena
from fireteam.matches._commanders import Commander, Stock
from fireteam.matches._scenario import MatchScenario, MatchSettings, OpenArenaScenario
from fireteam.openarena._environment import OpenArena

DEFAULT_GAME = "arena"
# This is the game of short matches, which trees evolve for.
FLAGS = "flags"


class GameKind(NamedTuple):
    scenario: type[MatchSettings]
    # This takes such a scenario, and refuses one that cannot be played.
    environment: Callable[[Any], FlagEnvironment]
    # This takes a team's size and a seed.
    stock_leader: Callable[[int, int], Commander]
    # Stored runs record this version of the game's rules.
    rules: int = 1


GAMES: Mapping[str, GameKind] = {
    "arena": GameKind(
        MatchScenario, lambda scenario: FlagArena(scenario, scenario.map), Stock, RULES_VERSION
    ),
    "openarena": GameKind(OpenArenaScenario, OpenArena, lambda *_: Commander()),
}


def scenario_kind(game: object, source: Path | None = None) -> type[MatchSettings]:
    name = str(game).lower()
    if name not in GAMES:
        place = f"{source}: " if source else ""
        if name == FLAGS:
            raise InputError(
                f"{place}game: {FLAGS} is for evolve; adapt plays {' or '.join(GAMES)}, "
                "and takes a team as --learner or --opponent"
            )
        raise InputError(f"{place}game: there is no {quote(game)}{suggest(name, GAMES)}")
    return GAMES[name].scenario
