"""The arena's languages: the paper's 50 tree nodes, alone or with named sets of further words."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from typing import Annotated, Literal

import pydantic

from fireteam.arena._codes import GOALS, PAPER_SENSORS, SENSORS, SIGNALS, Goal, Sensor
from fireteam.storage._settings import AnyCase
from fireteam.trees import Language


@dataclass(frozen=True)
class WordSet:
    """Words in the form that `Language` takes. The engine knows each by its name."""

    actions: Sequence[str]
    conditions: Sequence[str]
    numbers: Sequence[str]
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # These hold in every scenario, since a team may be played in any.
    implications: Sequence[tuple[str, str]] = ()


_PAPER = WordSet(
    actions=[*GOALS[: Goal.POSITION_BEHIND_ENEMY], "move_to(position)"],
    conditions=PAPER_SENSORS[: Sensor.DISTANCE_ENEMY],
    numbers=PAPER_SENSORS[Sensor.DISTANCE_ENEMY :],
    choices={"position": ["position_behind_enemy", "position_enemy", "position_ally"]},
    implications=[
        ("behind_enemy", "can_see_enemy"),
        ("enemy_can_see_me", "can_see_enemy"),
        ("can_see_enemy", "target_present"),
    ],
)

WORD_SETS = {
    "teamwork": WordSet(
        actions=[
            *GOALS[Goal.ATTACK_TEAM_TARGET : Goal.KEEP_DISTANCE],
            "keep_distance(number)",
            "signal(call)",
        ],
        conditions=SENSORS[Sensor.HEARD_CONTACT : Sensor.ALLIES_NEAR],
        numbers=SENSORS[Sensor.ALLIES_NEAR : Sensor.BOTH_HOME],
        choices={"call": SIGNALS},
    ),
    "flags": WordSet(
        actions=GOALS[Goal.DEFEND :],
        conditions=SENSORS[Sensor.BOTH_HOME : Sensor.DISTANCE_OUR_FLAG],
        numbers=SENSORS[Sensor.DISTANCE_OUR_FLAG :],
    ),
}

# These are the sets that a scenario may choose. Those of a game come with that game.
OPTIONAL_SETS = ("teamwork",)
Words = Annotated[
    tuple[Annotated[Literal["teamwork"], AnyCase], ...],
    pydantic.BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    pydantic.AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]

# The engine's number for each action and sensor. An action with a choice has that of its first.
CODES = {name.partition("(")[0]: code for code, name in reversed([*enumerate(GOALS)])} | {
    name: code for code, name in enumerate(SENSORS)
}


def language_of(sets: Collection[str]) -> Language:
    """Return the paper's words with the named sets. Its name lists them, as in `arena_teamwork`."""
    return _language(tuple(name for name in WORD_SETS if name in sets))


def sets_named(language: str) -> tuple[str, ...] | None:
    """Return the sets of the language with this name, or None if it is not one of the arena's."""
    return _SETS_BY_LANGUAGE.get(language)


def sets_of(language: Language) -> tuple[str, ...] | None:
    sets = sets_named(language.name)
    is_ours = sets is not None and (language is _language(sets) or language == _language(sets))
    return sets if is_ours else None


def _name(sets: Sequence[str]) -> str:
    return "_".join(["arena", *sets])


@cache
def _language(sets: tuple[str, ...]) -> Language:
    parts = [_PAPER, *(WORD_SETS[name] for name in sets)]
    numbers = [word for part in parts for word in part.numbers]
    return Language(
        _name(sets),
        actions=[word for part in parts for word in part.actions],
        choices={kind: words for part in parts for kind, words in part.choices.items()},
        conditions=[word for part in parts for word in part.conditions],
        numbers=numbers,
        ranges=dict.fromkeys(numbers, (0, math.inf)),
        implications=[pair for part in parts for pair in part.implications],
    ).without(["abs", "min", "max"])  # The paper has none of these, and the engine runs none.


_SETS_BY_LANGUAGE = {
    _name(sets): sets
    for size in range(len(WORD_SETS) + 1)
    for sets in combinations(WORD_SETS, size)
}
LANGUAGE = language_of([])
# For each word that the paper lacks, this is the set that has it.
SET_OF_WORD = {
    word: name
    for name in WORD_SETS
    for word in language_of([name]).by_name.keys() - LANGUAGE.by_name.keys()
}
