"""Small games with quick states and slow orders, in the shape of capture the flag.

Events come at random, at rates that were measured in OpenArena's open field. A split changes some
of those rates, but only after its orders have arrived and the agents have had time to act on them.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from small_games import Counts, Secret, mix, one_role

from fireteam._flags import CAPTURES, SIGNS, STATES
from fireteam.adaptation import Game
from fireteam.matches._commanders import Commander

# For each state, the events that can end it: their rates a minute, and the states that follow.
_EVENTS: dict[str, list[tuple[str, float, str]]] = {
    "both_home": [("we_take", 5, "theirs_away"), ("they_take", 5, "ours_away")],
    "theirs_away": [
        ("we_capture", 2.7, "both_home"),
        ("theirs_returns", 6, "both_home"),
        ("they_take", 1.6, "both_away"),
    ],
    "ours_away": [
        ("they_capture", 2.7, "both_home"),
        ("ours_returns", 6, "both_home"),
        ("we_take", 1.6, "both_away"),
    ],
    "both_away": [("ours_returns", 7.6, "theirs_away"), ("theirs_returns", 7.6, "ours_away")],
}
# Events are rare just after the last one. The rates grow for this long, to this many times those.
_RAMP_SECONDS, _RAMP_TOP = 6, 1.7


class SlowKind(NamedTuple):
    rate: Callable[[Counts, Secret], float]
    # The best split adds these to the log rates of our takes, and of our captures and returns.
    taking: float = 0.8
    fighting: float = 0
    order_delay: float = 3
    # An order that has arrived does nothing for `lag` seconds, and then takes hold over `rise`.
    lag: int = 2
    rise: float = 2.5
    edge: float = 0


def unless_one_role(counts: Counts, secret: Secret) -> float:
    return 1 - one_role(counts, secret)


SLOW_KINDS = {
    "One role takes flags": SlowKind(one_role),
    "A mix takes flags": SlowKind(mix),
    "A mix wins fights": SlowKind(mix, taking=0, fighting=0.5),
    "One role takes flags, and loses them": SlowKind(unless_one_role, taking=-0.5, fighting=1.2),
    "The learner is told of no delay": SlowKind(one_role, order_delay=0, lag=4),
    "Orders take 20 seconds, from behind": SlowKind(one_role, fighting=0.6, rise=20, edge=-0.8),
}


def described_slow(roles: Sequence[str], order_delay: float) -> Game:
    return Game(states=STATES, events=SIGNS, scoring=CAPTURES, roles=roles, order_delay=order_delay)


class SlowMatch(NamedTuple):
    scorers: list[int]
    # This is the mean, over time, of the strength of the split that was last chosen.
    strength: float


def play_slow(
    kind: SlowKind,
    strength_of: Callable[[Commander], float],
    commander: Commander,
    captures: int,
    random: Random,
) -> SlowMatch:
    """Play second by second. A split's strength is 0 if it is average, and 1 if it is the best."""
    scorers: list[int] = []
    strengths: list[float] = []
    chosen, arrived, in_force, since = strength_of(commander), 0.0, 0.0, 0
    on_the_way = deque([0.0] * kind.lag)
    while len(scorers) < captures:
        if len(strengths) + 1 - since >= kind.order_delay:
            arrived = chosen
        on_the_way.append(arrived)
        in_force += (on_the_way.popleft() - in_force) / kind.rise
        strengths.append(chosen)
        fighting = math.exp(kind.fighting * in_force)
        boosts = {
            "we_take": math.exp(kind.taking * in_force + kind.edge),
            "we_capture": fighting,
            "ours_returns": fighting,
        }
        events = _EVENTS[commander.state]
        rates = [rate / 60 * boosts.get(event, 1) for event, rate, _ in events]
        ramp = _RAMP_TOP * min((len(strengths) - since) / _RAMP_SECONDS, 1)
        if random.expovariate(1) < ramp * sum(rates):
            ((event, _, state),) = random.choices(events, rates)
            since = len(strengths)
            commander.tell(event, state, since)
            chosen = strength_of(commander)
            scorers += [int(SIGNS[event] > 0)] * (event in CAPTURES)
    return SlowMatch(scorers, fmean(strengths))
