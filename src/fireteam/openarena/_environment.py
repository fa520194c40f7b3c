"""Starting servers: fast and sealed for experiments, or in real time for people."""

import re
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Event

from fireteam._errors import InputError
from fireteam.openarena._clocks import LockStep, RealTime
from fireteam.openarena._content import Content, installed_packs
from fireteam.openarena._events import MapUnfit, read_events
from fireteam.openarena._match import ServerMatch
from fireteam.openarena._open_field import map_files
from fireteam.openarena._rotation import START, rotation_variables
from fireteam.openarena._rules import OPEN_FIELD, Address, ServerRules
from fireteam.openarena._server import Server, running_server

_SEALED = {"net_enabled": 0}
_CAPTURE_THE_FLAG = {"g_gametype": 4, "g_doWarmup": 0, "fraglimit": 0, "g_log": ""}
_BOTS = {"bot_enable": 1, "bot_minplayers": 0, "sv_pure": 0}
_ENDLESS = {"timelimit": 0, "capturelimit": 0}
_FOR_PEOPLE = {
    "timelimit": 20,
    "capturelimit": 8,
    "sv_hostname": "fireteam",
    # A vote for another kind of game would leave no flags.
    "g_voteNames": "/map_restart/nextmap/map/",
}
_SPARE_SLOTS = 8
# These concern only people, or other kinds of game.
_UNUSED_BY_BOTS = (
    "elimination_roundtime",
    "g_allowVote",
    "g_obeliskRespawnDelay",
    "g_timestamp",
    "g_voteGametypes",
    "g_voteMaxTimelimit",
    "sv_dlRate",
    "sv_hostname",
    "videoflags",
    "voteflags",
)


class OpenArena:
    def __init__(self, rules: ServerRules) -> None:
        """Start a server for a moment, to refuse any map that bots cannot play."""
        self._rules = rules
        written = map_files(rules.open_field) if rules.map == OPEN_FIELD else {}
        with running_server(_SEALED, Event()) as server:
            installed = installed_packs(server.ask())
        self._content = Content(installed, [*map(Path, rules.packs)], written)
        with self._server(_SEALED, {}, Event()) as server:
            for name in (rules.map, *rules.live.maps):
                self._content.require_map(name)
                for item in read_events(server.ask(f"map {name}")):
                    if isinstance(item, MapUnfit):
                        raise InputError(f"map: {name} {item.cause}; try ctf_gate1")

    def prepare(self) -> None:
        """Do nothing, since each match has a server of its own."""

    @contextmanager
    def match(self, seed: int, number: int, stop: Event) -> Iterator[ServerMatch]:
        """Start a match. The server takes no seed, so no match can be repeated."""
        with self.lock_step(stop) as clock:
            yield ServerMatch(clock, self._rules)

    @contextmanager
    def lock_step(self, stop: Event) -> Iterator[LockStep]:
        slots = {"sv_maxclients": 2 * self._rules.team.size}
        with self._server(_SEALED, _ENDLESS | slots, stop) as server:
            server.ask(f"devmap {self._rules.map}")
            _shorten_server_info(server)
            yield LockStep(server)

    @contextmanager
    def live_match(
        self, address: Address, typed: SimpleQueue[str], show: Callable[[str], None]
    ) -> Iterator[tuple[ServerMatch, Address]]:
        """Start a match for people, and give its address, which differs if the port was 0."""
        rules, address = self._rules, _free(address)

        def go_back(cause: str) -> list[str]:
            show(f"That map {cause}. Going back to {rules.map}.")
            return [START]

        network = {"net_enabled": 1, "net_ip": address.host, "net_port": address.port}
        slots = {"sv_maxclients": 2 * rules.team.size + _SPARE_SLOTS}
        rotation = rotation_variables([rules.map, *rules.live.maps])
        with self._server(network, _FOR_PEOPLE | slots | rotation, Event()) as server:
            server.ask(START)
            for command in rules.live.commands:
                typed.put(command)
            yield ServerMatch(RealTime(server, typed, show), rules, go_back), address

    @contextmanager
    def _server(
        self, network: Mapping[str, object], variables: Mapping[str, object], stop: Event
    ) -> Iterator[Server]:
        with running_server(network, stop, self._content.furnish) as server:
            # The command line has room for only a few variables, so the rest go to the console.
            waves = {"g_respawntime": self._rules.respawn_wave}
            every = {**_CAPTURE_THE_FLAG, **_BOTS, **waves, **variables}
            server.ask(*(f'set {name} "{value}"' for name, value in every.items()))
            yield server


def require_drawable(rules: ServerRules) -> None:
    """Refuse to host the open field, which a person's game could not draw."""
    if OPEN_FIELD in (rules.map, *rules.live.maps):
        raise InputError(
            f"map: {OPEN_FIELD} has nothing to draw, so only bots can play it; "
            "host another, such as ctf_gate1"
        )


def _shorten_server_info(server: Server) -> None:
    """Empty the public variables that do not bear on play, which leaves them out of the info.

    The server builds that info anew for each thought of each bot, in a time that grows with the
    square of its length. The game reads an empty variable as 0.
    """
    zeros = re.findall(r"^(\w+) +0$", "".join(server.ask("serverinfo")), re.MULTILINE)
    server.ask(*(f'set {name} ""' for name in [*zeros, *_UNUSED_BY_BOTS]))


def _free(address: Address) -> Address:
    """Refuse an address that is in use, since the server would quietly take another, or none."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(address)
        except OSError as error:
            raise InputError(f"listen: {address}: {error.strerror}; choose another") from None
        return Address(*probe.getsockname())
