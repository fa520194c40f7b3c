"""Users' text in the tables that fireteam writes."""

import csv
import re
from itertools import product
from pathlib import Path

import pydantic
import pytest

import fireteam
from fireteam.storage._csv import read_csv, write_csv

TEXTS = ["".join(letters) for letters in product(["", *"=-'\";, \t\r\na"], repeat=3)]
TEXTS += ["+1", "@SUM(A1)", "a;b;=1", "地図"]


class Row(pydantic.BaseModel):
    text: str
    number: float


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_however_a_spreadsheet_splits_the_lines(tmp_path, delimiter):
    path = tmp_path / "table.csv"
    write_csv(path, ["run", "=measure"], [(1, text) for text in TEXTS])
    with path.open(encoding="utf-8", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert len(cells) > len(TEXTS)
    assert [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)] == []


def test_all_text_reads_back_whole(tmp_path):
    table = tmp_path / "table.csv"
    write_csv(table, ["text", "number"], [(text, -0.5) for text in TEXTS])
    assert read_csv(table, Row) == [Row(text=text, number=-0.5) for text in TEXTS]


def test_numbers_and_ordinary_text_are_written_as_they_are(tmp_path):
    write_csv(tmp_path / "a.csv", ["a", "b"], [(-1, -0.1234567), ("'tis a-b", None)])
    assert (tmp_path / "a.csv").read_bytes() == b"a,b\n-1,-0.123457\n'tis a-b,\n"


def test_no_other_module_writes_a_table():
    sources = Path(fireteam.__file__).parent.rglob("*.py")
    writers = re.compile(r"import csv|from csv|to_csv|savetxt")
    assert [path.name for path in sources if writers.search(path.read_text("utf-8"))] == ["_csv.py"]
