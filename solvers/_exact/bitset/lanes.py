"""Bit and vector instructions for numba, which has no syntax for them.

A table of counters has the shape (rows, words, 64), so 64 counters line up with one word of a
bitset. LLVM lowers each operation to whatever vector width the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 64

_WORD = ir.IntType(WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, counter: Any) -> None:
        self.vector = ir.VectorType(ir.IntType(counter.bitwidth), WIDTH)
        self.counter = counter
        super().__init__(f"Lanes({counter})")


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


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(builder: Any, table: Any, row: Any, word: Any) -> tuple[Any, Any]:
    vector = ir.VectorType(table.data.type.pointee, WIDTH)
    place = builder.add(builder.mul(row, builder.extract_value(table.shape, 1)), word)
    return builder.gep(builder.bitcast(table.data, vector.as_pointer()), [place]), vector


def _flags(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.VectorType(ir.IntType(1), WIDTH))


def _reduce(builder: Any, name: str, lanes: Any, bits: Any, otherwise: int) -> Any:
    counter = lanes.type.element
    kept = builder.select(_flags(builder, bits), lanes, lanes.type([otherwise] * WIDTH))
    return builder.zext(
        _call(builder, f"llvm.vector.reduce.{name}.v64{counter}", counter, kept), _WORD
    )


@_instruction(lambda table, *_: _Lanes(table.dtype))
def load(builder: Any, table: Any, row: Any, word: Any) -> Any:
    """The 64 counters `table[row, word]`."""
    return builder.load(_address(builder, table, row, word)[0], align=1)


@_instruction(lambda *_: types.none)
def store(builder: Any, table: Any, row: Any, word: Any, lanes: Any) -> None:
    """Set the 64 counters `table[row, word]`."""
    builder.store(lanes, _address(builder, table, row, word)[0], align=1)


@_instruction(lambda lanes, _: lanes)
def plus(builder: Any, lanes: Any, others: Any) -> Any:
    return builder.add(lanes, others)


@_instruction(lambda lanes, _: lanes)
def minus(builder: Any, lanes: Any, others: Any) -> Any:
    return builder.sub(lanes, others)


@_instruction(lambda *_: types.int64)
def above(builder: Any, lanes: Any, limit: Any) -> Any:
    """The bits of the counters above `limit`: other counters, or a number that fits in one."""
    if limit.type != lanes.type:
        first = builder.insert_element(
            lanes.type(None), builder.trunc(limit, lanes.type.element), _WORD(0)
        )
        limit = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
    return builder.bitcast(builder.icmp_unsigned(">", lanes, limit), _WORD)


@_instruction(lambda *_: types.int64)
def greatest(builder: Any, lanes: Any, bits: Any) -> Any:
    """The greatest of the counters that `bits` selects, or 0."""
    return _reduce(builder, "umax", lanes, bits, 0)


@_instruction(lambda *_: types.int64)
def least(builder: Any, lanes: Any, bits: Any) -> Any:
    """The least of the counters that `bits` selects, or the most that a counter holds."""
    return _reduce(builder, "umin", lanes, bits, -1)


@_instruction(lambda _: types.int64)
def bit_count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_instruction(lambda _: types.int64)
def first_bit(builder: Any, bits: Any) -> Any:
    """The place of the lowest bit of a word that is not 0."""
    return builder.cttz(bits, ir.IntType(1)(1))
