"""Whom a team plays at flags. A user names a file, and a stored scenario holds its contents."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import pydantic

from fireteam._errors import quote, suggest
from fireteam._flags import ROLES, STATES
from fireteam.adaptation import load_learner
from fireteam.adaptation._loading import LEARNERS
from fireteam.battles._named_teams import read_named_team, written
from fireteam.matches._commander_kinds import NAMES, SplitTable, read_split_table
from fireteam.matches._commander_names import halves
from fireteam.storage._files import checked_path
from fireteam.storage._settings import validate
from fireteam.trees import Team

COMMANDERS = tuple(name for name in NAMES if name not in LEARNERS)


class NamedTable(SplitTable):
    name: str


def is_commander(name: str) -> bool:
    """Say whether the name is that of a commander of `adapt`, and not of a file."""
    return all(half in NAMES for half in halves(name.strip().lower()))


def _read_opponent(given: object) -> Team | NamedTable | str:
    if isinstance(given, str) and is_commander(given):
        return _commander(given.strip().lower())
    if isinstance(given, NamedTable) or (isinstance(given, Mapping) and "trees" not in given):
        return validate(NamedTable, dict(given), None)
    if isinstance(given, Team | Mapping):
        return read_named_team(given)
    if not (given and isinstance(given, str | os.PathLike)):
        raise ValueError(f"should be a commander's name or a path in quotes, not {quote(given)}")
    path = checked_path(given)
    if path.suffix.lower() == ".toml":
        return NamedTable(name=str(path), **dict(read_split_table(path)))
    if path.suffix.lower() == ".json":
        return _as_learned(path)
    if not path.suffix and not path.exists():
        raise ValueError(
            f"{quote(path.name)} is not a commander, a file or a run's folder"
            f"{suggest(path.name, COMMANDERS)}"
        )
    return read_named_team(given)


def _commander(name: str) -> str:
    if name not in COMMANDERS:
        raise ValueError(
            f"{quote(name)} changes over many captures, and a match here is over in a few; play it "
            f"with fireteam adapt --learner FILE.team, or choose from {', '.join(COMMANDERS)}"
        )
    return name


def _as_learned(path: Path) -> NamedTable:
    """A saved learner plays its best splits, since it could learn nothing in so short a match."""
    learner = load_learner(path)
    if set(learner.game.states) != set(STATES) or not set(learner.game.roles) <= set(ROLES):
        raise ValueError(f"{path}: this learner is for other states or roles")
    return validate(NamedTable, {"name": str(path), **learner.best_splits()}, path)


def _written(opponent: Team | NamedTable | str) -> Any:
    return opponent.model_dump() if isinstance(opponent, NamedTable) else written(opponent)


FlagOpponent = Annotated[
    Team | NamedTable | str,
    pydantic.PlainValidator(_read_opponent),
    pydantic.PlainSerializer(_written),
]
