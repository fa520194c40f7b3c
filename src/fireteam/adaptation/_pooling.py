"""A new learner that starts from what many others have learned."""

import os
from collections.abc import Iterable
from typing import Any

from fireteam._errors import InputError, quote
from fireteam.adaptation._learner import Learner
from fireteam.adaptation._loading import LEARNERS, load_learner
from fireteam.storage._files import PathLike


def pool_learners(
    learners: Iterable[Learner | PathLike], *, seed: int = 0, **settings: Any
) -> Learner:
    """Make a learner for a new opponent, which starts from what earlier opponents taught.

    It goes on learning, so an opponent who differs from the earlier ones is still followed.

    Args:
        learners: Learners, or the files that they were saved in. They must be of one kind, and
            for one game. They are not changed.
        seed: Fixes the new learner's choices.
        **settings: Keyword arguments of their class. The first learner supplies the others,
            and the team's size.

    Returns:
        A learner at the start of a match.

    Raises:
        InputError: There are no learners, they do not match, or a file cannot be opened.

    Example:
        >>> from fireteam.adaptation import BayesLearner, Game
        >>> game = Game.of_rounds(["tank", "archer"])
        >>> earlier = [BayesLearner(game, 4, seed=player) for player in range(5)]
        >>> for learner in earlier * 20:
        ...     learner.end_round(learner.split()["archer"] / 4)
        >>> pool_learners(earlier).split()
        {'tank': 0, 'archer': 4}
    """
    if isinstance(learners, str | os.PathLike | Learner):
        raise InputError("learners: should be a list of learners or of their files")
    parts: list[Learner] = []
    for number, given in enumerate(learners, 1):
        if not isinstance(given, str | os.PathLike | Learner):
            raise InputError(f"learners: {quote(given)} is neither a learner nor a file")
        parts.append(given if isinstance(given, Learner) else load_learner(given))
        _require_alike(parts[-1], parts[0], f"learner {number}" if given is parts[-1] else given)
    if not parts:
        raise InputError("learners: there are none to pool")
    first = parts[0]
    options: dict[str, Any] = first._options() | settings | {"seed": seed}
    pooled: Learner = LEARNERS[first.name](first.game, first.team_size, **options)
    pooled._pool(parts)
    pooled.start()
    return pooled


def _require_alike(learner: Learner, first: Learner, place: object) -> None:
    if learner.name != first.name:
        raise InputError(f"{place}: this is {learner.name}, and the first learner is {first.name}")
    for part in ("states", "roles"):
        if getattr(learner.game, part) != getattr(first.game, part):
            raise InputError(f"{place}: its {part} are not those of the first learner")
