"""One match between two commanders, in any game of capture the flag."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fireteam._flags import SIDES, Change, FlagGame, GameEndedError, TreeGame
from fireteam.adaptation import Learner
from fireteam.matches._commanders import Commander
from fireteam.matches._turning_points import (
    absolute_turning_point,
    relative_turning_point,
    worst_deficit,
)

# These are the attributes of a `Match` that hold its controls, and the names of their folders.
RANDOM, FROZEN = CONTROLS = "control", "frozen"


@dataclass
class Match:
    """One run of `adapt`, seen from our side.

    Attributes:
        side: "red" or "blue".
        scorers: A 1 for each of our captures and a 0 for each of theirs, in order.
        capture_seconds: The game time of each capture.
        stalled: Whether it ended early, because nobody scored within the time limit.
        learner: Our learner as it was at the end, if our commander had one.
        fault: Why the game could not go on, if it could not.
        visits: For each state, how many times our commander chose a split in it.
        control: A match from the same start with `random` in our place, if one was played.
        frozen: The same, with our learner's starting splits, which never change.

    Example:
        >>> match = Match("red", scorers=[0, 0] + [1] * 20)
        >>> match.worst_deficit, match.relative_turning_point, match.absolute_turning_point
        (2, 4, 20)
    """

    side: str
    scorers: list[int] = field(default_factory=list, repr=False)
    capture_seconds: list[float] = field(default_factory=list, repr=False)
    stalled: bool = False
    learner: Learner | None = None
    fault: str | None = None
    visits: Counter[str] = field(default_factory=Counter, repr=False)
    control: "Match | None" = field(default=None, repr=False)
    frozen: "Match | None" = field(default=None, repr=False)

    @property
    def absolute_turning_point(self) -> int | None:
        """The first capture at which we had 15 of the last 20, or None if there was none."""
        return absolute_turning_point(self.scorers)

    @property
    def relative_turning_point(self) -> int | None:
        """The last capture at which the score was level, or None unless we led at the end."""
        return relative_turning_point(self.scorers)

    @property
    def worst_deficit(self) -> int:
        """The most captures by which we trailed."""
        return worst_deficit(self.scorers)


def controls_of(match: Match) -> dict[str, Match]:
    """Return the controls that were played, by their names in `CONTROLS`."""
    return {name: control for name in CONTROLS if (control := getattr(match, name))}


def play_match(
    game: FlagGame,
    commanders: Sequence[Commander],
    side: int,
    *,
    captures: float,
    time_limit: float,
    on_order: Callable[[float, int, str], None] = lambda *_: None,
    on_capture: Callable[[Match], None] = lambda _: None,
) -> Match:
    """Play until there have been `captures` captures, or none for `time_limit` seconds.

    `commanders` are red's and blue's, and `side` is ours. `on_order` is told the time, the side
    and the cause of each order.
    """
    match = Match(SIDES[side])

    def order(whose: int, seconds: float, cause: str) -> None:
        if team := commanders[whose].team:
            assert isinstance(game, TreeGame), "a team is refused for any other game"
            game.follow(whose, team)
        else:
            game.order(whose, commanders[whose].split)
        if whose == side:
            match.visits[commanders[whose].state] += 1
        on_order(seconds, whose, cause)

    for whose in range(2):
        order(whose, 0.0, "start")
    deadline = time_limit
    while len(match.scorers) < captures and not match.stalled:
        until = min(deadline, *(commander.alarm for commander in commanders))
        try:
            event = game.next_event(until)
        except GameEndedError as error:
            match.fault = str(error)
            break
        for whose, commander in enumerate(commanders):
            if event:
                commander.tell(event.name_for(whose), event.state_for(whose), event.seconds)
                order(whose, event.seconds, event.name_for(whose))
            elif commander.alarm <= until and commander.wake(until):
                order(whose, until, "quiet")
        if event and event.change == Change.CAPTURED:
            match.scorers.append(int(event.owner != side))
            match.capture_seconds.append(event.seconds)
            deadline = event.seconds + time_limit
            on_capture(match)
        match.stalled = not event and until >= deadline
    match.learner = commanders[side].learner
    return match
