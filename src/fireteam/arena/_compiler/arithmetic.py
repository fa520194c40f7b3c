"""Operators and functions on lanes."""

import math
import operator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr

from fireteam.arena._compiler.vector_type import (
    MASK,
    POINT,
    REAL,
    WHOLE,
    Lanes,
    as_bits,
    common_element,
    define,
    joined,
    parts,
    wholes,
)

Value = TypeVar("Value")

# Each operator has one LLVM instruction for whole numbers or masks, and one for real numbers.
_ARITHMETIC = {
    (operator.add, operator.iadd): ("add", "fadd"),
    (operator.sub, operator.isub): ("sub", "fsub"),
    (operator.mul,): ("mul", "fmul"),
    (operator.truediv,): (None, "fdiv"),
    (operator.and_, operator.iand): ("and_", None),
    (operator.or_, operator.ior): ("or_", None),
}
_COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.eq: "==",
    operator.ne: "!=",
    operator.ge: ">=",
    operator.gt: ">",
}


def where(condition: bool, chosen: Value, otherwise: Value) -> Value:
    return chosen if condition else otherwise


def inverted(condition: bool) -> bool:
    return not condition


def any_of(condition: bool) -> bool:
    return condition


def least(values: float) -> float:
    return values


def greatest(values: float) -> float:
    return values


def _define_binary(function: Any, emit: Any, gives: Any = None) -> None:
    def typer(first: Any, second: Any) -> Any:
        given = first if isinstance(first, Lanes) else second
        if not isinstance(given, Lanes):
            return None
        lanes = given.of(common_element(first, second))
        return lanes.of(gives or lanes.element)(lanes, lanes)

    define(function, typer, Lanes, Lanes)(
        lambda _, builder, signature, *values: emit(builder, signature.args[0].element, *values)
    )


def _define_unary(
    function: Any, takes: Any, gives: Any, emit: Any, *, is_one: bool = False
) -> None:
    """Define a function of lanes. With `is_one`, it gives one value for the whole block."""

    def typer(only: Any) -> Any:
        if not (isinstance(only, Lanes) and only.element == takes):
            return None
        return (gives if is_one else only.of(gives))(only)

    define(function, typer, Lanes)(lambda _context, builder, _, value: emit(builder, value))


def _calculation(of_wholes: str | None, of_reals: str | None) -> Any:
    def emit(builder: Any, element: Any, first: Any, second: Any) -> Any:
        method = getattr(builder, str(of_reals if element in (REAL, POINT) else of_wholes))
        if element != POINT:
            return method(first, second)
        (a, b), (c, d) = parts(builder, first), parts(builder, second)
        if of_reals == "fmul":
            real = builder.fsub(method(a, c), method(b, d))
            return joined(builder, real, builder.fadd(method(a, d), method(b, c)))
        return joined(builder, method(a, c), method(b, d))

    return emit


def _comparison(symbol: str) -> Any:
    def emit(builder: Any, element: Any, first: Any, second: Any) -> Any:
        compare = builder.fcmp_ordered if element == REAL else builder.icmp_signed
        return compare(symbol, first, second)

    return emit


def _extreme(symbol: str) -> Any:
    return lambda builder, element, first, second: builder.select(
        _comparison(symbol)(builder, element, first, second), first, second
    )


def _across(symbol: str) -> Any:
    """Emit code that finds the least or greatest lane, by comparing halves until one is left."""

    def emit(builder: Any, values: Any) -> Any:
        width = values.type.count
        for half in (width >> halvings for halvings in range(1, width.bit_length())):
            order = wholes([lane ^ half for lane in range(width)])
            swapped = builder.shuffle_vector(values, values, order)
            values = _extreme(symbol)(builder, REAL, values, swapped)
        return builder.extract_element(values, ir.IntType(32)(0))

    return emit


def _built_in(name: str) -> Any:
    def emit(builder: Any, values: Any) -> Any:
        form = ir.FunctionType(values.type, [values.type])
        whole_name = f"llvm.{name}.v{values.type.count}f32"
        function = cgutils.get_or_insert_function(builder.module, form, whole_name)
        return builder.call(function, [values])

    return emit


for _functions, _methods in _ARITHMETIC.items():
    for _function in _functions:
        _define_binary(_function, _calculation(*_methods))
for _function, _symbol in _COMPARISONS.items():
    _define_binary(_function, _comparison(_symbol), MASK)
_define_binary(min, _extreme("<"))
_define_binary(max, _extreme(">"))
_define_binary(complex, lambda builder, _, *values: joined(builder, *values), POINT)
_define_unary(operator.neg, REAL, REAL, lambda builder, values: builder.fneg(values))
_define_unary(abs, REAL, REAL, _built_in("fabs"))
_define_unary(math.sqrt, REAL, REAL, _built_in("sqrt"))
_define_unary(
    int,
    REAL,
    WHOLE,
    lambda builder, values: builder.fptosi(values, Lanes(WHOLE, values.type.count).form),
)
_define_unary(least, REAL, REAL, _across("<"), is_one=True)
_define_unary(greatest, REAL, REAL, _across(">"), is_one=True)
_define_unary(inverted, MASK, MASK, lambda builder, mask: builder.not_(mask))
_define_unary(
    any_of,
    MASK,
    MASK,
    lambda builder, mask: cgutils.is_true(builder, as_bits(builder, mask)),
    is_one=True,
)


def _type_where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    element = common_element(chosen, otherwise)
    result = condition.of(element) if isinstance(condition, Lanes) else element
    return result(types.unliteral(condition), result, result)


@define(where, _type_where, types.Any, types.Any, types.Any)
def _where(_: Any, builder: Any, signature: Any, condition: Any, *options: Any) -> Any:
    result = signature.return_type
    if not (isinstance(result, Lanes) and result.element == POINT):
        return builder.select(condition, *options)
    pairs = zip(*(parts(builder, option) for option in options), strict=True)
    return joined(builder, *(builder.select(condition, *pair) for pair in pairs))


@infer_getattr
class _PartsOfPoints(AttributeTemplate):
    key = Lanes

    def generic_resolve(self, lanes: Lanes, name: str) -> Lanes | None:
        return lanes.of(REAL) if lanes.element == POINT and name in ("real", "imag") else None


for _place, _name in enumerate(("real", "imag")):
    lower_getattr(Lanes, _name)(
        lambda _context, builder, _lanes, point, place=_place: parts(builder, point)[place]
    )
