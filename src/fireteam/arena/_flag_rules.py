"""The numbers of capture the flag. The bodies, senses, weapons and items are the arena's own."""

from fireteam._flags import OrderRules
from fireteam.arena._codes import MAX_AGENTS, MAX_UPDATES
from fireteam.arena._rules import FAR, Mechanics, Rules, Side
from fireteam.storage._settings import Integer, Number, Settings, setting


class Flags(Settings):
    respawn: Integer = setting(
        300, "the updates until the dead return at their base", 1, MAX_UPDATES
    )
    return_after: Integer = setting(
        1800, "the updates until a dropped flag goes home", 1, MAX_UPDATES
    )
    range: Number = setting(10, "how far beyond its radius an agent can touch a flag", 10, FAR)
    base_range: Number = setting(150, "how far from a stand its guards and raiders go", 1, FAR)
    close_range: Number = setting(60, "how near agents keep to a stand or a carrier", 1, FAR)


class Squad(Side):
    size: Integer = setting(4, "the number of agents on each side", 1, MAX_AGENTS // 2)


class FlagRules(OrderRules, Mechanics):
    """The rules of capture the flag, which are the same for both sides."""

    fov: Number = setting(180, "the field of view, in degrees", 1, 360)
    view: Number = setting(350, "how far the agents see", 1, FAR)
    friendly_fire: bool = setting(False, "whether shots hurt allies too")
    team: Squad = Squad()
    flags: Flags = Flags()


class ShortMatchRules(FlagRules):
    """A match that is won, lost or drawn."""

    capture_limit: Integer = setting(2, "the captures by one side that win the match", 1, 1000)
    max_updates: Integer = setting(
        7200, "the updates after which the side that is ahead wins", 1, MAX_UPDATES
    )


def for_two_sides(rules: FlagRules) -> Rules:
    shared = {name: value for name, value in rules if name in Rules.model_fields}
    return Rules(**shared, enemy=rules.team, enemy_view_factor=1)
