"""Explicit SIMD: sixteen float32 lanes as one value, which LLVM lowers to whatever the processor has.

Lanes support + - * / with each other and with numbers, and <= and <, which give a bit mask. Offsets are flat
positions in a C-contiguous array, and nothing checks them.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
Lanes = Any  # only Numba knows the type

Builder: TypeAlias = ir.IRBuilder
Value: TypeAlias = ir.Value
Binary = Callable[[Builder, Value, Value], Value]

_FLOAT, _INT, _LONG = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_FLOATS, _INTS = ir.VectorType(_FLOAT, WIDTH), ir.VectorType(_INT, WIDTH)


def padded(count: int) -> int:
    """The least multiple of WIDTH that holds `count` values."""
    return -(-count // WIDTH) * WIDTH


def chunks_of(width: int) -> tuple[bool, ...]:
    """The `Chunks` argument for rows of this padded width."""
    return (True,) * (width // WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: object, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def instruction(result: types.Type, *parameters: types.Type | None) -> Callable[..., Any]:
    """Turn a function that emits LLVM into one that kernels call. A None parameter is an array's data pointer."""

    def define(emit: Callable[..., Value]) -> object:
        def generate(context: Any, builder: Builder, signature: Any, arguments: list[Value]) -> Value:
            values = [
                context.make_array(kind)(context, builder, value).data if wanted is None else value
                for wanted, kind, value in zip(parameters, signature.args, arguments, strict=True)
            ]
            return emit(builder, *values)

        def typed(*kinds: types.Type) -> object:
            return result(*(wanted or kind for wanted, kind in zip(parameters, kinds, strict=True))), generate

        by_arity = [lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)]
        definition = by_arity[len(parameters) - 1]
        definition.__name__, definition.__module__ = emit.__name__, emit.__module__
        return intrinsic(definition)

    return define


def call(builder: Builder, name: str, result: ir.Type, *arguments: Value, fastmath: tuple[str, ...] = ()) -> Value:
    """Emit a call of one of LLVM's own functions, or of the C library's."""
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
    return builder.call(function, arguments, fastmath=fastmath)


def vector_at(builder: Builder, data: Value, offset: Value, count: int = WIDTH) -> Value:
    """Emit the address of `count` elements."""
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(data.type.pointee, count).as_pointer())


def _spread(builder: Builder, value: Value) -> Value:
    single = builder.insert_element(_FLOATS(None), value, _INT(0))
    return builder.shuffle_vector(single, single, _INTS([0] * WIDTH))


@instruction(lanes, None, types.int64)
def load(builder: Builder, data: Value, offset: Value) -> Value:
    """Sixteen values of a float32 or int32 array."""
    values = builder.load(vector_at(builder, data, offset), align=4)
    return values if values.type == _FLOATS else builder.sitofp(values, _FLOATS)


@instruction(types.void, None, types.int64, lanes)
def store(builder: Builder, data: Value, offset: Value, values: Value) -> None:
    builder.store(values, vector_at(builder, data, offset), align=4)


@instruction(types.void, None, types.int64, lanes)
def accumulate(builder: Builder, data: Value, offset: Value, values: Value) -> None:
    """Add to sixteen values of a float64 array."""
    address = vector_at(builder, data, offset)
    sums = builder.load(address, align=8)
    builder.store(builder.fadd(sums, builder.fpext(values, sums.type)), address, align=8)


@instruction(lanes, None, None, types.int64)
def gather(builder: Builder, table: Value, positions: Value, offset: Value) -> Value:
    """table[positions[offset : offset + WIDTH]]."""
    result = _FLOATS(None)
    for lane in range(WIDTH):
        position = builder.load(builder.gep(positions, [builder.add(offset, _LONG(lane))]))
        value = builder.load(builder.gep(table, [builder.zext(position, _LONG)]))
        result = builder.insert_element(result, value, _INT(lane))
    return result


@instruction(types.void, None, types.int64, types.int32)
def increase(builder: Builder, data: Value, offset: Value, amount: Value) -> None:
    """Add to one value of an int32 array."""
    address = builder.gep(data, [offset])
    builder.store(builder.add(builder.load(address), amount), address)


@instruction(types.void, None, types.int64)
def prefetch(builder: Builder, data: Value, offset: Value) -> None:
    address = builder.bitcast(builder.gep(data, [offset]), ir.IntType(8).as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@instruction(lanes, types.float32)
def splat(builder: Builder, value: Value) -> Value:
    """The same number in every lane."""
    return _spread(builder, value)


@instruction(types.float32, lanes)
def total(builder: Builder, values: Value) -> Value:
    return call(builder, "llvm.vector.reduce.fadd.v16f32", _FLOAT, _FLOAT(-0.0), values, fastmath=("reassoc",))


@instruction(types.UniTuple(types.float32, 2), lanes, lanes)
def two_totals(builder: Builder, first: Value, second: Value) -> Value:
    """The `total` of each, for little more than the price of one."""

    def shuffled(left: Value, right: Value, positions: list[int]) -> Value:
        return builder.shuffle_vector(left, right, _INTS(positions))

    low = [*range(WIDTH // 2), *range(WIDTH, WIDTH + WIDTH // 2)]
    sums = builder.fadd(shuffled(first, second, low), shuffled(first, second, [at + WIDTH // 2 for at in low]))
    for distance in (4, 2, 1):
        sums = builder.fadd(sums, shuffled(sums, sums, [at ^ distance for at in range(WIDTH)]))
    pair = ir.ArrayType(_FLOAT, 2)(None)
    for half in range(2):
        pair = builder.insert_value(pair, builder.extract_element(sums, _INT(half * WIDTH // 2)), half)
    return pair


def _shifted(builder: Builder, values: Value, by: int) -> Value:
    return builder.shuffle_vector(_FLOATS(None), values, _INTS(list(range(WIDTH - by, 2 * WIDTH - by))))


@instruction(lanes, lanes)
def sums_before(builder: Builder, values: Value) -> Value:
    """In each lane, the sum of the lanes before it."""
    sums = _shifted(builder, values, 1)
    for by in (1, 2, 4, 8):
        sums = builder.fadd(sums, _shifted(builder, sums, by))
    return sums


@instruction(types.float32, lanes, types.int64)
def lane(builder: Builder, values: Value, index: Value) -> Value:
    return builder.extract_element(values, index)


@instruction(lanes, types.int64, lanes, lanes)
def where(builder: Builder, mask: Value, chosen: Value, otherwise: Value) -> Value:
    bits = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(bits, chosen, otherwise)


@instruction(lanes, lanes)
def exponent(builder: Builder, values: Value) -> Value:
    """floor(log2(x)), for positive normal x."""
    biased = builder.lshr(builder.bitcast(values, _INTS), _INTS([23] * WIDTH))
    return builder.sitofp(builder.sub(biased, _INTS([127] * WIDTH)), _FLOATS)


@instruction(lanes, lanes, lanes)
def scaled(builder: Builder, values: Value, powers: Value) -> Value:
    """x * 2^n for whole n, where the result is a normal number."""
    shift = builder.shl(builder.fptosi(powers, _INTS), _INTS([23] * WIDTH))
    return builder.bitcast(builder.add(builder.bitcast(values, _INTS), shift), _FLOATS)


def _overload(python_operator: object, result: types.Type, emit: Binary) -> None:
    @type_callable(python_operator)
    def infer(_context: object) -> Callable[..., types.Type | None]:
        return lambda left, right: result if lanes in (left, right) else None

    def lower(context: Any, builder: Builder, signature: Any, arguments: list[Value]) -> Value:
        left, right = (
            value if kind == lanes else _spread(builder, context.cast(builder, value, kind, types.float32))
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        return emit(builder, left, right)

    for operands in ((lanes, lanes), (lanes, types.Number), (types.Number, lanes)):
        lower_builtin(python_operator, *operands)(lower)


def _arithmetic(name: str) -> Binary:
    return lambda builder, left, right: getattr(builder, name)(left, right, flags=("contract",))


def _comparison(symbol: str) -> Binary:
    return lambda builder, left, right: builder.zext(
        builder.bitcast(builder.fcmp_ordered(symbol, left, right), ir.IntType(WIDTH)), _LONG
    )


for _operator, _name in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    _overload(_operator, lanes, _arithmetic(_name))
_overload(operator.iadd, lanes, _arithmetic("fadd"))
for _operator, _name in ((operator.le, "<="), (operator.lt, "<")):
    _overload(_operator, types.int64, _comparison(_name))
equal = instruction(types.int64, lanes, lanes)(_comparison("=="))
