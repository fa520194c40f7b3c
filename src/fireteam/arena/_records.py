"""Annotated classes as NumPy record types.

The engine's state is declared once, as classes. The type checker reads their annotations,
and `record_type` turns the same annotations into the memory layout that Numba compiles for.
"""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints, overload

import numpy as np
import pydantic
from numpy.typing import NDArray

# Compiled code works on this many rows of a table at once.
LANES = 8
# In a table, a truth value is as wide as a number, and true is all ones.
TRUTH = np.uint32

_CACHE_LINE = 64
# Physics is in single precision. A complex number is a point or a vector in the plane.
_SCALARS: dict[object, Any] = {
    bool: np.bool_,
    int: np.int64,
    float: np.float32,
    complex: np.complex64,
}
_IN_TABLES: dict[object, Any] = {bool: TRUTH, int: np.int32}

# Numba cannot put booleans in an array inside a record.
Bit = Annotated[bool, np.uint8]


class Row:
    """The base of whatever a table holds. Its number is its place there, and is not stored."""

    number: int


Element = TypeVar("Element")
Kind_co = TypeVar("Kind_co", bound=Row, covariant=True)


class Array(Protocol[Element]):
    """An array field: `Annotated[Array[int], 16]`. An element's own NumPy type may be annotated."""

    @overload
    def __getitem__(self, index: int | tuple[int, ...]) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[Element]": ...
    def __setitem__(self, index: int | tuple[int, ...] | slice, value: Any) -> None: ...
    def __iter__(self) -> Iterator[Element]: ...
    def __len__(self) -> int: ...


class Table(Protocol[Kind_co]):
    """Rows that are stored column by column: `Annotated[Table[Item], 16]`.

    `_compiler` gives compiled code its rows. Python reads and writes whole columns.
    """

    def __getitem__(self, number: int) -> Kind_co: ...


@cache
def record_type(annotation: Any, rows: int = 0) -> np.dtype[Any]:
    """Return the memory layout of a class. A table that states no length gets `rows` rows."""
    if get_origin(annotation) is Table:
        return _table_type(get_args(annotation)[0], rows, rows)
    if get_origin(annotation) is Annotated:
        inner, *details = get_args(annotation)
        if get_origin(inner) is Array:
            return np.dtype((record_type(get_args(inner)[0], rows), tuple(details)))
        if get_origin(inner) is Table:
            return _table_type(get_args(inner)[0], details[0], rows)
        return np.dtype(details[0])  # type: ignore[no-any-return]
    if annotation in _SCALARS:
        return np.dtype(_SCALARS[annotation])  # type: ignore[no-any-return]
    if issubclass(annotation, pydantic.BaseModel):
        fields = {name: field.annotation for name, field in annotation.model_fields.items()}
    else:
        fields = get_type_hints(annotation, include_extras=True)
    return _laid_out({name: record_type(kind, rows) for name, kind in fields.items()})


def _table_type(kind: type[Row], length: int, rows: int) -> np.dtype[Any]:
    def column_of(field: Any) -> np.dtype[Any]:
        if field is complex:
            return _laid_out({"real": column_of(float), "imag": column_of(float)})
        cell = np.dtype(_IN_TABLES.get(field) or record_type(field, rows))
        return np.dtype((cell.base, (-(-length // LANES) * LANES, *cell.shape)))

    fields = get_type_hints(kind, include_extras=True)
    return _laid_out({name: column_of(field) for name, field in fields.items() if name != "number"})


def _laid_out(fields: dict[str, np.dtype[Any]]) -> np.dtype[Any]:
    """Align the fields as C does, but start those that fill whole cache lines on a line."""
    offsets, end, widest = [], 0, 1
    for field in fields.values():
        alignment = field.alignment if field.itemsize % _CACHE_LINE else _CACHE_LINE
        offsets.append(end + -end % alignment)
        end, widest = offsets[-1] + field.itemsize, max(widest, alignment)
    layout = {"names": list(fields), "formats": list(fields.values()), "offsets": offsets}
    return np.dtype(layout | {"itemsize": end + -end % widest}, align=True)  # type: ignore[call-overload,no-any-return]


def table_length(table: np.dtype[Any]) -> int:
    first = table[0]
    return table_length(first) if first.names else first.shape[0]


def block_length(table: np.dtype[Any]) -> int:
    """Return the rows that are worked on at once. All the agents of a game are always one block."""
    return 2 * LANES if table_length(table) == 2 * LANES else LANES


def new_records(kind: type, count: int, rows: int = 0) -> NDArray[np.void]:
    """Allocate zeroed records. The system commits memory only to the parts that are written."""
    size = count * record_type(kind, rows).itemsize
    space = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -space.ctypes.data % _CACHE_LINE
    return space[start : start + size].view(record_type(kind, rows))


def record_at(records: NDArray[np.void], index: int, kind: type[Element]) -> Element:
    """Return one record, whose fields Python can then read and write as attributes."""
    return records.view(np.recarray)[index]  # type: ignore[no-any-return]


def read_column(table: Any, name: str, rows: Any = ...) -> NDArray[Any]:
    """Copy a column of one table or many. Points come as complex numbers, and truths as bools."""
    stored = table[name]
    if stored.dtype.names == ("real", "imag"):
        return stored["real"][rows] + np.complex64(1j) * stored["imag"][rows]  # type: ignore[no-any-return]
    stored = stored[rows]
    return stored != 0 if stored.dtype == TRUTH else stored.copy()  # type: ignore[no-any-return]


def write_column(table: Any, name: str, values: Any, rows: Any = None) -> None:
    """Set the first rows of a column, or those that `rows` indexes."""
    values, stored = np.asarray(values), table[name]
    rows = (..., slice(values.shape[-1])) if rows is None else rows
    if stored.dtype.names:
        stored["real"][rows], stored["imag"][rows] = values.real, values.imag
    else:
        stored[rows] = values * np.iinfo(TRUTH).max if stored.dtype == TRUTH else values
