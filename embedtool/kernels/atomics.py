"""Reads and writes of an int64 array by which threads hand work to each other, and ways to wait.

Whatever a thread wrote before `publish` is seen by one that finds the published value with `observe` or `exchange`.
"""

from llvmlite import ir
from numba import types

from embedtool.kernels.lanes import Builder, Value, call, instruction

_INT = ir.IntType(32)


@instruction(types.int64, None, types.int64)
def observe(builder: Builder, data: Value, offset: Value) -> Value:
    return builder.load_atomic(builder.gep(data, [offset]), "acquire", align=8)


@instruction(types.void, None, types.int64, types.int64)
def publish(builder: Builder, data: Value, offset: Value, value: Value) -> None:
    builder.store_atomic(value, builder.gep(data, [offset]), "release", align=8)


@instruction(types.boolean, None, types.int64, types.UniTuple(types.int64, 2))
def exchange(builder: Builder, data: Value, offset: Value, old_and_new: Value) -> Value:
    """Store the new value if the old one is still there, and say whether it was."""
    old, new = (builder.extract_value(old_and_new, index) for index in range(2))
    return builder.extract_value(builder.cmpxchg(builder.gep(data, [offset]), old, new, "acq_rel", "acquire"), 1)


@instruction(types.void, types.int32)
def pause(builder: Builder, microseconds: Value) -> None:
    """Sleep. For 0, only offer the processor to another thread."""
    with builder.if_else(builder.icmp_signed("==", microseconds, _INT(0))) as (briefly, for_longer):
        with briefly:
            call(builder, "sched_yield", _INT)
        with for_longer:
            call(builder, "usleep", _INT, microseconds)
