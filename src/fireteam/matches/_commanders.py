"""Commanders for capture the flag. They choose a split of roles, or leave the side to trees."""

import math
from collections.abc import Mapping
from functools import partial
from random import Random

from fireteam._flags import ROLES, STATES, Routine
from fireteam.adaptation import Learner
from fireteam.adaptation._shares import Shares, all_splits, whole_agents
from fireteam.trees import Team

Split = Mapping[str, int]


class Commander:
    """A side's leader, which is told each flag event and gives the split now in force.

    This base class gives no orders, and so leaves the side to the leader that the game itself has.
    """

    # At this game time `wake` should be called, if no event comes first.
    alarm = math.inf
    learner: Learner | None = None
    # The side follows these trees, if there are any, in place of orders.
    team: Team | None = None

    def __init__(self) -> None:
        self.state = STATES[0]

    def tell(self, event: str, state: str, seconds: float) -> None:
        self.state = state

    def wake(self, seconds: float) -> bool:
        """Say whether the commander has new orders to give, now that its alarm has gone off."""
        return False

    def split(self, agents: int) -> Split:
        return {}

    def routine(self) -> Routine | None:
        """Return all that it would do in a match, if that can be known beforehand."""
        return None

    def frozen(self) -> "Commander":
        """Return a commander that keeps to what this one knows, or this one if it never learns."""
        return self


class Fixed(Commander):
    """One split for each state, as weights in the order of the roles."""

    def __init__(self, table: Mapping[str, Shares]) -> None:
        super().__init__()
        self._table = table

    def split(self, agents: int) -> Split:
        return _rounded(ROLES, self._table[self.state], agents)

    def routine(self) -> Routine:
        return Routine([{state: partial(_rounded, ROLES, self._table[state]) for state in STATES}])


class Trees(Commander):
    """A commander that leaves each agent to its tree."""

    def __init__(self, team: Team) -> None:
        super().__init__()
        self.team = team


class Stock(Commander):
    """Quake III's team leader, for a game that has none."""

    _MOOD_SECONDS, _MOOD_CHANCE = 240, 0.4

    def __init__(self, team_size: int, seed: int) -> None:
        super().__init__()
        self._team_size, self._random = team_size, Random(seed)
        self._aggressive = False
        self.alarm = self._MOOD_SECONDS

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        if event in ("we_take", "they_take"):
            self.alarm = seconds + self._MOOD_SECONDS

    def wake(self, seconds: float) -> bool:
        self.alarm = seconds + self._MOOD_SECONDS
        changes = self._random.random() < self._MOOD_CHANCE
        self._aggressive ^= changes
        return changes

    def split(self, agents: int) -> Split:
        return self._split(self._aggressive, self.state, agents)

    def routine(self) -> Routine:
        moods = [
            {state: partial(self._split, aggressive, state) for state in STATES}
            for aggressive in (False, True)
        ]
        return Routine(moods, self._MOOD_SECONDS, self._MOOD_CHANCE)

    def _split(self, aggressive: bool, state: str, agents: int) -> Split:
        # Quake's table is for four agents, so other teams are dealt out in quarters. An agent
        # that is left without an order keeps its role.
        def quarters(number: int) -> int:
            return (number * self._team_size + 1) // 4

        near = min(quarters(1 if state == "ours_away" else 2), agents)
        rest = agents - near
        match state:
            case "theirs_away":
                return {"defend": near, "escort": min(max(quarters(1), 1), rest)}
            case "ours_away" if not aggressive:
                return {"defend": near, "attack": min(max(quarters(2), 1), rest)}
            case "both_away":
                return {"escort": near, "attack": rest}
        return {"defend": near, "attack": rest}


class _Restless(Commander):
    """A commander that chooses again after a long lull, so no passive split lasts for good."""

    def __init__(self, patience: float) -> None:
        super().__init__()
        self.alarm = self._patience = patience

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self.alarm = seconds + self._patience

    def wake(self, seconds: float) -> bool:
        self.alarm = seconds + self._patience
        return True


class Haphazard(_Restless):
    """The control: a fresh split on each visit to a state, drawn evenly from all of them."""

    def __init__(self, roles: tuple[str, ...], team_size: int, seed: int, patience: float) -> None:
        super().__init__(patience)
        self._roles, self._random = roles, Random(seed)
        self._splits = all_splits(len(roles), team_size)
        self._shares = self._random.choice(self._splits)

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self._shares = self._random.choice(self._splits)

    def wake(self, seconds: float) -> bool:
        self._shares = self._random.choice(self._splits)
        return super().wake(seconds)

    def split(self, agents: int) -> Split:
        return _rounded(self._roles, self._shares, agents)

    def routine(self) -> Routine:
        splitters = (partial(_rounded, self._roles, shares) for shares in self._splits)
        moods = [dict.fromkeys(STATES, splitter) for splitter in splitters]
        return Routine(moods, self._patience, is_restless=True)


class Learning(_Restless):
    learner: Learner

    def __init__(self, learner: Learner, patience: float) -> None:
        super().__init__(patience)
        self.learner = learner

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self.learner.tell(event, state, seconds)

    def wake(self, seconds: float) -> bool:
        self.learner.give_up(seconds)
        return super().wake(seconds)

    def split(self, agents: int) -> Split:
        return self.learner.split(agents)

    def frozen(self) -> Commander:
        splits = self.learner.best_splits().items()
        return Fixed({state: tuple(it.get(role, 0) for role in ROLES) for state, it in splits})


class Switching(Commander):
    """One commander for the first `captures` captures, and then another."""

    def __init__(self, first: Commander, second: Commander, captures: int) -> None:
        super().__init__()
        self._current, self._second, self._captures_left = first, second, captures
        self.alarm, self.learner, self.team = first.alarm, first.learner, first.team

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self._current.tell(event, state, seconds)
        self._captures_left -= event.endswith("capture")
        if self._captures_left <= 0 and self._current is not self._second:
            # After a capture both flags are home, which is how every commander starts.
            self._current = self._second
            self.learner, self.team = self._second.learner, self._second.team
            if self.learner:
                self.learner.start(state, seconds)
            self._second.alarm += seconds
            self._second.state = state
        self.alarm = self._current.alarm

    def wake(self, seconds: float) -> bool:
        has_orders = self._current.wake(seconds)
        self.alarm = self._current.alarm
        return has_orders

    def split(self, agents: int) -> Split:
        return self._current.split(agents)

    def frozen(self) -> Commander:
        halves = self._current.frozen(), self._second.frozen()
        is_same = halves == (self._current, self._second)
        return self if is_same else Switching(*halves, self._captures_left)


def _rounded(roles: tuple[str, ...], shares: Shares, agents: int) -> Split:
    return dict(zip(roles, whole_agents(shares, agents), strict=True))
