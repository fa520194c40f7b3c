"""Reading a learner back from its JSON."""

from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam._files import PathLike, parse_stored, read_text
from fireteam.adaptation._game import Game
from fireteam.adaptation._learner import FORMAT, Learner, Stored
from fireteam.adaptation._methods import LEARNERS


def load_learner(path: PathLike, *, seed: int | None = None, **settings: Any) -> Learner:
    """The learner that `save` wrote, optionally with another seed or other settings.

    It is where it was, in the middle of its match. For a new match, call `start`.
    """
    text = read_text(Path(path))
    damaged = InputError(f"{path}: this is not a saved learner, or it is damaged or cut off")
    stored = parse_stored(text, Stored, FORMAT, path, damaged)
    try:
        kind, game = LEARNERS[stored.learner], Game(**stored.game)
        kind(game, stored.team_size, seed=stored.seed, **stored.settings)._restore(stored)
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    # The file is sound, so a fault from here on lies in the arguments.
    seed = stored.seed if seed is None else seed
    learner = kind(game, stored.team_size, seed=seed, **stored.settings | settings)
    learner._restore(stored)
    return learner
