"""The learners by the names that settings and saved files give them, and reading one back."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.adaptation._bayes import BayesLearner, BayesSettings
from fireteam.adaptation._game import Game
from fireteam.adaptation._learner import FORMAT, Learner, Stored
from fireteam.adaptation._old_formats import converted
from fireteam.adaptation._team import TeamLearner, TeamSettings
from fireteam.storage._files import PathLike, parse_stored, read_text
from fireteam.storage._settings import Settings

LEARNERS: Mapping[str, type[TeamLearner | BayesLearner]] = {
    kind.name: kind for kind in (TeamLearner, BayesLearner)
}
# These learners take a `target_share`. The first is the default when a share is given.
AIMING = (BayesLearner.name,)
# The largest game, under the largest settings, is saved in about 20 MB.
MAX_LEARNER_BYTES = 200_000_000
_OF_A_PLAYBOOK = re.compile(r'"learner"\s*:\s*"playbook"')


class LearnerSettings(Settings):
    team: TeamSettings = TeamSettings()
    bayes: BayesSettings = BayesSettings()


def load_learner(path: PathLike, *, seed: int | None = None, **settings: Any) -> Learner:
    """Open a learner that `save` wrote, in this release or an earlier one.

    Args:
        path: The file.
        seed: Another seed for its choices from here on.
        **settings: Keyword arguments of its class, such as `target_share` or `most`, to use in
            place of the saved ones.

    Returns:
        The learner where it was, in the middle of its match. For a new match, call `start`.

    Raises:
        InputError: The file is missing, damaged or from a later release, or a setting is wrong.

    Example:
        >>> from fireteam.adaptation import BayesLearner
        >>> BayesLearner(Game.of_rounds(["tank", "archer"]), 4).save("squad.json")
        >>> load_learner("squad.json", most={"tank": 1}).split()
        {'tank': 1, 'archer': 3}
    """
    text = read_text(Path(path), MAX_LEARNER_BYTES)
    damaged = InputError(f"{path}: this is not a saved learner, or it is damaged or cut off")
    if _OF_A_PLAYBOOK.search(text):
        raise InputError(
            f"{path}: a playbook's learner saved this; PlaybookLearner.restore reads it"
        )
    stored = parse_stored(text, Stored, FORMAT, path, damaged)
    options = stored.settings | stored.model_dump(include={"seed", "first_split", "least", "most"})
    try:
        learner = _restored(stored, options)
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    # The file is sound, so a fault from here on lies in the arguments.
    changes = settings if seed is None else settings | {"seed": seed}
    return _restored(stored, options | changes) if changes else learner


def _restored(stored: Stored, options: dict[str, Any]) -> Learner:
    learner = LEARNERS[stored.learner](Game(**stored.game), stored.team_size, **options)
    learner._restore(converted(stored, learner))
    return learner
