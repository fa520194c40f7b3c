"""What a user can set about a server."""

import re
from ipaddress import IPv4Address
from typing import Annotated, Literal, NamedTuple

import pydantic

from fireteam._errors import InputError, quote
from fireteam._flags import OrderRules
from fireteam.storage._settings import AnyCase, Integer, Number, Settings, setting

MAX_TEAM_SIZE = 8
DEFAULT_PORT = 27960
OPEN_FIELD = "open_field"


def _check_map_name(name: str) -> str:
    # The name goes into a console command.
    if not re.fullmatch(r"[a-z0-9_+.-]{1,50}", name):
        raise ValueError(
            f"should be the name of one of OpenArena's maps, such as ctf_gate1, not {quote(name)}"
        )
    return name


MapName = Annotated[str, AnyCase, pydantic.AfterValidator(_check_map_name)]


class Bots(Settings):
    size: Integer = setting(4, "players on each side", 1, MAX_TEAM_SIZE)
    skill: Number = setting(4, "of every bot, on both sides", 1, 5)


# These are the game's own names for its items.
_Item = Literal[
    "weapon_shotgun",
    "weapon_grenadelauncher",
    "weapon_rocketlauncher",
    "weapon_lightning",
    "weapon_railgun",
    "weapon_plasmagun",
    "item_armor_combat",
    "item_armor_body",
    "item_health",
    "item_health_large",
    "item_health_mega",
]
_Items = Annotated[tuple[Annotated[_Item, AnyCase], ...], pydantic.Field(max_length=8)]


class OpenField(Settings):
    length: Integer = setting(
        3072, "from one end wall to the other; a player is 30 wide", 1024, 8192
    )
    width: Integer = setting(1536, "from one side wall to the other", 768, 4096)
    middle_items: _Items = setting(("weapon_railgun",) * 3, "in a row across the middle")
    base_items: _Items = setting((), "in a row in front of each flag")


class Live(Settings):
    maps: tuple[MapName, ...] = setting((), "played in turn after the first")
    commands: tuple[str, ...] = setting((), 'for the console, such as "set g_password secret"')


class ServerRules(OrderRules):
    map: MapName = setting("ctf_gate1", f"one of the game's or the packs', or {OPEN_FIELD}")
    packs: tuple[str, ...] = setting((), ".pk3 files with more maps")
    team: Bots = Bots()
    order_repeat: Number = setting(15, "seconds until orders are given again", 2, 1e6)
    respawn_wave: Integer = setting(0, "seconds between the waves in which the dead return", 0, 600)
    open_field: OpenField = OpenField()
    live: Live = Live()


class Address(NamedTuple):
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.strip().partition(":")
        try:
            address = cls(str(IPv4Address(host or "127.0.0.1")), int(port or DEFAULT_PORT))
        except ValueError:
            address = None
        if not address or not 0 <= address.port < 2**16:
            raise InputError(
                "listen: should be an IPv4 address, a port or both, such as 0.0.0.0, :27961 or "
                f"192.168.1.5:27961, not {quote(text)}"
            )
        return address

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"
