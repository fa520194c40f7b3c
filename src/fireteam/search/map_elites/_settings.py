"""The settings of a gallery."""

from typing import Annotated

import pydantic

from fireteam._errors import quote
from fireteam.storage._settings import Integer, Number, Settings, setting

# The kind of a run that makes a gallery, which is also the name of its command.
GALLERY = "gallery"
# These matter only once the search has ended, so a gallery may be resumed with other values.
AFTER_THE_SEARCH = {"tiers", "plays", "win_score", "effort"}
MOST_MEASURES, _MOST_TIERS = 2, 10


class GallerySettings(Settings):
    """The `[gallery]` table of a scenario. Only a gallery reads it."""

    measures: Annotated[tuple[str, ...], pydantic.Field(max_length=MOST_MEASURES)] = setting(
        (), "for fireteam gallery: one or two that span the map; if empty, it chooses"
    )
    cells: Integer = setting(8, "the most along each measure", 2, 20)
    win_score: Number | None = setting(
        None, "the least score that is a win, for a game that does not say", -1e100, 1e100
    )
    tiers: Annotated[tuple[Number, ...], pydantic.Field(max_length=_MOST_TIERS)] = setting(
        (), "win rates to find a team for, such as 0.25"
    )
    effort: tuple[str, ...] = setting(
        (), "measures that are low for an idle team, which no tier gets; the arena has its own"
    )
    plays: Integer = setting(4, "strong teams in the playbook, beside the tiers'", 1, 12)

    @pydantic.field_validator("measures", "effort", "tiers", mode="before")
    @classmethod
    def _allow_one(cls, given: object) -> object:
        return (given,) if isinstance(given, str | int | float) else given

    @pydantic.field_validator("measures")
    @classmethod
    def _check_measures(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError(f"{quote(names[0])} is there twice")
        return names

    @pydantic.field_validator("tiers")
    @classmethod
    def _check_tiers(cls, targets: tuple[float, ...]) -> tuple[float, ...]:
        for target in targets:
            if not 0 <= target <= 1:
                raise ValueError(f"a win rate is from 0 to 1, such as 0.25, not {target:g}")
        return tuple(dict.fromkeys(targets))
