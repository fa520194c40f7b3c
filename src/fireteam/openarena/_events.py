"""The events that the server's prints tell of.

Players choose their names and their chat, so a pattern must match the whole of a print.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fireteam._flags import BLUE, RED, Change

# The server puts this byte into all chat.
CHAT_MARK = "\x19"


class FlagTouched(NamedTuple):
    change: Change
    owner: int
    slot: int | None


class Died(NamedTuple):
    slot: int


class Left(NamedTuple):
    slot: int


class Described(NamedTuple):
    """A player as the server describes it. `side` is None for a spectator.

    A person's name is not kept, so that it can never get into a command.
    """

    slot: int
    side: int | None
    bot_name: str | None


class MapBegan(NamedTuple):
    pass


class MapUnfit(NamedTuple):
    cause: str


ConsoleEvent = FlagTouched | Died | Left | Described | MapBegan | MapUnfit

_SIDES = {"1": RED, "2": BLUE, "RED": RED, "BLUE": BLUE}
_CHANGES = {"0": Change.TAKEN, "1": Change.CAPTURED, "2": Change.RETURNED}
_TOUCH = re.compile(r"CTF: (\d+) ([12]) ([012]): .* the (?:RED|BLUE) flag!\n", re.DOTALL)
_LOST = re.compile(r'broadcast: print "The (RED|BLUE) flag has returned!\\n"\n')
_KILL = re.compile(r"Kill: \d+ (\d+) \d+: .* killed .* by MOD_\w+\n", re.DOTALL)
_DISCONNECT = re.compile(r"ClientDisconnect: (\d+)\n")
_USERINFO = re.compile(r"ClientUserinfoChanged: (\d+) (n\\.*)", re.DOTALL)
_NO_FLAG = re.compile(r"\^3WARNING: No team_CTF_(?:red|blue)flag in map\n")
_NO_NAVIGATION = re.compile(r"\^1Fatal: (?:can't open maps/\S+\.aas|aas file .*)\n")


def read_events(prints: Iterable[str]) -> Iterator[ConsoleEvent]:
    """Read events from the server's prints, skipping echoed chat, which a player could forge."""
    is_echo_due = False
    for text in prints:
        is_echo = is_echo_due and CHAT_MARK in text
        is_echo_due = not is_echo and text.startswith(("say: ", "sayteam: "))
        if not is_echo and (item := _read(text)) is not None:
            yield item


def _read(text: str) -> ConsoleEvent | None:
    if match := _USERINFO.fullmatch(text):
        return _described(int(match[1]), match[2])
    if match := _TOUCH.fullmatch(text):
        return FlagTouched(_CHANGES[match[3]], _SIDES[match[2]], int(match[1]))
    if match := _LOST.fullmatch(text):
        return FlagTouched(Change.RETURNED, _SIDES[match[1]], None)
    if match := _KILL.fullmatch(text):
        return Died(int(match[1]))
    if match := _DISCONNECT.fullmatch(text):
        return Left(int(match[1]))
    if _NO_FLAG.fullmatch(text):
        return MapUnfit("has no flags to capture")
    if _NO_NAVIGATION.fullmatch(text):
        return MapUnfit("has no navigation for bots (its .aas file)")
    return MapBegan() if text == "------- Game Initialization -------\n" else None


def _described(slot: int, userinfo: str) -> Described:
    words = userinfo.split("\\")
    fields = dict(zip(words[::2], words[1::2], strict=False))
    return Described(
        slot, _SIDES.get(fields.get("t", "")), fields["n"] if "skill" in fields else None
    )
