"""Two operations on memory that Numba lacks."""

from typing import Any

from numba import types
from numba.core import cgutils

from fireteam.arena._compiler.vector_type import define
from fireteam.arena._records import Array


def clear_before(record: object, field: str) -> None:
    """Set to zero all of the record that comes before the field, whose name must be a literal."""
    raise NotImplementedError


def take_ticket(counter: Array[int]) -> int:
    """Return the array's first number, and add one to it. No two threads get the same number."""
    raise NotImplementedError


def _type_clearing(record: Any, field: Any) -> Any:
    return types.none(record, field) if isinstance(field, types.StringLiteral) else None


@define(clear_before, _type_clearing, types.Record, types.StringLiteral)
def _clear_before(context: Any, builder: Any, signature: Any, record: Any, _field: Any) -> Any:
    kind, field = signature.args
    cgutils.memset(builder, record, cgutils.intp_t(kind.offset(field.literal_value)), 0)
    return context.get_dummy_value()


@define(take_ticket, lambda counter: counter.dtype(counter), types.Array)
def _take_ticket(context: Any, builder: Any, signature: Any, counter: Any) -> Any:
    address = context.make_array(signature.args[0])(context, builder, counter).data
    return builder.atomic_rmw("add", address, context.get_constant(types.int64, 1), "monotonic")
