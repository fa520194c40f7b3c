"""A host's rotation of maps, kept in the server's own variables."""

from collections.abc import Sequence

from fireteam.openarena._server import Server

START = "vstr map_0"
_GO_ON = "set nextmap vstr upcoming"
_MAP_LOADED = "------ Server Initialization ------\n"
_NO_NEXT_MAP = '"nextmap" is:"map_restart 0^7"'


def rotation_variables(maps: Sequence[str]) -> dict[str, str]:
    """Return a variable for each map, which loads that map and names the next one."""
    return {
        f"map_{number}": f"map {name};set upcoming vstr map_{(number + 1) % len(maps)};{_GO_ON}"
        for number, name in enumerate(maps)
    }


def keep_rotation(server: Server, prints: Sequence[str]) -> list[str]:
    """Resume the rotation after a map from outside it, and give what was printed meanwhile.

    Loading a map makes the server forget its next one, so it would play that map for good.
    """
    if _MAP_LOADED not in prints:
        return []
    reply = server.ask("nextmap")
    if any(text.startswith(_NO_NEXT_MAP) for text in reply):
        reply += server.ask(_GO_ON)
    return reply
