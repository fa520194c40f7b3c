"""What a game's results have shown of it, and the findings that follow from that."""

from collections.abc import Iterator

import pydantic

from fireteam._errors import count
from fireteam.runs._identity import Edit, Identity
from fireteam.trees import Language
from fireteam.trees._nodes import Operation

NOT_REPEATABLE = (
    "The game is not repeatable: one team scored both {!r} and {!r} on the seed {}. Results will "
    "differ from run to run, and a search needs more games. Let the game take all that is random "
    "from the seed, keep nothing from its last game, and never read the clock."
)
_IGNORED = {
    "seed": "The game seems to ignore its seed: a team gets the same result on every seed, so one "
    "game is being played over and over. Seed its random generator from the seed that it is sent. "
    "If it is only that nearly every game is lost, give a score for coming close.",
    "team": "The game seems to ignore its team: on one seed, every team gets the same result. Let "
    "the agents act on their decisions, or use a score that tells poor teams apart.",
    "seed and team": "Every game has given the same result, whatever its seed and team. If they "
    "are all lost, give a score for coming close, since a search needs to tell poor teams apart. "
    "Otherwise see that the game uses both its seed and its team.",
}


class Evidence(pydantic.BaseModel, allow_inf_nan=False):
    """All that the games so far have shown. A run's checkpoint stores it."""

    identity: Identity = Identity()
    edits: list[Edit] = []
    in_code: list[str] = []
    not_repeatable: str | None = None
    # For "seed" and "team": whether changing it has changed a result, once that has been tried.
    matters: dict[str, bool] = {}
    # The value of each sensor that has been read, or None once it has changed.
    sensors: dict[str, float | None] | None = None
    notes: dict[str, int] = {}


def findings_of(evidence: Evidence, language: Language) -> list[str]:
    """Say what is amiss in the game, though its scores are true."""
    notes = [f"{text} ({count(times, 'time')})" for text, times in evidence.notes.items()]
    return [*suspicions(evidence, language), *notes]


def suspicions(evidence: Evidence, language: Language) -> Iterator[str]:
    yield from evidence.in_code
    if evidence.not_repeatable:
        yield evidence.not_repeatable
    if ignored := " and ".join(name for name in _IGNORED if evidence.matters.get(name) is False):
        yield _IGNORED[ignored]
    words = (node for node in language.nodes if node.operation is Operation.SENSE)
    for name in (node.name for node in words if not node.is_memory):
        if evidence.sensors is not None and name not in evidence.sensors:
            yield f"The sensor {name} is never set. Give it with each decision, or remove it."
        elif evidence.sensors and (value := evidence.sensors[name]) is not None:
            yield (
                f"The sensor {name} has always read {value:g}. Either no team has yet done what "
                "changes it, or the game does not set it before each decision."
            )
