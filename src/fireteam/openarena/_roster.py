"""Who is on the server, and keeping each side full."""

import re

from fireteam._flags import BLUE, RED, SIDES
from fireteam.openarena._events import Described
from fireteam.openarena._rules import Bots

# Orders find a bot by any part of its name, so no name may lie within another.
_OUR_NAME = re.compile(r"[RB][1-9]")
_CHARACTER = "Sarge"


class Roster:
    """The players on the server, by slot. Bots that a host adds count as people."""

    def __init__(self, rules: Bots) -> None:
        self._rules = rules
        self._players: dict[int, Described] = {}

    def note(self, player: Described) -> bool:
        """Record the player, and tell whether that changed anything."""
        before, self._players[player.slot] = self._players.get(player.slot), player
        return before != player

    def remove(self, slot: int) -> None:
        self._players.pop(slot, None)

    def bots(self, side: int) -> dict[int, str]:
        """Return the names of the side's bots that we added, by slot."""
        return {
            slot: name
            for slot, player_side, name in self._players.values()
            if player_side == side and name and _OUR_NAME.fullmatch(name)
        }

    def filling(self) -> list[str]:
        """Return the commands that bring each side to its size. Bots make way for people."""
        taken = {player.bot_name for player in self._players.values()}
        commands, joining = [], []
        for side in (RED, BLUE):
            bots = self.bots(side)
            spare = sum(each.side == side for each in self._players.values()) - self._rules.size
            leaving = sorted(bots, key=bots.__getitem__, reverse=True)[: max(spare, 0)]
            commands += [f"clientkick {slot}" for slot in leaving]
            names = [f"{SIDES[side][0].upper()}{number}" for number in range(1, 10)]
            free = [name for name in names if name not in taken][: max(-spare, 0)]
            joining += [(turn, side, name) for turn, name in enumerate(free)]
        # Lower slots act first in each frame, so the sides take them in turn.
        return commands + [
            f"addbot {_CHARACTER} {self._rules.skill:g} {SIDES[side]} 0 {name}"
            for _, side, name in sorted(joining)
        ]
