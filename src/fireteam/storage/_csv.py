"""Tables of results as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import pydantic

from fireteam._errors import InputError
from fireteam.storage._files import write_text

Row = TypeVar("Row", bound=pydantic.BaseModel)
CSV_DECIMALS = 6


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [round(v, CSV_DECIMALS) if isinstance(v, float) else v for v in row] for row in rows
    )
    write_text(path, text.getvalue())


def read_csv(path: Path, kind: type[Row]) -> list[Row]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [kind.model_validate(row) for row in csv.DictReader(file)]
    except FileNotFoundError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, csv.Error):
        raise InputError(f"{path}: this is no longer the table that fireteam wrote") from None
