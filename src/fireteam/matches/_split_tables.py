"""A fixed commander's table, which gives a weight to each role in each state."""

from pathlib import Path
from typing import Annotated, Self

import pydantic

from fireteam._flags import ROLES, STATES
from fireteam.matches._commanders import Fixed
from fireteam.storage._settings import Number, Settings, validate
from fireteam.storage._toml import read_table

_Weight = Annotated[Number, pydantic.Field(ge=0, le=1e6)]


class _Row(Settings):
    defend: _Weight = 0
    roam: _Weight = 0
    escort: _Weight = 0
    attack: _Weight = 0

    @pydantic.model_validator(mode="after")
    def _check_some(self) -> Self:
        if sum(weight for _, weight in self) < 1e-6:
            raise ValueError(f"give a number for at least one of {', '.join(ROLES)}")
        return self


class SplitTable(Settings):
    both_home: _Row
    theirs_away: _Row
    ours_away: _Row
    both_away: _Row

    def commander(self) -> Fixed:
        rows = {state: getattr(self, state) for state in STATES}
        return Fixed({state: tuple(getattr(rows[state], role) for role in ROLES) for state in rows})


def read_split_table(path: Path) -> SplitTable:
    return validate(SplitTable, read_table(path), path)
