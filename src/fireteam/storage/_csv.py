"""Tables of results as CSV, in which no text is taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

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


def read_csv(path: Path, kind: type[Row]) -> list[Row]:
    try:
        return [
            kind.model_validate({key: unescaped(cell) for key, cell in row.items()})
            for row in read_cells(path)
        ]
    except pydantic.ValidationError:
        raise _changed(path) from None


def read_cells(path: Path) -> list[dict[str, Any]]:
    """Return each row's cells as they stand in the file, by their columns."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [*csv.DictReader(file)]
    except FileNotFoundError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, csv.Error):
        raise _changed(path) from None


def unescaped(cell: object) -> object:
    return _ESCAPED.sub(r"\1", cell) if isinstance(cell, str) else cell


def _changed(path: Path) -> InputError:
    return InputError(f"{path}: this is no longer the table that fireteam wrote")


def _line(row: Iterable[object]) -> str:
    # The writer is sure to quote a carriage return only if its own lines end with one.
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, row))
    return text.getvalue().removesuffix("\r\n") + "\n"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, CSV_DECIMALS)
    return _BARE.sub(r"\1'", value) if isinstance(value, str) else value
