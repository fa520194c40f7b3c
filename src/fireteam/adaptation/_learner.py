"""What every learner does: follow the game, check what it is told, and hand out splits."""

import math
from abc import ABC, abstractmethod
from dataclasses import asdict
from numbers import Integral, Real
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple

import pydantic

from fireteam._errors import InputError, quote
from fireteam._files import PathLike, write_text
from fireteam._settings import Settings
from fireteam._tables import table_text
from fireteam.adaptation._game import Game, require_known
from fireteam.adaptation._shares import Shares, whole_agents

FORMAT = 1
MAX_TEAM_SIZE = 10_000


class Visit(NamedTuple):
    """A stay in a state under one split. `event` is None if it was given up."""

    state: str
    shares: Shares
    seconds: float
    event: str | None
    next_state: str
    took_effect: bool


class Stored(pydantic.BaseModel, allow_inf_nan=False):
    format: int
    learner: str
    game: dict[str, Any]
    settings: dict[str, Any]
    team_size: int
    seed: int
    decisions: pydantic.NonNegativeInt
    state: str
    since: float
    shares: tuple[pydantic.NonNegativeFloat, ...]
    learned: dict[str, Any]


class Learner(ABC):
    """Chooses how to split a team among roles, each time that the game enters a state.

    It begins in the game's first state, at time 0. Times are in seconds of the game.
    """

    name: ClassVar[str]
    game: Game
    seed: int
    settings: Settings

    def __init__(self, game: Game, team_size: int, seed: int) -> None:
        self.game = game
        self.team_size = team_size
        self.seed = _whole("seed", seed, 2**64)
        self._decisions = 0
        self.start()

    @property
    def team_size(self) -> int:
        """Set it when agents join or leave. Nothing that was learned is lost."""
        return self._team_size

    @team_size.setter
    def team_size(self, agents: int) -> None:
        self._team_size = _whole("team_size", agents, MAX_TEAM_SIZE)

    @property
    def state(self) -> str:
        return self._state

    def start(self, state: str | None = None, time: float = 0) -> None:
        """Begin a new match, with its own clock. What was learned is kept."""
        state = self.game.states[0] if state is None else state
        require_known("state", state, self.game.states)
        time = _seconds(time)
        self._begin_match()
        self._enter(state, time)

    def tell(self, event: str, state: str, time: float) -> None:
        """The event has happened, and the game is now in `state`. A new split follows."""
        require_known("event", event, list(self.game.events))
        require_known("state", state, self.game.states)
        self._end_visit(event, state, time)

    def give_up(self, time: float) -> None:
        """Nothing has happened for too long. Count that against the split, and choose again."""
        self._end_visit(None, self._state, time)

    def split(self, agents: int | None = None) -> dict[str, int]:
        """How many should take each role now: of the whole team, or of so many agents."""
        return self._counts(self._shares, agents)

    def best_splits(self) -> dict[str, dict[str, int]]:
        """For each state, the split that has been learned so far, without any experimenting."""
        return {state: self._counts(self._best(state), None) for state in self.game.states}

    def save(self, path: PathLike) -> None:
        """Write JSON from which `load_learner` goes on exactly as this learner would."""
        stored = Stored(
            format=FORMAT,
            learner=self.name,
            game=asdict(self.game),
            settings=self.settings.model_dump(),
            team_size=self.team_size,
            seed=self.seed,
            decisions=self._decisions,
            state=self._state,
            since=self._since,
            shares=self._shares,
            learned=self._learned(),
        )
        write_text(Path(path), stored.model_dump_json() + "\n")

    def __str__(self) -> str:
        """The learned splits, as a table."""
        rows = [["state", *self.game.roles]]
        rows += [[state, *map(str, split.values())] for state, split in self.best_splits().items()]
        return table_text(rows)

    def _end_visit(self, event: str | None, state: str, time: float) -> None:
        time = _seconds(time)
        if time < self._since:
            raise InputError(
                f"time ran backwards, from {self._since:g} to {time:g}; "
                "for a new match, call start()"
            )
        seconds = time - self._since
        took_effect = event is None or seconds >= self.game.order_delay
        self._learn(Visit(self._state, self._shares, seconds, event, state, took_effect))
        self._enter(state, time)

    def _enter(self, state: str, time: float) -> None:
        self._decisions += 1
        self._state, self._since = state, time
        # Each decision has its own stream of the seed, so there is no generator to save.
        self._shares = self._choose(state, Random(self.seed << 64 | self._decisions))

    def _counts(self, shares: Shares, agents: int | None) -> dict[str, int]:
        agents = self.team_size if agents is None else _whole("agents", agents, MAX_TEAM_SIZE)
        return dict(zip(self.game.roles, whole_agents(shares, agents), strict=True))

    def _restore(self, stored: Stored) -> None:
        require_known("state", stored.state, self.game.states)
        self._decisions, self._state, self._since = stored.decisions, stored.state, stored.since
        self._shares = self._checked(stored.shares)
        self._relearn(stored.learned)

    def _checked(self, shares: Shares) -> Shares:
        if len(shares) != len(self.game.roles) or not math.isclose(sum(shares), 1):
            raise InputError("a split does not fit the roles")
        return shares

    @abstractmethod
    def _choose(self, state: str, random: Random) -> Shares:
        """The split to try now."""

    @abstractmethod
    def _learn(self, visit: Visit) -> None:
        """Take in how the latest choice turned out."""

    @abstractmethod
    def _best(self, state: str) -> Shares: ...

    @abstractmethod
    def _begin_match(self) -> None:
        """Drop whatever belongs to the last match alone."""

    @abstractmethod
    def _learned(self) -> dict[str, Any]:
        """All that `_relearn` needs, as plain data."""

    @abstractmethod
    def _relearn(self, learned: dict[str, Any]) -> None: ...


def _whole(name: str, value: object, most: int) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise InputError(f"{name}: should be a whole number from 0 to {most:,}, not {quote(value)}")
    return int(value)


def _seconds(time: object) -> float:
    if not isinstance(time, Real) or not math.isfinite(time):
        raise InputError(f"time: should be a finite number of seconds, not {quote(time)}")
    return float(time)
