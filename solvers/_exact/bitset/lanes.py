"""Bit and vector instructions for numba, which has no syntax for them.

Lanes are numbers that one instruction works on side by side. A table of counters has the shape
(rows, words, 64), so 64 lanes line up with one word of a set; a table of probes has the shape
(rows, 16). Where an instruction takes other lanes, one number may stand for them all. LLVM lowers
each instruction to whatever vector width the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 64
PROBES = 16
ONE = 1 << 16
"""The denominator of the fractions that `scaled` takes."""

_WORD = ir.IntType(WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, count: int) -> None:
        self.vector = ir.VectorType(ir.IntType(number.bitwidth), count)
        super().__init__(f"Lanes({number}, {count})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _instruction(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make an instruction from its result type, given the argument types, and its LLVM code."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kinds = signature.args[0].types
            arguments = cgutils.unpack_tuple(builder, values[0])
            if isinstance(kinds[0], types.Array):
                arguments[0] = context.make_array(kinds[0])(context, builder, arguments[0])
            value = emit(builder, *arguments)
            return context.get_dummy_value() if value is None else value

        def typed(typing_context: Any, *kinds: Any) -> Any:
            return result(*kinds)(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__, typed.__doc__ = emit.__name__, emit.__doc__
        return intrinsic(typed)

    return define


_lane_by_lane = _instruction(lambda lanes, _: lanes)
_to_integer = _instruction(lambda *_: types.int64)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(builder: Any, table: Any, place: Any, word: Any = None) -> Any:
    if word is not None:
        place = builder.add(builder.mul(place, builder.extract_value(table.shape, 1)), word)
    vector = ir.VectorType(table.data.type.pointee, PROBES if word is None else WIDTH)
    return builder.gep(builder.bitcast(table.data, vector.as_pointer()), [place])


def _as_lanes(builder: Any, vector: Any, value: Any) -> Any:
    if value.type == vector:
        return value
    first = builder.insert_element(vector(None), builder.trunc(value, vector.element), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _pick(builder: Any, comparison: str, lanes: Any, others: Any) -> Any:
    others = _as_lanes(builder, lanes.type, others)
    return builder.select(builder.icmp_signed(comparison, lanes, others), lanes, others)


def _flags(builder: Any, bits: Any) -> Any:
    """A flag for each bit. Without AVX-512, LLVM may lower a plain cast one lane at a time."""
    octets = builder.bitcast(bits, ir.VectorType(ir.IntType(8), WIDTH // 8))
    places = ir.VectorType(ir.IntType(32), WIDTH)([lane // 8 for lane in range(WIDTH)])
    spread = builder.shuffle_vector(octets, octets, places)
    own_bit = spread.type([1 << lane % 8 for lane in range(WIDTH)])
    return builder.icmp_unsigned("!=", builder.and_(spread, own_bit), spread.type(None))


def _reduce(builder: Any, name: str, lanes: Any, bits: Any, otherwise: int) -> Any:
    counter = lanes.type.element
    kept = builder.select(_flags(builder, bits), lanes, lanes.type([otherwise] * WIDTH))
    return builder.zext(
        _call(builder, f"llvm.vector.reduce.{name}.v64{counter}", counter, kept), _WORD
    )


@_instruction(lambda table, *_: _Lanes(table.dtype, PROBES if table.ndim == 2 else WIDTH))
def load(builder: Any, table: Any, *place: Any) -> Any:
    """The lanes `table[place]`."""
    return builder.load(_address(builder, table, *place), align=1)


@_instruction(lambda *_: types.none)
def store(builder: Any, table: Any, *place_and_lanes: Any) -> None:
    """Set the lanes `table[place]`."""
    *place, lanes = place_and_lanes
    address = _address(builder, table, *place)
    builder.store(_as_lanes(builder, address.type.pointee, lanes), address, align=1)


@_instruction(lambda _: _Lanes(types.int16, PROBES))
def repeated(builder: Any, number: Any) -> Any:
    """A number of 16 bits for each probe."""
    return _as_lanes(builder, ir.VectorType(ir.IntType(16), PROBES), number)


@_instruction(lambda _: _Lanes(types.int32, PROBES))
def wide(builder: Any, lanes: Any) -> Any:
    """From 16 bits to 32."""
    return builder.sext(lanes, ir.VectorType(ir.IntType(32), PROBES))


@_instruction(lambda _: _Lanes(types.int16, PROBES))
def narrow(builder: Any, lanes: Any) -> Any:
    """From 32 bits to 16."""
    return builder.trunc(lanes, ir.VectorType(ir.IntType(16), PROBES))


@_lane_by_lane
def plus(builder: Any, lanes: Any, others: Any) -> Any:
    return builder.add(lanes, _as_lanes(builder, lanes.type, others))


@_lane_by_lane
def minus(builder: Any, lanes: Any, others: Any) -> Any:
    return builder.sub(lanes, _as_lanes(builder, lanes.type, others))


@_lane_by_lane
def product(builder: Any, lanes: Any, others: Any) -> Any:
    return builder.mul(lanes, _as_lanes(builder, lanes.type, others))


@_lane_by_lane
def scaled(builder: Any, lanes: Any, fraction: Any) -> Any:
    """Signed lanes times `fraction / ONE`, rounded down. The fraction must fit in a lane."""
    double = ir.VectorType(ir.IntType(2 * lanes.type.element.width), PROBES)
    factors = lanes, _as_lanes(builder, lanes.type, fraction)
    whole = builder.mul(*(builder.sext(factor, double) for factor in factors))
    return builder.trunc(builder.ashr(whole, double([16] * PROBES)), lanes.type)


@_lane_by_lane
def larger(builder: Any, lanes: Any, others: Any) -> Any:
    return _pick(builder, ">", lanes, others)


@_lane_by_lane
def smaller(builder: Any, lanes: Any, others: Any) -> Any:
    return _pick(builder, "<", lanes, others)


@_lane_by_lane
def only_where(builder: Any, lanes: Any, others: Any) -> Any:
    """The lanes in which the others are not 0, and 0 in the rest."""
    zero = lanes.type(None)
    return builder.select(builder.icmp_signed("==", others, zero), zero, lanes)


@_to_integer
def above(builder: Any, lanes: Any, limit: Any) -> Any:
    """The bits of the lanes above `limit`. Neither may be negative, and it must fit in a lane."""
    flags = builder.icmp_unsigned(">", lanes, _as_lanes(builder, lanes.type, limit))
    return builder.zext(builder.bitcast(flags, ir.IntType(lanes.type.count)), _WORD)


@_to_integer
def in_lane(builder: Any, lanes: Any, lane: Any) -> Any:
    return builder.sext(builder.extract_element(lanes, lane), _WORD)


@_to_integer
def greatest(builder: Any, lanes: Any, bits: Any) -> Any:
    """The greatest of the counters that `bits` selects, or 0."""
    return _reduce(builder, "umax", lanes, bits, 0)


@_to_integer
def least(builder: Any, lanes: Any, bits: Any) -> Any:
    """The least of the counters that `bits` selects, or the most that a counter holds."""
    return _reduce(builder, "umin", lanes, bits, -1)


@_to_integer
def bit_count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_to_integer
def first_bit(builder: Any, bits: Any) -> Any:
    """The place of the lowest bit of a word that is not 0."""
    return builder.cttz(bits, ir.IntType(1)(1))
