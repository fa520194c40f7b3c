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
    size: Integer = setting(4, "the number of players on each side", 1, MAX_TEAM_SIZE)
    skill: Number = setting(4, "the skill of every bot, on both sides", 1, 5)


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
        3072, "the distance between the end walls; a player is 30 wide", 1024, 8192
    )
    width: Integer = setting(1536, "the distance between the side walls", 768, 4096)
    middle_items: _Items = setting(("weapon_railgun",) * 3, "the items in a row across the middle")
    base_items: _Items = setting((), "the items in a row in front of each flag")


class Live(Settings):
    maps: tuple[MapName, ...] = setting((), "the maps to play in turn after the first")
    commands: tuple[str, ...] = setting((), 'the console commands, such as "set g_password secret"')


class ServerRules(OrderRules):
    map: MapName = setting("ctf_gate1", f"a map of the game or of the packs, or {OPEN_FIELD}")
    packs: tuple[str, ...] = setting((), "the .pk3 files that hold more maps")
    team: Bots = Bots()
    order_repeat: Number = setting(15, "the seconds until orders are given again", 2, 1e6)
    respawn_wave: Integer = setting(
        0, "the seconds between the waves in which the dead return", 0, 600
    )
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
