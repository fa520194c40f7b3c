"""What a study needs to know of a kind of game. A new evaluator joins studies with one of these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pydantic

from fireteam.runs._progress import Observer

FORMAT = 1


class Stored(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    """The result of a job, which is kept as a file in the study's folder."""

    format: int = FORMAT


class RunOutcome(Stored, frozen=True):
    """What a study keeps of a run in any game."""

    seed: int
    games_played: int
    nodes: int

    def figures(self) -> dict[str, float]:
        """Return how the team did in games that its search never saw, by each figure's name."""
        raise NotImplementedError


@dataclass(frozen=True)
class Subject:
    """The two jobs take and give plain text, so that any machine can do them.

    Attributes:
        outcome: The form of what `play_run` gives for a scenario's text.
        tour: The form of what `play_tour` gives for a team's text and several scenarios'.
        rank: Sorts outcomes, with the best first.
        headline: The figure that says most about a team. A tour holds it, for each scenario.
        tested: The figures on which environments are compared.
        rules: The version of a scenario's rules.
        check: Refuses a scenario that cannot be played. Its second argument is an observer if the
            games are to be played on this machine. It gives any slow work that is left to do.
    """

    outcome: type[RunOutcome]
    tour: type[Stored]
    play_run: Callable[..., str]
    play_tour: Callable[..., str]
    rank: Callable[[Any], tuple[float, ...]]
    headline: str
    tested: tuple[str, ...]
    rules: Callable[[Any], object]
    check: Callable[[Any, Observer | None], Callable[[], object]]
