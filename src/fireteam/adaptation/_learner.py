"""What every learner does: follow the game, check what it is told, and hand out splits."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import pydantic

from fireteam._errors import InputError, quote
from fireteam._tables import table_text
from fireteam.adaptation._game import Game, require_known
from fireteam.adaptation._limits import RoleLimits, first_shares
from fireteam.adaptation._shares import MAX_TEAM_SIZE, Shares, require_whole
from fireteam.storage._files import PathLike, write_text
from fireteam.storage._settings import Settings, validate

FORMAT = 2


class Visit(NamedTuple):
    """A stay in a state under one split.

    `result` is 1 after a good event, 0 after a bad one, a round's own result if `is_graded`,
    and None if the visit was given up.
    """

    state: str
    counts: list[int]
    next_state: str
    result: float | None
    scores: bool = False
    is_graded: bool = False
    seconds: float = 0
    took_effect: bool = True


class Stored(pydantic.BaseModel, allow_inf_nan=False):
    format: int
    learner: str
    game: dict[str, Any]
    settings: dict[str, Any]
    first_split: dict[str, float] | None = None
    least: dict[str, int] = {}
    most: dict[str, int] = {}
    team_size: int
    seed: int
    decisions: pydantic.NonNegativeInt
    state: str
    since: float
    shares: tuple[pydantic.NonNegativeFloat, ...]
    learned: dict[str, Any]


class Learner(ABC):
    """Chooses how to split a team among roles, each time that the game enters a state.

    Make a `BayesLearner` or a `TeamLearner`. It begins in the game's first state, at time 0.
    Times are in seconds of the game. A call that raises `InputError` changes nothing.

    Args:
        game: The states, events and roles.
        team_size: How many agents there are to split.
        seed: Fixes all of its choices.
        first_split: The agents, or any weights, for each role in the first round.
        least: The fewest agents that some roles may have.
        most: The most agents that some roles may have.
        **settings: Those of the subclass.

    Attributes:
        name: The learner's name in settings and saved files.
        settings: Its settings, with the defaults filled in.

    Example:
        >>> from fireteam.adaptation import BayesLearner
        >>> learner = BayesLearner(Game.of_rounds(["tank", "archer"]), team_size=4)
        >>> for _ in range(30):
        ...     learner.end_round(learner.split()["archer"] / 4)
        >>> learner.best_splits()
        {'round': {'tank': 0, 'archer': 4}}
        >>> learner.team_size = 6
        >>> print(learner)
        state  tank  archer
        round     0       6
    """

    name: ClassVar[str]
    game: Game
    seed: int
    settings: Settings
    _SETTINGS: ClassVar[type[Settings]]

    def __init__(
        self,
        game: Game,
        team_size: int,
        *,
        seed: int = 0,
        first_split: Mapping[str, float] | None = None,
        least: Mapping[str, int] | None = None,
        most: Mapping[str, int] | None = None,
        **settings: Any,
    ) -> None:
        self.settings = validate(self._SETTINGS, settings, None)
        if not isinstance(game, Game):
            raise InputError(f"game: should be a Game, as from Game.of_rounds, not {quote(game)}")
        self.game = game
        self.seed = require_whole("seed", seed, 2**64)
        self._limits = RoleLimits(game.roles, least, most)
        self._shares = self._first_shares = first_shares(game.roles, first_split)
        self._first_split = (
            None
            if first_split is None
            else {role: float(weight) for role, weight in first_split.items()}
        )
        self.team_size = team_size
        self._decisions = 0
        self._set_up()
        self.start()

    @property
    def team_size(self) -> int:
        """How many agents there are. Set it when agents join or leave; nothing learned is lost.

        Raises:
            InputError: The roles' limits cannot be met with that number of agents.
        """
        return self._team_size

    @team_size.setter
    def team_size(self, agents: int) -> None:
        agents = require_whole("team_size", agents, MAX_TEAM_SIZE)
        self._limits.require_enough(agents)
        self._limits.require_room(agents)
        self._team_size = agents
        self._play(self._shares)

    @property
    def state(self) -> str:
        """The state that the game is in."""
        return self._state

    def start(self, state: str | None = None, time: float = 0) -> None:
        """Begin a new match, with its own clock. What was learned is kept.

        Args:
            state: Where the match begins. By default it is the game's first state.
            time: What the new clock reads.

        Raises:
            InputError: The state is unknown, or the time is not a finite number.
        """
        state = self.game.states[0] if state is None else state
        require_known("state", state, self.game.states)
        time = _seconds(time)
        self._begin_match()
        self._enter(state, time)

    def end_round(self, result: float, state: str | None = None) -> None:
        """Learn from a round's result, and choose the split for the next round.

        Args:
            result: 1 or True for a win, 0 or False for a loss, 0.5 for a draw, or any grade
                in between.
            state: The state of the next round. By default it stays the same.

        Raises:
            InputError: The result is not from 0 to 1, or the state is unknown.
        """
        state = self._state if state is None else state
        require_known("state", state, self.game.states)
        grade = checked_result(result)
        self._learn(Visit(self._state, self._counts, state, grade, scores=True, is_graded=True))
        self._enter(state, self._since)

    def tell(self, event: str, state: str, time: float) -> None:
        """Learn from an event, and choose a new split.

        Args:
            event: What has happened.
            state: The state that the game is now in.
            time: When it happened.

        Raises:
            InputError: The event or the state is unknown, or time has run backwards.
        """
        game = self.game
        require_known("event", event, game.events)
        require_known("state", state, game.states)
        seconds = self._elapsed(time)
        visit = Visit(
            self._state,
            self._counts,
            state,
            result=float(game.events[event] > 0),
            scores=event in game.scoring,
            seconds=seconds,
            took_effect=seconds >= game.order_delay,
        )
        self._learn(visit)
        self._enter(state, float(time))

    def give_up(self, time: float) -> None:
        """Nothing has happened for too long. Count that against the split, and choose again.

        Args:
            time: The time now.

        Raises:
            InputError: Time has run backwards.
        """
        seconds = self._elapsed(time)
        self._learn(Visit(self._state, self._counts, self._state, None, seconds=seconds))
        self._enter(self._state, float(time))

    def split(self, agents: int | None = None) -> dict[str, int]:
        """How many should take each role now.

        Args:
            agents: How many to deal out, as when one is busy. By default it is the whole team.
                If they are too few for every role's `least`, those roles share them.

        Returns:
            The agents for each role, in the game's order.

        Raises:
            InputError: The roles' `most` leave no room for that number of agents.
        """
        if agents is None:
            return dict(zip(self.game.roles, self._counts, strict=True))
        agents = require_whole("agents", agents, MAX_TEAM_SIZE)
        self._limits.require_room(agents)
        return self._named(self._shares, agents)

    def best_splits(self) -> dict[str, dict[str, int]]:
        """What has been learned so far, without any experimenting.

        Returns:
            For each state, the agents for each role.
        """
        return {state: self._named(self._best(state), self.team_size) for state in self.game.states}

    def save(self, path: PathLike) -> None:
        """Write JSON from which `load_learner` goes on exactly as this learner would.

        Args:
            path: The file, which is replaced in one step.

        Raises:
            OSError: The file cannot be written.
        """
        write_text(Path(path), self._stored().model_dump_json() + "\n")

    def __str__(self) -> str:
        """Return the learned splits, as a table."""
        rows = [["state", *self.game.roles]]
        rows += [[state, *map(str, split.values())] for state, split in self.best_splits().items()]
        return table_text(rows)

    def _elapsed(self, time: float) -> float:
        """Return the seconds that the current visit has lasted."""
        time = _seconds(time)
        if time < self._since:
            raise InputError(
                f"time ran backwards, from {self._since:g} to {time:g}; "
                "for a new match, call start()"
            )
        return time - self._since

    def _enter(self, state: str, time: float) -> None:
        self._decisions += 1
        self._state, self._since = state, time
        self._play(self._choose(state))

    def _play(self, shares: Shares) -> None:
        self._shares, self._counts = shares, self._limits.deal(shares, self._team_size)

    def _named(self, shares: Shares, agents: int) -> dict[str, int]:
        return dict(zip(self.game.roles, self._limits.deal(shares, agents), strict=True))

    def _options(self) -> dict[str, Any]:
        """Return the keyword arguments that make a learner like this one."""
        return self.settings.model_dump() | {
            "seed": self.seed,
            "first_split": self._first_split,
            "least": self._limits.named_least,
            "most": self._limits.named_most,
        }

    def _stored(self) -> Stored:
        return Stored(
            format=FORMAT,
            learner=self.name,
            game=asdict(self.game),
            settings=self.settings.model_dump(),
            first_split=self._first_split,
            least=self._limits.named_least,
            most=self._limits.named_most,
            team_size=self.team_size,
            seed=self.seed,
            decisions=self._decisions,
            state=self._state,
            since=self._since,
            shares=self._shares,
            learned=self._learned(),
        )

    def _restore(self, stored: Stored) -> None:
        require_known("state", stored.state, self.game.states)
        self._decisions, self._state, self._since = stored.decisions, stored.state, stored.since
        self._play(self._checked(stored.shares))
        self._relearn(stored.learned)

    def _checked(self, shares: Shares) -> Shares:
        is_whole = math.isclose(sum(shares), 1) and min(shares) >= 0
        if len(shares) != len(self.game.roles) or not is_whole:
            raise InputError("a split does not fit the roles")
        return shares

    @abstractmethod
    def _set_up(self) -> None:
        """Make the beliefs of a learner that has learned nothing yet."""

    @abstractmethod
    def _choose(self, state: str) -> Shares:
        """Return the split to try now."""

    @abstractmethod
    def _learn(self, visit: Visit) -> None:
        """Take in how the latest choice turned out."""

    @abstractmethod
    def _best(self, state: str) -> Shares:
        """Return the best split that is known for the state."""

    @abstractmethod
    def _begin_match(self) -> None:
        """Drop whatever belongs to the last match alone."""

    @abstractmethod
    def _pool(self, others: Sequence[Self]) -> None:
        """Take what the others have learned as the start of this new learner."""

    @abstractmethod
    def _learned(self) -> dict[str, Any]:
        """Return all that `_relearn` needs, as plain data."""

    @abstractmethod
    def _relearn(self, learned: dict[str, Any]) -> None:
        """Take back what `_learned` gave. Raises `ValueError` if it does not fit."""


def checked_result(result: Any) -> float:
    # NumPy's truth values are not `Real`, though they equal 0 and 1.
    if (isinstance(result, Real) and 0 <= float(result) <= 1) or result in (0, 1):
        return float(result)
    raise InputError(f"result: should be from 0 (a loss) to 1 (a win), not {quote(result)}")


def _seconds(time: object) -> float:
    if not isinstance(time, Real) or not math.isfinite(time):
        raise InputError(f"time: should be a finite number of seconds, not {quote(time)}")
    return float(time)
