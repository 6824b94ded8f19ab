"""Bit masks: making them from bytes, counting their bits and finding the lowest."""

from llvmlite import ir
from numba import types

from embedtool.kernels.lanes import Builder, Value, call, instruction, vector_at

_LONG = ir.IntType(64)


@instruction(types.int64, None, types.int64)
def nonzero_bytes(builder: Builder, data: Value, offset: Value) -> Value:
    """A bit for each of 64 bytes, set where the byte is not zero."""
    values = builder.load(vector_at(builder, data, offset, 64), align=1)
    return builder.bitcast(builder.icmp_unsigned("!=", values, values.type(None)), _LONG)


@instruction(types.int64, types.int64)
def lowest_bit(builder: Builder, mask: Value) -> Value:
    """The position of the lowest bit of a mask that is not empty."""
    return call(builder, "llvm.cttz.i64", _LONG, mask, ir.IntType(1)(1))


@instruction(types.int64, types.int64)
def bit_count(builder: Builder, mask: Value) -> Value:
    return call(builder, "llvm.ctpop.i64", _LONG, mask)
