"""Tables of results as CSV, in which no text is taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

import pydantic

from fireteam._errors import InputError
from fireteam.storage._files import write_for_viewing

Row = TypeVar("Row", bound=pydantic.BaseModel)
CSV_DECIMALS = 6

# Many spreadsheets also begin a cell after a semicolon, a tab or a line break.
_CELL_START = r"(^|[;\t\r\n])"
# Text that has an apostrophe of its own there gets another, so that reading can take one away.
_FORMULA = r"""(?=['"\s]*[=+\-@])"""
_BARE, _ESCAPED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_for_viewing(path, "".join(map(_line, chain([columns], rows))))


def read_csv(path: Path, kind: type[Row], is_escaped: bool = True) -> list[Row]:
    """Read a table back. Before 0.3, text was written as it stood, and so is not `is_escaped`."""

    def text(cell: object) -> object:
        return _ESCAPED.sub(r"\1", cell) if is_escaped and isinstance(cell, str) else cell

    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file)
            return [kind.model_validate({key: text(row[key]) for key in row}) for row in rows]
    except FileNotFoundError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, csv.Error):
        raise InputError(f"{path}: this is no longer the table that fireteam wrote") from None


def _line(row: Iterable[object]) -> str:
    # The writer is sure to quote a carriage return only if its own lines end with one.
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, row))
    return text.getvalue().removesuffix("\r\n") + "\n"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, CSV_DECIMALS)
    return _BARE.sub(r"\1'", value) if isinstance(value, str) else value
