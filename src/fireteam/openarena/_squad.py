"""One side's bots: who takes which role, and the words that tell them."""

import math
from collections import defaultdict
from collections.abc import Mapping

from fireteam._flags import Role, Splitter
from fireteam.openarena._events import CHAT_MARK
from fireteam.openarena._rules import ServerRules

# The bots understand exactly these words.
_WORDS = {
    Role.DEFEND: "defend the base",
    Role.ROAM: "roam",
    Role.ESCORT: "follow {carrier}",
    Role.ATTACK: "get the enemy flag",
}
# A bot takes about this long from one base to the other.
_CROSSING_SECONDS = 15.0
# Each role ends up at this share of the way from its own base to the other.
_STATIONS = {Role.DEFEND: 0.0, Role.ROAM: 0.5, Role.ESCORT: 1.0, Role.ATTACK: 1.0}


def whisper(slot: int, sender: str, text: str) -> str:
    """Return the command that makes one bot believe that another has said this to the team."""
    return f'tell {slot} "{CHAT_MARK}({sender}{CHAT_MARK}){CHAT_MARK}: {text}"'


class Squad:
    def __init__(self, rules: ServerRules) -> None:
        self._rules = rules
        self._split: Splitter = lambda _: {}
        self.has_own_leader = True
        self.due_at = math.inf
        self._roles: dict[int, Role] = {}
        # The console gives no positions, so each bot's seconds from home are a guess.
        self._way_home: dict[int, float] = defaultdict(float)

    def command(self, split: Splitter, now: float) -> None:
        self._split, self.has_own_leader = split, not split(1)
        self.reconsider(now)

    def reconsider(self, now: float) -> None:
        self.due_at = now + self._rules.order_delay

    def place(self, slot: int, *, at_home: bool) -> None:
        self._way_home[slot] = 0.0 if at_home else _CROSSING_SECONDS

    def move(self, seconds: float, carrier: int | None) -> None:
        for slot, role in self._roles.items():
            station = 0.0 if slot == carrier else _STATIONS[role] * _CROSSING_SECONDS
            self._way_home[slot] += max(-seconds, min(station - self._way_home[slot], seconds))

    def orders(self, bots: Mapping[int, str], carrier: int | None, now: float) -> list[str]:
        # An attacker who finds the stand empty goes idle.
        self.due_at = now + self._rules.order_repeat
        free = sorted((slot for slot in bots if slot != carrier), key=self._way_home.__getitem__)
        given = _deal(free, self._split(len(free)))
        self._roles |= given
        # To follow a person, their name would have to go into a command.
        followed, commands = bots.get(-1 if carrier is None else carrier), []
        for slot, role in sorted(given.items()):
            words = _WORDS[Role.ATTACK if role == Role.ESCORT and not followed else role]
            order = f"{bots[slot]} {words.format(carrier=followed)}"
            commands.append(whisper(slot, bots[slot], order))
        return commands

    def appointments(self, bots: Mapping[int, str], others: Mapping[int, str]) -> list[str]:
        """Return the commands that name the leader. Under our command, no bot thinks it leads."""
        commands = []
        for slot, name in bots.items():
            anyone_else = [other for other in (*others.values(), *bots.values()) if other != name]
            leader = min(bots.values()) if self.has_own_leader else [*anyone_else, name][0]
            commands.append(whisper(slot, leader, "I am the leader"))
        return commands


def _deal(nearest_first: list[int], split: Mapping[str, int]) -> dict[int, Role]:
    """Deal roles as the arena does: the nearest defend, and the farthest fill the rest."""
    defenders = split.get("defend", 0)
    outward = (Role.ATTACK, Role.ESCORT, Role.ROAM)
    others = [role for role in outward for _ in range(split.get(role.name.lower(), 0))]
    return dict.fromkeys(nearest_first[:defenders], Role.DEFEND) | dict(
        zip(reversed(nearest_first[defenders:]), others, strict=False)
    )
