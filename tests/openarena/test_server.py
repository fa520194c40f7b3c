"""What we assume about the real server."""

import re
import time
import zipfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import pytest

from fireteam import InputError, OpenArenaScenario
from fireteam._flags import BLUE, RED
from fireteam.openarena import _clocks
from fireteam.openarena._content import installed_packs
from fireteam.openarena._environment import OpenArena
from fireteam.openarena._events import CHAT_MARK, Died, read_events
from fireteam.openarena._server import running_server
from tests.openarena.real import needs_server

pytestmark = [needs_server, pytest.mark.usefixtures("scratch")]

TASKS = {
    "defend": "defending",
    "attack": "Gots to get",
    "roam": "Rambling|roaming|Wacking",
    "escort": "shadowing|Following",
}


@pytest.fixture(scope="module")
def environment():
    return OpenArena(OpenArenaScenario())


@contextmanager
def playing(environment):
    with environment.match(0, 0, Event()) as match:
        yield match


def wait(match, seconds, *commands):
    prints = match.step(commands)
    for _ in range(2 * seconds - 1):
        prints += match.step()
    return prints


def reports(match, letter):
    """What each bot of a side says that it is doing."""
    prints = "".join(wait(match, 3, f'chat "\x19({letter}1\x19)\x19: everyone report"'))
    said = dict(re.findall(rf"tell: ({letter}\d) to {letter}1: (.*)", prints))
    return Counter(
        task for text in said.values() for task, words in TASKS.items() if re.search(words, text)
    )


@pytest.mark.parametrize(
    "split", [{"defend": 4}, {"roam": 4}, {"defend": 1, "roam": 1, "attack": 2}]
)
@pytest.mark.parametrize("side", [RED, BLUE])
def test_the_bots_obey(environment, side, split):
    # Games cannot be repeated, and a taken flag sets off reflexes, so a trial may not count.
    for _ in range(5):
        with playing(environment) as match:
            match.order(side, lambda _: split)
            match.order(1 - side, lambda _: {"defend": 4})
            wait(match, 8)
            if reports(match, "RB"[side]) == split:
                return
    pytest.fail("they never did")


def test_escorts_follow_the_carrier(environment):
    with playing(environment) as match:
        match.order(BLUE, lambda _: {"defend": 0, "roam": 4})
        match.order(RED, lambda agents: {"escort": agents})
        for _ in range(200):
            wait(match, 5)
            if match.tracker.flags[BLUE].carrier and reports(match, "R")["escort"] == 3:
                return
    pytest.fail("they never did")


def test_the_repaired_leader_splits_its_side_and_ours_is_silent(environment):
    with playing(environment) as match:
        match.order(RED, lambda _: {"defend": 4})
        prints = "".join(wait(match, 120))
        assert re.search(r"tell: B1 to B\d: B\d defend the base", prints)
        assert not re.search(r"tell: R\d to R\d: R\d|sayteam: R\d: .*leader", prints)
        for _ in range(50):
            if reports(match, "B") == {"defend": 2, "attack": 2}:
                return
    pytest.fail("it never did")


@pytest.mark.slow
def test_the_tracker_agrees_with_the_servers_list_of_entities(environment):
    """A dropped flag is listed a second time."""
    seen = Counter()
    with playing(environment) as match:
        for side in (RED, BLUE):
            match.order(side, lambda agents: {"attack": agents})
        while seen.total() < 1000 or seen["dropped"] < 20:
            before = [flag.is_dropped for flag in match.tracker.flags]
            prints = match.step(["entityList"])
            for colour, was, flag in zip(("red", "blue"), before, match.tracker.flags, strict=True):
                is_listed = prints.count(f"team_CTF_{colour}flag") > 1
                # The list is made a frame into the step, so it may show a change or not.
                if was == flag.is_dropped:
                    seen["wrong" if is_listed != was else "dropped" if was else "not dropped"] += 1
            assert seen.total() < 20_000
    # A flag can be dropped and picked up within one step.
    assert seen["wrong"] <= seen.total() // 200


@pytest.mark.parametrize("rate", [_clocks.FRAME_RATE, "20"])
def test_a_step_is_half_a_second_with_or_without_the_quirk(environment, monkeypatch, scratch, rate):
    monkeypatch.setattr(_clocks, "FRAME_RATE", rate)
    with environment.lock_step(Event()) as clock:
        clock.step(["set g_log clock.log", "set g_logsync 1", "map_restart 0"])
        for _ in range(3):
            clock.step(["chat tick"])
            for _ in range(19):
                clock.step([])
        log = next(scratch.glob("*/baseoa/clock.log")).read_text()
    times = [60 * int(m) + int(s) for m, s in re.findall(r"(\d+):(\d+) chat: tick", log)]
    assert [each - times[0] for each in times] == [0, 10, 20]


def test_the_game_stands_still_while_we_are_slow(environment, scratch):
    with environment.lock_step(Event()) as clock:
        clock.step(["set g_log clock.log", "set g_logsync 1", "map_restart 0"])
        for commands in (["chat tick"], [], [], []) * 3:
            clock.step(commands)
            time.sleep(0.05)
        log = next(scratch.glob("*/baseoa/clock.log")).read_text()
    times = [int(seconds) for seconds in re.findall(r"0:(\d+) chat: tick", log)]
    assert [each - times[0] for each in times] == [0, 2, 4]


def test_the_server_echoes_chat_just_after_it_logs_it(environment):
    with environment.lock_step(Event()) as clock:
        prints = clock.step(['addbot Sarge 4 red 0 "CTF: 1 2 1: x"', "addbot Sarge 4 red 0 R1"])
        for _ in range(100):
            prints += clock.step([])
    logs = [number for number, text in enumerate(prints) if text.startswith(("say:", "sayteam:"))]
    assert logs
    assert [number - 1 for number, text in enumerate(prints) if CHAT_MARK in text] == logs


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ctf_gate", "has no map 'ctf_gate'; did you mean 'ctf_gate1'"),
        ("OA_DM1", "oa_dm1 has no flags"),
        ("x;quit", "should be the name of one of OpenArena's maps"),
    ],
)
def test_a_map_that_cannot_be_played_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        OpenArena(OpenArenaScenario().replace(map=name))


def test_a_pack_brings_maps_which_need_navigation(tmp_path):
    with running_server({"net_enabled": 0}, Event()) as server:
        archives = [zipfile.Path(pack, "maps/") for pack in installed_packs(server.ask())]
    source = next(maps for maps in archives if (maps / "ctf_gate1.aas").exists())
    with zipfile.ZipFile(tmp_path / "my maps.pk3", "w") as pack:
        for file in ("whole.bsp", "whole.aas", "bare.bsp"):
            pack.writestr(f"maps/{file}", (source / f"ctf_gate1{Path(file).suffix}").read_bytes())
    (tmp_path / "mine.toml").write_text('packs = ["my maps.pk3"]\nmap = "whole"')
    scenario = OpenArenaScenario.load(tmp_path / "mine.toml")
    with playing(OpenArena(scenario)) as match:
        assert any("Item: " in text for text in wait(match, 10))
    with pytest.raises(InputError, match="bare has no navigation for bots"):
        OpenArena(scenario.replace(map="bare"))
    with pytest.raises(InputError, match=r"mine.toml: this is not a \.pk3 file"):
        OpenArena(scenario.replace(packs=[str(tmp_path / "mine.toml")]))


def test_the_dead_wait_for_the_next_wave():
    with playing(OpenArena(OpenArenaScenario(respawn_wave=600))) as match:
        for side in (RED, BLUE):
            match.order(side, lambda agents: {"attack": agents})
        deaths = [event.slot for event in read_events(wait(match, 90)) if isinstance(event, Died)]
    # Without waves, the same bots die again and again.
    assert len(deaths) == len(set(deaths)) >= 2
