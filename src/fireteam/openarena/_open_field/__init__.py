"""An empty room with two flags, written in the server's own formats with no map compiler."""

from fireteam.openarena._open_field.checksum import level_checksum
from fireteam.openarena._open_field.level import level
from fireteam.openarena._open_field.navigation import navigation
from fireteam.openarena._rules import OPEN_FIELD, OpenField


def map_files(field: OpenField) -> dict[str, bytes]:
    """Return the map's two files, by their paths in the game's folder."""
    bsp = level(field)
    return {
        f"maps/{OPEN_FIELD}.bsp": bsp,
        f"maps/{OPEN_FIELD}.aas": navigation(field, level_checksum(bsp)),
    }
