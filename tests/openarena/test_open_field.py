"""The map that fireteam writes."""

import re
import struct
from pathlib import Path
from threading import Event

import pytest

from fireteam import InputError, OpenArenaScenario
from fireteam._flags import BLUE, RED, Change
from fireteam.openarena._environment import OpenArena
from fireteam.openarena._open_field import map_files
from fireteam.openarena._open_field.checksum import md4
from tests.openarena.real import needs_server

PAPER = Path(__file__).parents[2] / "examples" / "openarena" / "paper.toml"
ODD = {"length": 1025, "width": 4095, "base_items": ["Weapon_Shotgun"], "middle_items": []}


@pytest.mark.parametrize(
    ("message", "digest"),
    [
        (b"", "31d6cfe0d16ae931b73c59d7e0c089c0"),
        (b"abc", "a448017aaf21d8525fc10ae87aa6729d"),
        (b"1234567890" * 8, "e33b4ddc9c38f2199c3e7b164fcc0536"),
    ],
)
def test_md4_gives_the_digests_of_its_standard(message, digest):
    assert struct.pack("<4I", *md4(message)).hex() == digest


def test_the_two_halves_are_alike():
    field = OpenArenaScenario(open_field=ODD | {"middle_items": ["item_health"] * 2}).open_field
    text = map_files(field)["maps/open_field.bsp"].decode("latin-1")
    found = re.findall(r'"classname" "(\w+)"\n"origin" "(\S+) (\S+) ', text)
    places = {(re.sub("red|blue", "", kind), int(x), int(y)) for kind, x, y in found}
    assert {"weapon_shotgun", "item_health", "team_CTF_flag"} < {kind for kind, *_ in places}
    assert places == {(kind, -x, -y) for kind, x, y in places}


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"length": 100}, "open_field.length: should be at least 1,024"),
        ({"width": 10**6}, "open_field.width: should be at most 4,096"),
        ({"base_items": ["railgun"]}, r"base_items \(entry 1\): should be .*'weapon_railgun'"),
        ({"middle_items": ["item_health"] * 9}, "at most 8 entries"),
    ],
)
def test_a_field_that_cannot_be_built_is_refused(field, message):
    with pytest.raises(InputError, match=message):
        OpenArenaScenario(open_field=field)


@needs_server
@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("field", [{}, ODD])
@pytest.mark.parametrize("side", [RED, BLUE])
def test_bots_cross_it_and_capture(field, side):
    scenario = OpenArenaScenario.load(PAPER).replace(open_field=field, team={"size": 2})
    with OpenArena(scenario).match(0, 0, Event()) as match:
        match.order(side, lambda agents: {"attack": agents})
        match.order(1 - side, lambda agents: {"roam": agents})
        events = iter(lambda: match.next_event(3600), None)
        assert any(each.change == Change.CAPTURED and each.owner != side for each in events)
