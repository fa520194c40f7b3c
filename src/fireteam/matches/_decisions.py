"""The orders that commanders gave in a run, and `decisions.csv`, which keeps them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import pydantic

from fireteam._flags import ROLES, STATES
from fireteam.storage._csv import read_csv, write_csv

_FILE = "decisions.csv"


class Decision(NamedTuple):
    """A commander's split for its whole team, and the event, from its side, that led to it."""

    seconds: float
    ours: bool
    event: str
    state: str
    split: Mapping[str, int]
    # This split applies if an agent carries the flag, and so takes no order. Older files lack it.
    with_carrier: Mapping[str, int] | None = None


class _Row(pydantic.BaseModel, allow_inf_nan=False):
    seconds: float
    ours: bool
    event: str
    state: Literal[STATES]  # type: ignore[valid-type]
    defend: pydantic.NonNegativeInt
    roam: pydantic.NonNegativeInt
    escort: pydantic.NonNegativeInt
    attack: pydantic.NonNegativeInt
    with_carrier: str = pydantic.Field("", pattern=r"^([0-9]{1,5}( [0-9]{1,5}){3})?$")

    def decision(self) -> Decision:
        split = self.model_dump(include=set(ROLES))
        with_carrier = dict(zip(ROLES, map(int, self.with_carrier.split()), strict=False))
        return Decision(
            self.seconds, self.ours, self.event, self.state, split, with_carrier or None
        )


def save_decisions(run_folder: Path, number: int, decisions: Sequence[Decision]) -> None:
    def row(each: Decision) -> list[object]:
        others = " ".join(map(str, in_role_order(each.with_carrier))) if each.with_carrier else ""
        cause = [number, each.seconds, int(each.ours), each.event, each.state]
        return [*cause, *in_role_order(each.split), others]

    write_csv(run_folder / _FILE, ["run", *_Row.model_fields], map(row, decisions))


def read_decisions(run_folder: Path) -> list[Decision]:
    return [row.decision() for row in read_csv(run_folder / _FILE, _Row)]


def in_role_order(split: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(split.get(role, 0) for role in ROLES)
